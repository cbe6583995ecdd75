package cluster_test

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/test/testcluster"
)

func TestADeletedOrCorruptedRecordIsRepaired(t *testing.T) {
	t.Parallel()
	pool := create(t, poolOf("repaired", ""))
	create(t, nodeIn("repaired", "repaired"))
	record := recordOf("repaired")
	awaitOccupied(t, pool, "1 node")
	eventually(t, func(c *assert.CollectT) { assert.True(c, get(c, record).Spec.Guarded) })
	truth := get(t, record).Spec

	for _, damage := range []func() error{
		func() error { return admin.Delete(background, record) },
		func() error { return patch(admin, record, `spec: {count: 0, members: null}`) },
		func() error { return patch(admin, record, `spec: {format: 7}`) },
		func() error { return patch(admin, record, `spec: {members: {repaired: {seenIn: forged}}}`) },
	} {
		require.NoError(t, damage())
		eventually(t, func(c *assert.CollectT) { assert.Equal(c, truth, get(c, record).Spec) })
	}
}

func TestARecordFollowsYurthubsMirrorPod(t *testing.T) {
	t.Parallel()
	create(t, poolOf("hubs", "type: Cloud"))
	node := create(t, nodeIn("hubs", "hub"))
	pod := create(t, &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: "kube-system", Name: "yurt-hub-cloud-hub",
			Labels: map[string]string{"k8s-app": "yurt-hub-cloud"}, Annotations: map[string]string{corev1.MirrorPodAnnotationKey: "hash"},
		},
		Spec: corev1.PodSpec{
			NodeName: "hub", TerminationGracePeriodSeconds: new(int64(0)),
			Containers: []corev1.Container{{Name: "hub", Image: "yurthub", Command: []string{"yurthub", "--working-mode=cloud"}}},
		},
	})
	awaitMode := func(mode string) {
		eventually(t, func(c *assert.CollectT) {
			spec := get(c, recordOf("hubs")).Spec
			assert.True(c, spec.YurthubObserved)
			assert.Equal(c, v1alpha1.Member{UID: string(node.UID), Yurthub: mode}, spec.Members["hub"])
		})
	}
	awaitMode("cloud")
	require.NoError(t, admin.Delete(background, pod))
	awaitMode("")
}

// settledRecord waits until the record shows the controller's own writes to a new pool: its finalizer and its type label.
func settledRecord(t *testing.T, pool string) (record *v1alpha1.NodePoolMembership) {
	t.Helper()
	eventually(t, func(c *assert.CollectT) {
		record = get(c, recordOf(pool))
		assert.True(c, record.Spec.Guarded)
		assert.Contains(c, record.Spec.Pool.Labels, names.PoolTypeLabel)
	})
	return record
}

func TestAHeartbeatCausesNoWebhookCallAndNoWrite(t *testing.T) {
	pool := create(t, poolOf("beating", ""))
	node := create(t, nodeIn("beating", "beating"))
	awaitOccupied(t, pool, "1 node")
	recordBefore := settledRecord(t, "beating")
	kubelet := kubeletOf(t, "beating")
	calls := func() float64 {
		metrics := apiServerMetrics(t)
		return metrics.sum("apiserver_admission_webhook_request_total", "nodes.yurtgate.io") +
			metrics.sum("apiserver_admission_webhook_request_total", "node-status.yurtgate.io")
	}
	callsBefore := calls()

	for beat := range 20 {
		require.NoError(t, heartbeat(kubelet, node, beat))
	}
	assert.Zero(t, calls()-callsBefore)
	// A status write that must be sent shows that the counter counts. The API server asks twice if its cached node was stale.
	require.NoError(t, patchStatus(kubelet, node, setLabel(names.EdgeWorkerLabel, "true")))
	assert.Greater(t, calls(), callsBefore)

	// The controller sees this join after the heartbeats, so it has dealt with them when the join shows.
	create(t, nodeIn("beating", "beating-too"))
	awaitOccupied(t, pool, "2 nodes")
	assert.Equal(t, recordBefore.Generation+1, get(t, recordOf("beating")).Generation)
}

func TestTheWebhooksFollowGatekeepersCA(t *testing.T) {
	before := get(t, ourWebhooks()).Webhooks[0].ClientConfig.CABundle
	require.NoError(t, cluster.Gatekeeper.RotateCA(background))
	eventually(t, func(c *assert.CollectT) {
		for _, webhook := range get(c, ourWebhooks()).Webhooks {
			assert.NotEqual(c, before, webhook.ClientConfig.CABundle)
		}
		assert.NoError(c, admin.Create(background, poolOf("trusted", ""), client.DryRunAll))
	})
}

func TestASecondReplicaTakesOver(t *testing.T) {
	lease := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: names.Namespace, Name: names.Controller}}
	pool := create(t, poolOf("failover", ""))
	awaitAdopted(t, pool, "edge") // so the one replica leads
	t.Cleanup(func() { require.NoError(t, cluster.Controller.Start(background)) })
	require.NoError(t, cluster.Controller.Scale(background, 2))
	leader := *get(t, lease).Spec.HolderIdentity

	cluster.Controller.Kill(cluster.Controller.Replicas()[0].PID)
	create(t, nodeIn("failover", "failover"))
	awaitOccupied(t, pool, "1 node")
	assert.NotEqual(t, leader, *get(t, lease).Spec.HolderIdentity)
}

func TestAFormerLeaderWritesNothing(t *testing.T) {
	pool := create(t, poolOf("thawed", ""))
	awaitAdopted(t, pool, "edge") // so the one replica leads
	t.Cleanup(func() { require.NoError(t, cluster.Controller.Start(background)) })
	require.NoError(t, cluster.Controller.Scale(background, 2))
	former, successor := cluster.Controller.Replicas()[0], cluster.Controller.Replicas()[1]

	thaw := freeze(t, former.PID)
	create(t, nodeIn("thawed", "thawed"))
	awaitOccupied(t, pool, "1 node")
	// With its successor out of the way, only the former leader could write this record. That one's lease has 15 s to run.
	thawSuccessor := freeze(t, successor.PID)
	require.NoError(t, admin.Delete(background, recordOf("thawed")))
	thaw()
	eventually(t, func(c *assert.CollectT) { assert.Error(c, syscall.Kill(former.PID, 0), "it has yet to notice") })
	assert.True(t, isGone(t, recordOf("thawed")), "written without the lease")
	thawSuccessor()
	awaitOccupied(t, pool, "1 node")
}

func TestTheControllerWaitsForTheNodePoolAPIAndFollowsItsStoredVersion(t *testing.T) {
	crd, err := testcluster.NodePoolCRD()
	require.NoError(t, err)
	store := func(version string) {
		for i := range crd.Spec.Versions {
			crd.Spec.Versions[i].Storage = crd.Spec.Versions[i].Name == version
		}
	}
	unreadable := nodeIn("", "gauged")
	unreadable.Annotations = map[string]string{names.OwnAttributes: "{"}
	create(t, unreadable)
	awaitGauge := func(value int) {
		eventually(t, func(c *assert.CollectT) {
			assert.Equal(c, value, int(controllerMetrics(c).sum("yurtgate_node_attributes_unreadable", "gauged")))
		})
	}
	awaitGauge(1)
	require.NoError(t, admin.Delete(background, crd))
	awaitGone(t, crd)
	awaitGauge(0) // a job that has stopped leaves no series behind
	t.Run("own templates", checkOwnTemplatesRunAlone)

	stopController(t)
	require.NoError(t, cluster.Controller.Start(background))
	waiting := cluster.Controller.Replicas()

	store("v1beta1")
	require.NoError(t, admin.Create(background, crd))
	pool := poolOf("upgraded", "")
	eventually(t, func(c *assert.CollectT) { require.NoError(c, admin.Create(background, pool)) })
	t.Cleanup(func() { purge(t, pool) })
	awaitStored := func(version string) {
		eventually(t, func(c *assert.CollectT) {
			assert.Equal(c, version, get(c, recordOf("upgraded")).Spec.Pool.StoredVersion)
		})
	}
	awaitStored("v1beta1")

	crd = get(t, crd)
	store("v1beta2")
	require.NoError(t, admin.Update(background, crd))
	awaitStored("v1beta2")
	assert.Equal(t, waiting, cluster.Controller.Replicas(), "all in one process")
}

func TestAFailedListLeavesTheRecordsAlone(t *testing.T) {
	pool := create(t, poolOf("blind", ""))
	create(t, nodeIn("blind", "blind"))
	awaitOccupied(t, pool, "1 node")
	before := settledRecord(t, "blind")

	stopController(t)
	reinstallAfter(t)
	kubectl(t, "", "patch", "clusterrole", names.Controller, "--type=json", "-p", `[{"op": "remove", "path": "/rules/2"}]`)
	ready := make(chan error, 1)
	go func() { ready <- cluster.Controller.Start(background) }()
	eventually(t, func(c *assert.CollectT) {
		failures := controllerMetrics(c)["yurtgate_watch_errors_total"].GetMetric()
		require.Len(c, failures, 1)
		assert.GreaterOrEqual(c, failures[0].GetCounter().GetValue(), 2.0)
	})
	assert.Empty(t, ready, "a controller that cannot list nodes is not ready")

	require.NoError(t, cluster.Install(background, usualInstall))
	require.NoError(t, <-ready)
	create(t, nodeIn("blind", "blind-too"))
	awaitOccupied(t, pool, "2 nodes")
	assert.Equal(t, before.Generation+1, get(t, recordOf("blind")).Generation, "only the join was written")
}

func TestTheControllerOutlastsAnAPIServerRestart(t *testing.T) {
	pool := create(t, poolOf("restarted", ""))
	create(t, nodeIn("restarted", "restarted"))
	awaitOccupied(t, pool, "1 node")

	require.NoError(t, cluster.StopAPIServer())
	require.NoError(t, cluster.StartAPIServer())
	// A fresh Gatekeeper spares the test its watches' back-off.
	stopGatekeeper(t)
	require.NoError(t, cluster.Gatekeeper.Start(background))

	create(t, nodeIn("restarted", "restarted-too"))
	awaitOccupied(t, pool, "2 nodes")
}
