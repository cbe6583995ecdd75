package cluster_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/nodeops/journal"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

const poolsAttributes = `labels: {tier: pool, site: pool}, annotations: ` +
	`{owner: pool}, taints: [{key: gpu, value: pool, effect: NoSchedule}]`

func TestNodeConvertAndRevertOn17(t *testing.T) {
	t.Parallel()
	create(t, poolOf("round-edge", "{type: Edge, hostNetwork: true, "+poolsAttributes+"}"))
	create(t, poolOf("round-cloud", "{type: Cloud, "+poolsAttributes+"}"))
	cordoned := ownersNode("", "round-z-edge")
	cordoned.Spec.Unschedulable = true
	edge, cloud := startNode(t, "1.7", cordoned), startNode(t, "1.7", ownersNode("", "round-a-cloud"))
	wantEdge, wantCloud := outwardOf(t, edge.Node), outwardOf(t, cloud.Node)
	const both = "round-a-cloud round-z-edge"

	nodeCommand(t, cli.ExitOK, "convert round-z-edge --pool round-edge")
	nodeCommand(t, cli.ExitOK, "convert round-a-cloud --pool round-cloud")
	awaitTakenOver(t, edge.Node)
	awaitTakenOver(t, cloud.Node)
	assert.Equal(t, "true", get(t, edge.Node).Labels[names.EdgeWorkerLabel])
	require.Len(t, podsOn(t, cloud.Node), 1)
	command, hash, _ := strings.Cut(strings.Join(podsOn(t, cloud.Node)[0].Spec.Containers[0].Command, " "), " --discovery-token-ca-cert-hash=")
	assert.Equal(t, "yurthub --server-addr="+cluster.Config.Host+" --working-mode=cloud --nodepool-name=round-cloud", command)
	assert.Regexp(t, "^sha256:[0-9a-f]{64}$", hash)
	eventually(t, func(c *assert.CollectT) {
		assert.Equal(c, "cloud", get(c, recordOf("round-cloud")).Spec.Members[cloud.Name].Yurthub)
	})
	requireNoLeftovers(t, cloud.Node)
	requireNothingLeft(t, "convert "+both)
	assert.True(t, get(t, edge.Node).Spec.Unschedulable, "the administrator's cordon outlasts the controller's uncordon")
	assert.False(t, get(t, cloud.Node).Spec.Unschedulable)

	reverted := nodeCommand(t, cli.ExitOK, "revert "+both)
	wantEdge.Annotations[names.ReleasedFrom], wantEdge.Labels[names.HostNetworkKey] = "round-edge", "true"
	wantCloud.Annotations[names.ReleasedFrom] = "round-cloud"
	assert.Equal(t, wantEdge, outwardOf(t, edge.Node))
	assert.Equal(t, wantCloud, outwardOf(t, cloud.Node))
	assert.Contains(t, reverted.stdout, "stays: annotation yurtgate.io/released-from=round-cloud")
	assert.Contains(t, reverted.stdout, "stays: label nodepool.openyurt.io/hostnetwork=true")
	assert.NotContains(t, reverted.stdout, "changed by others")
	assert.Equal(t, []string{"convert v1.7.0", "revert v1.7.0"}, edge.host.Ran())
	assert.Equal(t, []string{"convert v1.6.1", "revert v1.6.1"}, cloud.host.Ran())
	assert.Empty(t, podsOn(t, cloud.Node))
	requireNoLeftovers(t, cloud.Node)
	requireNothingLeft(t, "revert "+both)

	elsewhere := nodeCommand(t, cli.ExitFindings, "convert round-a-cloud --pool round-edge")
	assert.Contains(t, elsewhere.stdout, "[node-pool-fixed] ")
	assert.Equal(t, wantCloud, outwardOf(t, cloud.Node))

	back := nodeCommand(t, cli.ExitOK, "convert "+both+" --parallel 2")
	assert.Less(t, strings.LastIndex(back.stderr, edge.Name), strings.Index(back.stderr, cloud.Name), "edge nodes go first")
	assert.NotContains(t, get(t, edge.Node).Annotations, names.ReleasedFrom)
}

func TestNodeConvertAndRevertBefore17(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ release, poolType, role, servant string }{
		{"1.4", "Cloud", "false", "v1.4.4"},
		{"1.5", "Edge", "true", "v1.5.1"},
		{"1.6", "Cloud", "false", "v1.6.1"},
	} {
		t.Run(test.release, func(t *testing.T) {
			t.Parallel()
			pool := "old-" + strings.ReplaceAll(test.release, ".", "")
			create(t, poolOf(pool, "type: "+test.poolType))
			node := startNode(t, test.release, ownersNode("", pool+"."+strings.Repeat("long-name.", 9)+"example"))
			want, line := outwardOf(t, node.Node), node.Name+" --openyurt-version "+test.release

			nodeCommand(t, cli.ExitOK, "convert --pool "+pool+" "+line)
			assert.Equal(t, test.role, get(t, node.Node).Labels[names.EdgeWorkerLabel])
			require.Len(t, podsOn(t, node.Node), 1)
			assert.Subset(t, podsOn(t, node.Node)[0].Spec.Containers[0].Command,
				[]string{"--server-addr=" + cluster.Config.Host, "--working-mode=" + strings.ToLower(test.poolType)})

			want.Labels[names.PoolLabel] = pool
			if test.release == "1.4" {
				want.Labels[names.PoolTypeLabel] = "cloud"
				eventually(t, func(c *assert.CollectT) { assert.Contains(c, get(c, node.Node).Labels, names.PoolTypeLabel) })
			}
			reverted := nodeCommand(t, cli.ExitOK, "revert "+line)
			assert.Equal(t, want, outwardOf(t, node.Node))
			assert.Contains(t, reverted.stdout, "stays: label apps.openyurt.io/nodepool="+pool)
			assert.Equal(t, []string{"convert " + test.servant, "revert " + test.servant}, node.host.Ran())
			requireNoLeftovers(t, node.Node)
			requireNothingLeft(t, "revert "+line)
		})
	}
}

func TestNodeConvertFinishesOnlyTheNodeThatFailed(t *testing.T) {
	t.Parallel()
	for poolType, job := range map[string]string{"Edge": "convert v1.7.0", "Cloud": "convert v1.6.1"} {
		t.Run(poolType, func(t *testing.T) {
			t.Parallel()
			pool := "three-" + strings.ToLower(poolType)
			create(t, poolOf(pool, "type: "+poolType))
			var nodes []liveNode
			for _, suffix := range []string{"-1", "-2", "-3"} {
				node := nodeIn("", pool+suffix)
				node.Labels["batch"] = pool
				nodes = append(nodes, startNode(t, "1.7", node))
			}
			line, unlucky := "convert --selector batch="+pool+" --pool "+pool, nodes[1]

			unlucky.host.Failing.Store(true)
			first := nodeCommand(t, cli.ExitFindings, line)
			assert.Contains(t, first.stdout, "FAILED     "+unlucky.Name+": the Job failed")
			assert.Equal(t, 2, strings.Count(first.stdout, "\ndone "))
			assert.True(t, get(t, unlucky.Node).Spec.Unschedulable)
			_, secrets := leftoversOf(t, unlucky.Node)
			assert.Zero(t, secrets, "the token goes on failure too")

			unlucky.host.Failing.Store(false)
			second := nodeCommand(t, cli.ExitOK, line)
			assert.Equal(t, 2, strings.Count(second.stdout, "\nunchanged "))
			assert.Equal(t, []string{job}, nodes[0].host.Ran())
			assert.Equal(t, []string{job + " failed", job}, unlucky.host.Ran())
			assert.Equal(t, []string{job}, nodes[2].host.Ran())
			assert.False(t, get(t, unlucky.Node).Spec.Unschedulable)
			requireNoLeftovers(t, unlucky.Node)
		})
	}
}

func TestNodeRevertOfAHalfConvertedNode(t *testing.T) {
	t.Parallel()
	for poolType, servant := range map[string]string{"Edge": "v1.7.0", "Cloud": "v1.6.1"} {
		t.Run(poolType, func(t *testing.T) {
			t.Parallel()
			name := "half-" + strings.ToLower(poolType)
			create(t, poolOf(name, "type: "+poolType))
			node := startNode(t, "1.7", ownersNode("", name))
			want := outwardOf(t, node.Node)
			requireNothingLeft(t, "revert "+name)

			node.host.Failing.Store(true)
			nodeCommand(t, cli.ExitFindings, "convert "+name+" --pool "+name)
			nodeCommand(t, cli.ExitFindings, "revert "+name)
			node.host.Failing.Store(false)
			nodeCommand(t, cli.ExitOK, "revert "+name)

			want.Annotations[names.ReleasedFrom] = name
			assert.Equal(t, want, outwardOf(t, node.Node))
			assert.Equal(t, []string{"convert " + servant + " failed", "revert " + servant + " failed", "revert " + servant}, node.host.Ran())
			assert.Empty(t, podsOn(t, node.Node))
			requireNoLeftovers(t, node.Node)
			requireNothingLeft(t, "revert "+name)
		})
	}
}

// The node is in its pool already, as one is that the rule node-yurthub reports.
func TestNodeConvertInterrupted(t *testing.T) {
	t.Parallel()
	create(t, poolOf("interrupted", "type: Cloud"))
	node := startNode(t, "1.7", nodeIn("interrupted", "interrupted"))
	want := outwardOf(t, node.Node)

	unasked := yurtgate(t.Context(), "node", "convert", node.Name)
	assert.Equal(t, cli.ExitError, unasked.code)
	assert.Contains(t, unasked.stderr, "pass --yes")
	assert.Contains(t, nodeCommand(t, cli.ExitOK, "convert interrupted --dry-run").stdout, "yurt-static-set-yurt-hub-cloud")
	assert.Equal(t, node.ResourceVersion, get(t, node.Node).ResourceVersion)
	requireNoLeftovers(t, node.Node)

	node.host.Stalled.Store(true)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	ended := make(chan exited, 1)
	go func() { ended <- yurtgate(ctx, "node", "convert", node.Name, "--yes") }()
	eventually(t, func(c *assert.CollectT) {
		jobs, secrets := leftoversOf(c, node.Node)
		assert.Equal(c, []int{1, 1}, []int{jobs, secrets})
	})
	interrupt()
	assert.Equal(t, cli.ExitFindings, (<-ended).code)
	_, secrets := leftoversOf(t, node.Node)
	assert.Zero(t, secrets)

	node.host.Stalled.Store(false)
	nodeCommand(t, cli.ExitOK, "convert interrupted")
	assert.Contains(t, get(t, node.Node).Annotations[journal.Annotation], `"phase":"Converted"`)

	require.NoError(t, patch(admin, node.Node, setLabel("added", "later")))
	want.Labels["added"] = "later"
	assert.Contains(t, nodeCommand(t, cli.ExitOK, "revert interrupted").stdout, "left so: label added")
	assert.Equal(t, want, outwardOf(t, node.Node), "it stays in the pool that it was in")
}

func TestNodeJoinedByYurtadmGetsNoSecondYurthub(t *testing.T) {
	t.Parallel()
	create(t, poolOf("yurtadm", "type: Cloud"))
	joined := nodeIn("yurtadm", "yurtadm")
	joined.Labels[names.EdgeWorkerLabel] = "false"
	node := startNode(t, "1.7", joined)

	requireNothingLeft(t, "convert yurtadm")
	want := outwardOf(t, node.Node)
	assert.Contains(t, requireNothingLeft(t, "revert yurtadm").stdout, "`yurtadm reset` removes it")
	assert.Equal(t, want, outwardOf(t, node.Node))

	nodeCommand(t, cli.ExitOK, "convert yurtadm --install-yurthub")
	nodeCommand(t, cli.ExitOK, "revert yurtadm")
	requireNothingLeft(t, "revert yurtadm")
	assert.Equal(t, want, outwardOf(t, node.Node))
	assert.Equal(t, []string{"convert v1.6.1", "revert v1.6.1"}, node.host.Ran())
}
