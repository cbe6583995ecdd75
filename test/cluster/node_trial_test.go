package cluster_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/yurtgate/yurtgate/internal/cli"
)

// movers are in the pool store-2, though none has a name of it.
var movers = []string{"legacy", "dc-1", "dc-2", "dc-3"}

// checkMoves runs while the optional rules are on.
func checkMoves(t *testing.T) {
	legacy := nodeIn("", "legacy")
	before := outwardOf(t, legacy)
	for _, line := range []string{
		"move legacy --to store-1", "move legacy --to store-1 --dry-run", "move legacy --to store-1 --new-name store-12-till-9",
	} {
		refused := nodeCommand(t, cli.ExitFindings, line)
		assert.Contains(t, refused.stdout, "[node-identity] ")
		assert.NotContains(t, refused.stdout, "yurtadm reset")
		require.Equal(t, before, outwardOf(t, legacy))
	}
	assert.Contains(t, nodeCommand(t, cli.ExitFindings, "move legacy --to store-1 --new-name stray").stdout, "there is a node stray already")
	assert.Contains(t, nodeCommand(t, cli.ExitError, "move legacy dc-1 --to store-1 --new-name a").stderr, "--new-name is for one node")

	// The pool has two places, and none of the three has taken one by the time that the last is planned.
	crowd := nodeCommand(t, cli.ExitFindings, "move dc-1 dc-2 dc-3 --to dc.north")
	assert.Regexp(t, `FAILED +dc-3: .*\[pool-standards\] `, crowd.stdout)
	assert.Contains(t, crowd.stdout,
		"\nkubeadm token create --ttl 1h --groups system:bootstrappers:kubeadm:default-node-token,system:bootstrappers:pool:dc:north\n")
	assert.True(t, isGone(t, nodeIn("", "dc-2")))
	assert.False(t, outwardOf(t, nodeIn("", "dc-3")).Cordoned)

	const rename = "move legacy --to store-1 --new-name store-1-till-9"
	assert.Contains(t, nodeCommand(t, cli.ExitOK, rename).stdout, " --node-name=store-1-till-9 ")
	assert.True(t, isGone(t, legacy))
	create(t, nodeIn("store-1", "store-1-till-9"))
	requireNothingLeft(t, rename+" --deleted")
}

func TestAMoveThatCannotTryTheJoinChangesNothing(t *testing.T) {
	create(t, poolOf("untried-from", "type: Edge"))
	create(t, poolOf("untried-to", "type: Edge"))
	node := create(t, nodeIn("untried-from", "untried"))
	stopGatekeeper(t)
	assert.Contains(t, nodeCommand(t, cli.ExitFindings, "move untried --to untried-to").stdout, `failed calling webhook "nodes.yurtgate.io"`)
	assert.False(t, outwardOf(t, node).Cordoned)
}

const operatorRights = `
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: operator}
rules: [{apiGroups: ["*"], resources: ["*"], verbs: [get, list, patch, delete, create]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: operator}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: operator}
subjects: [{kind: User, name: operator}]
`

func TestAMoveSaysWhatItCouldNotTryAsTheHost(t *testing.T) {
	t.Parallel()
	create(t, poolOf("modest-from", "type: Edge"))
	create(t, poolOf("modest-to", "type: Edge"))
	create(t, nodeIn("modest-from", "modest"))
	kubectl(t, operatorRights, "apply", "-f", "-")
	t.Cleanup(func() { kubectl(t, operatorRights, "delete", "-f", "-") })

	credentials, err := cluster.ConfigFor("operator")
	require.NoError(t, err)
	config, err := clientcmd.LoadFromFile(cluster.Kubeconfig)
	require.NoError(t, err)
	for _, user := range config.AuthInfos {
		user.ClientCertificateData, user.ClientKeyData = credentials.CertData, credentials.KeyData
	}
	path := filepath.Join(t.TempDir(), "kubeconfig")
	require.NoError(t, clientcmd.WriteToFile(*config, path))

	eventually(t, func(c *assert.CollectT) {
		var printed strings.Builder
		code := cli.Run(t.Context(), strings.Fields("node move modest --to modest-to --dry-run --kubeconfig "+path), nil, &printed, &printed)
		require.Equal(c, cli.ExitOK, code, printed.String())
		assert.Contains(c, printed.String(), "note: its join was tried as you and not as its kubelet")
		assert.Contains(c, printed.String(), "note: its request for a certificate was not tried")
	})
}

func TestAMovePrintsTheRightThatYurtadmNeeds(t *testing.T) {
	t.Parallel()
	create(t, poolOf("granted.north", "type: Cloud"))
	const move = "move granted --to granted.north --deleted"
	const canRead = "auth can-i get nodepools/granted.north --as=host --as-group=system:bootstrappers:pool:granted:north"
	t.Cleanup(func() {
		kubectl(t, "", "delete", "clusterrole,clusterrolebinding", "yurtadm-join-granted.north", "--ignore-not-found")
	})

	for line := range strings.Lines(nodeCommand(t, cli.ExitOK, move).stdout) {
		if arguments, found := strings.CutPrefix(line, "kubectl "); found {
			kubectl(t, "", strings.Fields(arguments)...)
		}
	}
	eventually(t, func(c *assert.CollectT) { assert.Contains(c, kubectl(c, "", strings.Fields(canRead)...), "yes") })
	assert.NotContains(t, nodeCommand(t, cli.ExitOK, move).stdout, "kubectl create")
}
