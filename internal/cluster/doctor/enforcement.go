package doctor

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/yurtgate/yurtgate/internal/cluster/install"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/engine"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/live"
)

// assessment is an enforcement in the making, with the reasons for each level that is not whole.
type assessment struct {
	policy.Enforcement
	reasons map[policy.Level][]string
}

func (a *assessment) note(level policy.Level, reasons ...string) {
	a.reasons[level] = append(a.reasons[level], reasons...)
}

// Enforcement says how a cluster is set up, for an audit to record. It only reads, and what it cannot read is a reason.
// installed is the cluster's own pack, or nil if that has not been loaded.
func Enforcement(ctx context.Context, cluster *live.Cluster, installed *pack.Pack) *policy.Enforcement {
	a := &assessment{reasons: map[policy.Level][]string{}}
	in := &installation{pack: installed, all: installed}
	var err error
	if installed == nil {
		err = in.readPolicy(ctx, cluster)
	}
	if err == nil {
		err = a.ofRules(ctx, in)
	}
	if err != nil {
		a.note(policy.Unknown, "the constraints were not read: "+err.Error())
	}
	if err := a.ofWebhooks(ctx, cluster, in); err != nil {
		a.note(policy.Unknown, "the webhooks were not read: "+err.Error())
	}

	a.Level = policy.Whole
	for _, level := range []policy.Level{policy.Off, policy.Lowered, policy.Unknown} {
		if a.Level == policy.Whole && len(a.reasons[level]) > 0 {
			a.Level = level
		}
		a.Reasons = append(a.Reasons, a.reasons[level]...)
	}
	return &a.Enforcement
}

func (a *assessment) ofRules(ctx context.Context, in *installation) error {
	if in.packFault != nil {
		return in.packFault
	}
	a.Rules = []policy.EnforcedRule{}
	if len(in.all.Constraints) == 0 {
		a.note(policy.Off, "no yurtgate constraint is installed")
		return nil
	}
	isDenying := false
	for _, c := range in.all.Constraints {
		a.Rules = append(a.Rules, policy.EnforcedRule{Name: c.GetName(), Kind: c.GetKind(), Action: c.ActionAt(engine.Admission)})
		isShipped := strings.HasPrefix(c.GetKind(), policy.KindPrefix)
		isDenying = isDenying || isShipped && denies(c) && !c.IsLifted()
		if c.IsLifted() {
			a.BreakGlass = append(a.BreakGlass, c.GetName())
		}
	}
	if !isDenying {
		a.note(policy.Off, "none of yurtgate's rules denies")
	}
	weak, err := weaknessesOf(ctx, in.all)
	// That a trial lowers every rule has just been said.
	weak = slices.DeleteFunc(weak, func(w Weakness) bool { return !isDenying && w.How == Lowered })
	a.note(policy.Lowered, describe(weak)...)
	for _, name := range a.BreakGlass {
		if !slices.ContainsFunc(weak, func(w Weakness) bool { return w.Rule == name && w.How == Lifted }) {
			a.note(policy.Lowered, name+" is lifted by break-glass")
		}
	}
	return err
}

func (a *assessment) ofWebhooks(ctx context.Context, cluster *live.Cluster, in *installation) error {
	hasGatekeepers, err := in.listWebhooks(ctx, cluster)
	if err != nil {
		return err
	}
	shipped, err := in.shippedWebhooks()
	if err != nil {
		return err
	}
	lifted := install.LiftedWebhooks(&in.webhooks)
	a.BreakGlass = append(a.BreakGlass, lifted...)
	a.Webhooks = map[string]string{}
	var faults []string
	guards := 0
	for _, want := range shipped {
		have, isThere := webhookNamed(in.webhooks.Webhooks, want.Name)
		own := in.webhookFaults(want)
		faults = append(faults, own...)
		doubt := foreignCondition(have, want)
		switch {
		case !isThere:
			a.Webhooks[want.Name] = "missing"
			continue
		case slices.Contains(lifted, want.Name):
			a.Webhooks[want.Name] = "lifted"
			continue
		case len(own) > 0 || doubt != "":
			a.Webhooks[want.Name] = "altered"
		default:
			a.Webhooks[want.Name] = "on"
		}
		if doubt != "" {
			a.note(policy.Unknown, doubt)
		}
		if *want.FailurePolicy == admissionv1.Fail {
			guards++
		}
	}

	level := policy.Lowered
	if guards == 0 {
		level = policy.Off
	}
	if len(lifted) > 0 {
		a.note(level, "break-glass has switched off "+strings.Join(lifted, ", "))
	}
	if in.webhooks.Name == "" {
		faults = []string{"yurtgate's webhooks are not installed"}
	}
	a.note(level, faults...)
	if !hasGatekeepers && len(a.Rules) > 0 {
		a.note(policy.Lowered, "Gatekeeper's own webhook is missing")
	}
	return nil
}

// listWebhooks reads ours, and looks for Gatekeeper's under whatever name its configuration has.
func (in *installation) listWebhooks(ctx context.Context, cluster *live.Cluster) (hasGatekeepers bool, err error) {
	objects, err := cluster.List(ctx, live.Listing{Resource: admissionv1.SchemeGroupVersion.WithResource("validatingwebhookconfigurations")})
	if err != nil {
		return false, err
	}
	for _, object := range objects {
		var configuration admissionv1.ValidatingWebhookConfiguration
		if err := json.Unmarshal(object.JSON, &configuration); err != nil {
			return false, err
		}
		if configuration.Name == names.Webhooks {
			in.webhooks = configuration
		}
		_, isGatekeepers := webhookNamed(configuration.Webhooks, engine.Admission)
		hasGatekeepers = hasGatekeepers || isGatekeepers
	}
	return hasGatekeepers, nil
}

// foreignCondition names a match condition that may keep any request from a webhook, or is "".
func foreignCondition(have, want admissionv1.ValidatingWebhook) string {
	for _, condition := range have.MatchConditions {
		if !slices.Contains(want.MatchConditions, condition) {
			return fmt.Sprintf("the match condition %s of %s is not this release's", condition.Name, want.Name)
		}
	}
	return ""
}
