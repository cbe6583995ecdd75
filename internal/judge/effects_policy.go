package judge

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/engine"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/deploy"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// foreseePolicy notes which stored objects a unit's edit of templates and constraints
// would put in the wrong, by auditing the state under the rules of both revisions.
func (w *webhook) foreseePolicy(ctx context.Context, c *Check, own rollout, state *State) {
	const check = "the effects of the changed templates and constraints"
	if w.guessed {
		w.gap(check, "--state or --live")
		return
	}
	policyBefore := c.policyOf(own, func(r *deploy.Rollout) input.Contents { return r.Before })
	policyAfter := c.policyOf(own, func(r *deploy.Rollout) input.Contents { return r.After })
	old, updated, err := c.pack.Revised(own.policyEdits, policyBefore, policyAfter)
	var before, after Result
	if err == nil && updated != nil {
		after, err = w.auditStored(ctx, updated, state)
	}
	if err == nil && old != nil && len(after.Findings) > 0 {
		before, err = w.auditStored(ctx, old, state)
	}
	if err != nil {
		w.gap(check, "a repair: "+err.Error())
		return
	}
	for _, gap := range after.Source.NotEvaluated {
		w.gap(fmt.Sprintf("the effects of the changed %s: %s", gap.Rule, gap.Check), gap.Needs)
	}

	earlier := map[string]policy.Action{}
	for _, finding := range before.Findings {
		earlier[finding.RuleKind+finding.Fingerprint()] = strongestAction(old, finding)
	}
	for _, f := range after.Findings {
		action := strongestAction(updated, f)
		effect := outcome.Effect{
			Kind: f.Kind, Namespace: f.Namespace, Name: f.Name, Pool: f.Pool,
			Summary: fmt.Sprintf("newly violates %s, at %s", f.Rule, action),
			Details: outcome.EffectDetails{Change: "violate", Rule: f.Rule, To: new(string(action))},
		}
		if was, ok := earlier[f.RuleKind+f.Fingerprint()]; ok {
			if outcome.Rank(action) >= outcome.Rank(was) {
				continue
			}
			effect.Summary = fmt.Sprintf("violates %s at %s in place of %s", f.Rule, action, was)
			effect.Details.Change = "harsher"
			effect.Details.From = new(string(was))
		}
		effect.Message = fmt.Sprintf("%s %s %s: %s", f.Kind, f.Name, effect.Summary, f.Message)
		w.Effects = append(w.Effects, effect)
	}
}

// policyOf returns the templates and constraints of one revision. A template and its constraints
// may lie in different units, as Flux's stages do, so a unit's own are laid over those of the others.
func (c *Check) policyOf(own rollout, side func(*deploy.Rollout) input.Contents) (objects []input.Object) {
	for _, r := range c.rollouts {
		for _, object := range pack.Kinds.Only(side(r.Rollout).Objects) {
			if !slices.Contains(own.policyEdits, object.ID()) {
				objects = append(objects, object)
			}
		}
	}
	return append(objects, pack.Kinds.Only(side(own.Rollout).Objects)...)
}

// auditStored audits the state, as the admitted part of the change has left it, by other rules than those in force.
func (w *webhook) auditStored(ctx context.Context, p *pack.Pack, state *State) (result Result, err error) {
	rest := *state
	rest.Objects = slices.DeleteFunc(slices.Clone(state.Objects), func(object input.Object) bool { return w.deleted[object.ID()] })
	known, err := rest.snapshot(p, w.state.Objects()...)
	if err != nil {
		return result, err
	}
	if result, err = audit(ctx, p, covered(p, known.Objects()), known, state, func() {}); err != nil {
		return result, err
	}
	for _, c := range p.Constraints {
		// A cluster's other kinds were read only where the change has a manifest of them.
		isKnown := func(kind schema.GroupKind) bool { return known.Has(kind) && (!state.isLive || fleetKinds.Has(kind)) }
		if i := slices.IndexFunc(c.Matches(), func(kind schema.GroupKind) bool { return !isKnown(kind) }); i >= 0 {
			result.Source.NotEvaluated = append(result.Source.NotEvaluated,
				outcome.Gap{Rule: c.GetName(), Check: "objects of the kind " + c.Matches()[i].Kind, Needs: "an export of them, with --state"})
		} else if c.ActionAt(auditPoint) == "" && !engine.NeedsARequest(ctx, c) {
			result.Source.NotEvaluated = append(result.Source.NotEvaluated,
				outcome.Gap{Rule: c.GetName(), Check: "stored objects", Needs: "an action at Gatekeeper's audit"})
		}
	}
	return result, nil
}

// strongestAction is what a finding's constraint does, at admission or in the audit.
func strongestAction(p *pack.Pack, f outcome.Finding) policy.Action {
	for _, c := range p.Constraints {
		if action := c.ActionAt(admissionPoint); keyOf(c) == f.RuleKey() && action != "" && outcome.Rank(action) < outcome.Rank(f.Action) {
			return action
		}
	}
	return f.Action
}
