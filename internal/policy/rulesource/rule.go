package rulesource

import (
	"cmp"
	"errors"
	"fmt"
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

// maxPattern bounds a pattern's length, without which CEL's estimate of a check's cost has no bound.
const maxPattern = 256

var ruleID = regexp.MustCompile(`^[a-z][a-z0-9]*(-[a-z0-9]+)*$`)

// Rule is everything that is written by hand for one id.
type Rule struct {
	*Module
	ID, Kind string
	// Imports are the libraries that its template needs, by name.
	Imports map[string]*Module
	// Default is its constraint, or nil if it has none.
	Default *Constraint
	// IsOptional is true for a rule of the pack that no install has until the user asks for it.
	IsOptional bool
	CasesFile  string
	Cases      []fixture.Case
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
	if err := p.readDefault(r); err != nil {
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
		for name, parameter := range module.Custom.Parameters {
			all[name] = checkingPatterns(parameter)
		}
	}
	return all
}

// checkingPatterns has the API server enforce `format: regex`, which it would ignore.
func checkingPatterns(original apiextensionsv1.JSONSchemaProps) apiextensionsv1.JSONSchemaProps {
	schema := *original.DeepCopy()
	if schema.Format == "regex" {
		schema.Format = ""
		schema.MaxLength = cmp.Or(schema.MaxLength, new(int64(maxPattern)))
		// CEL has no test for a pattern, but fails on one that does not compile.
		schema.XValidations = append(schema.XValidations, apiextensionsv1.ValidationRule{
			Rule:    "size(''.find(self) + ''.find('(?:' + self + ')')) == 0",
			Message: "must be a regular expression of RE2",
		})
	}
	for name, property := range schema.Properties {
		schema.Properties[name] = checkingPatterns(property)
	}
	if schema.Items != nil && schema.Items.Schema != nil {
		*schema.Items.Schema = checkingPatterns(*schema.Items.Schema)
	}
	return schema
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

// SyncsByKind groups Syncs, so that each group holds the API versions of one kind. A cluster need serve only one of them.
func (r *Rule) SyncsByKind() (groups [][]metav1.GroupVersionKind) {
	for _, kind := range r.Syncs() {
		i := slices.IndexFunc(groups, func(group []metav1.GroupVersionKind) bool {
			return group[0].Group == kind.Group && group[0].Kind == kind.Kind
		})
		if i < 0 {
			i = len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], kind)
	}
	return groups
}
