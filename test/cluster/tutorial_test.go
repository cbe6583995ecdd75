package cluster_test

import (
	"testing"

	"github.com/stretchr/testify/require"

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

	blocks := manual.Read(t, "../../docs/tutorial.md").Blocks
	require.NotEmpty(t, blocks)
	for _, block := range blocks {
		shell.Run(t, block)
	}
}
