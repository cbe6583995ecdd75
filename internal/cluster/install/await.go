package install

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// podReports is the part of a template or a constraint in which Gatekeeper's pods answer.
type podReports struct {
	Status struct {
		ByPod []struct {
			ID                 string `json:"id"`
			ObservedGeneration int64  `json:"observedGeneration"`
			Errors             []struct {
				Message string `json:"message"`
			} `json:"errors"`
		} `json:"byPod"`
	} `json:"status"`
}

// awaitGatekeeper waits until every pod that reports has loaded these templates or constraints.
func (c *cluster) awaitGatekeeper(ctx context.Context, objects []object) error {
	for _, wanted := range objects {
		if err := until(ctx, func(ctx context.Context) error { return c.loaded(ctx, wanted) }); err != nil {
			return err
		}
	}
	return nil
}

func (c *cluster) loaded(ctx context.Context, wanted object) error {
	live := wanted.DeepCopy()
	if err := c.client.Get(ctx, client.ObjectKeyFromObject(wanted), live); err != nil {
		return err
	}
	var reports podReports
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(live.Object, &reports); err != nil {
		return fmt.Errorf("%s: %w", describe(live), err)
	}
	if len(reports.Status.ByPod) == 0 {
		return pendingf("no Gatekeeper pod has reported on %s; check that Gatekeeper runs", describe(live))
	}
	for _, pod := range reports.Status.ByPod {
		if pod.ObservedGeneration != live.GetGeneration() {
			return pendingf("Gatekeeper pod %s has not loaded %s", pod.ID, describe(live))
		}
		if len(pod.Errors) > 0 {
			// Gatekeeper reports passing troubles here too, such as a conflict on the CRD.
			return pendingf("Gatekeeper pod %s rejects %s: %s", pod.ID, describe(live), pod.Errors[0].Message)
		}
	}
	return nil
}

func (c *cluster) awaitController(ctx context.Context) error {
	return until(ctx, func(ctx context.Context) error {
		var deployment appsv1.Deployment
		if err := c.client.Get(ctx, client.ObjectKey{Namespace: names.Namespace, Name: names.Controller}, &deployment); err != nil {
			return err
		}
		status := deployment.Status
		if status.ObservedGeneration < deployment.Generation || status.UpdatedReplicas < status.Replicas || status.AvailableReplicas == 0 {
			return pendingf("%s is not ready; check that image %s can be pulled (kubectl -n %s describe pods)",
				names.Controller, deployment.Spec.Template.Spec.Containers[0].Image, names.Namespace)
		}
		return nil
	})
}

// awaitTrust waits until the controller has given our webhooks the CA bundle of Gatekeeper's.
func (c *cluster) awaitTrust(ctx context.Context, gatekeeperWebhooks string) error {
	return until(ctx, func(ctx context.Context) error {
		bundle, err := c.gatekeeperCA(ctx, gatekeeperWebhooks)
		if err != nil {
			return err
		}
		var ours admissionv1.ValidatingWebhookConfiguration
		if err := c.client.Get(ctx, client.ObjectKey{Name: names.Webhooks}, &ours); err != nil {
			return err
		}
		if slices.ContainsFunc(ours.Webhooks, func(w admissionv1.ValidatingWebhook) bool { return !bytes.Equal(w.ClientConfig.CABundle, bundle) }) {
			return pendingf("%s has not copied the CA bundle, so the webhooks refuse what they match; see its log", names.Controller)
		}
		if lifted := LiftedWebhooks(&ours); len(lifted) > 0 {
			fmt.Fprintf(c.progress, "Warning: break-glass is still on for %v\n", lifted)
		}
		return nil
	})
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
