package judge

import (
	"context"
	"errors"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/snapshot"
	"github.com/yurtgate/yurtgate/internal/policy/engine"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// Audit judges stored objects as Gatekeeper's audit does, with no limit on the findings.
// The state holds the subjects too. judged, if not nil, is called once for each, concurrently.
func Audit(ctx context.Context, p *pack.Pack, subjects []input.Object, state *snapshot.Snapshot, judged func()) (Result, error) {
	if err := requirePools(state); err != nil {
		return Result{}, err
	}
	r, err := open(ctx, p, engine.Audit, state)
	if err != nil {
		return Result{}, err
	}
	subjects = slices.DeleteFunc(slices.Clone(subjects), func(object input.Object) bool { return !r.covers(object) })
	if len(subjects) == 0 {
		return Result{}, errors.New("nothing to judge: no object is of a kind that a rule matches, such as Node or NodePool")
	}

	findings := make([][]outcome.Finding, len(subjects))
	group, ctx := errgroup.WithContext(ctx)
	workers := runtime.GOMAXPROCS(0)
	for first := range workers {
		group.Go(func() (err error) {
			for i := first; i < len(subjects) && err == nil; i += workers {
				request := requestFor(subjects[i])
				request.Object.Raw = subjects[i].JSON
				findings[i], err = r.review(ctx, request, subjects[i])
				if judged != nil {
					judged()
				}
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return Result{}, err
	}

	for _, subject := range subjects {
		r.Source.Objects[subject.Kind]++
	}
	r.Findings = slices.Concat(findings...)
	r.Source.NotEvaluated = auditGaps(p, state)
	return r.Result, nil
}

// requirePools tells an export that left out the pools from a fleet of orphans.
func requirePools(state *snapshot.Snapshot) error {
	if state.Has(names.PoolGroupKind) {
		return nil
	}
	for _, node := range state.Nodes() {
		if node.Pool != "" {
			object, _ := state.Get(input.ID{GroupKind: names.NodeGroupKind, Name: node.Name})
			return object.Fault(errors.New("it names a pool, but the input holds no NodePool: export both, with kubectl get nodepools,nodes"))
		}
	}
	return nil
}

func (r *reviewer) covers(object input.Object) bool {
	kind := object.ID().GroupKind
	return slices.ContainsFunc(r.pack.Constraints, func(c *pack.Constraint) bool { return c.Covers(kind) })
}
