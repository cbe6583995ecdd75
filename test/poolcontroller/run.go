// Package poolcontroller stands in for the part of OpenYurt's pool controller (1.4 and
// later) that copies a pool's labels, annotations and taints onto its nodes, faults included.
package poolcontroller

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/yurtgate/yurtgate/internal/controller/pacing"
	"github.com/yurtgate/yurtgate/internal/openyurt/attributes"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/poolapi"
)

// User is the service account of OpenYurt's pool controller.
const User = "system:serviceaccount:kube-system:yurt-manager-nodepool-controller"

const version = "v1beta2"

// Run propagates until ctx ends. After a refused update it leaves that pool
// alone for backOff, or until the pool or one of its nodes changes.
func Run(ctx context.Context, config *rest.Config, backOff time.Duration) error {
	mgr, err := manager.New(config, manager.Options{Metrics: metricsserver.Options{BindAddress: "0"}})
	if err != nil {
		return err
	}
	err = builder.ControllerManagedBy(mgr).
		WithOptions(controller.Options{
			SkipNameValidation: new(true),
			RateLimiter:        workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](backOff, backOff),
		}).
		For(poolapi.New(version)).
		Watches(&corev1.Node{}, handler.EnqueueRequestsFromMapFunc(poolOf)).
		Complete(reconciler{mgr.GetClient()})
	if err != nil {
		return err
	}
	return mgr.Start(ctx)
}

func poolOf(_ context.Context, node client.Object) []reconcile.Request {
	if pool := node.GetLabels()[names.PoolLabel]; pool != "" {
		return []reconcile.Request{pacing.Request(pool)}
	}
	return nil
}

type reconciler struct{ client.Client }

func (r reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	pool := poolapi.New(version)
	if err := r.Get(ctx, request.NamespacedName, pool); err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	claims, err := attributes.OfPool(pool)
	if err != nil {
		return reconcile.Result{}, err
	}
	var nodes corev1.NodeList
	if err := r.List(ctx, &nodes, client.MatchingLabels{names.PoolLabel: pool.GetName()}); err != nil {
		return reconcile.Result{}, err
	}
	for _, node := range nodes.Items {
		changed, err := attributes.Propagate(&node, claims)
		if changed {
			err = r.Update(ctx, &node)
		}
		if err != nil {
			return reconcile.Result{}, err // the nodes after it wait
		}
	}
	return reconcile.Result{}, nil
}
