package pack

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/open-policy-agent/gatekeeper/v3/pkg/cachemanager/parser"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/match"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// Matches returns the kinds that spec.match.kinds lets through.
func (c *Constraint) Matches() input.Kinds {
	return c.matches
}

func kindsOf(m match.Match) (kinds input.Kinds) {
	orAny := func(list []string) []string {
		if len(list) == 0 {
			return []string{input.Any}
		}
		return list
	}
	if len(m.Kinds) == 0 {
		return input.Kinds{{Group: input.Any, Kind: input.Any}}
	}
	for _, entry := range m.Kinds {
		for _, group := range orAny(entry.APIGroups) {
			for _, kind := range orAny(entry.Kinds) {
				kinds = append(kinds, schema.GroupKind{Group: group, Kind: kind})
			}
		}
	}
	return kinds
}

// ShippedKinds returns the kinds that yurtgate's own constraint of this rule matches, and this one too. It is nil for any other rule.
func (c *Constraint) ShippedKinds() input.Kinds {
	objects, _ := shippedConstraints() // Load has read them.
	for _, object := range objects {
		var shipped struct{ Spec constraintSpec }
		if object.Kind == c.GetKind() && json.Unmarshal(object.JSON, &shipped) == nil {
			return slices.DeleteFunc(kindsOf(shipped.Spec.Match), func(kind schema.GroupKind) bool { return !c.Covers(kind) })
		}
	}
	return nil
}

// Requirement is some kinds, any one of which a template needs in data.inventory.
type Requirement []schema.GroupVersionKind

// Requires returns what the template's requires-sync-data annotation declares.
// undeclared is true if it looks into data.inventory and does not say for what.
func (t *Template) Requires() (requirements []Requirement, undeclared bool) {
	// An annotation that cannot be read declares nothing.
	declared, _ := parser.ReadSyncRequirements(t.ConstraintTemplate)
	for _, kinds := range declared {
		requirements = append(requirements, slices.SortedFunc(maps.Keys(kinds), func(a, b schema.GroupVersionKind) int {
			return cmp.Compare(a.String(), b.String())
		}))
	}
	return requirements, len(requirements) == 0 && t.ReadsOtherObjects()
}

// PoolReferrers returns the kinds that a rule looks up to learn whether they name a pool.
func (c *Constraint) PoolReferrers() (kinds input.Kinds) {
	if !c.Template.Needs.SyncsGuardPools {
		return nil
	}
	requirements, _ := c.Template.Requires()
	for _, kind := range slices.Concat(requirements...) {
		if kind.Group != v1alpha1.GroupVersion.Group {
			kinds = append(kinds, kind.GroupKind())
		}
	}
	return sortedSet(kinds)
}

// PoolReferrers returns those of all the constraints.
func (p *Pack) PoolReferrers() (kinds input.Kinds) {
	for _, c := range p.Constraints {
		kinds = append(kinds, c.PoolReferrers()...)
	}
	return sortedSet(kinds)
}

// ReadsOldObject reports whether the template may look at the object that a request replaces.
func (t *Template) ReadsOldObject() bool {
	return t.mentions("oldObject")
}

// mentions searches the code, and not the descriptions around it.
func (t *Template) mentions(word string) bool {
	code, _ := json.Marshal(t.Spec.Targets) // It was decoded from JSON.
	return bytes.Contains(code, []byte(word))
}

// MatchesByNamespace reports whether spec.match asks for an object's namespace, or whether it has one.
func (c *Constraint) MatchesByNamespace() bool {
	m := c.spec.Match
	return m.Scope != "" && m.Scope != input.Any || len(m.Namespaces)+len(m.ExcludedNamespaces) > 0 || m.NamespaceSelector != nil
}

// ReadsNamespace reports whether the verdict may depend on more of an object's Namespace than its name.
func (c *Constraint) ReadsNamespace() bool {
	if selector := c.spec.Match.NamespaceSelector; selector != nil {
		keys := slices.Collect(maps.Keys(selector.MatchLabels))
		for _, expression := range selector.MatchExpressions {
			keys = append(keys, expression.Key)
		}
		if slices.ContainsFunc(keys, func(key string) bool { return key != corev1.LabelMetadataName }) {
			return true
		}
	}
	return !c.Template.Shipped && c.Template.mentions("namespaceObject")
}

// Judges returns the kinds that a constraint matches, and those that expand into one of them.
func (p *Pack) Judges() (kinds input.Kinds) {
	for _, c := range p.Constraints {
		kinds = append(kinds, c.matches...)
	}
	for _, g := range p.generates {
		if slices.ContainsFunc(p.WithGenerated(input.Kinds{g.from}), kinds.Has) {
			kinds = append(kinds, g.from)
		}
	}
	return sortedSet(kinds)
}

// Reads returns the kinds that the constraints judge or look up.
func (p *Pack) Reads() input.Kinds {
	kinds := p.Judges()
	for _, c := range p.Constraints {
		requirements, undeclared := c.Template.Requires()
		if undeclared {
			kinds = append(kinds, schema.GroupKind{Group: input.Any, Kind: input.Any})
		}
		for _, kind := range slices.Concat(requirements...) {
			kinds = append(kinds, kind.GroupKind())
		}
		// Any template but ours may read its object's namespace from the review.
		if c.spec.Match.NamespaceSelector != nil || !c.Template.Shipped {
			kinds = append(kinds, input.NamespaceKind)
		}
	}
	return sortedSet(kinds)
}

func sortedSet(kinds input.Kinds) input.Kinds {
	slices.SortFunc(kinds, func(a, b schema.GroupKind) int { return cmp.Compare(a.String(), b.String()) })
	return slices.Compact(kinds)
}
