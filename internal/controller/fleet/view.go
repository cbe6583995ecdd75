// Package fleet is the jobs' shared view of pools, nodes and yurthub pods.
package fleet

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/yurtgate/yurtgate/internal/openyurt/membership"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/poolapi"
)

const byPool = "pool"

// View reads from the cache unless a method says otherwise. A read waits until
// its kind has been listed, so a failed list never looks like an empty one.
type View struct {
	// PoolLabel puts a node in a pool.
	PoolLabel string

	version string
	cache   cache.Cache
	live    client.Reader
	writer  client.Writer
}

// New returns a view that reaches pools through the given API version.
func New(mgr manager.Manager, version, poolLabel string) *View {
	return &View{PoolLabel: poolLabel, version: version, cache: mgr.GetCache(), live: mgr.GetAPIReader(), writer: mgr.GetClient()}
}

// IndexNodes starts to follow nodes. Members needs it.
func (v *View) IndexNodes(ctx context.Context) error {
	return v.cache.IndexField(ctx, &corev1.Node{}, byPool, func(node client.Object) []string {
		return []string{v.PoolOf(node)}
	})
}

// PoolOf returns a node's pool, or "".
func (v *View) PoolOf(node metav1.Object) string {
	return membership.PoolOf(node.GetLabels(), v.PoolLabel)
}

// NewPool returns an empty pool of the stored version.
func (v *View) NewPool() *unstructured.Unstructured { return poolapi.New(v.version) }

// Pool returns the pool, or nil if there is none.
func (v *View) Pool(ctx context.Context, name string) (*unstructured.Unstructured, error) {
	pool := v.NewPool()
	if err := v.cache.Get(ctx, client.ObjectKey{Name: name}, pool); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return pool, nil
}

// PatchPool writes a change to a pool that Pool returned.
func (v *View) PatchPool(ctx context.Context, pool *unstructured.Unstructured, change func(*unstructured.Unstructured)) error {
	return poolapi.Patch(ctx, v.live, v.writer, pool, change)
}

// Node returns the node, or nil if there is none.
func (v *View) Node(ctx context.Context, name string) (*corev1.Node, error) {
	var node corev1.Node
	if err := v.cache.Get(ctx, client.ObjectKey{Name: name}, &node); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return &node, nil
}

// Members returns a pool's nodes, without their yurthub modes.
func (v *View) Members(ctx context.Context, pool string) ([]membership.Node, error) {
	var nodes corev1.NodeList
	err := v.cache.List(ctx, &nodes, client.MatchingFields{byPool: pool}, client.UnsafeDisableDeepCopy)
	members := make([]membership.Node, len(nodes.Items))
	for i := range nodes.Items {
		members[i] = membership.Node{Name: nodes.Items[i].Name, UID: string(nodes.Items[i].UID), Pool: pool}
	}
	return members, err
}

// Occupied asks the API server, not the cache, whether any node is in the pool.
func (v *View) Occupied(ctx context.Context, pool string) (bool, error) {
	if len(validation.IsValidLabelValue(pool)) > 0 {
		return false, nil // no label can name it
	}
	// DESIRED first: OpenYurt copies it into POOL, so no node slips between the two lists.
	for _, label := range []string{names.DesiredPoolLabel, v.PoolLabel} {
		var nodes metav1.PartialObjectMetadataList
		nodes.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("NodeList"))
		if err := v.live.List(ctx, &nodes, client.MatchingLabels{label: pool}); err != nil {
			return false, err
		}
		if slices.ContainsFunc(nodes.Items, func(node metav1.PartialObjectMetadata) bool { return v.PoolOf(&node) == pool }) {
			return true, nil
		}
	}
	return false, nil
}
