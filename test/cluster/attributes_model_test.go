package cluster_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"pgregory.net/rapid"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/openyurt/attributes"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/test/attributesmodel"
)

func TestANodeEndsWithExactlyItsOwnAttributes(t *testing.T) {
	runOpenYurt(t, 50*time.Millisecond)
	t.Cleanup(func() { require.NoError(t, cluster.Controller.Start(background)) })
	histories := 0
	attributesmodel.Check(t, 6, 25, func(*rapid.T) attributesmodel.World {
		histories++
		name := fmt.Sprintf("model-%d", histories)
		return &clusterWorld{pool: create(t, poolOf(name, "")), node: create(t, nodeIn("", name))}
	})
}

// clusterWorld lets the real controller, the real rule and the stand-in for OpenYurt race the model's steps.
type clusterWorld struct {
	pool    *unstructured.Unstructured
	node    *corev1.Node
	stopped bool
}

func (w *clusterWorld) Join(t *rapid.T) {
	require.NoError(t, patch(admin, w.node, setLabel(names.PoolLabel, w.pool.GetName())))
}

func (w *clusterWorld) Release(t *rapid.T) { release(t, w.node, w.pool.GetName()) }

func (w *clusterWorld) SetPool(t *rapid.T, claims attributes.Set) {
	replace := fmt.Appendf(nil, `[{"op": "add", "path": "/spec", "value": %s}]`, claims)
	require.NoError(t, admin.Patch(background, w.pool, client.RawPatch(types.JSONPatchType, replace)))
}

func (w *clusterWorld) EditNode(t *rapid.T, edit func(*corev1.Node)) {
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		node := get(c, w.node)
		edit(node)
		require.NoError(c, admin.Update(background, node))
	}, patience, 10*time.Millisecond)
}

func (w *clusterWorld) Disturb(t *rapid.T) {
	switch {
	case w.stopped:
		require.NoError(t, cluster.Controller.Start(background))
		w.stopped = false
	case rapid.IntRange(0, 3).Draw(t, "stop the controller on 3") == 3:
		require.NoError(t, cluster.Controller.Stop(background))
		w.stopped = true
	default:
		time.Sleep(100 * time.Millisecond) // give the controllers a turn; no outcome depends on it
	}
}

func (w *clusterWorld) Settle(t *rapid.T, check func(require.TestingT, *corev1.Node)) {
	require.NoError(t, cluster.Controller.Start(background))
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		node := get(c, w.node)
		// The API server gives every new node this taint.
		node.Spec.Taints = slices.DeleteFunc(node.Spec.Taints, func(taint corev1.Taint) bool { return taint.Key == corev1.TaintNodeNotReady })
		check(c, node)
	}, patience, 50*time.Millisecond)
}
