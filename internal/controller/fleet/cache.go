package fleet

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/yurtgate/yurtgate/internal/controller/metrics"
	"github.com/yurtgate/yurtgate/internal/openyurt/membership"
)

const pageSize = 100

// CacheOptions keeps the cache small, and its peak too: objects are cut down as they arrive.
func CacheOptions() cache.Options {
	return cache.Options{
		DefaultTransform: func(object any) (any, error) {
			trim(object)
			return object, nil
		},
		DefaultWatchErrorHandler: countWatchError,
		NewInformer:              newPagingInformer,
	}
}

func countWatchError(ctx context.Context, reflector *toolscache.Reflector, err error) {
	metrics.WatchErrors.Inc()
	toolscache.DefaultWatchErrorHandler(ctx, reflector, err)
}

// newPagingInformer serves API servers that cannot stream the first list. A stock
// informer asks those for all Nodes in one response, and transforms them only afterwards.
func newPagingInformer(
	source toolscache.ListerWatcher, example runtime.Object, resync time.Duration, indexers toolscache.Indexers,
) toolscache.SharedIndexInformer {
	inner := toolscache.ToListerWatcherWithContext(source)
	return toolscache.NewSharedIndexInformer(&toolscache.ListWatch{
		WatchFuncWithContext: inner.WatchWithContext,
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			// The watch cache ignores a limit at resource version 0.
			options.ResourceVersion = ""
			options.ResourceVersionMatch = ""
			options.Limit = pageSize
			page, err := inner.ListWithContext(ctx, options)
			if err != nil {
				return nil, err
			}
			return page, meta.EachListItem(page, func(item runtime.Object) error {
				trim(item)
				return nil
			})
		},
	}, example, resync, indexers)
}

// trim drops, in place, what no job reads. It may see an object twice.
func trim(object any) {
	switch o := object.(type) {
	case *corev1.Node:
		kept := identity(o)
		kept.Labels, kept.Annotations = o.Labels, o.Annotations
		*o = corev1.Node{ObjectMeta: kept, Spec: corev1.NodeSpec{Taints: o.Spec.Taints}}
	case *corev1.Pod:
		if len(o.Spec.Containers) > 0 {
			// Until it becomes a Yurthub, the pod carries its mode in a field that costs nothing.
			mode, _ := membership.YurthubMode(o)
			*o = corev1.Pod{ObjectMeta: identity(o), Spec: corev1.PodSpec{NodeName: o.Spec.NodeName}, Status: corev1.PodStatus{Message: mode}}
		}
	case *unstructured.Unstructured:
		delete(o.Object, "status")
		o.SetManagedFields(nil)
	case metav1.Object:
		o.SetManagedFields(nil)
	}
}

func identity(o metav1.Object) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: o.GetName(), Namespace: o.GetNamespace(), UID: o.GetUID(), ResourceVersion: o.GetResourceVersion()}
}
