// Package typelabel gives each pool its type label. OpenYurt sets it only at creation. A label
// that is there stays, whatever it says: only the rules know whether an exemption covers it.
package typelabel

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/yurtgate/yurtgate/internal/controller/fleet"
	"github.com/yurtgate/yurtgate/internal/controller/jobs"
	"github.com/yurtgate/yurtgate/internal/controller/pacing"
	"github.com/yurtgate/yurtgate/internal/openyurt/membership"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

type reconciler struct{ fleet *fleet.View }

// Add registers the job.
func Add(mgr manager.Manager, view *fleet.View) error {
	return builder.ControllerManagedBy(mgr).Named(jobs.TypeLabel).WithOptions(pacing.Options()).
		For(view.NewPool()).Complete(reconciler{view})
}

func (r reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	pool, err := r.fleet.Pool(ctx, request.Name)
	if pool == nil {
		return reconcile.Result{}, err
	}
	facts, err := membership.FactsOf(pool)
	if err != nil {
		return reconcile.Result{}, reconcile.TerminalError(err)
	}
	want := strings.ToLower(facts.Type)
	// A type that no label can hold is for the rule pool-spec to report.
	if _, labelled := pool.GetLabels()[names.PoolTypeLabel]; labelled || len(validation.IsValidLabelValue(want)) > 0 {
		return reconcile.Result{}, nil
	}
	return pacing.AfterWrite(jobs.TypeLabel, r.fleet.PatchPool(ctx, pool, func(pool *unstructured.Unstructured) {
		pool.SetLabels(labels.Merge(pool.GetLabels(), labels.Set{names.PoolTypeLabel: want}))
	}))
}
