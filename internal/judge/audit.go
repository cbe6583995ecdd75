package judge

import (
	"context"
	"errors"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
	admissionv1 "k8s.io/api/admission/v1"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/snapshot"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/input"
	"github.com/yurtgate/yurtgate/internal/source/live"
)

// AuditCluster judges the objects of kindsAudited in a cluster. judged is called once for each, concurrently.
func AuditCluster(ctx context.Context, p *pack.Pack, cluster *live.Cluster, judged func(total int)) (Result, error) {
	state, err := readState(ctx, cluster, p, snapshot.Scope{Pods: true, OmitNodeImages: p.AllShipped()}, nil)
	if err != nil {
		return Result{}, err
	}
	audited := state.kindsAudited(p)
	if err := state.list(ctx, cluster, audited); err != nil {
		return Result{}, err
	}
	whole := p
	unchecked := state.shortOfKinds(p, audited)
	p = p.Without(func(c *pack.Constraint) bool {
		return slices.ContainsFunc(unchecked, func(s shortfall) bool { return s.stops && s.rule == c })
	})
	subjects := covered(p, audited.Only(state.Objects))
	if len(subjects) == 0 {
		return Result{}, errNothingToJudge
	}
	if state.lacksPoolAPI && p.Reads().Has(input.NamespaceKind) {
		if err := state.list(ctx, cluster, input.Kinds{input.NamespaceKind}); err != nil {
			return Result{}, err
		}
	}
	if err := state.readLookups(ctx, cluster, p, audited); err != nil {
		return Result{}, err
	}
	known, err := state.snapshot(p)
	if err != nil {
		return Result{}, err
	}
	result, err := audit(ctx, p, subjects, known, state, func() { judged(len(subjects)) })
	if err != nil {
		return result, err
	}
	result.noteShortfalls(unchecked)
	result.Fleet = known
	result.knowOf(state.Objects)
	err = result.describeRules(ctx, whole, auditPoint)
	return result, err
}

var errNothingToJudge = errors.New("nothing to judge: no object is of a kind that a rule matches, such as Node or NodePool")

// audit judges stored objects as Gatekeeper's audit does, with no limit on the findings. known holds the subjects too.
func audit(
	ctx context.Context, p *pack.Pack, subjects []input.Object, known *snapshot.Snapshot, state *State, judged func(),
) (Result, error) {
	if err := requirePools(known); err != nil {
		return Result{}, err
	}
	lacks := auditShortfalls(p, known)
	if state.lacksPoolAPI {
		lacks = shortOfPoolAPI(p)
	}
	r, err := open(ctx, p, auditPoint, known, state.inventory, slices.Concat(lacks, state.shortOfLookups(p, kindsOf(subjects), known)))
	if err != nil {
		return Result{}, err
	}

	answers := make([]answer, len(subjects))
	group, ctx := errgroup.WithContext(ctx)
	workers := runtime.GOMAXPROCS(0)
	for first := range workers {
		group.Go(func() (err error) {
			for i := first; i < len(subjects) && err == nil; i += workers {
				answers[i], err = r.reviewUnset(ctx, subjects[i], nil, auditOf)
				judged()
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return Result{}, err
	}

	for i, subject := range subjects {
		r.keep(answers[i], subject)
	}
	return r.Result, nil
}

func auditOf(subject input.Object) (*admissionv1.AdmissionRequest, error) {
	request := requestFor(subject)
	request.Object.Raw = subject.JSON
	return request, nil
}

// requirePools refuses an export with members but no pools, in which every node would look like an orphan.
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

// covered returns the objects of a kind that the pack judges.
func covered(p *pack.Pack, objects []input.Object) []input.Object {
	return p.Judges().Only(objects)
}
