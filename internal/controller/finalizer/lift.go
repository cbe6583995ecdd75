package finalizer

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/yurtgate/yurtgate/internal/controller/fleet"
	"github.com/yurtgate/yurtgate/internal/controller/jobs"
	"github.com/yurtgate/yurtgate/internal/controller/pacing"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// Lift stands in for the job while that is off. It takes back the finalizers that the job has left,
// with the job's rights, so it writes nothing where the job never ran.
func Lift(mgr manager.Manager, view *fleet.View) error {
	return builder.ControllerManagedBy(mgr).Named(jobs.Finalizer).WithOptions(pacing.Options()).For(view.NewPool()).
		Complete(reconcile.Func(func(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
			pool, err := view.Pool(ctx, request.Name)
			if pool == nil || !controllerutil.ContainsFinalizer(pool, names.Finalizer) {
				return reconcile.Result{}, err
			}
			return remove(ctx, view, pool)
		}))
}

func remove(ctx context.Context, view *fleet.View, pool *unstructured.Unstructured) (reconcile.Result, error) {
	return pacing.AfterWrite(jobs.Finalizer, view.PatchPool(ctx, pool, func(pool *unstructured.Unstructured) {
		controllerutil.RemoveFinalizer(pool, names.Finalizer)
	}))
}
