package cluster_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/cli"
)

// firstCommands returns the lines of a page's first shell block.
func firstCommands(t testing.TB, page string) []string {
	text, err := os.ReadFile("../../docs/guides/" + page)
	require.NoError(t, err)
	block := regexp.MustCompile("(?s)```sh\n(.*?)\n```").FindStringSubmatch(string(text))
	require.NotNil(t, block)
	return strings.Split(block[1], "\n")
}

// applyUntilTheEnd applies a kustomization, waiting only for Gatekeeper to learn its kinds.
func applyUntilTheEnd(t *testing.T, dir string) {
	eventually(t, func(c *assert.CollectT) {
		_, err := cluster.Kubectl(background, "", "apply", "-k", dir)
		if err != nil {
			require.ErrorContains(t, err, "no matches for kind")
		}
		assert.NoError(c, err)
	})
	t.Cleanup(func() { kubectl(t, "", "delete", "-k", dir) })
}

func TestFiveCommandsEnforceANewRule(t *testing.T) {
	commands, dir := firstCommands(t, "own-rules.md"), t.TempDir()
	require.Len(t, commands, 5)
	for _, command := range commands {
		args := strings.Fields(strings.ReplaceAll(command, " policy", " "+dir))
		if args[0] == "kubectl" {
			require.Equal(t, []string{"apply", "-k"}, args[1:3])
			applyUntilTheEnd(t, args[3])
			continue
		}
		var printed strings.Builder
		require.Equal(t, cli.ExitOK, cli.Run(t.Context(), args[1:], nil, &printed, &printed), printed.String())
	}
	eventually(t, func(c *assert.CollectT) {
		refusedBy(c, admin.Create(background, poolOf("unowned", ""), client.DryRunAll), "pool-owner", "names no owner")
	})
	owned := poolOf("owned", "")
	owned.SetLabels(map[string]string{"example.com/owner": "retail"})
	assert.NoError(t, admin.Create(background, owned, client.DryRunAll))
}

func TestTheExampleRulesAreEnforced(t *testing.T) {
	applyUntilTheEnd(t, "../../examples/rules/templates")
	applyUntilTheEnd(t, "../../examples/rules/constraints")
	berlin := poolOf("store-berlin", "")
	berlin.SetLabels(map[string]string{"example.com/region": "north"})
	create(t, berlin)
	eventually(t, func(c *assert.CollectT) {
		refusedBy(c, register(t, "store-berlin", "lyon-1"), "pool-registrants", "system:node:lyon-1 may not put nodes there")
		assert.NoError(c, register(t, "store-berlin", "berlin-1"))
	})

	// A move is tried as the kubelet: an administrator is no registrant, and would be refused for both nodes.
	create(t, poolOf("spares", ""))
	for name, code := range map[string]int{"lyon-2": cli.ExitFindings, "berlin-2": cli.ExitOK} {
		create(t, nodeIn("spares", name))
		nodeCommand(t, code, "move "+name+" --to store-berlin --dry-run")
	}

	node := nodeIn("store-berlin", "berlin-1")
	require.NoError(t, kubeletOf(t, node.Name).Create(background, node))
	t.Cleanup(func() { purge(t, node) })
	north, err := cluster.ClientFor("installer", "contractor-north", "system:masters")
	require.NoError(t, err)
	const cordon = "{spec: {unschedulable: true}}"
	eventually(t, func(c *assert.CollectT) { assert.NoError(c, patch(north, node, cordon, client.DryRunAll)) })

	require.NoError(t, patch(admin, berlin, setLabel("example.com/region", "south")))
	eventually(t, func(c *assert.CollectT) {
		refusedBy(c, patch(north, node, cordon, client.DryRunAll), "region-owner", "in no pool of your regions (north)")
		refusedBy(c, patch(north, berlin, setLabel("example.com/region", "north"), client.DryRunAll), "region-owner", "outside your regions")
	})
}
