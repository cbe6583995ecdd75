package doctor

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/cluster/install"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// isPreempted is true for a refusal by an admission webhook or policy that is not Gatekeeper.
// The API server reports only the first refusal, and OpenYurt's webhook is quicker than Gatekeeper.
func isPreempted(refusal string) bool {
	refuser, _, denied := strings.Cut(refusal, " denied ")
	isAdmission := strings.Contains(refuser, "admission webhook") || strings.Contains(refuser, "ValidatingAdmissionPolicy")
	return denied && isAdmission && !strings.HasSuffix(refuser, `.yurtgate.io"`) && !strings.HasSuffix(refuser, `.gatekeeper.sh"`)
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
	answer, err := in.judge(ctx, rules, a)
	if err != nil {
		return unknown(err.Error())
	}
	result := plan.interpret(action, answer, rules.Constraints)
	if result.Status == Pass {
		result.Detail += " (our webhook matches it, and the installed rule was run here)"
	}
	return result
}

// judge returns what Gatekeeper would answer, given the records that the controller has published.
func (in *installation) judge(ctx context.Context, rules *pack.Pack, a attempt) (refusal string, err error) {
	var records []v1alpha1.NodePoolMembership
	if object, ok := in.state.Get(input.ID{GroupKind: names.RecordGroupKind, Name: a.pool}); ok && in.replicator() != "" {
		records = make([]v1alpha1.NodePoolMembership, 1)
		if err := json.Unmarshal(object.JSON, &records[0]); err != nil {
			return "", err
		}
	}
	refusals, err := in.refusalsGiven(ctx, rules, a, records)
	return strings.Join(refusals, "\n"), err
}
