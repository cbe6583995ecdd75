// Package rejoin writes the commands that reset a host and join it to another pool.
package rejoin

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/url"
	"strings"

	"al.essio.dev/pkg/shellescape"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/util/cert"
	bootstrapapi "k8s.io/cluster-bootstrap/token/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/nodeops/yurtmanager"
)

const criSocketAnnotation = "kubeadm.alpha.kubernetes.io/cri-socket"

// ContainerdSocket is where containerd listens unless it is told otherwise.
const ContainerdSocket = "unix:///run/containerd/containerd.sock"

var usualSockets = map[string]string{
	"containerd": ContainerdSocket,
	"cri-o":      "unix:///var/run/crio/crio.sock",
	"docker":     "unix:///var/run/cri-dockerd.sock",
}

// SocketOf returns the CRI socket that kubeadm noted, as it did before 1.34, or else the usual one of the node's runtime, or "".
func SocketOf(node *corev1.Node) string {
	runtime, _, _ := strings.Cut(node.Status.NodeInfo.ContainerRuntimeVersion, "://")
	return cmp.Or(node.Annotations[criSocketAnnotation], usualSockets[runtime])
}

// Endpoint is how a host finds and trusts the API server.
type Endpoint struct {
	Address  string
	CAHashes []string
}

// Discover reads the endpoint that the cluster publishes for joining hosts, or else takes our own connection's.
func Discover(ctx context.Context, cluster client.Reader, own *rest.Config) (Endpoint, error) {
	var info corev1.ConfigMap
	err := cluster.Get(ctx, client.ObjectKey{Namespace: metav1.NamespacePublic, Name: bootstrapapi.ConfigMapClusterInfo}, &info)
	if apierrors.IsNotFound(err) {
		own = rest.CopyConfig(own)
		if err := rest.LoadTLSFiles(own); err != nil {
			return Endpoint{}, err
		}
		return endpointOf(own.Host, own.CAData)
	}
	if err != nil {
		return Endpoint{}, err
	}
	published, err := clientcmd.Load([]byte(info.Data[bootstrapapi.KubeConfigKey]))
	if err != nil {
		return Endpoint{}, fmt.Errorf("the ConfigMap %s: %w", client.ObjectKeyFromObject(&info), err)
	}
	for _, only := range published.Clusters {
		return endpointOf(only.Server, only.CertificateAuthorityData)
	}
	return Endpoint{}, fmt.Errorf("the ConfigMap %s names no cluster", client.ObjectKeyFromObject(&info))
}

func endpointOf(server string, caData []byte) (Endpoint, error) {
	address, err := url.Parse(server)
	if err != nil {
		return Endpoint{}, err
	}
	authorities, err := cert.ParseCertsPEM(caData)
	if err != nil {
		return Endpoint{}, fmt.Errorf("the join command needs the certificate authority of %s: %w", server, err)
	}
	endpoint := Endpoint{Address: address.Host}
	for _, authority := range authorities {
		endpoint.CAHashes = append(endpoint.CAHashes, fmt.Sprintf("sha256:%x", sha256.Sum256(authority.RawSubjectPublicKeyInfo)))
	}
	return endpoint, nil
}

// Target is where hosts are to join.
type Target struct {
	Endpoint
	Pool              string
	Mode              yurtmanager.Mode
	OpenYurtNamespace string
}

// TokenGroups are those of a bootstrap token for a pool's hosts. kubeadm lets the first ask for a node's certificate,
// and the rule node-identity holds the second to that pool's names.
func TokenGroups(pool string) []string {
	return []string{"system:bootstrappers:kubeadm:default-node-token", poolGroup(pool)}
}

// poolGroup has colons for dots, which a token's group cannot have.
func poolGroup(pool string) string {
	return "system:bootstrappers:pool:" + strings.ReplaceAll(pool, ".", ":")
}

// TokenCommand is the line for a shell on a control plane node that makes the token for Commands.
func (t Target) TokenCommand() string {
	return shellescape.QuoteCommand([]string{"kubeadm", "token", "create", "--ttl", "1h", "--groups", strings.Join(TokenGroups(t.Pool), ",")})
}

// Commands returns lines for a shell on the node's host, which join it under a name. They take the token from $TOKEN,
// and a socket that SocketOf does not know from $CRI_SOCKET.
func (t Target) Commands(node *corev1.Node, name string) []string {
	reset := []string{"yurtadm", "reset", "--force"}
	join := []string{"yurtadm", "join", t.Address, "--node-name=" + name, "--node-type=" + string(t.Mode), "--nodepool-name=" + t.Pool}
	if t.OpenYurtNamespace != metav1.NamespaceSystem {
		join = append(join, "--namespace="+t.OpenYurtNamespace)
	}
	for _, hash := range t.CAHashes {
		join = append(join, "--discovery-token-ca-cert-hash="+hash)
	}
	// yurtadm's default is the socket of dockershim, which Kubernetes no longer has.
	socket := ` --cri-socket="${CRI_SOCKET:?}"`
	if known := SocketOf(node); known != "" {
		socket = " " + shellescape.Quote("--cri-socket="+known)
	}
	return []string{shellescape.QuoteCommand(reset) + socket, shellescape.QuoteCommand(join) + socket + ` --token="$TOKEN"`}
}
