package testcluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/poolapi"
)

// StartYurtManager runs a real yurt-manager until the cluster stops, with its Node and NodePool webhooks and these flags.
// chart is the folder of its Helm chart.
func (c *Cluster) StartYurtManager(ctx context.Context, binary, chart string, flags ...string) error {
	var webhook, health string
	if err := freeAddresses(&webhook, &health); err != nil {
		return err
	}
	_, port, err := net.SplitHostPort(webhook)
	if err != nil {
		return err
	}
	if binary, err = tether(binary, filepath.Join(c.Dir, "tethered")); err != nil {
		return err
	}
	if err := errors.Join(c.applyChartsPoolCRD(ctx, chart, webhook), c.applyChartsRolesAndWebhooks(ctx, chart)); err != nil {
		return err
	}
	// It makes its own certificates, and writes them and its address into the webhook configurations.
	manager, err := startProcess(binary, append([]string{
		"--kubeconfig", c.Kubeconfig, "--disable-independent-webhooks=pod,endpoints,endpointslice",
		"--webhook-port=" + port, "--leader-elect=false", "--metrics-addr=0", "--health-probe-addr=" + health,
	}, flags...), []string{
		"PATH=" + os.Getenv("PATH"), "KUBECONFIG=" + c.Kubeconfig,
		"WEBHOOK_HOST=" + loopback, "WEBHOOK_PORT=" + port, "WEBHOOK_CERT_DIR=" + filepath.Join(c.Dir, "yurt-manager"),
	}, filepath.Join(c.Dir, "yurt-manager.log"))
	if err != nil {
		return err
	}
	c.stopOpenYurt = func() { manager.end(syscall.SIGKILL) }
	err = await(ctx, "yurt-manager", func(ctx context.Context) (bool, error) {
		if !manager.running() {
			return false, errors.New("it exited")
		}
		return isReady(ctx, health), nil
	})
	if err != nil {
		return err
	}
	return c.awaitOpenYurt(ctx)
}

// awaitOpenYurt waits until the API server calls its webhooks for both kinds.
func (c *Cluster) awaitOpenYurt(ctx context.Context) error {
	return await(ctx, "OpenYurt's webhooks", func(ctx context.Context) (bool, error) {
		pool := poolapi.New("v1beta1")
		pool.SetName("absent")
		orphan := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "orphan", Labels: map[string]string{names.PoolLabel: "absent"}}}
		defaulted := c.Client.Create(ctx, pool, client.DryRunAll) == nil && pool.GetLabels()[names.PoolTypeLabel] != ""
		return defaulted && strings.Contains(fmt.Sprint(c.Client.Create(ctx, orphan, client.DryRunAll)), `"absent" not found`), nil
	})
}

func (c *Cluster) applyChartsPoolCRD(ctx context.Context, chart, webhook string) error {
	data, err := os.ReadFile(filepath.Join(chart, "crds", "apps.openyurt.io_nodepools.yaml"))
	if err != nil {
		return err
	}
	var charts, live apiextensionsv1.CustomResourceDefinition
	if err := yaml.Unmarshal(data, &charts); err != nil {
		return err
	}
	if err := c.Client.Get(ctx, client.ObjectKeyFromObject(&charts), &live); client.IgnoreNotFound(err) != nil {
		return err
	}
	charts.Spec.Conversion.Webhook.ClientConfig = &apiextensionsv1.WebhookClientConfig{URL: new("https://" + webhook + "/convert")}
	if live.UID == "" {
		return c.Client.Create(ctx, &charts)
	}
	live.Spec = charts.Spec
	return c.Client.Update(ctx, &live)
}

// applyChartsRolesAndWebhooks needs no Helm: the namespace is all that this template leaves open.
func (c *Cluster) applyChartsRolesAndWebhooks(ctx context.Context, chart string) error {
	data, err := os.ReadFile(filepath.Join(chart, "templates", "yurt-manager-auto-generated.yaml"))
	if err != nil {
		return err
	}
	text := strings.ReplaceAll(string(data), "{{ .Release.Namespace }}", metav1.NamespaceSystem)
	for decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(text)); ; {
		var document unstructured.Unstructured
		if err := decoder.Decode(&document.Object); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if document.Object == nil {
			continue
		}
		object, err := keepNeededWebhooks(&document)
		if err == nil {
			err = c.Client.Create(ctx, object)
		}
		if err != nil {
			return err
		}
	}
}

func keepNeededWebhooks(document *unstructured.Unstructured) (client.Object, error) {
	isFor := func(rules []admissionv1.RuleWithOperations, resources ...string) bool {
		return slices.Contains(resources, rules[0].Resources[0])
	}
	switch document.GetKind() {
	case "MutatingWebhookConfiguration":
		var kept admissionv1.MutatingWebhookConfiguration
		err := runtime.DefaultUnstructuredConverter.FromUnstructured(document.Object, &kept)
		kept.Webhooks = slices.DeleteFunc(kept.Webhooks, func(w admissionv1.MutatingWebhook) bool {
			// A YurtStaticSet's defaults give yurthub's pod its name.
			return !isFor(w.Rules, "nodes", names.PoolResource, "yurtstaticsets")
		})
		for i, webhook := range kept.Webhooks {
			// Every pool gets its defaults: without them the real webhook refuses all its updates.
			if isFor(webhook.Rules, "nodes") {
				kept.Webhooks[i].MatchConditions = unlessPastOpenYurt
			}
		}
		return &kept, err
	case "ValidatingWebhookConfiguration":
		var kept admissionv1.ValidatingWebhookConfiguration
		err := runtime.DefaultUnstructuredConverter.FromUnstructured(document.Object, &kept)
		kept.Webhooks = slices.DeleteFunc(kept.Webhooks, func(w admissionv1.ValidatingWebhook) bool {
			return !isFor(w.Rules, "nodes", names.PoolResource)
		})
		for i := range kept.Webhooks {
			kept.Webhooks[i].MatchConditions = unlessPastOpenYurt
		}
		return &kept, err
	}
	return document, nil
}
