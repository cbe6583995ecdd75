package rejoin

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	bootstraputil "k8s.io/cluster-bootstrap/token/util"

	"github.com/yurtgate/yurtgate/internal/nodeops/yurtmanager"
)

// A kubelet writes the socket's annotation, and an administrator pastes the result into a root shell.
func TestAShellReadsTheCommandsAsMeant(t *testing.T) {
	const socket = `unix:///run/a b';$(echo c)"`
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "n1", Annotations: map[string]string{criSocketAnnotation: socket}}}
	target := Target{Endpoint{"[::1]:6443", []string{"sha256:aa", "sha256:bb"}}, "hub", yurtmanager.Cloud, "openyurt"}

	script := `TOKEN='t u'; yurtadm() { printf '<%s>' "$@"; echo; }`
	for _, command := range target.Commands(node, "n2") {
		script += "\n" + command
	}
	words, err := exec.CommandContext(t.Context(), "sh", "-c", script).Output()
	require.NoError(t, err)
	assert.Equal(t, "<reset><--force><--cri-socket="+socket+">\n"+
		"<join><[::1]:6443><--node-name=n2><--node-type=cloud><--nodepool-name=hub><--namespace=openyurt>"+
		"<--discovery-token-ca-cert-hash=sha256:aa><--discovery-token-ca-cert-hash=sha256:bb><--cri-socket="+socket+"><--token=t u>\n",
		string(words))
}

func TestATokensGroupsAreOnesThatKubernetesTakes(t *testing.T) {
	for _, group := range TokenGroups("dc.north-1") {
		require.NoError(t, bootstraputil.ValidateBootstrapGroupName(group))
	}
	const want = "kubeadm token create --ttl 1h --groups system:bootstrappers:kubeadm:default-node-token,system:bootstrappers:pool:dc:north-1"
	assert.Equal(t, want, Target{Pool: "dc.north-1"}.TokenCommand())
}

func TestNoJoinCommandWithoutAnAuthority(t *testing.T) {
	_, err := endpointOf("https://api.example:6443", nil)
	assert.ErrorContains(t, err, "needs the certificate authority of https://api.example:6443")
}

func TestTheSocketFollowsTheRuntime(t *testing.T) {
	for runtime, want := range map[string]string{
		"containerd://2.1.4": "unix:///run/containerd/containerd.sock",
		"cri-o://1.34.0":     "unix:///var/run/crio/crio.sock",
		"docker://28.3.3":    "unix:///var/run/cri-dockerd.sock",
		"other://1":          "",
		"":                   "",
	} {
		node := &corev1.Node{Status: corev1.NodeStatus{NodeInfo: corev1.NodeSystemInfo{ContainerRuntimeVersion: runtime}}}
		assert.Equal(t, want, SocketOf(node), runtime)
		node.Annotations = map[string]string{criSocketAnnotation: "unix:///mine"}
		assert.Equal(t, "unix:///mine", SocketOf(node))
	}
}

func TestNoHostIsResetWithoutItsSocket(t *testing.T) {
	reset := `yurtadm() { echo "$@"; }; ` + Target{}.Commands(&corev1.Node{}, "n1")[0]
	words, err := exec.CommandContext(t.Context(), "sh", "-c", "unset CRI_SOCKET; "+reset).Output()
	require.Error(t, err)
	assert.Empty(t, words)
	words, err = exec.CommandContext(t.Context(), "sh", "-c", "CRI_SOCKET=unix:///mine; "+reset).Output()
	require.NoError(t, err)
	assert.Equal(t, "reset --force --cri-socket=unix:///mine\n", string(words))
}
