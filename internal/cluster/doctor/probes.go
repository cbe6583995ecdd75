package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/openyurt/membership"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/poolapi"
	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// probe is a forbidden request, sent as a server-side dry run.
type probe struct {
	// kind is that of the constraint that must refuse it.
	kind string
	// attempts are tried until one gives an answer that is not another webhook's refusal.
	attempts func(subject membership.Node) []attempt
}

type attempt struct {
	action string
	send   func() error
}

func probeRelabel(ctx context.Context, in *installation) Result {
	return in.run(in.relabel(func(node client.Object, patch client.Patch) error { return in.dryRun.Patch(ctx, node, patch) }))
}

func probeRelabelThroughStatus(ctx context.Context, in *installation) Result {
	return in.run(in.relabel(func(node client.Object, patch client.Patch) error { return in.dryRun.Status().Patch(ctx, node, patch) }))
}

func (in *installation) relabel(send func(client.Object, client.Patch) error) probe {
	return probe{kind: pack.KindNodePoolFixed, attempts: func(subject membership.Node) []attempt {
		labelAs := func(value string) func() error {
			// Without the mark it cannot pass for a release.
			patch := fmt.Appendf(nil, `{"metadata":{"labels":{%q:%s,%q:null},"annotations":{%q:null}}}`,
				in.pack.PoolLabel, value, names.DesiredPoolLabel, names.ReleasedFrom)
			return func() error {
				return send(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: subject.Name}}, client.RawPatch(types.MergePatchType, patch))
			}
		}
		// OpenYurt refuses a missing pool before Gatekeeper is asked.
		others := append(slices.DeleteFunc(in.state.Pools(), func(pool string) bool { return pool == subject.Pool }), "yurtgate-doctor")
		return []attempt{
			{fmt.Sprintf("moving %s to pool %s", subject.Name, others[0]), labelAs(fmt.Sprintf("%q", others[0]))},
			// OpenYurt 1.7 refuses a move too, but has nothing against this.
			{fmt.Sprintf("taking %s out of its pool", subject.Name), labelAs("null")},
		}
	}}
}

func probeDeletion(ctx context.Context, in *installation) Result {
	return in.run(probe{kind: pack.KindPoolOccupied, attempts: func(subject membership.Node) []attempt {
		stored, _ := in.state.Get(input.ID{GroupKind: names.PoolGroupKind, Name: subject.Pool})
		pool := poolapi.New(stored.GVK().Version)
		pool.SetName(subject.Pool)
		return []attempt{{"deleting the occupied pool " + subject.Pool, func() error { return in.dryRun.Delete(ctx, pool) }}}
	}})
}

func (in *installation) run(p probe) Result {
	constraints := in.constraints(p.kind)
	if len(constraints) == 0 {
		return failed("no constraint of the kind "+p.kind+" is installed", fixInstall)
	}
	if !slices.ContainsFunc(constraints, denies) {
		return Result{Status: Trial, Detail: constraints[0].GetName() + " does not deny"}
	}
	subject, ok := in.subject(constraints)
	if !ok {
		return Result{Status: Inconclusive, Detail: "there is no node in a pool to try it on", Fix: "Run doctor again once a node that is not exempt has joined a pool."}
	}
	var result Result
	for _, a := range p.attempts(subject) {
		if result = interpret(a.action, a.send(), constraints); result.Status != Inconclusive {
			break
		}
	}
	return result
}

// subject picks a node in an existing pool that no exemption names.
func (in *installation) subject(constraints []*pack.Constraint) (membership.Node, bool) {
	var exemptions []policy.Exemption
	for _, constraint := range constraints {
		exemptions = append(exemptions, constraint.Exemptions(time.Now())...)
	}
	pools := in.state.Pools()
	for _, node := range in.state.Nodes() {
		exempt := slices.ContainsFunc(exemptions, func(e policy.Exemption) bool {
			return !e.Expired && (e.Node == node.Name || e.Node == "" && e.Pool == node.Pool)
		})
		if _, exists := slices.BinarySearch(pools, node.Pool); exists && !exempt {
			return node, true
		}
	}
	return membership.Node{}, false
}

// interpret takes only a refusal in our rule's own name for proof. The API server reports just the first refusal.
func interpret(action string, answer error, constraints []*pack.Constraint) Result {
	if answer == nil {
		return failed(action+" would be admitted",
			"Mend the failures above. If there are none, see whether the constraint's match or exemptions leave out this object or you.")
	}
	text := answer.Error()
	ours := slices.IndexFunc(constraints, func(c *pack.Constraint) bool { return strings.Contains(text, "["+c.GetName()+"] ") })
	switch {
	case ours >= 0 && strings.Contains(text, "membership record"):
		return failed(action+" is refused only because Gatekeeper's cache lacks its record", "Mend the SyncSet or the controller; until then no pool can be deleted.")
	case ours >= 0:
		return passed("%s is refused by %s", action, constraints[ours].GetName())
	case strings.Contains(text, "failed calling webhook") && strings.Contains(text, `.yurtgate.io"`):
		return failed(action+" did not reach Gatekeeper: "+text, "Bring Gatekeeper back, and check the CA bundle and the service that our webhooks name.")
	}
	return Result{
		Status: Inconclusive, Detail: action + " was refused by someone else first: " + text,
		Fix: "Run doctor as a user who may patch nodes and delete pools. If OpenYurt answered first, rely on the other probes.",
	}
}
