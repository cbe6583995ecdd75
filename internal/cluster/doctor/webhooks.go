package doctor

import (
	"bytes"
	"context"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"github.com/yurtgate/yurtgate/internal/cluster/install"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// withoutWebhooks is the result of any check of webhooks that are not there.
func (in *installation) withoutWebhooks() Result {
	if in.isTrial() {
		return Result{Status: Trial, Detail: "a trial installs no webhooks"}
	}
	return failed("the ValidatingWebhookConfiguration "+names.Webhooks+" is missing: deletions and status writes go unchecked", fixInstall)
}

func checkWebhooks(_ context.Context, in *installation) Result {
	if in.webhooks.Name == "" {
		return in.withoutWebhooks()
	}
	var shipped admissionv1.ValidatingWebhookConfiguration
	stages, err := install.Render(install.Options{Enforcement: install.Deny})
	if err == nil {
		err = runtime.DefaultUnstructuredConverter.FromUnstructured(stages.Webhooks[0].Object, &shipped)
	}
	if err != nil {
		return Result{Status: Inconclusive, Detail: err.Error()}
	}
	var faults []string
	for _, want := range shipped.Webhooks {
		i := slices.IndexFunc(in.webhooks.Webhooks, func(w admissionv1.ValidatingWebhook) bool { return w.Name == want.Name })
		if i < 0 {
			faults = append(faults, want.Name+" is missing")
		} else if *want.FailurePolicy == admissionv1.Fail && !ptr.Equal(in.webhooks.Webhooks[i].FailurePolicy, want.FailurePolicy) {
			faults = append(faults, want.Name+" fails open")
		}
	}
	if len(faults) > 0 {
		return failed(some(faults), fixInstall)
	}
	return passed("all %d are registered", len(shipped.Webhooks))
}

func checkCABundle(_ context.Context, in *installation) Result {
	if in.webhooks.Name == "" {
		return in.withoutWebhooks()
	}
	if len(in.gatekeeperWebhooks.Webhooks) == 0 {
		return Result{
			Status: Inconclusive, Detail: "Gatekeeper's own webhook configuration was not found",
			Fix: "Name it with --gatekeeper-webhook-configuration.",
		}
	}
	var stale []string
	for _, webhook := range in.webhooks.Webhooks {
		if !bytes.Equal(webhook.ClientConfig.CABundle, in.gatekeeperWebhooks.Webhooks[0].ClientConfig.CABundle) {
			stale = append(stale, webhook.Name)
		}
	}
	if len(stale) > 0 {
		return failed("another CA bundle than Gatekeeper's is in "+strings.Join(stale, ", "),
			"Run yurtgate-sync with its ca-bundle job, which copies it.")
	}
	return passed("our webhooks trust Gatekeeper's CA")
}
