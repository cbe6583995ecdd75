package cluster_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/test/manual"
)

func TestTheTutorial(t *testing.T) {
	reinstallAfter(t)
	t.Cleanup(func() {
		purge(t, nodeIn("lab", "bench-1"))
		purge(t, poolOf("lab", ""))
	})
	shell := manual.NewShell(t, "../..", cluster.Kubeconfig)
	shell.Provide(t, "kubectl", cluster.KubectlPath())

	blocks := manual.Read(t, "../../docs/guides/tutorial.md").Blocks
	require.NotEmpty(t, blocks)
	for _, block := range blocks {
		shell.Run(t, block)
	}
}

func TestTheGuidesToSitesAndNodes(t *testing.T) {
	t.Parallel()
	lyon := create(t, poolOf("store-lyon", "type: Edge"))
	create(t, poolOf("store-nice", "type: Edge"))
	create(t, poolOf("hub", "type: Cloud"))
	t.Cleanup(func() { purge(t, poolOf("store-paris", "")) })
	paris := startNode(t, "1.7", nodeIn("", "paris-till-1"))
	hub := startNode(t, "1.7", nodeIn("", "hub-2"))
	moved := startNode(t, "1.6", nodeIn("store-lyon", "lyon-till-1"))
	broken := create(t, nodeIn("store-nice", "nice-till-1"))
	shell := manual.NewShell(t, "../..", cluster.Kubeconfig)
	shell.Provide(t, "kubectl", cluster.KubectlPath())

	for _, page := range []string{"sites.md", "nodes.md"} {
		for _, block := range manual.Read(t, "../../docs/guides/"+page).Blocks {
			// The guide tells its reader to try the deletion again.
			if strings.Contains(block.Script, "delete nodepool") {
				eventually(t, func(c *assert.CollectT) { assert.NoError(c, admin.Delete(background, lyon, client.DryRunAll)) })
			}
			shell.Run(t, block)
		}
	}

	assert.Equal(t, []string{"convert v1.7.0"}, paris.host.Ran())
	assert.Equal(t, []string{"convert v1.6.1", "revert v1.6.1"}, hub.host.Ran())
	assert.True(t, isGone(t, lyon))
	assert.True(t, isGone(t, moved.Node))
	assert.True(t, isGone(t, broken))
}
