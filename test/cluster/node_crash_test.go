package cluster_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/nodeops/servant"
)

// crashed is the status of yurthub's mirror pod between two starts.
const crashed = `
status:
  containerStatuses:
    - name: yurt-hub
      restartCount: %d
      state: {waiting: {reason: CrashLoopBackOff}}
      lastState: {terminated: {exitCode: 255, message: "F1231 07:00:01.0 1 start.go:74] token abcdef.0123456789abcdef is refused"}}
`

// The servant would wait for that yurthub until its time is up, so its Job never ends here.
func TestNodeConvertStopsWhenYurthubKeepsCrashing(t *testing.T) {
	t.Parallel()
	create(t, poolOf("crashing", "type: Cloud"))
	node := startNode(t, "1.7", nodeIn("", "crashing"))
	node.host.Unhealthy.Store(true)

	ended := make(chan exited, 1)
	go func() { ended <- yurtgate(t.Context(), "node", "convert", node.Name, "--pool", "crashing", "--yes") }()
	var yurthub corev1.Pod
	eventually(t, func(c *assert.CollectT) {
		pods := podsOn(c, node.Node)
		require.Len(c, pods, 1)
		yurthub = pods[0]
	})
	require.NoError(t, patchStatus(admin, &yurthub, fmt.Sprintf(crashed, 2)))

	failed := <-ended
	assert.Equal(t, cli.ExitFindings, failed.code)
	assert.Contains(t, failed.stdout, "its pod kube-system/yurt-hub-crashing exited with 255 (token abcdef.… is refused)")
	assert.NotContains(t, failed.stdout+failed.stderr, "0123456789abcdef")
	assert.Equal(t, 1, strings.Count(failed.stdout, "overwrites the manifest"), "the plan's note is not repeated")
	_, secrets := leftoversOf(t, node.Node)
	assert.Zero(t, secrets)
	deadline := kubectl(t, "", "get", "jobs", "-A", "-l", servant.NodeLabel+"="+string(node.UID), "-o", "jsonpath={..activeDeadlineSeconds}")
	assert.Equal(t, "1", deadline, "the servant is stopped")

	// The pod of the first attempt is still there, and says nothing about the second.
	node.host.Unhealthy.Store(false)
	nodeCommand(t, cli.ExitOK, "convert crashing")
	requireNoLeftovers(t, node.Node)
}
