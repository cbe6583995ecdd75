// Package ownattributes writes down what a pool is about to take from a node, and gives it back.
package ownattributes

import (
	"context"
	"maps"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/yurtgate/yurtgate/internal/controller/fleet"
	"github.com/yurtgate/yurtgate/internal/controller/jobs"
	"github.com/yurtgate/yurtgate/internal/controller/metrics"
	"github.com/yurtgate/yurtgate/internal/controller/pacing"
	"github.com/yurtgate/yurtgate/internal/openyurt/attributes"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

type reconciler struct {
	client        client.Writer
	fleet         *fleet.View
	events        events.EventRecorder
	nudgeInterval time.Duration
	waitingNodes  pacing.Timers
	nudgedPools   pacing.Timers
}

// Add registers the job.
func Add(mgr manager.Manager, view *fleet.View, nudgeInterval time.Duration) error {
	r := &reconciler{client: mgr.GetClient(), fleet: view, events: mgr.GetEventRecorder(names.Controller), nudgeInterval: nudgeInterval}
	specChanged := predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
		return e.ObjectOld.GetGeneration() != e.ObjectNew.GetGeneration() || e.ObjectOld.GetUID() != e.ObjectNew.GetUID()
	}}
	attributesChanged := predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
		return !sameAttributes(e.ObjectOld.(*corev1.Node), e.ObjectNew.(*corev1.Node))
	}}
	return builder.ControllerManagedBy(mgr).Named(jobs.OwnAttributes).WithOptions(pacing.Options()).
		For(&corev1.Node{}, builder.WithPredicates(attributesChanged)).
		Watches(view.NewPool(), handler.EnqueueRequestsFromMapFunc(r.membersOf), builder.WithPredicates(specChanged)).
		Complete(r)
}

func (r *reconciler) membersOf(ctx context.Context, pool client.Object) []reconcile.Request {
	r.nudgedPools.Of(pool.GetName()).Reset()
	members, err := r.fleet.Members(ctx, pool.GetName())
	if err != nil {
		log.FromContext(ctx).Error(err, "Cannot list a pool's nodes", "pool", pool.GetName())
	}
	requests := make([]reconcile.Request, len(members))
	for i, member := range members {
		requests[i] = pacing.Request(member.Name)
	}
	return requests
}

func (r *reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	node, err := r.fleet.Node(ctx, request.Name)
	if node == nil {
		r.track(request.Name, false, nil)
		return reconcile.Result{}, err
	}
	claims, known, err := r.claimsOn(ctx, node)
	if !known {
		r.track(node.Name, false, nil)
		return reconcile.Result{}, err
	}

	updated := node.DeepCopy()
	waiting, unreadable := attributes.Reconcile(updated, claims, r.fleet.PoolLabel)
	r.track(node.Name, waiting, unreadable)
	if unreadable != nil {
		r.events.Eventf(node, nil, corev1.EventTypeWarning, "UnreadableAttributes", "Record", "Left as it is: %.800s", unreadable)
		return reconcile.Result{}, nil
	}
	if !waiting {
		delete(updated.Annotations, names.NudgedAt)
	} else if r.dueForNudge(node) {
		metav1.SetMetaDataAnnotation(&updated.ObjectMeta, names.NudgedAt, time.Now().UTC().Format(time.RFC3339))
	}

	if !sameAttributes(node, updated) {
		return r.write(ctx, node, updated) // its event brings the node back
	}
	if waiting {
		return reconcile.Result{RequeueAfter: r.nudgeInterval}, nil
	}
	return reconcile.Result{}, nil
}

// claimsOn returns what the node's pool sets, or nil for a node in no pool.
// Nothing is known of a pool that is missing, and the cache may just be behind.
func (r *reconciler) claimsOn(ctx context.Context, node *corev1.Node) (claims *attributes.Set, known bool, err error) {
	name := r.fleet.PoolOf(node)
	if name == "" {
		return nil, true, nil
	}
	pool, err := r.fleet.Pool(ctx, name)
	if pool == nil {
		return nil, false, err
	}
	set, err := attributes.OfPool(pool)
	return &set, err == nil, err
}

func (r *reconciler) track(node string, waiting bool, unreadable error) {
	metrics.Flag(metrics.NodeWaiting, node, waiting)
	metrics.Flag(metrics.NodeUnreadable, node, unreadable != nil)
	if !waiting {
		r.waitingNodes.Of(node).Reset()
	}
}

// dueForNudge picks one long-waiting node per pool and interval. OpenYurt backs
// off for minutes after refusals, but retries the whole pool when a node changes.
func (r *reconciler) dueForNudge(node *corev1.Node) bool {
	pool := r.fleet.PoolOf(node)
	nodeWait := r.waitingNodes.Of(node.Name).Remaining(string(node.UID), r.nudgeInterval)
	poolWait := r.nudgedPools.Of(pool).Remaining("", r.nudgeInterval)
	if max(nodeWait, poolWait) > 0 {
		return false
	}
	r.nudgedPools.Of(pool).Reset()
	return true
}

func (r *reconciler) write(ctx context.Context, node, updated *corev1.Node) (reconcile.Result, error) {
	patch := client.MergeFromWithOptions(node, client.MergeFromWithOptimisticLock{})
	result, err := pacing.AfterWrite(jobs.OwnAttributes, r.client.Patch(ctx, updated, patch))
	if err != nil {
		r.events.Eventf(node, nil, corev1.EventTypeWarning, "AttributesNotWritten", "Record", "%.800s", err)
	}
	return result, err
}

func sameAttributes(a, b *corev1.Node) bool {
	return maps.Equal(a.Labels, b.Labels) && maps.Equal(a.Annotations, b.Annotations) &&
		equality.Semantic.DeepEqual(a.Spec.Taints, b.Spec.Taints)
}
