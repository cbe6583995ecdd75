package fleet

import (
	"context"
	"errors"
	"net/http"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/yurtgate/yurtgate/internal/openyurt/membership"
)

const byNode = "node"

// Yurthub is what is kept of a yurthub pod.
type Yurthub struct {
	metav1.PartialObjectMetadata
	Node string
	mode string
}

// Yurthubs follows yurthub's pods. Up to OpenYurt 1.6 every node has one, and the
// manager's cache can keep only whole Pod structs, which would outweigh the nodes.
type Yurthubs struct {
	informer toolscache.SharedIndexInformer
}

// FollowYurthubs watches the pods for as long as the manager runs.
func FollowYurthubs(mgr manager.Manager, namespace string) (*Yurthubs, error) {
	core, err := corev1client.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return nil, err
	}
	pods := toolscache.NewFilteredListWatchFromClient(core.RESTClient(), "pods", namespace, func(options *metav1.ListOptions) {
		options.LabelSelector = membership.YurthubSelector
	})
	y := &Yurthubs{newPagingInformer(pods, &corev1.Pod{}, 0, toolscache.Indexers{
		byNode: func(hub any) ([]string, error) { return []string{hub.(*Yurthub).Node}, nil },
	})}
	return y, errors.Join(
		y.informer.SetTransform(toYurthub),
		y.informer.SetWatchErrorHandlerWithContext(countWatchError),
		mgr.AddReadyzCheck("yurthubs", y.ready),
		mgr.Add(y),
	)
}

func toYurthub(object any) (any, error) {
	pod, ok := object.(*corev1.Pod)
	if !ok {
		return object, nil
	}
	trim(pod)
	return &Yurthub{metav1.PartialObjectMetadata{ObjectMeta: pod.ObjectMeta}, pod.Spec.NodeName, pod.Status.Message}, nil
}

// Start is for the manager to call.
func (y *Yurthubs) Start(ctx context.Context) error {
	y.informer.RunWithContext(ctx)
	return nil
}

// NeedLeaderElection is false, so that a standby replica becomes ready.
func (*Yurthubs) NeedLeaderElection() bool { return false }

func (y *Yurthubs) ready(*http.Request) error {
	if !y.informer.HasSynced() {
		return errors.New("yurthub's pods have not been listed yet")
	}
	return nil
}

// Events feeds each changed Yurthub to a handler.
func (y *Yurthubs) Events(to handler.EventHandler) source.Source {
	return &source.Informer{Informer: y.informer, Handler: to}
}

// ModeOn returns the working mode of a node's yurthub pod, or "". It waits until the pods have been listed.
func (y *Yurthubs) ModeOn(ctx context.Context, node string) (string, error) {
	if !y.informer.HasSynced() && !toolscache.WaitForCacheSync(ctx.Done(), y.informer.HasSynced) {
		return "", ctx.Err()
	}
	hubs, err := y.informer.GetIndexer().ByIndex(byNode, node)
	mode := ""
	for _, hub := range hubs {
		// Of two pods any will do, so long as it is always the same one.
		mode = max(mode, hub.(*Yurthub).mode)
	}
	return mode, err
}
