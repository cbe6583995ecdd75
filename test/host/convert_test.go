//go:build host

package host_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/nodeops/servant"
)

const (
	yurthubAddress = "127.0.0.1:10261"
	// emptyFlags leaves the kubelet's flags as kubeadm 1.35 writes them.
	emptyFlags = `echo 'KUBELET_KUBEADM_ARGS=""' > ` + servant.KubeletFlagsFile
)

func (r *rig) testCloudPool(t *testing.T) {
	const node = "guest"
	r.createPool(t, "hub", "Cloud")
	r.join(t, node, "")
	requireSurvival := r.startPod(t, node)
	r.guest.run(t, emptyFlags)

	t.Run("a quota that refuses the Job's pod", func(t *testing.T) {
		r.kubectl(t, "create", "quota", "none", "--hard=pods=0", "-n", "kube-system")
		defer r.kubectl(t, "delete", "quota", "none", "-n", "kube-system")
		failed := r.yurtgate(t, "node", "convert", node, "--pool", "hub", "--yes", "--timeout", "10s")
		assert.Equal(t, cli.ExitFindings, failed.code)
		assert.Regexp(t, `FAILED .*whose pod is refused .*quota: none`, failed.stdout)
	})

	t.Run("a yurthub that crashes", func(t *testing.T) {
		const command = "/spec/template/spec/containers/0/command/1"
		setFlag := func(flag string) {
			patch := fmt.Sprintf(`[{"op": "replace", "path": %q, "value": %q}]`, command, flag)
			r.kubectl(t, "patch", "yurtstaticset", "yurt-hub-cloud", "-n", "kube-system", "--type=json", "-p", patch)
			eventually(t, func(c *assert.CollectT) {
				assert.Contains(c, r.kubectl(c, "get", "configmap", "yurt-static-set-yurt-hub-cloud", "-n", "kube-system", "-o", "yaml"), flag)
			})
		}
		setFlag("--lb-mode=broken")
		defer setFlag("--v=2")
		ended := make(chan exited, 1)
		go func() { ended <- r.yurtgate(t, "node", "convert", node, "--pool", "hub", "--yes", "--timeout", "9m") }()
		eventually(t, func(c *assert.CollectT) {
			log := r.guest.run(c, "cat /var/log/pods/*yurtgate-convert*/*/*")
			assert.Contains(c, log, "yurthub-healthcheck-timeout=9m0s")
			assert.Regexp(c, `\b[a-z0-9]{6}\.{4}`, log, "the token's secret is hidden")
		})
		failed := <-ended
		assert.Equal(t, cli.ExitFindings, failed.code)
		assert.Regexp(t, `FAILED .*yurthub does not come up.*lb mode\(broken\) is not supported`, failed.stdout)
		assert.Contains(t, failed.stderr, "waiting for the Job")
		r.kubectl(t, "wait", "jobs", "--all", "-n", "kube-system", "--for=condition=Failed", "--timeout", patience.String())
	})

	printed := r.succeed(t, "node", "convert", node, "--pool", "hub", "--yes")
	assert.Equal(t, 1, strings.Count(printed, "overwrites the manifest"), "a note stands once")
	r.requireYurthub(t, node, "cloud")
	requireSurvival()
	r.succeed(t, "node", "revert", node, "--yes")
	r.requirePlain(t, node)
	requireSurvival()
}

func (r *rig) testEdgePool(t *testing.T) {
	const node = "guest"
	r.createPool(t, "shop", "Edge")
	r.join(t, node, "")
	requireSurvival := r.startPod(t, node)

	if r.openYurt.converts() {
		t.Run("empty flags stop OpenYurt's Job", func(t *testing.T) {
			r.guest.run(t, emptyFlags)
			defer r.guest.run(t, `sed -i 's/""/" "/' `+servant.KubeletFlagsFile)
			failed := r.yurtgate(t, "node", "convert", node, "--pool", "shop", "--yes")
			assert.Equal(t, cli.ExitFindings, failed.code)
			assert.Contains(t, failed.stdout, "needs crictl on the host")
			assert.Regexp(t, `FAILED .*kubeadm-flags.env error format`, failed.stdout)
		})
	}

	printed := r.succeed(t, "node", "convert", node, "--pool", "shop", "--yes")
	if r.openYurt.converts() {
		r.requireStartAtBoot(t, printed)
	}
	r.requireYurthub(t, node, "edge")
	requireSurvival()
	r.succeed(t, "node", "revert", node, "--yes")
	r.requirePlain(t, node)
	requireSurvival()
}

// requireStartAtBoot runs the command that yurtgate printed for that, and shows that it was needed.
func (r *rig) requireStartAtBoot(t *testing.T, printed string) {
	t.Helper()
	const startedAtBoot = "systemctl show multi-user.target -P Wants"
	assert.NotContains(t, r.guest.run(t, startedAtBoot), "yurthub")
	r.guest.run(t, regexp.MustCompile(`systemctl add-wants [\w. -]+`).FindString(printed))
	assert.Contains(t, r.guest.run(t, startedAtBoot), "yurthub")
}

// startPod returns a check that the same Pod still runs.
func (r *rig) startPod(t *testing.T, node string) (requireSurvival func()) {
	t.Helper()
	r.kubectl(t, "run", "till", "--image", pauseImage, "--overrides", fmt.Sprintf(`{"spec": {"nodeName": %q}}`, node))
	uid := r.kubectl(t, "get", "pod", "till", "-o", "jsonpath={.metadata.uid}")
	requireSurvival = func() {
		t.Helper()
		eventually(t, func(c *assert.CollectT) {
			assert.Equal(c, uid+" true", r.kubectl(c, "get", "pod", "till", "-o", "jsonpath={.metadata.uid} {.status.containerStatuses[0].ready}"))
			assert.NotEmpty(c, r.guest.run(c, "crictl ps --quiet --state running --label io.kubernetes.pod.uid="+uid))
		})
	}
	requireSurvival()
	return requireSurvival
}

func (r *rig) kubeletsConnections(t require.TestingT) string {
	return r.guest.run(t, `ss --tcp --numeric --processes state established | grep '"kubelet"'`)
}

func (r *rig) requireYurthub(t *testing.T, node, mode string) {
	t.Helper()
	r.awaitHeartbeat(t, node)
	connections := r.kubeletsConnections(t)
	assert.Contains(t, connections, yurthubAddress)
	assert.NotContains(t, connections, apiServerIP)
	assert.Contains(t, r.guest.run(t, "pgrep --list-full --exact yurthub"), "--working-mode="+mode)
	r.requireNoLeftovers(t, node)
}

func (r *rig) requirePlain(t *testing.T, node string) {
	t.Helper()
	r.awaitHeartbeat(t, node)
	connections := r.kubeletsConnections(t)
	assert.Contains(t, connections, apiServerIP)
	assert.NotContains(t, connections, yurthubAddress)
	assert.NotContains(t, r.guest.run(t, "ps -e -o comm"), "yurthub")
	assert.Empty(t, r.guest.run(t, "find /etc/kubernetes/manifests /etc/systemd/system -iname '*yurt*'"))
	r.requireNoLeftovers(t, node)
}

func (r *rig) requireNoLeftovers(t *testing.T, node string) {
	t.Helper()
	assert.Empty(t, r.kubectl(t, "get", "secrets", "-n", "kube-system", "-l", servant.NodeLabel, "-o", "name"))
	assert.Empty(t, r.kubectl(t, "get", "jobs", "-n", "kube-system", "-o", "name"))
	assert.Empty(t, r.kubectl(t, "get", "node", node, "-o", "jsonpath={.spec.unschedulable}"))
}
