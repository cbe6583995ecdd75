package pack

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/open-policy-agent/gatekeeper/v3/pkg/cachemanager/parser"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/yurtgate/yurtgate/internal/source/input"
)

// Matches returns the kinds that spec.match.kinds lets through.
func (c *Constraint) Matches() (kinds input.Kinds) {
	orAny := func(list []string) []string {
		if len(list) == 0 {
			return []string{input.Any}
		}
		return list
	}
	if len(c.spec.Match.Kinds) == 0 {
		return input.Kinds{{Group: input.Any, Kind: input.Any}}
	}
	for _, entry := range c.spec.Match.Kinds {
		for _, group := range orAny(entry.APIGroups) {
			for _, kind := range orAny(entry.Kinds) {
				kinds = append(kinds, schema.GroupKind{Group: group, Kind: kind})
			}
		}
	}
	return kinds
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

// ReadsOtherObjects reports whether the template may read more of data.inventory than the records.
func (t *Template) ReadsOtherObjects() bool {
	return !t.Shipped && bytes.Contains(t.Origin.JSON, []byte("inventory"))
}

// Reads returns the kinds that the constraints judge or look up.
func (p *Pack) Reads() (kinds input.Kinds) {
	for _, c := range p.Constraints {
		kinds = append(kinds, c.Matches()...)
		requirements, undeclared := c.Template.Requires()
		if undeclared {
			kinds = append(kinds, schema.GroupKind{Group: input.Any, Kind: input.Any})
		}
		for _, kind := range slices.Concat(requirements...) {
			kinds = append(kinds, kind.GroupKind())
		}
		// Any template but ours may read its object's namespace from the review.
		if c.spec.Match.NamespaceSelector != nil || !c.Template.Shipped {
			kinds = append(kinds, schema.GroupKind{Kind: "Namespace"})
		}
	}
	slices.SortFunc(kinds, func(a, b schema.GroupKind) int { return cmp.Compare(a.String(), b.String()) })
	return slices.Compact(kinds)
}
