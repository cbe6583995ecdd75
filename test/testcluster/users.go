package testcluster

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// ConfigFor returns the credentials of a new client certificate. The user has
// only the rights of its groups: system:masters has all.
func (c *Cluster) ConfigFor(user string, groups ...string) (*rest.Config, error) {
	added, err := c.env.AddUser(envtest.User{Name: user, Groups: groups}, &rest.Config{QPS: -1, WarningHandlerWithContext: rest.NoWarnings{}})
	if err != nil {
		return nil, err
	}
	return added.Config(), nil
}

// ClientFor returns a client with the credentials of ConfigFor.
func (c *Cluster) ClientFor(user string, groups ...string) (client.WithWatch, error) {
	config, err := c.ConfigFor(user, groups...)
	if err != nil {
		return nil, err
	}
	return client.NewWithWatch(config, client.Options{Scheme: c.scheme, Mapper: c.Client.RESTMapper()})
}

// Kubelet returns a client with a node's own credentials.
func (c *Cluster) Kubelet(node string) (client.WithWatch, error) {
	return c.ClientFor("system:node:"+node, "system:nodes")
}

// KubectlPath is the kubectl that came with the control plane.
func (c *Cluster) KubectlPath() string { return c.programs.kubectl }

// Kubectl runs kubectl as the administrator and returns all that it printed. An error repeats that.
func (c *Cluster) Kubectl(ctx context.Context, stdin string, args ...string) (string, error) {
	connection := []string{"--kubeconfig", c.Kubeconfig, "--cache-dir", filepath.Join(c.Dir, "kubectl")}
	cmd := exec.CommandContext(ctx, c.programs.kubectl, append(connection, args...)...)
	cmd.Stdin = strings.NewReader(stdin)
	printed, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("kubectl %s: %w\n%s", strings.Join(args, " "), err, printed)
	}
	return string(printed), err
}

// ForgetKinds empties kubectl's cache. It looks a new kind up by itself, but not the members of a category such as constraints.
func (c *Cluster) ForgetKinds() error { return os.RemoveAll(filepath.Join(c.Dir, "kubectl")) }

// kubeconfigOf writes the credentials of a pod's service account, and returns their path.
func (c *Cluster) kubeconfigOf(ctx context.Context, pod *corev1.Pod) (string, error) {
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Spec.ServiceAccountName}}
	token := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(30 * 24 * 3600))}}
	if err := c.Client.SubResource("token").Create(ctx, account, token); err != nil {
		return "", err
	}
	config := rest.AnonymousClientConfig(c.Config)
	config.BearerToken = token.Status.Token
	dir, err := os.MkdirTemp(c.Dir, "pod-")
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "kubeconfig")
	return path, writeKubeconfig(path, config)
}

func writeKubeconfig(path string, config *rest.Config) error {
	const name = "yurtgate-test"
	return clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters: map[string]*clientcmdapi.Cluster{name: {Server: config.Host, CertificateAuthorityData: config.CAData}},
		AuthInfos: map[string]*clientcmdapi.AuthInfo{
			name: {ClientCertificateData: config.CertData, ClientKeyData: config.KeyData, Token: config.BearerToken},
		},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name}},
		CurrentContext: name,
	}, path)
}
