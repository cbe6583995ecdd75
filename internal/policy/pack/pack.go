// Package pack holds the templates and constraints that a run is judged by.
package pack

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"sync"

	apiconstraints "github.com/open-policy-agent/frameworks/constraint/pkg/apis/constraints"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/yurtgate/yurtgate"
	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// Pack is a set of constraints, and their templates.
type Pack struct {
	// Templates are keyed by the kind that they define.
	Templates map[string]*Template
	// Constraints are sorted by name.
	Constraints []*Constraint
	// PoolLabel is the label that the constraints read a node's pool from.
	PoolLabel string
	// EdgeLabel is the label that they know an edge worker by. It is empty where they leave that to their templates.
	EdgeLabel string
	// Idle are the user's own templates of Options.Policy that no constraint uses.
	Idle []input.Object
	Settings

	options Options
	// folded holds the compact template and constraints, which Load has unfolded.
	folded []input.Object
}

// Options choose what a pack holds.
type Options struct {
	// Installed is a cluster's policy. If it is not nil, it takes the place of the embedded constraints.
	Installed []input.Object
	// Policy is added last, and replaces what has the same kind and name.
	Policy []input.Object
	// NoDefaults keeps only the constraints of Policy.
	NoDefaults bool
	// PoolLabel and EdgeLabel, if set, override the parameters of every yurtgate constraint.
	PoolLabel, EdgeLabel string
}

// Kinds are those of templates and constraints.
var Kinds = input.Kinds{{Group: "templates.gatekeeper.sh", Kind: "ConstraintTemplate"}, {Group: apiconstraints.Group, Kind: input.Any}}

var (
	embeddedPolicy = sync.OnceValues(func() ([]input.Object, error) { return readEmbedded("templates/*.yaml", "constraints/*.yaml") })
	// shippedConstraints tell the kinds that each rule judges, the optional ones too.
	shippedConstraints = sync.OnceValues(func() ([]input.Object, error) {
		return readEmbedded("constraints/*.yaml", policy.OptionalRules+"/*/constraint.yaml")
	})
)

func readEmbedded(patterns ...string) ([]input.Object, error) {
	var all input.Contents
	for _, pattern := range patterns {
		files, _ := fs.Glob(yurtgate.Files, pattern) // The pattern is valid.
		for _, file := range files {
			text, _ := yurtgate.Files.ReadFile(file) // It was just listed.
			contents, err := input.Reader{}.Scan(file, bytes.NewReader(text))
			if err != nil {
				return nil, err
			}
			all.Add(contents)
		}
	}
	objects, _, err := all.Select(Kinds)
	return objects, err
}

func isConstraint(object input.Object) bool {
	return object.GVK().Group == apiconstraints.Group
}

// Load puts a pack together. The embedded templates are always at hand, so that a constraint alone is enough.
func Load(options Options) (*Pack, error) {
	embedded, err := embeddedPolicy()
	if err != nil {
		return nil, err
	}
	given, err := input.Distinct(options.Policy)
	if err != nil {
		return nil, err
	}
	p := &Pack{options: options}
	if p.Templates, err = loadTemplates(embedded, slices.Concat(options.Installed, given)); err != nil {
		return nil, err
	}

	if p.Settings, err = loadSettings(given); err != nil {
		return nil, err
	}

	var defaults, installed []input.Object
	switch {
	case options.NoDefaults:
	case options.Installed != nil:
		installed = options.Installed
	default:
		defaults = embedded
	}
	if err := p.loadConstraints(defaults, installed, given); err != nil {
		return nil, err
	}
	if len(p.Constraints) == 0 {
		return nil, errors.New("there is no constraint to judge by: pass one with --policy")
	}
	for _, object := range given {
		isUser := func(c *Constraint) bool { return c.Template.Origin.ID() == object.ID() }
		if isTemplate(object) && !IsOurTemplate(object) && !slices.ContainsFunc(p.Constraints, isUser) {
			p.Idle = append(p.Idle, object)
		}
	}
	if p.PoolLabel, err = p.settleLabel("poolLabel", options.PoolLabel); err != nil {
		return nil, err
	}
	p.PoolLabel = cmp.Or(p.PoolLabel, shippedPoolLabel(embedded))
	p.EdgeLabel, err = p.settleLabel("edgeLabel", options.EdgeLabel)
	return p, err
}

// loadConstraints lets a later source replace an earlier one's constraint, whichever form each is in.
func (p *Pack) loadConstraints(defaults, installed, given []input.Object) error {
	installed = slices.DeleteFunc(slices.Clone(installed), func(old input.Object) bool {
		return slices.ContainsFunc(given, func(object input.Object) bool { return object.ID() == old.ID() })
	})
	unfolder, err := p.newUnfolder(slices.Concat(installed, given))
	if err != nil {
		return err
	}
	byID := map[[2]string]*Constraint{}
	for i, source := range [][]input.Object{defaults, installed, given} {
		var loaded []*Constraint
		for _, object := range source {
			var constraints []*Constraint
			if isCompact(object) {
				constraints, err = unfolder.unfold(object)
			} else if isConstraint(object) {
				constraints, err = p.loadConstraint(object, i == 0)
			}
			if err != nil {
				return object.Fault(err)
			}
			loaded = append(loaded, constraints...)
		}
		for _, c := range tellApart(loaded) {
			byID[[2]string{c.GetKind(), c.GetName()}] = c
		}
	}
	p.Constraints = slices.SortedFunc(maps.Values(byID), func(a, b *Constraint) int {
		return cmp.Or(cmp.Compare(a.GetName(), b.GetName()), cmp.Compare(a.GetKind(), b.GetKind()))
	})
	return nil
}

func (p *Pack) loadConstraint(object input.Object, isDefault bool) ([]*Constraint, error) {
	template := p.Templates[object.Kind]
	if template == nil {
		return nil, fmt.Errorf("no ConstraintTemplate defines the kind %s", object.Kind)
	}
	c, err := newConstraint(object, template)
	if err != nil {
		return nil, err
	}
	c.isDefault = isDefault
	if action := c.GetAnnotations()[policy.InstalledActionAnnotation]; isDefault && action != "" {
		c.spec.Action = policy.Action(action)
		err = unstructured.SetNestedField(c.Object, action, "spec", "enforcementAction")
	}
	return []*Constraint{c}, err
}

// IsInstalled reports whether the pack is a cluster's.
func (p *Pack) IsInstalled() bool {
	return p.options.Installed != nil
}

// Origins returns the objects that the pack was made of.
func (p *Pack) Origins() []input.Object {
	origins := slices.Concat(p.objects, p.folded)
	for _, template := range p.Templates {
		origins = append(origins, template.Origin)
	}
	for _, c := range p.Constraints {
		origins = append(origins, c.Origin)
	}
	return origins
}

// Without returns the pack less some constraints.
func (p *Pack) Without(drop func(*Constraint) bool) *Pack {
	rest := *p
	rest.Constraints = slices.DeleteFunc(slices.Clone(p.Constraints), drop)
	return &rest
}

// AllShipped reports whether every constraint runs this release's own Rego, whose reads are known.
func (p *Pack) AllShipped() bool {
	return !slices.ContainsFunc(p.Constraints, func(c *Constraint) bool { return !c.Template.Shipped })
}

// Gave reports whether a template came from Options.Policy, and is not an embedded one that stands in.
func (p *Pack) Gave(t *Template) bool {
	return slices.ContainsFunc(p.options.Policy, func(object input.Object) bool { return object.ID() == t.Origin.ID() })
}
