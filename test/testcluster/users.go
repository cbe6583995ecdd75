package testcluster

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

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
