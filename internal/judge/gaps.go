package judge

import (
	"slices"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/snapshot"
	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
)

// gaps names the checks that come to nothing without some data. check picks that of one rule.
func gaps(p *pack.Pack, needs string, check func(policy.Needs) string) (found []outcome.Gap) {
	for _, constraint := range p.Constraints {
		if text := check(constraint.Template.Needs); text != "" {
			found = append(found, outcome.Gap{Rule: constraint.GetName(), Check: text, Needs: needs})
		}
	}
	return found
}

func auditGaps(p *pack.Pack, state *snapshot.Snapshot) []outcome.Gap {
	var found []outcome.Gap
	if !state.Has(names.RecordGroupKind) {
		found = append(found, gaps(p, "NodePoolMembership records", func(n policy.Needs) string { return n.Records })...)
	}
	if !state.KnowsYurthub() {
		found = append(found, gaps(p, "yurthub's pods", func(n policy.Needs) string { return n.Pods })...)
	}
	return append(found, memberGaps(p, state)...)
}

func memberGaps(p *pack.Pack, state *snapshot.Snapshot) []outcome.Gap {
	if slices.ContainsFunc(state.Pools(), func(pool string) bool { return !state.KnowsMembers(pool) }) {
		return gaps(p, "Nodes", func(n policy.Needs) string { return n.Members })
	}
	return nil
}

// withoutState drops the rules that would take an unknown state for an empty one, and names what goes unchecked.
func withoutState(p *pack.Pack) (*pack.Pack, []outcome.Gap) {
	return p.Without(func(c *pack.Constraint) bool { return c.Template.Needs.OnlyWithState }),
		gaps(p, "--state or --live", func(n policy.Needs) string { return n.State })
}

// forPoolsAndNodes drops the constraints that match neither, and names what goes
// unchecked by an audit that reads no other kinds.
func forPoolsAndNodes(p *pack.Pack) (*pack.Pack, []outcome.Gap) {
	var found []outcome.Gap
	for _, c := range p.Constraints {
		if !c.CoversOnly(names.NodeGroupKind.Kind, names.PoolKind) {
			found = append(found, outcome.Gap{Rule: c.GetName(), Check: "objects other than Nodes and NodePools", Needs: "an export of them, with -f"})
		}
	}
	return p.Without(func(c *pack.Constraint) bool { return !c.Covers(names.NodeGroupKind) && !c.Covers(names.PoolGroupKind) }), found
}
