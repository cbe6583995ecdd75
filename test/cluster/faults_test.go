package cluster_test

import (
	"context"
	"flag"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/poolapi"
)

var (
	faultSeed   = flag.Uint64("faults.seed", 1, "seed of the faults' order and of the workload")
	faultRounds = flag.Int("faults.rounds", 1, "how often each fault is injected")
	faultHold   = flag.Duration("faults.hold", 2*time.Second, "the longest that a fault lasts, and the longest pause after it")
)

func TestFaultsLoseNothing(t *testing.T) {
	w := newWorkload(t, *faultSeed)
	t.Cleanup(func() {
		for name := range w.home {
			purge(t, nodeIn("", name))
		}
		for _, name := range w.everyPool {
			purge(t, poolOf(name, ""))
		}
	})
	t.Cleanup(func() { require.NoError(t, cluster.Controller.Start(background)) })
	require.NoError(t, cluster.Controller.Scale(background, 2))
	runOpenYurt(t, 200*time.Millisecond)
	anchor := create(t, poolOf("storm-anchor", ""))
	beating := create(t, nodeIn("storm-anchor", "storm-beating"))
	awaitOccupied(t, anchor, "1 node")

	ctx, stop := context.WithCancel(background)
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	beats, kubelet := 0, kubeletOf(t, beating.Name)
	running.Go(func() { w.run(ctx) })
	running.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
			if err := heartbeat(kubelet, beating, beats); assert.False(t, isByWebhook(err), err) && err == nil {
				beats++
			}
		}
	})
	injectFaults(t, w)
	stop()
	running.Wait()

	t.Logf("seed %d: %d heartbeats; %v", *faultSeed, beats, w.succeeded)
	assert.Positive(t, beats)
	awaitHealthy(t)
	requireOrphansAreFound(t, w)
	requireNodesAreAsTheyCame(t, w)
	requireRecordsAreTrue(t)
}

func injectFaults(t *testing.T, w *workload) {
	t.Helper()
	random := rand.New(rand.NewPCG(*faultSeed, 2))
	hold := func() { time.Sleep(*faultHold/2 + time.Duration(random.Int64N(int64(*faultHold/2)))) }
	// Every kind of operation gets through once before anything breaks, however slow the machine.
	eventually(t, func(c *assert.CollectT) { assert.True(c, w.warm.Load()) })
	for range *faultRounds {
		for _, i := range random.Perm(len(faults)) {
			t.Log(time.Now().Format(time.TimeOnly), faults[i].name)
			w.blind.Store(faults[i].blinds)
			faults[i].inject(t, hold)
			if faults[i].blinds {
				awaitGatekeeperInTouch(t)
			}
			w.blind.Store(false)
			hold()
		}
	}
}

// awaitGatekeeperInTouch waits until a new pool's record reaches a verdict through our webhook.
func awaitGatekeeperInTouch(t *testing.T) {
	t.Helper()
	probe := poolOf("", "")
	probe.SetGenerateName("storm-probe-")
	eventually(t, func(c *assert.CollectT) { require.NoError(c, asController.Create(background, probe)) })
	defer purge(t, probe)
	eventually(t, func(c *assert.CollectT) { require.NoError(c, tryDelete(probe)) })
}

func workloadsNodes(t require.TestingT, w *workload) []corev1.Node {
	var nodes corev1.NodeList
	require.NoError(t, admin.List(background, &nodes))
	return slices.DeleteFunc(nodes.Items, func(node corev1.Node) bool { return w.home[node.Name] == "" })
}

// requireOrphansAreFound allows a node to lose its pool in one way only: by joining while Gatekeeper was blind.
// That takes a race of milliseconds, so one such node is staged, to show that the audit would find it.
func requireOrphansAreFound(t *testing.T, w *workload) {
	t.Helper()
	w.home["storm-staged"], w.joinedBlind["storm-staged"] = "storm-vanished", true
	require.NoError(t, admin.Create(background, ownersNode("storm-vanished", "storm-staged")))

	var orphans, found []string
	for _, node := range workloadsNodes(t, w) {
		if pool := node.Labels[names.PoolLabel]; pool != "" && isGone(t, poolOf(pool, "")) {
			assert.True(t, w.joinedBlind[node.Name], "pool %s vanished under %s", pool, node.Name)
			orphans = append(orphans, node.Name)
		}
	}
	audit := decodeReport(t, yurtgate(background, "audit", "-o", "json"))
	for _, finding := range findingsUnder(audit, "node-pool-exists") {
		found = append(found, finding.Name)
	}
	assert.ElementsMatch(t, orphans, found)
	assert.Empty(t, findingsUnder(audit, "node-pool-fixed"))
	for _, name := range orphans {
		purge(t, nodeIn("", name))
	}
}

// requireNodesAreAsTheyCame empties every pool's claims:
// each node must then be in its first pool or released from it, with just its own attributes.
func requireNodesAreAsTheyCame(t *testing.T, w *workload) {
	t.Helper()
	for _, name := range w.everyPool {
		require.NoError(t, client.IgnoreNotFound(patch(admin, poolOf(name, ""), claimNone)))
	}
	eventually(t, func(c *assert.CollectT) {
		for _, node := range workloadsNodes(c, w) {
			own := ownersNode(node.Labels[names.PoolLabel], node.Name)
			if node.Labels[names.PoolLabel] == "" {
				assert.Equal(c, w.home[node.Name], node.Annotations[names.ReleasedFrom], node.Name)
			} else {
				assert.Equal(c, w.home[node.Name], node.Labels[names.PoolLabel], node.Name)
			}
			delete(node.Annotations, names.ReleasedFrom)
			if node.Annotations[names.PreviousAttributes] == "{}" {
				delete(node.Annotations, names.PreviousAttributes)
			}
			assert.Equal(c, own.Labels, node.Labels, node.Name)
			assert.Equal(c, own.Annotations, node.Annotations, node.Name)
			assert.Equal(c, own.Spec.Taints,
				slices.DeleteFunc(node.Spec.Taints, func(taint corev1.Taint) bool { return taint.Key == corev1.TaintNodeNotReady }))
		}
	})
}

// requireRecordsAreTrue counts for itself, and does not ask the package that the controller uses.
func requireRecordsAreTrue(t *testing.T) {
	t.Helper()
	eventually(t, func(c *assert.CollectT) {
		pools, nodes, records := poolapi.NewList("v1beta2"), &corev1.NodeList{}, &v1alpha1.NodePoolMembershipList{}
		for _, list := range []client.ObjectList{pools, nodes, records} {
			require.NoError(c, admin.List(background, list))
		}
		current := map[string]v1alpha1.MembershipSpec{}
		for _, record := range records.Items {
			if record.Spec.Format != v1alpha1.FormatHistory {
				current[record.Name] = record.Spec
			}
		}
		assert.Len(c, current, len(pools.Items))
		for _, pool := range pools.Items {
			members, record := map[string]v1alpha1.Member{}, current[pool.GetName()]
			for _, node := range nodes.Items {
				if node.Labels[names.PoolLabel] == pool.GetName() {
					members[node.Name] = v1alpha1.Member{UID: string(node.UID)}
				}
			}
			assert.Equal(c, v1alpha1.Format, record.Format)
			assert.Equal(c, v1alpha1.PoolFacts{
				UID: string(pool.GetUID()), StoredVersion: "v1beta2", Type: "Edge", Terminating: pool.GetDeletionTimestamp() != nil,
				Labels: pool.GetLabels(),
			}, record.Pool)
			assert.Len(c, members, record.Count, pool.GetName())
			assert.True(c, maps.Equal(members, record.Members), "%s: want %v, have %v", pool.GetName(), members, record.Members)
		}
	})
}
