package judge

import (
	"slices"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/snapshot"
	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// shortfall is some data that a rule needs and does not have.
type shortfall struct {
	rule         *pack.Constraint
	check, needs string
	// stops is true if the rule would take the missing data for none, and so is not run.
	stops bool
}

func (r *Result) noteShortfalls(shortfalls []shortfall) {
	for _, s := range shortfalls {
		if s.check != "" {
			r.Source.NotEvaluated = append(r.Source.NotEvaluated, outcome.Gap{Rule: s.rule.GetName(), Check: s.check, Needs: s.needs})
		}
		if s.stops {
			r.lacking[keyOf(s.rule)] = s.needs
		}
	}
}

// shortOf returns a shortfall for each rule that needs some missing data. check gives what the rule cannot check then, or "".
func shortOf(p *pack.Pack, needs string, check func(policy.Needs) string) (found []shortfall) {
	for _, c := range p.Constraints {
		if text := check(c.Template.Needs); text != "" {
			found = append(found, shortfall{rule: c, check: text, needs: needs})
		}
	}
	return found
}

func auditShortfalls(p *pack.Pack, state *snapshot.Snapshot) (found []shortfall) {
	if !state.Has(names.RecordGroupKind) {
		found = append(found, shortOf(p, "NodePoolMembership records", func(n policy.Needs) string { return n.Records })...)
	}
	if !state.Has(names.PoolGroupKind) && !state.Has(names.RecordGroupKind) {
		for _, s := range shortOf(p, "NodePools", func(n policy.Needs) string { return n.Pools }) {
			s.stops = true
			found = append(found, s)
		}
	}
	if !state.KnowsYurthub() {
		found = append(found, shortOf(p, "yurthub's pods", func(n policy.Needs) string { return n.Pods })...)
	}
	return append(found, shortOfMembers(p, state)...)
}

func shortOfMembers(p *pack.Pack, state *snapshot.Snapshot) []shortfall {
	if slices.ContainsFunc(state.Pools(), func(pool string) bool { return !state.KnowsMembers(pool) }) {
		return shortOf(p, "Nodes", func(n policy.Needs) string { return n.Members })
	}
	return nil
}

// shortOfState stops the rules that would take an unknown state for an empty one.
func shortOfState(p *pack.Pack) (found []shortfall) {
	for _, c := range p.Constraints {
		if needs := c.Template.Needs; needs.State != "" || needs.OnlyWithState {
			found = append(found, shortfall{rule: c, check: needs.State, needs: "--state or --live", stops: needs.OnlyWithState})
		}
	}
	return found
}

// shortOfPoolAPI stops the pool rules, in a cluster without OpenYurt.
func shortOfPoolAPI(p *pack.Pack) (found []shortfall) {
	for _, c := range p.Constraints {
		if isPoolRule(c) {
			found = append(found, shortfall{rule: c, needs: "the NodePool API, which the cluster lacks", stops: true})
		}
	}
	return found
}

// shortOfKinds names what goes unchecked by a live audit of some kinds, and stops the constraints that match none of them.
func (s *State) shortOfKinds(p *pack.Pack, audited input.Kinds) (found []shortfall) {
	var kindNames []string
	for _, kind := range audited {
		kindNames = append(kindNames, kind.Kind)
	}
	for _, c := range p.Constraints {
		if s.lacksPoolAPI && isPoolRule(c) {
			continue
		}
		isIdle := true
		for _, kind := range audited {
			switch needs := s.toKnowAll(kind); {
			case !c.Covers(kind):
			case needs != "":
				found = append(found, shortfall{rule: c, check: "objects of the kind " + kind.Kind, needs: needs})
			default:
				isIdle = false
			}
		}
		if !c.CoversOnly(kindNames...) {
			found = append(found, shortfall{c, "objects other than Nodes and NodePools", "an export of them, with -f", isIdle})
		} else if isIdle {
			found = append(found, shortfall{rule: c, needs: "the right to list its kinds", stops: true})
		}
	}
	return found
}
