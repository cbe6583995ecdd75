package judge

import (
	"cmp"
	"context"
	"slices"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/engine"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

func keyOf(c *pack.Constraint) outcome.RuleKey {
	return outcome.RuleKey{Kind: c.GetKind(), Name: c.GetName()}
}

func subjectOf(object input.Object) outcome.Subject {
	return outcome.Subject{Group: object.GVK().Group, Kind: object.Kind, Namespace: object.Namespace, Name: object.Name}
}

// keep records the answer about an object: its findings, and which rules looked at it.
func (r *reviewer) keep(a answer, subject input.Object) {
	if a.IsExcluded {
		skip := input.Skip{Object: subject, Reason: "Gatekeeper's Config excludes its namespace"}
		r.Source.Skipped = append(r.Source.Skipped, skippedOf(skip, ""))
		r.sight(subjectOf(subject), outcome.Sighting{})
		return
	}
	r.Findings = append(r.Findings, a.open()...)
	r.keepExempted(a)
	for _, gap := range append(a.gaps, r.namespaceGaps(a, subject)...) {
		if !slices.Contains(r.Source.NotEvaluated, gap) {
			r.Source.NotEvaluated = append(r.Source.NotEvaluated, gap)
		}
	}
	var rules []outcome.RuleKey
	for _, c := range r.pack.Constraints {
		if slices.Contains(a.Matched, c) {
			rules = append(rules, keyOf(c))
			r.matched[keyOf(c)]++
		}
	}
	if !slices.Equal(rules, r.lastRules) {
		r.lastRules = rules
	}
	r.Source.Objects[subject.Kind]++
	r.sight(subjectOf(subject), outcome.Sighting{Rules: r.lastRules})
}

// namespaceGaps names the rules whose verdict on an object would take more knowledge of its namespace.
func (r *reviewer) namespaceGaps(a answer, subject input.Object) (gaps []outcome.Gap) {
	undecided := func(c *pack.Constraint, check, needs string) {
		gaps = append(gaps, outcome.Gap{Rule: c.GetName(), Check: check, Needs: needs})
		r.undecided[keyOf(c)] = cmp.Or(r.undecided[keyOf(c)], needs)
	}
	for _, c := range a.Undecided {
		undecided(c, "objects in the namespace "+subject.Namespace, "that Namespace, among the manifests or in the state")
	}
	if subject.Doubt != input.ScopeUnknown {
		return gaps
	}
	for _, c := range r.pack.Constraints {
		if c.MatchesByNamespace() && c.Covers(subject.ID().GroupKind) {
			undecided(c, "objects in no stated namespace, of the kind "+subject.Kind,
				"the CustomResourceDefinition of that kind, or a namespace in each manifest")
		}
	}
	return gaps
}

func (r *Result) sight(subject outcome.Subject, sighting outcome.Sighting) {
	evidence := &r.Source.Evidence
	if evidence.Sightings == nil {
		evidence.Sightings = map[outcome.Subject][]outcome.Sighting{}
	}
	evidence.Sightings[subject] = append(evidence.Sightings[subject], sighting)
}

// knowOf records that some objects exist, whether or not they were judged.
func (r *Result) knowOf(objects []input.Object) {
	for _, object := range objects {
		if subject := subjectOf(object); r.Source.Evidence.Sightings[subject] == nil {
			r.sight(subject, outcome.Sighting{})
		}
	}
}

// describeRules lists every constraint of a pack, with how far it got, and names what else of the pack was not applied.
func (r *Result) describeRules(ctx context.Context, p *pack.Pack, point string) (err error) {
	r.Source.NotEvaluated = append(r.Source.NotEvaluated, unappliedGaps(p)...)
	for _, c := range p.Constraints {
		rule := outcome.Rule{
			Name: c.GetName(), Kind: c.GetKind(), Severity: c.Severity(), Title: c.Title(), WayOut: c.WayOut(),
			Action:  cmp.Or(c.ActionAt(point), c.ActionAt(admissionPoint), c.ActionAt(auditPoint), c.ActionAt(engine.Gator), policy.Dryrun),
			Matched: r.matched[keyOf(c)], Match: c.Narrowing(),
		}
		rule.Status, rule.Reason = r.statusOf(ctx, c, point)
		if rule.Exemptions, err = r.exemptionsOf(ctx, c); err != nil {
			return err
		}
		r.Source.Rules = append(r.Source.Rules, rule)
	}
	return ctx.Err()
}

func (r *Result) statusOf(ctx context.Context, c *pack.Constraint, point string) (outcome.RuleStatus, string) {
	matched := r.matched[keyOf(c)]
	isOwn := func(f outcome.Finding) bool { return f.RuleKey() == keyOf(c) }
	hasFindings := slices.ContainsFunc(r.Findings, isOwn) || slices.ContainsFunc(r.Exempted, isOwn)
	switch {
	case c.IsLifted():
		return outcome.Lifted, "break-glass has switched it off"
	case c.ActionAt(point) == "" && c.ActionAt(admissionPoint) != "":
		return outcome.AdmissionOnly, "it is scoped to admission"
	case c.ActionAt(point) == "":
		return outcome.NotEvaluated, "it is scoped to other enforcement points than " + point
	case point == auditPoint && !hasFindings && engine.NeedsARequest(ctx, c):
		return outcome.AdmissionOnly, "it judges requests, which an audit does not have"
	case r.lacking[keyOf(c)] != "":
		return outcome.NotEvaluated, "it needs " + r.lacking[keyOf(c)]
	case matched == 0 && r.undecided[keyOf(c)] != "":
		return outcome.NotEvaluated, "it needs " + r.undecided[keyOf(c)]
	case matched == 0 && !hasFindings:
		return outcome.NothingMatched, "no object fits its match"
	}
	return outcome.Checked, ""
}
