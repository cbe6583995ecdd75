// Package pacing decides when a job looks at an object again.
package pacing

import (
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/yurtgate/yurtgate/internal/controller/metrics"
)

const (
	firstRetry = 50 * time.Millisecond
	// The stock limit of 17 minutes would outlast the outage that caused the errors.
	slowestRetry = 10 * time.Second
)

// Options are every job's controller options.
func Options() controller.Options {
	return controller.Options{
		RateLimiter: workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](firstRetry, slowestRetry),
	}
}

// Request names a cluster-scoped object.
func Request(name string) reconcile.Request {
	return reconcile.Request{NamespacedName: types.NamespacedName{Name: name}}
}

// AfterWrite counts a write and turns its outcome into a result. A write that
// met a newer state than the cache's is tried again, and is no error.
func AfterWrite(job string, err error) (reconcile.Result, error) {
	if apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) {
		return reconcile.Result{RequeueAfter: firstRetry}, nil
	}
	if apierrors.IsNotFound(err) {
		return reconcile.Result{RequeueAfter: slowestRetry}, nil
	}
	if err == nil {
		metrics.Writes.WithLabelValues(job).Inc()
	}
	return reconcile.Result{}, err
}
