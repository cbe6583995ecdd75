package judge

import (
	"slices"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/snapshot"
	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
)

// shortfall is data that a rule is short of.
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

// shortOf names the checks that come to nothing without some data. check picks that of one rule.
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

// forPoolsAndNodes drops the constraints that match neither, and names what goes
// unchecked by an audit that reads no other kinds.
func forPoolsAndNodes(p *pack.Pack) (_ *pack.Pack, found []shortfall) {
	isIdle := func(c *pack.Constraint) bool { return !slices.ContainsFunc(fleetKinds, c.Covers) }
	for _, c := range p.Constraints {
		if !c.CoversOnly(names.NodeGroupKind.Kind, names.PoolKind) {
			found = append(found, shortfall{rule: c, check: "objects other than Nodes and NodePools", needs: "an export of them, with -f", stops: isIdle(c)})
		}
	}
	return p.Without(isIdle), found
}
