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
	text, err := os.ReadFile("../../docs/" + page)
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

const (
	appSetAPI = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: yurtappsets.apps.openyurt.io}
spec:
  group: apps.openyurt.io
  names: {kind: YurtAppSet, plural: yurtappsets}
  scope: Namespaced
  versions:
    - {name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
`
	appSet = `{apiVersion: apps.openyurt.io/v1beta1, kind: YurtAppSet, metadata: {name: checkout, namespace: default}, spec: {pools: [in-use]}}`
)

func TestTheExampleRulesAreEnforced(t *testing.T) {
	kubectl(t, appSetAPI, "apply", "-f", "-")
	t.Cleanup(func() { kubectl(t, appSetAPI, "delete", "-f", "-") })
	applyUntilTheEnd(t, "../../examples/rules/templates")
	applyUntilTheEnd(t, "../../examples/rules/constraints")
	create(t, poolOf("store-berlin", ""))
	inUse := create(t, poolOf("in-use", ""))
	register := func(name string) error {
		return kubeletOf(t, name).Create(background, nodeIn("store-berlin", name), client.DryRunAll)
	}

	eventually(t, func(c *assert.CollectT) {
		refusedBy(c, register("lyon-1"), "pool-registrants", "system:node:lyon-1 may not put nodes there")
		assert.NoError(c, register("berlin-1"))
	})

	require.NoError(t, kubeletOf(t, "berlin-1").Create(background, nodeIn("store-berlin", "berlin-1")))
	t.Cleanup(func() { purge(t, nodeIn("", "berlin-1")) })
	kubectl(t, "", "patch", "examplepoolsize", "pool-size", "--type=merge", "-p", `{"spec":{"parameters":{"maxNodes":1}}}`)
	eventually(t, func(c *assert.CollectT) {
		refusedBy(c, register("berlin-2"), "pool-size", "has reached its limit of 1")
	})

	awaitDeletable(t, inUse)
	kubectl(t, "---\n"+appSet, "apply", "-f", "-")
	eventually(t, func(c *assert.CollectT) { refusedBy(c, tryDelete(inUse), "pool-in-use", "default/checkout names it") })
}
