package project

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/fixture"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// maxKind is the most that the name of a CRD's list kind leaves.
const maxKind = 63 - len("List")

var ruleID = regexp.MustCompile(`^[a-z][a-z0-9]*(-[a-z0-9]+)*$`)

// Rule is everything that is written by hand for one id.
type Rule struct {
	*Module
	ID, Kind string
	// Imports are the libraries that its template needs, by name.
	Imports map[string]*Module
	// Default is its constraint, or nil if it has none.
	Default   *Constraint
	CasesFile string
	Cases     []fixture.Case
}

func (p *Project) checkID(id string) error {
	switch {
	case !ruleID.MatchString(id) || id == "lib":
		return fmt.Errorf("%q cannot be a rule's id: use lower-case words joined by hyphens, such as pool-size", id)
	case len(policy.KindOf(p.KindPrefix, id)) > maxKind:
		return fmt.Errorf("the id %s is too long: its kind must have at most %d letters", id, maxKind)
	}
	return nil
}

func packageOf(id string) string {
	return "rules." + strings.ReplaceAll(id, "-", "_")
}

func (p *Project) readRule(id string) (*Rule, error) {
	if err := p.checkID(id); err != nil {
		return nil, input.InFile(p.Path("rego/"+id), err)
	}
	modules, err := p.readModules("rego/" + id)
	if err != nil {
		return nil, err
	}
	if modules["rule"] == nil || len(modules) > 1 {
		return nil, faultf(p.Path("rego/"+id), 0, "a rule's folder holds rule.rego and its *_test.rego files; other Rego belongs in rego/lib")
	}
	r := &Rule{Module: modules["rule"], ID: id, Kind: policy.KindOf(p.KindPrefix, id), Imports: map[string]*Module{}}
	if err := errors.Join(r.requirePackage(packageOf(id)), r.checkMetadata(), p.link(r, r.Module)); err != nil {
		return nil, err
	}
	if err := r.compile(); err != nil {
		return nil, err
	}
	if r.Default, err = p.readConstraint(r); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return r, p.readCases(r)
}

func (p *Project) readCases(r *Rule) error {
	name := "test/cases/" + r.ID + ".yaml"
	text, err := p.Read(name)
	if err != nil {
		return err
	}
	var constraint []byte
	if r.Default != nil {
		constraint = r.Default.JSON
	}
	r.CasesFile = p.Path(name)
	if r.Cases, err = fixture.Parse(text, constraint); err != nil {
		return input.InFile(r.CasesFile, err)
	}
	return r.checkAgainstCases()
}

// Modules are the rule's libraries in the order of their names, and then the rule.
func (r *Rule) Modules() (modules []*Module) {
	for _, name := range slices.Sorted(maps.Keys(r.Imports)) {
		modules = append(modules, r.Imports[name])
	}
	return append(modules, r.Module)
}

// Parameters are the rule's own and those of the libraries that it imports.
func (r *Rule) Parameters() map[string]apiextensionsv1.JSONSchemaProps {
	all := map[string]apiextensionsv1.JSONSchemaProps{}
	for _, module := range r.Modules() {
		maps.Copy(all, module.Custom.Parameters)
	}
	return all
}

// Syncs are the kinds that Gatekeeper must cache for the rule.
func (r *Rule) Syncs() (kinds []metav1.GroupVersionKind) {
	for _, module := range r.Modules() {
		for _, kind := range module.Custom.Syncs {
			if !slices.Contains(kinds, kind) {
				kinds = append(kinds, kind)
			}
		}
	}
	return kinds
}
