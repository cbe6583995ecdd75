package rejoin

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/yurtgate/yurtgate/internal/nodeops/openyurt"
)

// A kubelet writes the socket's annotation, and an administrator pastes the result into a root shell.
func TestAShellReadsTheCommandsAsMeant(t *testing.T) {
	const socket = `unix:///run/a b';$(echo c)"`
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "n1", Annotations: map[string]string{criSocketAnnotation: socket}}}
	target := Target{Endpoint{"[::1]:6443", []string{"sha256:aa", "sha256:bb"}}, "hub", openyurt.Cloud, "openyurt"}

	script := `TOKEN='t u'; yurtadm() { printf '<%s>' "$@"; echo; }`
	for _, command := range target.Commands(node) {
		script += "\n" + command
	}
	words, err := exec.CommandContext(t.Context(), "sh", "-c", script).Output()
	require.NoError(t, err)
	assert.Equal(t, "<reset><--force><--cri-socket="+socket+">\n"+
		"<join><[::1]:6443><--node-name=n1><--node-type=cloud><--nodepool-name=hub><--namespace=openyurt><--cri-socket="+socket+">"+
		"<--discovery-token-ca-cert-hash=sha256:aa><--discovery-token-ca-cert-hash=sha256:bb><--token=t u>\n", string(words))
}

func TestNoJoinCommandWithoutAnAuthority(t *testing.T) {
	_, err := endpointOf("https://api.example:6443", nil)
	assert.ErrorContains(t, err, "needs the certificate authority of https://api.example:6443")
}
