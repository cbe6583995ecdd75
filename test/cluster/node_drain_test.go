package cluster_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/nodeops"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// fullBudget allows no eviction of the pod.
func fullBudget(t *testing.T, pod *corev1.Pod) *policyv1.PodDisruptionBudget {
	budget := create(t, &policyv1.PodDisruptionBudget{
		ObjectMeta: metav1.ObjectMeta{Name: pod.Name, Namespace: pod.Namespace},
		Spec: policyv1.PodDisruptionBudgetSpec{
			MinAvailable: new(intstr.FromInt32(1)), Selector: &metav1.LabelSelector{MatchLabels: pod.Labels},
		},
	})
	require.NoError(t, patchStatus(admin, budget,
		`{status: {observedGeneration: 1, disruptionsAllowed: 0, currentHealthy: 1, desiredHealthy: 1, expectedPods: 1}}`))
	return budget
}

func isDraining(t require.TestingT, node *corev1.Node) bool {
	return slices.ContainsFunc(get(t, node).Spec.Taints, func(taint corev1.Taint) bool { return taint.Key == nodeops.DrainTaint })
}

// startDrain runs a command in the background until it has closed the node off.
func startDrain(ctx context.Context, t *testing.T, node liveNode, args ...string) <-chan exited {
	ended := make(chan exited, 1)
	go func() { ended <- yurtgate(ctx, slices.Concat([]string{"node"}, args, []string{"--yes"})...) }()
	eventually(t, func(c *assert.CollectT) { assert.True(c, isDraining(c, node.Node)) })
	return ended
}

func TestNodeDrainHeldByABudgetChangesNothing(t *testing.T) {
	t.Parallel()
	create(t, poolOf("held", "type: Cloud"))
	create(t, poolOf("held-target", "type: Cloud"))
	node := startNode(t, "1.7", nodeIn("held", "held"))
	runningPod(t, node, "held-a-free")
	fullBudget(t, runningPod(t, node, "held-web"))
	want := outwardOf(t, node.Node)

	held := nodeCommand(t, cli.ExitFindings, "release held --timeout 10s")
	assert.Contains(t, held.stdout,
		"gave up after 10s (--timeout) while waiting for room to evict pod default/held-web. The disruption budget held-web needs 1 healthy pods")
	assert.Equal(t, want, outwardOf(t, node.Node))

	require.NoError(t, patch(admin, node.Node, `{spec: {unschedulable: true}}`))
	want.Cordoned = true
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	ended := startDrain(ctx, t, node, "move", "held", "--to", "held-target")
	interrupt()
	interrupted := <-ended
	assert.Equal(t, cli.ExitFindings, interrupted.code)
	assert.NotContains(t, interrupted.stdout, "# As root")
	assert.Equal(t, want, outwardOf(t, node.Node), "the administrator's cordon stays")

	pods := podsOn(t, node.Node)
	require.Len(t, pods, 2)
	assert.Nil(t, pods[0].DeletionTimestamp, "not even the pod without a budget is evicted")
}

func TestNodeReleaseOutlastsARestartOfYurtManager(t *testing.T) {
	t.Parallel()
	create(t, poolOf("restart", "type: Edge"))
	member := nodeIn("restart", "restart")
	member.Labels[names.DesiredPoolLabel] = "restart"
	node := startNode(t, "1.7", member)
	eventually(t, func(c *assert.CollectT) {
		require.Equal(c, "true", get(c, member).Labels[names.EdgeWorkerLabel])
		require.False(c, get(c, member).Spec.Unschedulable)
	})
	budget := fullBudget(t, runningPod(t, node, "restart-web"))

	ended := startDrain(t.Context(), t, node, "release", "restart")
	eventually(t, func(c *assert.CollectT) {
		node.manager.Restart()
		require.False(c, get(c, member).Spec.Unschedulable)
	})
	assert.True(t, isDraining(t, member), "the taint keeps pods away")
	require.NoError(t, patchStatus(admin, budget, `{status: {disruptionsAllowed: 1, currentHealthy: 2}}`))

	released := <-ended
	require.Equal(t, cli.ExitOK, released.code, released.stdout)
	stored := get(t, member)
	assert.Equal(t, "restart", stored.Annotations[names.ReleasedFrom])
	assert.NotContains(t, stored.Labels, names.PoolLabel)
	assert.NotContains(t, stored.Labels, names.DesiredPoolLabel)
	assert.False(t, isDraining(t, member))
	assert.Empty(t, podsOn(t, member))
	requireNothingLeft(t, "release restart")
}

func TestNodeReleaseBefore17DrainsNothing(t *testing.T) {
	t.Parallel()
	create(t, poolOf("frozen", "type: Cloud"))
	node := startNode(t, "1.6", nodeIn("frozen", "frozen"))
	pod := runningPod(t, node, "frozen-web")
	want := outwardOf(t, node.Node)

	assert.Contains(t, nodeCommand(t, cli.ExitError, "release frozen --openyurt-version v1.6.1").stderr, "lets no node leave its pool")
	// Taken for 1.7, the release is still tried before the drain.
	assert.Contains(t, nodeCommand(t, cli.ExitFindings, "release frozen").stdout, "apps.openyurt.io/nodepool can not be changed")
	assert.Equal(t, want, outwardOf(t, node.Node))
	assert.Nil(t, get(t, pod).DeletionTimestamp)
}

// onProgress is a stderr that hears of each step as it starts.
type onProgress func(line string)

func (hear onProgress) Write(line []byte) (int, error) {
	hear(string(line))
	return len(line), nil
}

func TestNodeMove(t *testing.T) {
	t.Parallel()
	create(t, poolOf("move-from", "type: Cloud"))
	create(t, poolOf("move-to", "type: Edge"))
	walker := nodeIn("move-from", "walker")
	walker.Status.NodeInfo.ContainerRuntimeVersion = "cri-o://1.34.0"
	node := startNode(t, "1.6", walker)
	runningPod(t, node, "walker-web")
	const join = " --node-name=walker --node-type=edge --nodepool-name=move-to --discovery-token-ca-cert-hash=sha256:"

	assert.Contains(t, nodeCommand(t, cli.ExitError, "move walker --to misspelt").stderr, `"misspelt" not found`)
	moved := nodeCommand(t, cli.ExitOK, "move walker --to move-to")
	assert.Contains(t, moved.stdout, "\nyurtadm reset --force --cri-socket=unix:///var/run/crio/crio.sock\nyurtadm join 127.0.0.1:")
	assert.Contains(t, moved.stdout, join)
	assert.NotContains(t, moved.stdout, "there is no Node")
	assert.True(t, isGone(t, node.Node))
	assert.Empty(t, podsOn(t, node.Node))

	misspelt := nodeCommand(t, cli.ExitError, "move wlaker --to move-to")
	assert.Contains(t, misspelt.stderr, "there is no node wlaker: check the name, or pass --deleted")
	assert.Empty(t, misspelt.stdout)

	absent := nodeCommand(t, cli.ExitFindings, "move walker --to move-to --deleted --wait --timeout 1s")
	assert.Contains(t, absent.stdout, "set CRI_SOCKET on the host")
	assert.Contains(t, absent.stdout, join)
	assert.Contains(t, absent.stdout, "FAILED     walker: gave up after 1s")

	var stdout strings.Builder
	registrar := onProgress(func(line string) {
		if strings.Contains(line, "wait for it to register") {
			time.AfterFunc(time.Second, func() { assert.NoError(t, node.host.Kubelet.Create(background, nodeIn("move-to", "walker"))) })
		}
	})
	code := cli.Run(t.Context(), strings.Fields("node move walker --to move-to --deleted --wait --timeout 2m --kubeconfig "+
		cluster.Kubeconfig), strings.NewReader(""), &stdout, registrar)
	require.Equal(t, cli.ExitOK, code, stdout.String())
	assert.Contains(t, stdout.String(), "\ndone       walker: registered in pool move-to")
	assert.False(t, isGone(t, nodeIn("move-to", "walker")), "the wait outlasts the Node's absence")
	requireNothingLeft(t, "move walker --to move-to")
}

// The audit sends a relabelled node to `node move`, although its label names the target already.
func TestNodeMoveRegistersARelabelledNodeAgain(t *testing.T) {
	t.Parallel()
	from := create(t, poolOf("relabel-from", "type: Cloud"))
	create(t, poolOf("relabel-to", "type: Cloud"))
	node := create(t, nodeIn("relabel-from", "relabelled"))
	awaitOccupied(t, from, "1 node")
	require.NoError(t, patchStatus(asController, node, setLabel(names.PoolLabel, "relabel-to")))
	eventually(t, func(c *assert.CollectT) {
		assert.Equal(c, "relabel-from", get(c, recordOf("relabel-to")).Spec.Members[node.Name].SeenIn)
	})

	assert.Contains(t, nodeCommand(t, cli.ExitOK, "move relabelled --to relabel-to").stdout, "--node-type=cloud")
	assert.True(t, isGone(t, node))
}
