package cluster_test

import (
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/test/yurtwebhook"
)

const oldManager = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: yurt-manager, namespace: default, labels: {app.kubernetes.io/name: yurt-manager}}
spec:
  selector: {matchLabels: {app: manager}}
  template:
    metadata: {labels: {app: manager}}
    spec: {containers: [{name: yurt-manager, image: "mirror.example/oy/yurt-manager:v1.5.0"}]}
`

// Every node command would see this manager, so the test is not parallel.
func TestNodeCommandsLearnFromTheCluster(t *testing.T) {
	create(t, poolOf("learn", "type: Edge"))
	bySite := nodeIn("", "learn")
	bySite.Labels["site"], bySite.Labels[yurtwebhook.ReleaseLabel] = "paris", "1.5"
	create(t, bySite)
	create(t, manifestOf(t, []byte(oldManager)))
	create(t, &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Name: "cluster-info", Namespace: metav1.NamespacePublic},
		Data: map[string]string{"kubeconfig": fmt.Sprintf(
			`{apiVersion: v1, kind: Config, clusters: [{name: "", cluster: {server: "https://api.example:6443", certificate-authority-data: %q}}]}`,
			base64.StdEncoding.EncodeToString(cluster.Config.CAData))},
	})
	authorities, err := cert.ParseCertsPEM(cluster.Config.CAData)
	require.NoError(t, err)
	key, err := x509.MarshalPKIXPublicKey(authorities[0].PublicKey)
	require.NoError(t, err)

	planned := nodeCommand(t, cli.ExitOK, "move learn --to learn --dry-run").stdout
	assert.Contains(t, planned, "OpenYurt 1.5 (by the image mirror.example/oy/yurt-manager:v1.5.0)")
	assert.Contains(t, planned, fmt.Sprintf("yurtadm join api.example:6443 --node-name=learn --node-type=edge --nodepool-name=learn "+
		"--namespace=default --discovery-token-ca-cert-hash=sha256:%x ", sha256.Sum256(key)))

	assert.Contains(t, nodeCommand(t, cli.ExitFindings, "convert learn --pool learn").stdout,
		"read the ConfigMap default/yurt-static-set-yurt-hub,")
	assert.Contains(t, nodeCommand(t, cli.ExitFindings, "convert learn --pool learn --pool-label site").stdout, "it is in pool paris")
	assert.Contains(t, nodeCommand(t, cli.ExitError, "revert learn misspelt").stderr, "there is no node misspelt")
	assert.Contains(t, nodeCommand(t, cli.ExitError, "revert --selector site=nowhere").stderr, "no node matches")
	assert.Equal(t, bySite.ResourceVersion, get(t, bySite).ResourceVersion)
}
