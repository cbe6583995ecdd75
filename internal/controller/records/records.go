// Package records keeps one NodePoolMembership per pool.
package records

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/controller/fleet"
	"github.com/yurtgate/yurtgate/internal/controller/jobs"
	"github.com/yurtgate/yurtgate/internal/controller/metrics"
	"github.com/yurtgate/yurtgate/internal/controller/pacing"
	"github.com/yurtgate/yurtgate/internal/openyurt/membership"
)

// Options say which other jobs run.
type Options struct {
	// Yurthubs, unless nil, adds each member's working mode.
	Yurthubs *fleet.Yurthubs
	Protection
}

type reconciler struct {
	Options
	client    client.Client
	fleet     *fleet.View
	history   *history
	unchanged pacing.Timers
}

// Add registers the job.
func Add(mgr manager.Manager, view *fleet.View, options Options) error {
	r := &reconciler{Options: options, client: mgr.GetClient(), fleet: view, history: newHistory(mgr.GetAPIReader(), view)}
	job := builder.ControllerManagedBy(mgr).Named(jobs.Records).WithOptions(pacing.Options()).
		Watches(view.NewPool(), batched(sameName)).
		Watches(&v1alpha1.NodePoolMembership{}, batched(sameName)).
		Watches(&corev1.Node{}, batched(r.nodeChanged))
	if options.Yurthubs != nil {
		job = job.WatchesRawSource(options.Yurthubs.Events(batched(r.yurthubChanged)))
	}
	return job.Complete(r)
}

func (r *reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	if err := r.history.load(ctx); err != nil {
		return reconcile.Result{}, err
	}
	stored := &v1alpha1.NodePoolMembership{}
	if err := r.client.Get(ctx, request.NamespacedName, stored); client.IgnoreNotFound(err) != nil {
		return reconcile.Result{}, err
	}
	pool, err := r.fleet.Pool(ctx, request.Name)
	if err != nil {
		return reconcile.Result{}, err
	}
	if pool == nil {
		return r.retire(ctx, request.Name, stored)
	}

	record, err := r.compute(ctx, pool)
	if err != nil {
		return reconcile.Result{}, err
	}
	recheck := r.Protect(&record.Spec, &stored.Spec, pool, time.Now(), r.unchanged.Of(pool.GetName()))
	export(&record)

	result, err := r.write(ctx, stored, &record)
	if err == nil && result.IsZero() {
		result.RequeueAfter = recheck
	}
	return result, err
}

func (r *reconciler) compute(ctx context.Context, pool *unstructured.Unstructured) (record v1alpha1.NodePoolMembership, err error) {
	facts, err := membership.FactsOf(pool)
	if err != nil {
		return record, err
	}
	members, err := r.fleet.Members(ctx, pool.GetName())
	if err != nil {
		return record, err
	}
	if r.Yurthubs != nil {
		for i := range members {
			if members[i].Yurthub, err = r.Yurthubs.ModeOn(ctx, members[i].Name); err != nil {
				return record, err
			}
		}
	}
	record = r.history.record(pool.GetName(), facts, members)
	record.Spec.YurthubObserved = r.Yurthubs != nil
	return record, nil
}

// retire deletes the record of a pool that is gone, or keeps just its history.
func (r *reconciler) retire(ctx context.Context, pool string, stored *v1alpha1.NodePoolMembership) (reconcile.Result, error) {
	r.unchanged.Of(pool).Reset()
	orphans, err := r.fleet.Members(ctx, pool)
	if err != nil {
		return reconcile.Result{}, err
	}
	exportMissing(pool, len(orphans))
	if stored.UID == "" {
		return reconcile.Result{}, nil
	}
	if remains, ok := r.history.remains(pool); ok {
		return r.write(ctx, stored, &remains)
	}
	return pacing.AfterWrite(jobs.Records, r.client.Delete(ctx, stored, client.Preconditions{ResourceVersion: &stored.ResourceVersion}))
}

func (r *reconciler) write(ctx context.Context, stored, record *v1alpha1.NodePoolMembership) (reconcile.Result, error) {
	if stored.UID == "" {
		return pacing.AfterWrite(jobs.Records, r.client.Create(ctx, record))
	}
	if equality.Semantic.DeepEqual(stored.Spec, record.Spec) {
		return reconcile.Result{}, nil
	}
	stored.Spec = record.Spec
	return pacing.AfterWrite(jobs.Records, r.client.Update(ctx, stored))
}

func export(record *v1alpha1.NodePoolMembership) {
	moved := 0
	for _, member := range record.Spec.Members {
		if member.SeenIn != "" {
			moved++
		}
	}
	metrics.PoolNodes.WithLabelValues(record.Name).Set(float64(record.Spec.Count))
	metrics.PoolMovedNodes.WithLabelValues(record.Name).Set(float64(moved))
	metrics.Flag(metrics.PoolTerminating, record.Name, record.Spec.Pool.Terminating)
	metrics.Flag(metrics.PoolCountOnly, record.Name, record.Spec.CountOnly)
	metrics.PoolOrphans.DeleteLabelValues(record.Name)
}

func exportMissing(pool string, orphans int) {
	metrics.PoolNodes.DeleteLabelValues(pool)
	metrics.PoolMovedNodes.DeleteLabelValues(pool)
	metrics.PoolTerminating.DeleteLabelValues(pool)
	metrics.PoolCountOnly.DeleteLabelValues(pool)
	if orphans > 0 {
		metrics.PoolOrphans.WithLabelValues(pool).Set(float64(orphans))
	} else {
		metrics.PoolOrphans.DeleteLabelValues(pool)
	}
}
