package testcluster

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/cluster/install"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// Gatekeeper is a release of its own Helm chart, with one process for each of the two Deployments.
// Its methods are not for concurrent use.
type Gatekeeper struct {
	// URL is the address of /v1/admit by the Service's name, which only the API server can resolve.
	URL string

	cluster        *Cluster
	service        corev1.Service
	certificates   string
	webhook, audit gatekeeperPod
}

func inGatekeepersNamespace(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: install.DefaultGatekeeperNamespace, Name: name}
}

func (g *Gatekeeper) pods() []*gatekeeperPod { return []*gatekeeperPod{&g.webhook, &g.audit} }

func (g *Gatekeeper) setUp(ctx context.Context, options Options) error {
	if err := g.installChart(ctx, options); err != nil {
		return err
	}
	if err := g.cluster.Client.Get(ctx, inGatekeepersNamespace(install.DefaultGatekeeperService), &g.service); err != nil {
		return err
	}
	g.URL = "https://" + dnsNameOf(&g.service) + "/v1/admit"
	g.certificates = filepath.Join(g.cluster.Dir, "gatekeeper-certs")
	err := errors.Join(os.Mkdir(g.certificates, 0o700),
		g.webhook.create(ctx, g, "gatekeeper-controller-manager"), g.audit.create(ctx, g, "gatekeeper-audit"))
	if err != nil {
		return err
	}
	return g.Start(ctx)
}

func (g *Gatekeeper) installChart(ctx context.Context, options Options) error {
	// The chart's hooks are Jobs, which nothing here would run. One of them sets this label.
	err := g.cluster.Client.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		Name: install.DefaultGatekeeperNamespace, Labels: map[string]string{"admission.gatekeeper.sh/ignore": "no-self-managing"},
	}})
	if err != nil {
		return err
	}
	auditInterval := cmp.Or(options.AuditInterval, time.Minute)
	if options.NoAudit {
		auditInterval = 0
	}
	_, err = output(ctx, g.cluster.programs.helm, "install", "gatekeeper", g.cluster.programs.gatekeeperChart, "--no-hooks",
		"--kubeconfig", g.cluster.Kubeconfig, "--namespace", install.DefaultGatekeeperNamespace,
		"--set", "replicas=1,emitAdmissionEvents=true,auditMatchKindOnly=true",
		"--set", fmt.Sprintf("auditInterval=%.0f,disableMutation=%t", auditInterval.Seconds(), options.NoMutation),
		// Without a controller manager a quota admits no pod, and the Prometheus backend would listen on every interface.
		"--set", "resourceQuota=false,metricsBackends={opentelemetry}")
	return err
}

// Start runs Gatekeeper unless it runs, and returns when it has loaded its templates, constraints and data.
func (g *Gatekeeper) Start(ctx context.Context) error {
	for _, pod := range g.pods() {
		if err := pod.start(g.cluster); err != nil {
			return err
		}
	}
	if err := g.awaitReady(ctx, nil); err != nil {
		return err
	}
	// Gatekeeper listens before it has its constraints, and admits everything until then.
	g.cluster.network.route(&g.service, g.webhook.address)
	return nil
}

// Stop kills Gatekeeper. It keeps no state that a gentler end would save.
func (g *Gatekeeper) Stop() {
	if g.URL != "" {
		g.cluster.network.route(&g.service, "")
	}
	for _, pod := range g.pods() {
		pod.process.end(syscall.SIGKILL)
	}
}

func (g *Gatekeeper) close() {
	g.Stop()
	for _, pod := range g.pods() {
		if pod.collector != nil {
			pod.collector.server.Close()
		}
	}
}

// PID identifies the webhook's process that was started last.
func (g *Gatekeeper) PID() int { return g.webhook.process.cmd.Process.Pid }

// RotateCA empties Gatekeeper's Secret, and returns when it has made a new CA and serves under that.
func (g *Gatekeeper) RotateCA(ctx context.Context) error {
	secret, err := g.secret(ctx)
	if err != nil {
		return err
	}
	retired := secret.Data[corev1.ServiceAccountRootCAKey]
	if err := g.cluster.Client.Patch(ctx, secret, client.RawPatch(types.MergePatchType, []byte(`{"data":null}`))); err != nil {
		return err
	}
	return g.awaitReady(ctx, retired)
}

// awaitReady waits until both pods are ready, under a CA that is not the retired one and that Gatekeeper's webhook trusts.
func (g *Gatekeeper) awaitReady(ctx context.Context, retired []byte) error {
	return await(ctx, "Gatekeeper", func(ctx context.Context) (bool, error) {
		if !g.webhook.process.running() || !g.audit.process.running() {
			return false, errors.New("it exited")
		}
		secret, err := g.secret(ctx)
		authority := secret.Data[corev1.ServiceAccountRootCAKey]
		if err != nil || len(authority) == 0 || bytes.Equal(authority, retired) {
			return false, err
		}
		var stock admissionv1.ValidatingWebhookConfiguration
		if err := errors.Join(g.mount(secret), g.cluster.Client.Get(ctx, client.ObjectKey{Name: names.GatekeeperWebhooks}, &stock)); err != nil {
			return false, err
		}
		// The webhook's probe also checks that it serves the mounted certificate.
		isTrusted := bytes.Equal(stock.Webhooks[0].ClientConfig.CABundle, authority)
		return isTrusted && isReady(ctx, g.webhook.health) && isReady(ctx, g.audit.health), nil
	})
}

func (g *Gatekeeper) secret(ctx context.Context) (*corev1.Secret, error) {
	var secret corev1.Secret
	return &secret, g.cluster.Client.Get(ctx, inGatekeepersNamespace("gatekeeper-webhook-server-cert"), &secret)
}

// mount does what a kubelet does for a Secret's volume. Gatekeeper goes on once the certificate is there, so that comes last.
func (g *Gatekeeper) mount(secret *corev1.Secret) error {
	for _, name := range []string{corev1.TLSPrivateKeyKey, corev1.TLSCertKey} {
		path := filepath.Join(g.certificates, name)
		if mounted, _ := os.ReadFile(path); bytes.Equal(mounted, secret.Data[name]) {
			continue
		}
		if err := errors.Join(os.WriteFile(path+".new", secret.Data[name], 0o600), os.Rename(path+".new", path)); err != nil {
			return err
		}
	}
	return nil
}
