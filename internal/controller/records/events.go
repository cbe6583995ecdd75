package records

import (
	"context"
	"time"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/yurtgate/yurtgate/internal/controller/fleet"
	"github.com/yurtgate/yurtgate/internal/controller/pacing"
	"github.com/yurtgate/yurtgate/internal/openyurt/membership"
)

// batchWindow is how long the changes to one pool gather before its record is written.
const batchWindow = 150 * time.Millisecond

type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// affected names the pools whose records an event may change.
// before is nil for a creation, and after for a deletion.
type affected func(ctx context.Context, before, after client.Object) []string

func batched(pools affected) handler.EventHandler {
	enqueue := func(ctx context.Context, q queue, before, after client.Object) {
		for _, pool := range pools(ctx, before, after) {
			if pool != "" {
				q.AddAfter(pacing.Request(pool), batchWindow)
			}
		}
	}
	return handler.Funcs{
		CreateFunc: func(ctx context.Context, e event.CreateEvent, q queue) { enqueue(ctx, q, nil, e.Object) },
		UpdateFunc: func(ctx context.Context, e event.UpdateEvent, q queue) { enqueue(ctx, q, e.ObjectOld, e.ObjectNew) },
		DeleteFunc: func(ctx context.Context, e event.DeleteEvent, q queue) { enqueue(ctx, q, e.Object, nil) },
	}
}

func sameName(_ context.Context, before, after client.Object) []string {
	return []string{latest(before, after).GetName()}
}

func (r *reconciler) nodeChanged(_ context.Context, before, after client.Object) []string {
	was, is := r.nodeOf(before), r.nodeOf(after)
	if was == is {
		return nil // a heartbeat, or another change that no record shows
	}
	return r.history.change(was, is)
}

func (r *reconciler) yurthubChanged(ctx context.Context, before, after client.Object) []string {
	node, _ := r.fleet.Node(ctx, latest(before, after).(*fleet.Yurthub).Node)
	if node == nil {
		return nil // the node's own event is still to come
	}
	return []string{r.fleet.PoolOf(node)}
}

func (r *reconciler) nodeOf(node client.Object) membership.Node {
	if node == nil {
		return membership.Node{}
	}
	return membership.Node{Name: node.GetName(), UID: string(node.GetUID()), Pool: r.fleet.PoolOf(node)}
}

func latest(before, after client.Object) client.Object {
	if after == nil {
		return before
	}
	return after
}
