package doctor

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/cluster/install"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/source/input"
	"github.com/yurtgate/yurtgate/internal/source/kube"
)

// isPreempted is true for a refusal by an admission webhook or policy that is not Gatekeeper.
// The API server reports only the first refusal, and OpenYurt's webhook is quicker than Gatekeeper.
func isPreempted(refusal error) bool {
	webhook, isDenied := kube.DeniedBy(refusal)
	return isDenied && !strings.HasSuffix(webhook, ourWebhooks) && !strings.HasSuffix(webhook, ".gatekeeper.sh")
}

// retrace follows a preempted request along the way that it would have gone: our webhook must send it,
// Gatekeeper must have loaded the rule, and the installed rule must refuse it when it is run here.
// That the webhooks' address answers is shown by the probe through nodes/status, which OpenYurt never sees.
func (in *installation) retrace(ctx context.Context, p probe, plan plan) Result {
	a := plan.attempts[0]
	action := a.action + " is refused by another webhook first. Without that, it"
	unknown := func(why string) Result {
		return Result{Status: Inconclusive, Detail: action + " could not be judged: " + why, Fix: fixInstall}
	}
	shipped, err := in.shippedWebhooks()
	if err != nil {
		return unknown(err.Error())
	}
	want, _ := webhookNamed(shipped, p.webhook)
	faults := in.webhookFaults(want)
	if slices.Contains(install.LiftedWebhooks(&in.webhooks), p.webhook) {
		faults = append(faults, "break-glass has switched off "+p.webhook)
	}
	rules := in.refusing(p.request)
	for _, constraint := range rules.Constraints {
		faults = slices.Concat(faults, in.podFaults(constraint.Template.Origin), in.podFaults(constraint.Origin))
	}
	if len(faults) > 0 {
		return failed(action+" would be admitted for all that can be shown: "+some(faults), fixAbove)
	}
	have, _ := webhookNamed(in.webhooks.Webhooks, p.webhook)
	if doubt := foreignCondition(have, want); doubt != "" {
		return unknown(doubt)
	}
	records, err := in.cachedRecord(a.pool)
	if err != nil {
		return unknown(err.Error())
	}
	refusals, err := in.refusalsGiven(ctx, rules, a, records)
	if err != nil {
		return unknown(err.Error())
	}
	var refusal error
	if len(refusals) > 0 {
		refusal = errors.New(strings.Join(refusals, "\n"))
	}
	result := plan.interpret(action, refusal, rules.Constraints)
	if result.Status == Pass {
		result.Detail += " (our webhook matches it, and the installed rule was run here)"
	}
	return result
}

// cachedRecord returns a pool's record as the controller has published it, if a SyncSet puts it in Gatekeeper's cache.
func (in *installation) cachedRecord(pool string) ([]v1alpha1.NodePoolMembership, error) {
	object, ok := in.state.Get(input.ID{GroupKind: names.RecordGroupKind, Name: pool})
	if !ok || in.replicator() == "" {
		return nil, nil
	}
	records := make([]v1alpha1.NodePoolMembership, 1)
	return records, json.Unmarshal(object.JSON, &records[0])
}
