package cluster_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// replacePool is kubectl replace with a plain manifest, which has no finalizer.
func replacePool(name string) error {
	_, err := cluster.Kubectl(background, "---\n{apiVersion: apps.openyurt.io/v1beta2, kind: NodePool, metadata: {name: "+name+"}, "+
		"spec: {type: Edge, leaderElectionStrategy: random, leaderReplicas: 1}}", "replace", "-f", "-")
	return err
}

// With the controller stopped, the record stays as it is for the few hundred milliseconds that it normally lags.
func TestAStaleEmptyRecordDoesNotFreeAPool(t *testing.T) {
	pool := create(t, poolOf("stale-empty", ""))
	awaitDeletable(t, pool)
	stopController(t)
	require.NoError(t, admin.Delete(background, pool))
	node := create(t, nodeIn("stale-empty", "stale-empty"))

	refusedBy(t, replacePool("stale-empty"), "pool-occupied", "a node may be joining")
	assert.False(t, isGone(t, pool))

	// The way that docs/guides/outages.md gives to free a pool by hand.
	require.NoError(t, admin.Delete(background, node))
	exempt(t, "pool-occupied", "stale-empty")
	eventually(t, func(c *assert.CollectT) { require.NoError(c, patch(admin, pool, `metadata: {finalizers: null}`)) })
	assert.True(t, isGone(t, pool))
}

func TestAFinalizerThatCameBackGuardsOnlyAfterTheDelay(t *testing.T) {
	pool := create(t, poolOf("came-back", ""))
	awaitDeletable(t, pool)
	stopController(t)
	exported := get(t, pool)

	require.NoError(t, replacePool("came-back"))
	exported.SetResourceVersion(get(t, pool).GetResourceVersion())
	require.NoError(t, admin.Update(background, exported))
	require.Contains(t, get(t, pool).GetFinalizers(), names.Finalizer)
	require.True(t, get(t, recordOf("came-back")).Spec.Guarded)
	refusedBy(t, tryDelete(pool), "pool-occupied", "it changed a moment ago")

	require.NoError(t, cluster.Controller.Start(background))
	awaitDeletable(t, pool)
}

func TestAStaleTerminatingRecordDoesNotCloseARecreatedPool(t *testing.T) {
	pool := create(t, poolOf("recreated", ""))
	node := create(t, nodeIn("recreated", "recreated-first"))
	awaitAdopted(t, pool, "edge")
	require.NoError(t, asController.Delete(background, pool))
	register := func() error {
		return admin.Create(background, nodeIn("recreated", "recreated-second"), client.DryRunAll)
	}

	// A running controller keeps the pool closed beyond the first closure's end.
	eventually(t, func(c *assert.CollectT) { require.NotNil(c, get(c, recordOf("recreated")).Spec.Closed) })
	first := get(t, recordOf("recreated")).Spec.Closed
	eventually(t, func(c *assert.CollectT) {
		require.True(c, time.Now().After(first.Until.Time))
		refusedBy(c, register(), "node-pool-terminating", "recreated")
	})

	stopController(t)
	purge(t, node)
	purge(t, pool)
	create(t, poolOf("recreated", ""))
	eventually(t, func(c *assert.CollectT) { require.NoError(c, register()) })
	assert.True(t, get(t, recordOf("recreated")).Spec.Pool.Terminating)
}

func TestARestartingKubeletIsToldThatItsNodeExists(t *testing.T) {
	pool := create(t, poolOf("restarts", "type: Cloud"))
	node := nodeIn("restarts", "restarts")
	node.Labels[names.EdgeWorkerLabel] = "true"
	registration := node.DeepCopy()
	withRuleLifted(t, "node-role", func(c *assert.CollectT) { require.NoError(c, admin.Create(background, node)) })
	t.Cleanup(func() { purge(t, node) })
	awaitAdopted(t, pool, "cloud")

	stranger := registration.DeepCopy()
	stranger.Name = "restarts-stranger"
	kubelet := kubeletOf(t, "restarts")
	onlyTheStrangerIsRefused := func(rule, text string) {
		eventually(t, func(c *assert.CollectT) {
			refusedBy(c, admin.Create(background, stranger.DeepCopy(), client.DryRunAll), rule, text)
			err := kubelet.Create(background, registration.DeepCopy())
			assert.True(c, apierrors.IsAlreadyExists(err), "%v", err)
		})
	}
	onlyTheStrangerIsRefused("node-role", "Cloud pool")
	require.NoError(t, asController.Delete(background, pool))
	onlyTheStrangerIsRefused("node-pool-terminating", "restarts")
}
