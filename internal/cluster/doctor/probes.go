package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/openyurt/membership"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/input"
	"github.com/yurtgate/yurtgate/internal/source/kube"
)

// The forbidden requests, as a rule's METADATA names the one that it refuses.
const (
	relabel    = "relabel"
	deletePool = "delete-pool"
)

// ourWebhooks is how the names of our webhooks end.
const ourWebhooks = ".yurtgate.io"

// probe is a forbidden request, sent as a server-side dry run.
type probe struct {
	request string
	// webhook, if set, is ours that sends it to Gatekeeper, and lets it be retraced when another refuses first.
	webhook string
	// attempts are tried until one gives an answer that is not another webhook's refusal.
	attempts func(subject membership.Node) ([]attempt, error)
}

type attempt struct {
	action, pool, subresource string
	// changed is nil for a deletion.
	stored, changed *unstructured.Unstructured
}

func probeRelabel(ctx context.Context, in *installation) Result {
	return in.run(ctx, probe{request: relabel, webhook: "nodes.yurtgate.io", attempts: in.relabels("")})
}

// probeRelabelThroughStatus is never retraced: it is the proof that our webhooks reach Gatekeeper.
func probeRelabelThroughStatus(ctx context.Context, in *installation) Result {
	return in.run(ctx, probe{request: relabel, attempts: in.relabels("status")})
}

func (in *installation) relabels(subresource string) func(membership.Node) ([]attempt, error) {
	return func(subject membership.Node) ([]attempt, error) {
		stored, err := in.stored(names.NodeGroupKind, subject.Name)
		if err != nil {
			return nil, err
		}
		removed := stored.DeepCopy()
		unstructured.RemoveNestedField(removed.Object, "metadata", "labels", in.pack.PoolLabel)
		unstructured.RemoveNestedField(removed.Object, "metadata", "labels", names.DesiredPoolLabel)
		// Without the mark it cannot pass for a release.
		unstructured.RemoveNestedField(removed.Object, "metadata", "annotations", names.ReleasedFrom)
		// OpenYurt refuses a missing pool before Gatekeeper is asked.
		other := append(slices.DeleteFunc(in.state.Pools(), func(pool string) bool { return pool == subject.Pool }), "yurtgate-doctor")[0]
		moved := removed.DeepCopy()
		return []attempt{
			{fmt.Sprintf("moving %s to pool %s", subject.Name, other), subject.Pool, subresource, stored, moved},
			// OpenYurt 1.7 refuses a move too, but has nothing against this.
			{fmt.Sprintf("taking %s out of its pool", subject.Name), subject.Pool, subresource, stored, removed},
		}, unstructured.SetNestedField(moved.Object, other, "metadata", "labels", in.pack.PoolLabel)
	}
}

func probeDeletion(ctx context.Context, in *installation) Result {
	deletion := func(subject membership.Node) ([]attempt, error) {
		stored, err := in.stored(names.PoolGroupKind, subject.Pool)
		return []attempt{{action: "deleting the occupied pool " + subject.Pool, pool: subject.Pool, stored: stored}}, err
	}
	return in.run(ctx, probe{request: deletePool, webhook: "nodepools.yurtgate.io", attempts: deletion})
}

func (in *installation) stored(kind schema.GroupKind, name string) (*unstructured.Unstructured, error) {
	object, _ := in.state.Get(input.ID{GroupKind: kind, Name: name})
	return object.Unstructured()
}

func (in *installation) send(ctx context.Context, a attempt) error {
	mark := client.FieldOwner(policy.ProbeManager)
	switch {
	case a.changed == nil:
		return in.dryRun.Delete(ctx, a.stored, client.GracePeriodSeconds(policy.ProbeGracePeriod))
	case a.subresource != "":
		return in.dryRun.SubResource(a.subresource).Patch(ctx, a.changed.DeepCopy(), client.MergeFrom(a.stored), mark)
	}
	return in.dryRun.Patch(ctx, a.changed.DeepCopy(), client.MergeFrom(a.stored), mark)
}

func (in *installation) run(ctx context.Context, p probe) (result Result) {
	constraints := in.refusing(p.request).Constraints
	if len(constraints) == 0 {
		return failed("the rule that refuses this is not installed", fixInstall)
	}
	if !slices.ContainsFunc(constraints, denies) {
		return Result{Status: Trial, Detail: constraints[0].GetName() + " does not deny"}
	}
	plan, err := in.plan(ctx, p)
	if err != nil {
		return Result{Status: Inconclusive, Detail: "the request could not be prepared: " + err.Error(), Fix: fixAbove}
	}
	if len(plan.attempts) == 0 {
		return Result{
			Status: Inconclusive, Detail: "there is no node in a pool to try it on, or exemptions cover them all",
			Fix: "Run doctor again, as a user who is not exempt, once a node that is not exempt has joined a pool.",
		}
	}
	var refusal error
	for _, a := range plan.attempts {
		refusal = in.send(ctx, a)
		result = plan.interpret(a.action, refusal, constraints)
		if result.Status != Inconclusive {
			return result
		}
	}
	if p.webhook != "" && isPreempted(refusal) {
		return in.retrace(ctx, p, plan)
	}
	return result
}

// interpret takes only a refusal in our rule's own name for proof. The refusal is nil if the request was admitted.
func (p plan) interpret(action string, refusal error, constraints []*pack.Constraint) Result {
	if refusal == nil {
		return failed(action+" would be admitted", fixAbove)
	}
	text := refusal.Error()
	ours := slices.IndexFunc(constraints, func(c *pack.Constraint) bool { return strings.Contains(text, "["+c.GetName()+"] ") })
	switch {
	case slices.ContainsFunc(p.blind, func(blind string) bool { return strings.Contains(text, blind) }):
		return failed(action+" is refused only because Gatekeeper's cache lacks its record",
			"Fix the SyncSet or the controller; until then no pool can be deleted.")
	case ours >= 0:
		return passed("%s is refused by %s", action, constraints[ours].GetName())
	case strings.HasSuffix(kube.UnreachedWebhook(refusal), ourWebhooks):
		return failed(action+" did not reach Gatekeeper: "+text,
			"Bring Gatekeeper back, and check the CA bundle and the service that our webhooks name.")
	}
	return Result{
		Status: Inconclusive, Detail: action + " was refused by someone else first: " + text,
		Fix: "Run doctor as a user who may patch nodes and delete pools, while every other webhook answers.",
	}
}
