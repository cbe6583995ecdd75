package cluster_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

func TestNodeCommandsSpareTheControlPlane(t *testing.T) {
	t.Parallel()
	create(t, poolOf("brain", "type: Cloud"))
	create(t, poolOf("brain-target", "type: Cloud"))
	labelled, tainted, worker := nodeIn("brain", "brain-1"), nodeIn("brain", "brain-2"), nodeIn("brain", "brain-worker")
	labelled.Labels["node-role.kubernetes.io/control-plane"] = ""
	tainted.Spec.Taints = []corev1.Taint{{Key: "node-role.kubernetes.io/master", Effect: corev1.TaintEffectNoSchedule}}
	tainted.Labels[names.EdgeWorkerLabel] = "false"
	for _, node := range []*corev1.Node{labelled, tainted, worker} {
		startNode(t, "1.7", node)
	}
	want := outwardOf(t, labelled)

	moved := nodeCommand(t, cli.ExitFindings, "move --selector "+names.PoolLabel+"=brain --to brain-target").stdout
	for _, node := range []*corev1.Node{labelled, tainted} {
		assert.Contains(t, moved, "FAILED     "+node.Name+": it is a control-plane node, and the reset of its host would destroy")
		assert.NotContains(t, moved, "--node-name="+node.Name)
		assert.False(t, isGone(t, node))
	}
	assert.True(t, isGone(t, worker))
	assert.Contains(t, nodeCommand(t, cli.ExitError, "move brain-1 --to brain-target --allow-control-plane").stderr, "unknown flag")
	assert.NotContains(t, requireNothingLeft(t, "revert brain-2").stdout, "yurtadm reset")
	assert.Equal(t, want, outwardOf(t, labelled))

	for _, command := range []string{"convert", "revert", "release"} {
		before := outwardOf(t, labelled)
		assert.Contains(t, nodeCommand(t, cli.ExitFindings, command+" brain-1").stdout, "pass --allow-control-plane")
		require.Equal(t, before, outwardOf(t, labelled))
		assert.Contains(t, nodeCommand(t, cli.ExitOK, command+" brain-1 --allow-control-plane").stdout, "\ndone       brain-1")
	}
}

func TestNodeDryRunsRefuseAnOrphan(t *testing.T) {
	t.Parallel()
	create(t, poolOf("orphanage", "type: Cloud"))
	orphan := startNode(t, "1.7", nodeIn("vanished", "orphaned"))
	for _, command := range []string{"release orphaned", "move orphaned --to orphanage"} {
		for _, mode := range []string{" --dry-run", ""} {
			assert.Contains(t, nodeCommand(t, cli.ExitFindings, command+mode).stdout, "cannot be done: its pool vanished does not exist")
		}
	}
	assert.False(t, get(t, orphan.Node).Spec.Unschedulable)

	create(t, poolOf("vanished", "type: Cloud"))
	eventually(t, func(c *assert.CollectT) {
		assert.Equal(c, cli.ExitOK, yurtgate(background, "node", "release", "orphaned", "--dry-run").code)
	})
	nodeCommand(t, cli.ExitOK, "release orphaned")
}

func TestNodeReleaseOfACordonedNodeIsRehearsedInThePlan(t *testing.T) {
	t.Parallel()
	create(t, poolOf("foreseen", "type: Cloud"))
	cordoned := nodeIn("foreseen", "foreseen")
	cordoned.Spec.Unschedulable = true
	startNode(t, "1.6", cordoned)
	assert.Contains(t, nodeCommand(t, cli.ExitFindings, "release foreseen --dry-run").stdout, names.PoolLabel+" can not be changed")
}

func TestNodeCommandsRefuseAYurthubThatTheKubeletCannotUse(t *testing.T) {
	t.Parallel()
	create(t, poolOf("too-new", "type: Cloud"))
	create(t, poolOf("too-new-target", "type: Edge"))
	node := startNode(t, "1.6", nodeIn("too-new", "too-new"))
	require.NoError(t, patchStatus(node.host.Kubelet, node.Node, `{"status": {"nodeInfo": {"kubeletVersion": "v1.31.0"}}}`))
	before := outwardOf(t, node.Node)

	for _, command := range []string{"convert too-new", "move too-new --to too-new-target"} {
		refusal := nodeCommand(t, cli.ExitFindings, command+" --openyurt-version 1.6").stdout
		assert.Contains(t, refusal, "its kubelet v1.31.0 could start no pod behind yurthub 1.6")
		assert.NotContains(t, refusal, "yurtadm reset")
		assert.Equal(t, before, outwardOf(t, node.Node))
	}
}

func TestNodePlansSayWhatHappensToPods(t *testing.T) {
	t.Parallel()
	const restarts = " yurthub and restarts every container, past any disruption budget (running pods: 1); drain the node first"
	const needsCrictl = "needs crictl on the host"
	for name, test := range map[string]struct {
		poolType        string
		convert, revert []string
	}{
		"told-edge": {
			"Edge", []string{"installs" + restarts, needsCrictl, "does not start at boot"}, []string{"removes" + restarts, needsCrictl},
		},
		"told-cloud": {
			"Cloud",
			[]string{
				"bypass yurthub until they are recreated (running pods: 1;",
				"yurthub chart overwrites the manifest", "revert the node before that upgrade",
			},
			[]string{"still point at it, and cannot reach the API server until they are recreated (running pods: 1;"},
		},
	} {
		create(t, poolOf(name, "type: "+test.poolType))
		node := startNode(t, "1.7", nodeIn("", name))
		runningPod(t, node, name+"-web")
		require.NoError(t, patchStatus(admin, runningPod(t, node, name+"-done"), `status: {phase: Succeeded}`))

		planned := nodeCommand(t, cli.ExitOK, "convert "+name+" --pool "+name+" --dry-run").stdout
		for _, want := range test.convert {
			assert.Contains(t, planned, want)
		}
		nodeCommand(t, cli.ExitOK, "convert "+name+" --pool "+name)
		planned = nodeCommand(t, cli.ExitOK, "revert "+name+" --dry-run").stdout
		for _, want := range test.revert {
			assert.Contains(t, planned, want)
		}
	}
}

func TestNodePlansNameANodeThatIsNotReady(t *testing.T) {
	t.Parallel()
	const (
		notReady   = "it is not Ready"
		noDeadline = "even after this command has given up"
	)
	for name, poolType := range map[string]string{"silent-edge": "Edge", "silent-cloud": "Cloud"} {
		create(t, poolOf(name, "type: "+poolType))
		node := startNode(t, "1.7", nodeIn("", name))
		planWhile := func(ready corev1.ConditionStatus, line string) string {
			require.NoError(t, patchStatus(admin, node.Node, `status: {conditions: [{type: Ready, status: "`+string(ready)+`"}]}`))
			return nodeCommand(t, cli.ExitOK, line+" --dry-run").stdout
		}
		for _, line := range []string{"convert " + name + " --pool " + name, "revert " + name} {
			for _, ready := range []corev1.ConditionStatus{corev1.ConditionUnknown, corev1.ConditionFalse} {
				planned := planWhile(ready, line)
				assert.Contains(t, planned, notReady, line)
				assert.Equal(t, poolType == "Edge", strings.Contains(planned, noDeadline), planned)
			}
			assert.NotContains(t, planWhile(corev1.ConditionTrue, line), notReady, line)
			nodeCommand(t, cli.ExitOK, line)
		}
	}
}
