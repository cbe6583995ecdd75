package cluster_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/nodeops/journal"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

func TestNodeRevertLeavesAYurthubThatOthersInstalled(t *testing.T) {
	t.Parallel()
	create(t, poolOf("foreign", "type: Edge"))
	node := startNode(t, "1.6", nodeIn("foreign", "foreign"))
	const line = "foreign --openyurt-version 1.6"
	nodeCommand(t, cli.ExitOK, "convert "+line)
	require.NoError(t, patch(admin, node.Node, setAnnotation(journal.Annotation, nil)))
	want := outwardOf(t, node.Node)

	left := requireNothingLeft(t, "revert "+line)
	assert.Contains(t, left.stdout, "unchanged  foreign: not converted by yurtgate")
	assert.Contains(t, left.stdout, "use `yurtgate node move` or `yurtadm reset`")
	assert.Equal(t, want, outwardOf(t, node.Node))
	assert.Len(t, podsOn(t, node.Node), 1)

	nodeCommand(t, cli.ExitOK, "revert --converted-by-servant "+line)
	requireNothingLeft(t, "revert --converted-by-servant "+line)
	assert.Equal(t, []string{"convert v1.6.1", "revert v1.6.1"}, node.host.Ran())
	assert.Empty(t, podsOn(t, node.Node))
}

func TestNodeRevertRepeatsNothingOnANodeLabelledBefore(t *testing.T) {
	t.Parallel()
	create(t, poolOf("labelled", "type: Edge"))
	labelled := nodeIn("labelled", "labelled")
	labelled.Labels[names.EdgeWorkerLabel] = "true"
	node := startNode(t, "1.6", labelled)
	want, line := outwardOf(t, node.Node), "labelled --openyurt-version 1.6"

	nodeCommand(t, cli.ExitOK, "convert "+line)
	nodeCommand(t, cli.ExitOK, "revert "+line)
	requireNothingLeft(t, "revert "+line)
	assert.Equal(t, want, outwardOf(t, node.Node))
}

func TestNodeRevertNamesTheRoleThatItCannotRestore(t *testing.T) {
	t.Parallel()
	create(t, poolOf("lost-role", "type: Edge"))
	cloud := nodeIn("", "lost-role")
	cloud.Labels[names.EdgeWorkerLabel] = "false"
	startNode(t, "1.7", cloud)

	nodeCommand(t, cli.ExitOK, "convert lost-role --pool lost-role")
	reverted := nodeCommand(t, cli.ExitOK, "revert lost-role")
	assert.Contains(t, reverted.stdout, `not restored: label openyurt.io/is-edge-worker (was "false")`)
	assert.NotContains(t, reverted.stdout, "changed by others")
}

// It adds a constraint, so it runs alone.
func TestNodeRevertIsRefusedBeforeTheHostChanges(t *testing.T) {
	create(t, poolOf("rehearsed", "type: Cloud"))
	node := startNode(t, "1.6", nodeIn("", "rehearsed"))
	nodeCommand(t, cli.ExitOK, "convert rehearsed --pool rehearsed --openyurt-version 1.6")
	want := outwardOf(t, node.Node)

	writers := constraintOf("node-role")
	writers.SetName("role-writers")
	writers.Object["spec"] = map[string]any{
		"match":      map[string]any{"name": node.Name},
		"parameters": map[string]any{"writers": []any{"someone-else"}},
	}
	create(t, writers)
	eventually(t, func(c *assert.CollectT) {
		require.ErrorContains(c, patch(admin, node.DeepCopy(), setLabel(names.EdgeWorkerLabel, nil), client.DryRunAll),
			"may not change the label")
	})

	assert.Contains(t, nodeCommand(t, cli.ExitFindings, "revert rehearsed --openyurt-version 1.6").stdout, "may not change the label")
	// Taken for 1.7, it would leave the pool.
	assert.Contains(t, nodeCommand(t, cli.ExitFindings, "revert rehearsed").stdout, "apps.openyurt.io/nodepool can not be changed")
	assert.Equal(t, want, outwardOf(t, node.Node))
	assert.Equal(t, []string{"convert v1.6.1"}, node.host.Ran())
}

func TestNodeWithALongNameIsNotStranded(t *testing.T) {
	t.Parallel()
	create(t, poolOf("stranded", "type: Edge"))
	worker := nodeIn("stranded", strings.Repeat("s", 40))
	worker.Labels[names.EdgeWorkerLabel] = "true"
	node := startNode(t, "1.7", worker)
	want := outwardOf(t, node.Node)

	for _, command := range []string{"release ", "revert "} {
		assert.Contains(t, nodeCommand(t, cli.ExitFindings, command+node.Name).stdout, "would leave it cordoned: use `yurtgate node move`")
		assert.Equal(t, want, outwardOf(t, node.Node))
	}
}

// The audit sends such a node to `node move`, although it is in the target already.
func TestNodeMoveRegistersAMemberInTheWrongModeAgain(t *testing.T) {
	t.Parallel()
	create(t, poolOf("wrong-mode", "type: Cloud"))
	node := startNode(t, "1.6", nodeIn("wrong-mode", "wrong-mode"))
	nodeCommand(t, cli.ExitOK, "convert wrong-mode --openyurt-version 1.6")
	requireNothingLeft(t, "move wrong-mode --to wrong-mode")

	pod := podsOn(t, node.Node)[0]
	require.NoError(t, admin.Delete(background, &pod, client.GracePeriodSeconds(0)))
	pod.ResourceVersion, pod.Spec.Containers[0].Command = "", []string{"yurthub", "--working-mode=edge"}
	require.NoError(t, node.host.Kubelet.Create(background, &pod))

	assert.Contains(t, nodeCommand(t, cli.ExitOK, "move wrong-mode --to wrong-mode").stdout, "--node-type=cloud")
	assert.True(t, isGone(t, node.Node))
}

func TestNodeRevertKeepsAnOwnZone(t *testing.T) {
	t.Parallel()
	create(t, poolOf("zoned", "type: Edge"))
	create(t, poolOf("zoned-other", "type: Edge"))
	zones := map[string]string{"zoned-same": "zoned", "zoned-other": "zoned-other", "zoned-released": "zoned", "zoned-none": ""}
	nodes := map[string]liveNode{}
	for name, zone := range zones {
		node := nodeIn("", name)
		node.Labels["batch"] = "zoned"
		if zone != "" {
			node.Labels[corev1.LabelTopologyZone] = zone
		}
		nodes[name] = startNode(t, "1.7", node)
	}
	nodeCommand(t, cli.ExitOK, "convert --selector batch=zoned --pool zoned --parallel 4")

	assert.NotContains(t, nodeCommand(t, cli.ExitOK, "release zoned-none --dry-run").stdout, "deletes its label")
	assert.Contains(t, nodeCommand(t, cli.ExitOK, "release zoned-released").stdout,
		"`kubectl label node zoned-released topology.kubernetes.io/zone=zoned`")
	eventually(t, func(c *assert.CollectT) {
		assert.NotContains(c, get(c, nodes["zoned-released"].Node).Labels, names.EdgeWorkerLabel)
	})

	assert.NotContains(t, nodeCommand(t, cli.ExitOK, "revert --selector batch=zoned --parallel 4").stdout, corev1.LabelTopologyZone)
	for name, zone := range zones {
		assert.Equal(t, zone, get(t, nodes[name].Node).Labels[corev1.LabelTopologyZone], name)
		job := &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceSystem, Name: "node-servant-conversion-" + name}}
		assert.True(t, isGone(t, job), "while its Job exists, a restarted controller deletes the zone of %s again", name)
	}

	nodeCommand(t, cli.ExitOK, "convert zoned-same")
	require.NoError(t, patch(admin, nodes["zoned-same"].Node, setAnnotation(journal.Annotation, nil)))
	assert.Contains(t, nodeCommand(t, cli.ExitOK, "revert zoned-same --dry-run").stdout,
		"If that is the node's own, put it back", "without the journal nobody knows")
}

func TestNodeRevertTrustsNoKubeletWithTaints(t *testing.T) {
	t.Parallel()
	const restricted = "node-restriction.kubernetes.io/quarantine"
	node := nodeIn("", "forger")
	node.Labels[restricted] = "yes"
	node.Spec.Taints = []corev1.Taint{{Key: "quarantine", Effect: corev1.TaintEffectNoExecute}}
	live := startNode(t, "1.7", node)
	want := outwardOf(t, node)

	require.NoError(t, patchStatus(live.host.Kubelet, node,
		setAnnotation(journal.Annotation,
			`{"version":1,"phase":"Converted","before":{"taints":[{"key":"wanted","value":"x","effect":"NoSchedule"}]}}`)))
	// A kubelet can write this one too unless node-own-attributes denies, so the controller's name stands in for that.
	require.NoError(t, patchStatus(asController, node, setAnnotation(names.PreviousAttributes,
		`{"labels":{"`+restricted+`":"yes"},"taints":[{"key":"wanted","effect":"NoSchedule"},{"key":"quarantine","effect":"NoExecute"}]}`)))

	assert.Contains(t, nodeCommand(t, cli.ExitOK, "revert forger").stdout, `not restored: taint wanted:NoSchedule (was "x")`)
	assert.Equal(t, want, outwardOf(t, node))
}
