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
		Complete(&reconciler{records: mgr.GetClient(), fleet: view, events: mgr.GetEventRecorder(names.Controller), settleTime: settleTime})
}

func (r *reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	pool, err := r.fleet.Pool(ctx, request.Name)
	if pool == nil {
		r.settling.Reset(request.Name)
		return reconcile.Result{}, err
	}
	terminating, held := pool.GetDeletionTimestamp() != nil, controllerutil.ContainsFinalizer(pool, names.Finalizer)
	switch {
	case !terminating && !held:
		return pacing.AfterWrite(jobs.Finalizer, r.fleet.PatchPool(ctx, pool, func(pool *unstructured.Unstructured) {
			controllerutil.AddFinalizer(pool, names.Finalizer)
		}))
	case terminating && held:
		return r.releaseIfEmpty(ctx, pool)
	}
	return reconcile.Result{}, nil
}

func (r *reconciler) releaseIfEmpty(ctx context.Context, pool *unstructured.Unstructured) (reconcile.Result, error) {
	var record v1alpha1.NodePoolMembership
	if err := r.records.Get(ctx, client.ObjectKeyFromObject(pool), &record); client.IgnoreNotFound(err) != nil {
		return reconcile.Result{}, err
	}
	// Joins are admitted until the record says that the pool is going.
	if facts := record.Spec.Pool; record.Spec.Format != v1alpha1.Format || !facts.Terminating || facts.UID != string(pool.GetUID()) {
		r.settling.Reset(pool.GetName())
		return reconcile.Result{}, nil
	}
	if remaining := r.settling.Remaining(pool.GetName(), pool.GetUID(), r.settleTime); remaining > 0 {
		return reconcile.Result{RequeueAfter: remaining}, nil
	}
	if record.Spec.Count > 0 {
		r.events.Eventf(pool, nil, corev1.EventTypeWarning, "Occupied", "Delete",
			"The pool stays until its nodes are released or deleted: %d left, such as %v", record.Spec.Count, record.Spec.Sample)
		return reconcile.Result{}, nil
	}

	occupied, err := r.fleet.Occupied(ctx, pool.GetName())
	if err != nil {
		return reconcile.Result{}, err
	}
	if occupied {
		// A node that comes and goes within one batch never changes the record.
		return reconcile.Result{RequeueAfter: r.settleTime}, nil
	}
	log.FromContext(ctx).Info("Letting an empty pool go")
	return pacing.AfterWrite(jobs.Finalizer, r.fleet.PatchPool(ctx, pool, func(pool *unstructured.Unstructured) {
		controllerutil.RemoveFinalizer(pool, names.Finalizer)
	}))
}
