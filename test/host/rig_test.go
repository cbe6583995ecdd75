//go:build host

// Package host_test joins a Debian guest under QEMU to the test cluster, with a real kubelet, containerd and OpenYurt.
package host_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/cluster/install"
	"github.com/yurtgate/yurtgate/test/testcluster"
)

// patience is generous, since the guest's processor is emulated.
const patience = 5 * time.Minute

var (
	openYurtDir = flag.String("openyurt", "", "A checkout of OpenYurt 1.6 or later, with its programs in bin/")
	servantDir  = flag.String("openyurt.16", "", "The same of 1.6.1, whose servant installs a static pod")
)

// rig is a cluster, and a guest that can join it.
type rig struct {
	*testcluster.Cluster
	guest    guest
	openYurt checkout
	// programs has kubeadm, the kubelet and the control plane. certificates is kubeadm's folder.
	programs, certificates string
}

func TestOnARealHost(t *testing.T) {
	r := newRig(t)
	t.Run("chart", r.testChart)
	require.NoError(t, r.Install(t.Context(), install.Options{Enforcement: install.Deny}))
	r.guest.run(t, "for image in /mnt/openyurt/*; do ctr -n k8s.io images import $image; done")
	t.Run("cloud", r.testCloudPool)
	t.Run("edge", r.testEdgePool)
	t.Run("rules", r.testRules)
	t.Run("move", r.testMove)
}

func newRig(t *testing.T) *rig {
	t.Helper()
	requirePrograms(t, "qemu-system-x86_64", "socat", "mkfs.ext4", "micromamba")
	r := &rig{openYurt: openCheckout(t, *openYurtDir, "OPENYURT")}
	servant := openCheckout(t, *servantDir, "OPENYURT_16")
	base := buildGuest(t)
	r.startCluster(t)
	r.startOpenYurt(t)

	files, busybox := t.TempDir(), base+"/busybox"
	run(t, "install", "-Dt", files+"/bin", r.programs+"/kubelet", r.programs+"/kubeadm", base+"/crictl", r.openYurt.program("yurtadm"))
	run(t, "install", "-Dt", files+"/downloads", r.openYurt.program("yurthub"))
	run(t, "install", "-Dt", files+"/dist", released(t, "yurtgate_%s_oci.tar"), released(t, "yurtgate-sync_%s_oci.tar"))
	writeImage(t, files, pauseImage, busybox, nil)
	images := files + "/openyurt"
	writeImage(t, images, "openyurt/yurthub:"+r.openYurt.version, busybox,
		map[string]string{"usr/local/bin/yurthub": r.openYurt.program("yurthub")})
	writeImage(t, images, "openyurt/node-servant:v1.6.1", busybox, servant.servantFiles())
	if r.openYurt.converts() {
		writeImage(t, images, "openyurt/node-servant:"+r.openYurt.version, busybox, r.openYurt.servantFiles())
	}
	r.guest = bootGuest(t, r.Cluster, base, files)
	r.guest.run(t, "ctr -n k8s.io images import /mnt/pause*")
	return r
}

// join makes the guest a node until the test ends. The token has the pool's group, and the kubelet its label, unless that is "".
func (r *rig) join(t *testing.T, node, pool string) {
	t.Helper()
	t.Cleanup(func() { r.reset(t, node) })
	r.guest.run(t, r.joinScript(t, node, pool, pool))
	r.awaitReady(t, node)
}

func (r *rig) joinScript(t *testing.T, node, poolOfToken, poolOfLabel string) string {
	t.Helper()
	groups, labels := "system:bootstrappers:kubeadm:default-node-token", ""
	if poolOfToken != "" {
		groups += ",system:bootstrappers:pool:" + poolOfToken
		labels = "--node-labels=apps.openyurt.io/nodepool=" + poolOfLabel
	}
	join := r.kubeadm(t, "token", "create", "--groups", groups, "--print-join-command", "--kubeconfig", r.Kubeconfig)
	join = strings.Replace(join, addressOf(r.Cluster), addressInGuest(r.Cluster), 1)
	return fmt.Sprintf("echo KUBELET_EXTRA_ARGS=%s > /etc/default/kubelet\n%s --node-name %s", labels, join, node)
}

func (r *rig) reset(t *testing.T, node string) {
	t.Helper()
	if t.Failed() {
		t.Log(r.kubectl(t, "get", "nodes,pods,jobs,csr,events", "-A"))
		t.Log(r.guest.run(t, "journalctl --no-pager -n 40 -u kubelet -u yurthub; tail -n 30 /var/log/pods/*/*/* || true"))
	}
	r.guest.run(t, "kubeadm reset --force; rm -rf /var/lib/yurthub /var/lib/openyurt /var/log/pods/*")
	r.kubectl(t, "delete", "node", node, "--ignore-not-found")
	r.kubectl(t, "delete", "pods", "-A", "--field-selector", "spec.nodeName="+node, "--force")
}

func (r *rig) awaitReady(t *testing.T, node string) {
	t.Helper()
	r.awaitObject(t, "node", node)
	r.kubectl(t, "wait", "node", node, "--for=condition=Ready", "--timeout", patience.String())
}

// awaitHeartbeat returns when the kubelet has renewed its lease once more.
func (r *rig) awaitHeartbeat(t *testing.T, node string) {
	t.Helper()
	renewed := func(t require.TestingT) string {
		return r.kubectl(t, "get", "lease", node, "-n", "kube-node-lease", "-o", "jsonpath={.spec.renewTime}")
	}
	last := renewed(t)
	eventually(t, func(c *assert.CollectT) { assert.NotEqual(c, last, renewed(c)) })
}

func (r *rig) createPool(t *testing.T, name, poolType string) {
	t.Helper()
	version := "v1beta1"
	if r.openYurt.converts() {
		version = "v1beta2"
	}
	r.apply(t,
		fmt.Sprintf("{apiVersion: apps.openyurt.io/%s, kind: NodePool, metadata: {name: %s}, spec: {type: %s}}", version, name, poolType))
	r.awaitObject(t, "nodepoolmembership", name)
}

// awaitObject polls, since kubectl 1.30 cannot wait for an object to be created.
func (r *rig) awaitObject(t *testing.T, kind, name string) {
	t.Helper()
	eventually(t, func(c *assert.CollectT) { r.kubectl(c, "get", kind, name) })
}

func (r *rig) apply(t *testing.T, manifest string) {
	t.Helper()
	_, err := r.Kubectl(background, "---\n"+manifest, "apply", "-f", "-")
	require.NoError(t, err)
}

func (r *rig) kubectl(t require.TestingT, args ...string) string {
	printed, err := r.Kubectl(background, "", args...)
	require.NoError(t, err)
	return strings.TrimSpace(printed)
}

type exited struct {
	code           int
	stdout, stderr string
}

func (r *rig) yurtgate(t *testing.T, args ...string) exited {
	t.Helper()
	var stdout, stderr strings.Builder
	code := cli.Run(t.Context(), append(args, "--kubeconfig", r.Kubeconfig), strings.NewReader(""), &stdout, &stderr)
	t.Logf("yurtgate %s\n%s%s", strings.Join(args, " "), &stderr, &stdout)
	return exited{code, stdout.String(), stderr.String()}
}

func (r *rig) succeed(t *testing.T, args ...string) string {
	t.Helper()
	result := r.yurtgate(t, args...)
	require.Equal(t, cli.ExitOK, result.code)
	return result.stdout
}

func requirePrograms(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		_, err := exec.LookPath(program)
		require.NoError(t, err, "Install %s. docs/development.md lists what this test needs.", program)
	}
}

// run returns what a program on this machine wrote to stdout.
func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(background, program, args...)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	require.NoError(t, err, "%s\n%s%s", cmd, stdout, &stderr)
	return strings.TrimSpace(string(stdout))
}

func writeFile(t *testing.T, path string, content []byte) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, content, 0o644))
}

func eventually(t *testing.T, check func(*assert.CollectT)) {
	t.Helper()
	require.EventuallyWithT(t, check, patience, time.Second)
}
