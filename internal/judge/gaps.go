package judge

import (
	"slices"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/snapshot"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
)

// The checks that come to nothing without some data, by the kind of their constraint.
var (
	checksOfRecords = map[string]string{
		pack.KindNodePoolFixed: "a node that was seen in another pool before",
		pack.KindPoolOccupied:  "a pool with no record",
	}
	checksOfPods    = map[string]string{pack.KindNodeYurthub: "a missing yurthub pod, or one in the wrong mode"}
	checksOfMembers = map[string]string{pack.KindPoolOccupied: "whether a pool has nodes"}
	checksOfState   = map[string]string{
		pack.KindNodePoolExists:      "joining a missing pool",
		pack.KindNodePoolTerminating: "joining a terminating pool",
		pack.KindNodeRole:            "an edge worker in a Cloud pool, or a control-plane node in an Edge pool",
		pack.KindPoolAPIVersion:      "a write that would reset stored fields",
	}
)

func gaps(p *pack.Pack, checks map[string]string, needs string) []outcome.Gap {
	var found []outcome.Gap
	for _, constraint := range p.Constraints {
		if check, ok := checks[constraint.GetKind()]; ok {
			found = append(found, outcome.Gap{Rule: constraint.GetName(), Check: check, Needs: needs})
		}
	}
	return found
}

func auditGaps(p *pack.Pack, state *snapshot.Snapshot) []outcome.Gap {
	var found []outcome.Gap
	if !state.Has(names.RecordGroupKind) {
		found = append(found, gaps(p, checksOfRecords, "NodePoolMembership records")...)
	}
	if !state.KnowsYurthub() {
		found = append(found, gaps(p, checksOfPods, "yurthub's pods")...)
	}
	return append(found, memberGaps(p, state)...)
}

func memberGaps(p *pack.Pack, state *snapshot.Snapshot) []outcome.Gap {
	if slices.ContainsFunc(state.Pools(), func(pool string) bool { return !state.KnowsMembers(pool) }) {
		return gaps(p, checksOfMembers, "Nodes")
	}
	return nil
}

// withoutState drops the rules that would take an unknown state for an empty one, and names what goes unchecked.
func withoutState(p *pack.Pack) (*pack.Pack, []outcome.Gap) {
	return p.Without(func(c *pack.Constraint) bool {
			return c.GetKind() == pack.KindNodePoolExists || c.GetKind() == pack.KindNodePoolTerminating
		}),
		gaps(p, checksOfState, "--state or --live")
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
