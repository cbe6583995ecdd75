package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/yurtgate/yurtgate/internal/source/deploy"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// Audit judges each unit of a revision on its own. The rules also see the objects of others.
func (m Manifests) Audit(ctx context.Context, revision *deploy.Revision, others input.Contents) (result Result, err error) {
	p := m.Pack
	units := revision.Units
	whole, _ := revision.Whole() // Each unit's fault is reported below.
	state := StateOf(input.Contents{Objects: others.Objects, Flaws: others.Flaws, Listed: slices.Concat(others.Listed, whole.Listed)})
	objects, faults := make([][]input.Object, len(units)), make([]error, len(units))
	for i, u := range units {
		chosen, err := m.choose(u.Contents, readsYurthub(p), u.Blamer)
		objects[i] = chosen.objects
		faults[i] = cmp.Or(u.Err, err)
		result.account(u.Label, chosen.gaps, chosen.skipped)
	}
	if err := errors.Join(faults...); err != nil {
		return result, err
	}
	result.account(deploy.Label{}, slices.Concat(revision.Gaps, unloadedGaps(p, whole.Objects)), revision.Skipped)

	for i, u := range units {
		subjects := covered(p, objects[i])
		if len(subjects) == 0 {
			continue
		}
		known, err := state.snapshot(p, surroundings(objects, i)...)
		if err != nil {
			return result, err
		}
		part, err := audit(ctx, p, subjects, known, state, func() {})
		if err != nil {
			return result, err
		}
		blamer := sync.OnceValue(u.Blamer)
		blame(part.Findings, nil, blamer)
		blame(part.Exempted, nil, blamer)
		result.add(u.Label, part)
	}
	if result.Source.Objects == nil {
		err := errNothingToJudge
		for _, gap := range result.Source.NotEvaluated {
			err = fmt.Errorf("%w\nnot evaluated: %s (needs %s)", err, gap.Check, gap.Needs)
		}
		return result, err
	}
	result.knowOf(state.Objects)
	result.knowOf(whole.Objects)
	err = result.describeRules(ctx, p, auditPoint)
	return result, err
}

// surroundings returns what the rules see while one unit is audited: other units' objects of the kinds that it lacks, then
// the loose objects, then its own. So pools and nodes may lie apart, but one cluster's pool never stands in for another's.
func surroundings(units [][]input.Object, own int) (objects []input.Object) {
	ownKinds := kindsOf(units[own])
	for _, object := range slices.Concat(units[1:]...) {
		if own == 0 || !ownKinds.Has(object.ID().GroupKind) {
			objects = append(objects, object)
		}
	}
	if own != 0 {
		objects = append(objects, units[0]...)
	}
	objects = append(objects, units[own]...)
	for i, object := range objects {
		objects[i] = withheld(object, nil)
	}
	return objects
}
