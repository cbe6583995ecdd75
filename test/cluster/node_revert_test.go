package cluster_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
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
		require.ErrorContains(c, patch(admin, node.DeepCopy(), setLabel(names.EdgeWorkerLabel, nil), client.DryRunAll), "may not change the label")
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
