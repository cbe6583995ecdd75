//go:build host

package host_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/test/testcluster"
)

// commandIn finds a line that is printed for the user to run.
func commandIn(t *testing.T, printed, start string) string {
	t.Helper()
	command := regexp.MustCompile("(?m)^" + start + " .*").FindString(printed)
	require.NotEmpty(t, command, start)
	return command
}

func (r *rig) testMove(t *testing.T) {
	const old, renamed = "store-3-till-1", "store-4-till-1"
	r.turnOnNodeIdentity(t)
	r.createPool(t, "store-3", "Cloud")
	r.createPool(t, "store-4", "Edge")
	r.join(t, old, "store-3")
	t.Cleanup(func() { r.reset(t, renamed) })
	// The label came from this file, which no reset removes.
	r.guest.run(t, "rm /etc/default/kubelet")

	printed := r.succeed(t, "node", "move", old, "--to", "store-4", "--new-name", renamed, "--yes")
	kubectl, err := testcluster.ControlPlane(t.Context())
	require.NoError(t, err)
	onControlPlane := func(start string) string {
		return run(t, "env", "PATH="+r.programs+":"+kubectl, "KUBECONFIG="+r.Kubeconfig, "/bin/sh", "-c", commandIn(t, printed, start))
	}
	onControlPlane("kubectl create clusterrole")
	onControlPlane("kubectl create clusterrolebinding")
	token := onControlPlane("kubeadm token create")
	r.guest.run(t, commandIn(t, printed, "yurtadm reset"))
	join := "TOKEN=" + token + "\n" + commandIn(t, printed, "yurtadm join")

	// The guest reaches nothing but the API server. yurtadm takes what it would download from these places, if it is there.
	refusal, err := r.guest.try(join)
	require.Error(t, err)
	plugins := regexp.MustCompile(`cni-plugins-linux-amd64-v[0-9.]+tgz`).FindString(refusal)
	require.NotEmpty(t, plugins, refusal)
	r.guest.run(t, "tar -C /usr/lib/cni -czf /tmp/"+plugins+" ./bridge; cp /mnt/downloads/yurthub /usr/local/bin")
	t.Log(r.guest.run(t, join))
	if r.openYurt.converts() {
		assert.Contains(t, printed, "put 1.7's yurthub into /usr/local/bin")
		r.requireStartAtBoot(t, printed)
	}

	r.awaitReady(t, renamed)
	assert.Equal(t, "store-4", r.kubectl(t, "get", "node", renamed, "-o", `jsonpath={.metadata.labels.apps\.openyurt\.io/nodepool}`))
	eventually(t, func(c *assert.CollectT) {
		assert.Contains(c, r.kubeletsConnections(c), yurthubAddress)
	})
	again := r.succeed(t, "node", "move", old, "--to", "store-4", "--new-name", renamed, "--deleted", "--yes")
	assert.Contains(t, again, "unchanged")
}
