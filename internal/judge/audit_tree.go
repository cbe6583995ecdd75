package judge

import (
	"context"
	"fmt"
	"slices"

	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/gitops"
	"github.com/yurtgate/yurtgate/internal/source/input"
	"github.com/yurtgate/yurtgate/internal/source/tree"
)

// AuditTree judges each root of a tree on its own. The rules also see the objects of others.
func (in *Intake) AuditTree(ctx context.Context, p *pack.Pack, t *tree.Tree, others input.Contents) (result Result, err error) {
	roots := t.Roots()
	objects := make([][]input.Object, len(roots))
	whole, _ := t.Whole() // take reports a root's fault.
	in.Scopes.Learn(whole.Objects, false)
	state := in.State(input.Contents{Objects: others.Objects, Flaws: others.Flaws, Listed: slices.Concat(others.Listed, whole.Listed)})
	for i, root := range roots {
		if objects[i], err = in.take(root, kindsRead(p), readsYurthub(p)); err != nil {
			return result, err
		}
		objects[i] = slices.DeleteFunc(objects[i], isUnfinished)
	}
	in.leaveAside(t)
	in.noteUnused(t, kindsRead(p))
	in.noteUnloaded(p, whole.Objects)
	if deployers := only(gitops.Deployers, whole.Objects); len(deployers) > 0 {
		in.Gap(fmt.Sprintf("what Flux or Argo CD deploys for %s and its like (%d in all)", describeObject(deployers[0]), len(deployers)), needsRender)
	}

	for i, root := range roots {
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
		if err := part.findExempted(ctx, p, subjects, known, state); err != nil {
			return result, err
		}
		blame(part.Findings, root.Blamer)
		result.add(root.Name, part)
	}
	if result.Source.Objects == nil {
		return result, in.whyNothing()
	}
	result.knowOf(state.Objects)
	result.knowOf(in.Scopes.PlaceAll(whole.Objects))
	result.describeRules(ctx, p, auditPoint)
	return result, nil
}

// surroundings returns a root's objects, over the loose ones and over other roots' of the kinds that it has none of.
// So pools and nodes may lie apart, and yet one cluster's pool never stands in for another's.
func surroundings(roots [][]input.Object, own int) (objects []input.Object) {
	ownKinds := kindsOf(roots[own])
	for _, object := range slices.Concat(roots[1:]...) {
		if own == 0 || !ownKinds.Has(object.ID().GroupKind) {
			objects = append(objects, object)
		}
	}
	if own != 0 {
		objects = append(objects, roots[0]...)
	}
	return append(objects, roots[own]...)
}

func (in *Intake) whyNothing() error {
	err := errNothingToJudge
	for _, gap := range in.gaps {
		err = fmt.Errorf("%w\nnot evaluated: %s (needs %s)", err, gap.Check, gap.Needs)
	}
	return err
}
