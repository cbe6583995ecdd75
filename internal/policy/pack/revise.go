package pack

import (
	"maps"
	"slices"
	"strings"

	"github.com/yurtgate/yurtgate/internal/source/input"
)

// Revised returns the constraints that an edit of some templates and constraints bears on, as they
// are before and after it. before and after are the whole policy of each revision. A side without a constraint is nil.
func (p *Pack) Revised(edited []input.ID, before, after []input.Object) (old, updated *Pack, err error) {
	// A cluster knows better than the earlier manifests what is in force.
	if old, err = p.bearingOn(edited, slices.Concat(before, p.options.Installed)); err != nil {
		return nil, nil, err
	}
	updated, err = p.bearingOn(edited, after)
	return old, updated, err
}

// TemplateOf identifies a constraint's template.
func TemplateOf(constraint input.ID) input.ID {
	return input.ID{GroupKind: Kinds[0], Name: strings.ToLower(constraint.Kind)}
}

// bearingOn returns the constraints that some edits touch, as a revision has them, or nil if there are none.
func (p *Pack) bearingOn(edited []input.ID, revision []input.Object) (*Pack, error) {
	policy := map[input.ID]input.Object{}
	for _, template := range p.Origins() {
		if isTemplate(template) {
			policy[template.ID()] = template
		}
	}
	for _, c := range p.Constraints {
		object, err := input.FromUnstructured(c.Unstructured)
		if err != nil {
			return nil, err
		}
		if isCompact(c.Origin) {
			object = c.Origin
		}
		if !slices.Contains(edited, object.ID()) {
			policy[object.ID()] = object
		}
	}
	for _, object := range revision {
		policy[object.ID()] = object
	}

	chosen := map[input.ID]input.Object{}
	for id, object := range policy {
		templateID := TemplateOf(id)
		if isConstraint(object) && (slices.Contains(edited, id) || slices.Contains(edited, templateID)) {
			chosen[id] = object
			if template, ok := policy[templateID]; ok {
				chosen[templateID] = template
			}
		}
	}
	if len(chosen) == 0 {
		return nil, nil
	}
	return Load(Options{
		Policy: slices.AppendSeq(slices.Clone(p.objects), maps.Values(chosen)), NoDefaults: true,
		PoolLabel: p.options.PoolLabel, EdgeLabel: p.options.EdgeLabel,
	})
}
