// Package finalizer holds a deleted pool until no node is in it. The rules
// judge from a cache; this catches the join that the cache had not shown yet.
package finalizer

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/controller/fleet"
	"github.com/yurtgate/yurtgate/internal/controller/jobs"
	"github.com/yurtgate/yurtgate/internal/controller/pacing"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

type reconciler struct {
	records    client.Reader
	live       client.Reader
	fleet      *fleet.View
	events     events.EventRecorder
	settleTime time.Duration
	settling   pacing.Timers
}

// Add registers the job. It relies on the records job.
func Add(mgr manager.Manager, view *fleet.View, settleTime time.Duration) error {
	return builder.ControllerManagedBy(mgr).Named(jobs.Finalizer).WithOptions(pacing.Options()).
		For(view.NewPool()).
		Watches(&v1alpha1.NodePoolMembership{}, &handler.EnqueueRequestForObject{}).
		Complete(&reconciler{
			records: mgr.GetClient(), live: mgr.GetAPIReader(), fleet: view,
			events: mgr.GetEventRecorder(names.Controller), settleTime: settleTime,
		})
}

func (r *reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	settling := r.settling.Of(request.Name)
	pool, err := r.fleet.Pool(ctx, request.Name)
	if pool == nil {
		settling.Reset()
		return reconcile.Result{}, err
	}
	var record v1alpha1.NodePoolMembership
	if err := r.records.Get(ctx, request.NamespacedName, &record); client.IgnoreNotFound(err) != nil {
		return reconcile.Result{}, err
	}

	step, recheck := Decide(pool, &record.Spec, time.Now(), r.settleTime, settling)
	switch step {
	case Attach:
		return pacing.AfterWrite(jobs.Finalizer, r.fleet.PatchPool(ctx, pool, func(pool *unstructured.Unstructured) {
			controllerutil.AddFinalizer(pool, names.Finalizer)
		}))
	case Hold:
		r.events.Eventf(pool, nil, corev1.EventTypeWarning, "Occupied", "Delete",
			"The pool stays until its nodes are released or deleted: %d left, such as %v", record.Spec.Count, record.Spec.Sample)
	case ReleaseIfEmpty:
		return r.releaseIfEmpty(ctx, pool, record.Spec.Closed)
	}
	return reconcile.Result{RequeueAfter: recheck}, nil
}

func (r *reconciler) releaseIfEmpty(
	ctx context.Context, pool *unstructured.Unstructured, closed *v1alpha1.Closure,
) (reconcile.Result, error) {
	if closed != nil {
		// The list proves nothing once joins may pass again.
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, closed.Until.Time)
		defer cancel()
	}
	empty, err := StaysEmpty(ctx, witness{r.fleet, r.live}, pool, time.Now, r.settleTime, r.settling.Of(pool.GetName()))
	if err != nil {
		return reconcile.Result{}, err
	}
	if !empty {
		// A node that comes and goes within one batch never changes the record.
		return reconcile.Result{RequeueAfter: r.settleTime}, nil
	}
	log.FromContext(ctx).Info("Letting an empty pool go")
	return remove(ctx, r.fleet, pool)
}

// witness answers from the cluster.
type witness struct {
	*fleet.View
	live client.Reader
}

func (w witness) LatestRecord(ctx context.Context, pool string) (*v1alpha1.MembershipSpec, error) {
	// The controller may list records, but not get one.
	var latest v1alpha1.NodePoolMembershipList
	if err := w.live.List(ctx, &latest, client.MatchingFields{"metadata.name": pool}); len(latest.Items) == 0 || err != nil {
		return nil, err
	}
	return &latest.Items[0].Spec, nil
}
