package install

import (
	"context"
	"encoding/base64"
	"fmt"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// checkWebhookTarget keeps webhooks that fail closed from pointing at nothing.
func (c *cluster) checkWebhookTarget(ctx context.Context, options Options) error {
	if _, err := c.gatekeeperCA(ctx, options.GatekeeperWebhooks); err != nil || options.GatekeeperURL != "" {
		return err
	}
	if err := c.client.Get(ctx, c.gatekeeper, &corev1.Service{}); err != nil {
		return fmt.Errorf("find Gatekeeper's service %s (--gatekeeper-namespace, --gatekeeper-service): %w", c.gatekeeper, err)
	}
	return nil
}

func (c *cluster) gatekeeperCA(ctx context.Context, name string) ([]byte, error) {
	var theirs admissionv1.ValidatingWebhookConfiguration
	if err := c.client.Get(ctx, client.ObjectKey{Name: name}, &theirs); err != nil {
		return nil, fmt.Errorf("find Gatekeeper's webhook (--gatekeeper-webhook-configuration): %w", err)
	}
	if len(theirs.Webhooks) == 0 || len(theirs.Webhooks[0].ClientConfig.CABundle) == 0 {
		return nil, fmt.Errorf("%s has no CA bundle: wait for Gatekeeper to start", name)
	}
	return theirs.Webhooks[0].ClientConfig.CABundle, nil
}

// putWebhooks sends the CA bundle along, since the webhooks would refuse what they match until the controller had copied it.
func (c *cluster) putWebhooks(ctx context.Context, stage []object, gatekeeperWebhooks string) error {
	bundle, err := c.gatekeeperCA(ctx, gatekeeperWebhooks)
	if err != nil {
		return err
	}
	for _, configuration := range ofKind(stage, webhooksKind) {
		for _, address := range clientConfigs(configuration) {
			address["caBundle"] = base64.StdEncoding.EncodeToString(bundle)
		}
	}
	if err := c.apply(ctx, stage); err != nil {
		return err
	}
	var ours admissionv1.ValidatingWebhookConfiguration
	if err := c.client.Get(ctx, client.ObjectKey{Name: names.Webhooks}, &ours); err != nil {
		return err
	}
	lifted := LiftedWebhooks(&ours)
	if len(lifted) > 0 {
		fmt.Fprintf(c.progress, "Warning: break-glass is still on for %v\n", lifted)
	}
	return nil
}

func clientConfigs(configuration object) (addresses []map[string]any) {
	for _, webhook := range configuration.Object["webhooks"].([]any) {
		addresses = append(addresses, webhook.(map[string]any)["clientConfig"].(map[string]any))
	}
	return addresses
}

// LiftedWebhooks names those of our webhooks that break-glass has switched off.
// No manifest sets an objectSelector, so any selector counts.
func LiftedWebhooks(ours *admissionv1.ValidatingWebhookConfiguration) []string {
	var lifted []string
	for _, webhook := range ours.Webhooks {
		if selector := webhook.ObjectSelector; selector != nil && len(selector.MatchLabels)+len(selector.MatchExpressions) > 0 {
			lifted = append(lifted, webhook.Name)
		}
	}
	return lifted
}
