package testcluster

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/cluster/install"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// Gatekeeper is one process that serves the webhook and audits. Its methods are not for concurrent use.
type Gatekeeper struct {
	// URL is the address of /v1/admit.
	URL string

	cluster         *Cluster
	auditInterval   time.Duration
	dir             string
	address, health string
	identity        identity
	process         *process
	collector       *collector
}

func (g *Gatekeeper) setUp(ctx context.Context) error {
	g.dir = filepath.Join(g.cluster.Dir, "gatekeeper")
	if err := errors.Join(os.MkdirAll(filepath.Join(g.dir, "audit"), 0o700), freeAddresses(&g.address, &g.health)); err != nil {
		return err
	}
	g.URL = "https://" + g.address + "/v1/admit"
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: install.DefaultGatekeeperNamespace}}
	if err := g.cluster.Client.Create(ctx, namespace); err != nil {
		return err
	}
	// Gatekeeper admits whatever this user does.
	config, err := g.cluster.ConfigFor("system:serviceaccount:"+namespace.Name+":gatekeeper-admin", "system:masters")
	if err != nil {
		return err
	}
	if err := writeKubeconfig(filepath.Join(g.dir, "kubeconfig"), config); err != nil {
		return err
	}
	return g.RotateCA(ctx)
}

// Start runs Gatekeeper unless it runs, and returns when it has loaded its templates, constraints and data.
func (g *Gatekeeper) Start(ctx context.Context) (err error) {
	if g.process.running() {
		return nil
	}
	host, port, err := net.SplitHostPort(g.address)
	if err != nil {
		return err
	}
	// Gatekeeper listens before it has its constraints, and admits everything until then. In a cluster its
	// Service sends nothing to a pod that is not ready; here a certificate that nobody trusts does that.
	untrusted, err := newIdentity()
	if err == nil {
		err = untrusted.writeTo(g.dir)
	}
	if err != nil {
		return err
	}
	g.process, err = startProcess(g.cluster.programs.gatekeeper, []string{
		"--operation=webhook", "--operation=status", "--operation=generate", "--operation=audit",
		"--host", host, "--port", port, "--health-addr", g.health,
		"--cert-dir", g.dir, "--disable-cert-rotation", "--debug-use-fake-pod", "--shutdown-delay=0",
		// The Prometheus backend would listen on every interface. This one sends to loopback.
		"--metrics-backend=opentelemetry", "--otlp-endpoint", g.collector.server.Listener.Addr().String(), "--otlp-metric-interval=3s",
		"--emit-admission-events",
		"--api-cache-dir", filepath.Join(g.dir, "audit"), "--audit-match-kind-only",
		"--audit-interval", strconv.Itoa(int(g.auditInterval.Seconds())),
	}, []string{
		"PATH=" + os.Getenv("PATH"), "POD_NAME=gatekeeper", "KUBECONFIG=" + filepath.Join(g.dir, "kubeconfig"),
	}, filepath.Join(g.cluster.Dir, "gatekeeper.log"))
	if err != nil {
		return err
	}
	err = await(ctx, "Gatekeeper", func(ctx context.Context) (bool, error) {
		if !g.process.running() {
			return false, errors.New("it exited")
		}
		return isReady(ctx, g.health), nil
	})
	if err == nil {
		err = g.identity.writeTo(g.dir)
	}
	if err != nil {
		return err
	}
	return await(ctx, "Gatekeeper's certificate", func(ctx context.Context) (bool, error) { return g.identity.isServedAt(ctx, g.address) })
}

// Stop kills Gatekeeper. It keeps no state that a gentler end would save.
func (g *Gatekeeper) Stop() { g.process.end(syscall.SIGKILL) }

// PID identifies the process that was started last.
func (g *Gatekeeper) PID() int { return g.process.cmd.Process.Pid }

// RotateCA restarts Gatekeeper under a new CA, and puts that in its own webhook configuration only.
func (g *Gatekeeper) RotateCA(ctx context.Context) (err error) {
	if g.identity, err = newIdentity(); err != nil {
		return err
	}
	g.Stop()
	stock, err := g.stockWebhooks()
	if err != nil {
		return err
	}
	for i := range stock.Webhooks {
		config := &stock.Webhooks[i].ClientConfig
		*config = admissionv1.WebhookClientConfig{URL: new("https://" + g.address + *config.Service.Path), CABundle: g.identity.chain}
	}
	if err := g.Start(ctx); err != nil {
		return err
	}
	var live admissionv1.ValidatingWebhookConfiguration
	if err := g.cluster.Client.Get(ctx, client.ObjectKeyFromObject(stock), &live); err != nil {
		return g.cluster.Client.Create(ctx, stock)
	}
	live.Webhooks = stock.Webhooks
	return g.cluster.Client.Update(ctx, &live)
}

// stockWebhooks reads the webhook configuration from Gatekeeper's release manifest.
func (g *Gatekeeper) stockWebhooks() (*admissionv1.ValidatingWebhookConfiguration, error) {
	file, err := os.Open(filepath.Join(g.cluster.programs.gatekeeperSource, "deploy", "gatekeeper.yaml"))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	for decoder := yaml.NewYAMLToJSONDecoder(file); ; {
		var document admissionv1.ValidatingWebhookConfiguration
		if err := decoder.Decode(&document); err != nil {
			return nil, fmt.Errorf("find %s in %s: %w", names.GatekeeperWebhooks, file.Name(), err)
		}
		if document.Name == names.GatekeeperWebhooks {
			return &document, nil
		}
	}
}
