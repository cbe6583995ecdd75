package testcluster

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"sync"

	corev1 "k8s.io/api/core/v1"
)

// egress sends the API server's calls of Services (cluster) and of URLs (controlplane) through a proxy.
const egress = `apiVersion: apiserver.k8s.io/v1beta1
kind: EgressSelectorConfiguration
egressSelections:
  - {name: cluster, connection: {proxyProtocol: HTTPConnect, transport: {uds: {udsName: %[1]q}}}}
  - {name: controlplane, connection: {proxyProtocol: HTTPConnect, transport: {uds: {udsName: %[1]q}}}}
`

// network plays kube-proxy and the cluster's DNS for the API server. It connects to nothing but loopback.
type network struct {
	// configuration is the file that tells the API server to use it.
	configuration string
	server        *http.Server
	// endpoints maps a Service's host and port to the address of its pod, while that is ready.
	endpoints sync.Map
}

func startNetwork(dir string) (*network, error) {
	socket := filepath.Join(dir, "net")
	n := &network{configuration: filepath.Join(dir, "egress.yaml")}
	if err := os.WriteFile(n.configuration, fmt.Appendf(nil, egress, socket), 0o600); err != nil {
		return nil, err
	}
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return nil, err
	}
	n.server = &http.Server{Handler: http.HandlerFunc(n.tunnel)}
	go func() { _ = n.server.Serve(listener) }() // until it is closed
	return n, nil
}

func dnsNameOf(service *corev1.Service) string {
	return service.Name + "." + service.Namespace + ".svc"
}

// route sends new connections to a Service's first port to the address, or refuses them for "".
func (n *network) route(service *corev1.Service, address string) {
	for _, host := range []string{service.Spec.ClusterIP, dnsNameOf(service)} {
		n.endpoints.Store(net.JoinHostPort(host, strconv.Itoa(int(service.Spec.Ports[0].Port))), address)
	}
}

func (n *network) dial(target string) (net.Conn, error) {
	if address, isService := n.endpoints.Load(target); isService {
		target = address.(string)
	}
	if host, _, _ := net.SplitHostPort(target); host != loopback {
		return nil, net.InvalidAddrError("no ready endpoint")
	}
	return net.Dial("tcp", target)
}

func (n *network) tunnel(response http.ResponseWriter, request *http.Request) {
	pod, err := n.dial(request.Host)
	if err != nil {
		http.Error(response, err.Error(), http.StatusServiceUnavailable)
		return
	}
	defer pod.Close()
	caller, _, err := http.NewResponseController(response).Hijack()
	if err != nil {
		return
	}
	defer caller.Close()
	fmt.Fprint(caller, "HTTP/1.1 200 OK\r\n\r\n")
	// When either side ends, so does the other. The API server reports why.
	go func() {
		defer pod.Close()
		_, _ = io.Copy(pod, caller)
	}()
	_, _ = io.Copy(caller, pod)
}
