package doctor

import (
	"bytes"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/predicates/rules"
	"k8s.io/utils/ptr"

	"github.com/yurtgate/yurtgate/internal/cluster/install"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// Gatekeeper's flag alone is not enough: the chart's value also lets it write our configuration.
const fixCABundle = "Run yurtgate-sync with its ca-bundle job, which copies it. On Gatekeeper 3.21 or later you can instead set " +
	"its chart's value additionalValidatingWebhookConfigsToRotateCerts to [" + names.Webhooks + "]."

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
	shipped, err := in.shippedWebhooks()
	if err != nil {
		return Result{Status: Inconclusive, Detail: err.Error()}
	}
	var faults []string
	for _, want := range shipped {
		faults = append(faults, in.webhookFaults(want)...)
	}
	if len(faults) > 0 {
		return failed(some(faults), fixInstall)
	}
	return passed("all %d are registered", len(shipped))
}

func (in *installation) shippedWebhooks() ([]admissionv1.ValidatingWebhook, error) {
	var shipped admissionv1.ValidatingWebhookConfiguration
	stages, err := install.Render(install.Options{Enforcement: install.Deny, PoolLabel: in.pack.PoolLabel, EdgeLabel: in.pack.EdgeLabel})
	if err == nil {
		err = runtime.DefaultUnstructuredConverter.FromUnstructured(stages.Webhooks[0].Object, &shipped)
	}
	return shipped.Webhooks, err
}

func webhookNamed(webhooks []admissionv1.ValidatingWebhook, name string) (admissionv1.ValidatingWebhook, bool) {
	if i := slices.IndexFunc(webhooks, func(w admissionv1.ValidatingWebhook) bool { return w.Name == name }); i >= 0 {
		return webhooks[i], true
	}
	return admissionv1.ValidatingWebhook{}, false
}

// webhookFaults names where the installed webhook falls short of a shipped one.
func (in *installation) webhookFaults(want admissionv1.ValidatingWebhook) (faults []string) {
	have, ok := webhookNamed(in.webhooks.Webhooks, want.Name)
	if !ok {
		return []string{want.Name + " is missing"}
	}
	if *want.FailurePolicy == admissionv1.Fail && !ptr.Equal(have.FailurePolicy, want.FailurePolicy) {
		faults = append(faults, want.Name+" fails open")
	}
	first := in.webhooks.Webhooks[0]
	isSameURL := ptr.Equal(have.ClientConfig.URL, first.ClientConfig.URL)
	if !isSameURL || !reflect.DeepEqual(have.ClientConfig.Service, first.ClientConfig.Service) {
		faults = append(faults, want.Name+" has another address than "+first.Name)
	}
	for _, rule := range want.Rules {
		for _, resource := range rule.Resources {
			for _, operation := range rule.Operations {
				if !matchesAllVersions(have.Rules, rule.Rule, resource, operation) {
					faults = append(faults, fmt.Sprintf("%s does not match every %s of %s", want.Name, operation, resource))
				}
			}
		}
	}
	return faults
}

func matchesAllVersions(
	have []admissionv1.RuleWithOperations, want admissionv1.Rule, path string, operation admissionv1.OperationType,
) bool {
	resource, subresource, _ := strings.Cut(path, "/")
	return !slices.ContainsFunc(want.APIVersions, func(version string) bool {
		target := schema.GroupVersionResource{Group: want.APIGroups[0], Version: version, Resource: resource}
		request := admission.NewAttributesRecord(nil, nil, schema.GroupVersionKind{}, "", "",
			target, subresource, admission.Operation(operation), nil, false, nil)
		return !slices.ContainsFunc(have, func(rule admissionv1.RuleWithOperations) bool {
			return (&rules.Matcher{Rule: rule, Attr: request}).Matches()
		})
	})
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
		return failed("another CA bundle than Gatekeeper's is in "+strings.Join(stale, ", "), fixCABundle)
	}
	return passed("our webhooks trust Gatekeeper's CA")
}
