package judge

import (
	"context"
	"maps"
	"slices"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/snapshot"
	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/engine"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
)

func isExempted(f outcome.Finding) bool {
	return f.Status == outcome.Exempted
}

func (r *reviewer) exempted(f outcome.Finding, violation engine.Violation) outcome.Finding {
	f.Status = outcome.Exempted
	// Someone has decided that the object stays as it is.
	f.Command = ""
	entries := violation.Constraint.Exemptions(r.Source.Time)
	for _, i := range violation.ExemptedBy {
		if !slices.Contains(f.Exemptions, entries[i]) {
			f.Exemptions = append(f.Exemptions, entries[i])
		}
	}
	return f
}

// open returns the findings that no exemption hides.
func (a answer) open() []outcome.Finding {
	return slices.DeleteFunc(slices.Clone(a.findings), isExempted)
}

func (a answer) isRefused() bool {
	return slices.ContainsFunc(a.open(), func(f outcome.Finding) bool { return f.Action == policy.Deny })
}

// keepExempted records an answer's exempted findings, and counts a request that passes only by an exemption.
func (r *Result) keepExempted(a answer) {
	isNeeded := false
	for _, f := range a.findings {
		if !isExempted(f) {
			continue
		}
		if a.isRequest && f.Action == policy.Deny && !a.isRefused() {
			f.Reason = "the request passes only by an exemption"
			isNeeded = true
		}
		r.Exempted = append(r.Exempted, f)
	}
	if isNeeded {
		r.Source.PassedByExemption++
	}
}

// exemptionsOf lists a constraint's entries, with what each came to.
func (r *Result) exemptionsOf(ctx context.Context, c *pack.Constraint) (listed []outcome.Exemption, err error) {
	hides := map[policy.Exemption]int{}
	for _, f := range r.Exempted {
		for _, entry := range f.Exemptions {
			if f.RuleKey() == keyOf(c) {
				hides[entry]++
			}
		}
	}
	entries := c.Exemptions(r.Source.Time)
	idle := slices.DeleteFunc(slices.Clone(entries), func(entry policy.Exemption) bool { return hides[entry] > 0 })
	stale, err := r.namingNothing(ctx, idle)
	for _, entry := range entries {
		marks := outcome.ExpiryMarks(entry, r.Source.Time)
		if slices.Contains(stale, entry) {
			marks = slices.Insert(marks, 0, outcome.NamesNothing)
		}
		listed = append(listed, outcome.Exemption{Exemption: entry, Hides: hides[entry], Marks: marks})
	}
	return listed, err
}

// noteNames records the names of the pools and nodes, to find later the exemptions that name nothing.
func (r *Result) noteNames(p *pack.Pack, state *snapshot.Snapshot) {
	if !slices.ContainsFunc(p.Constraints, func(c *pack.Constraint) bool { return len(c.Exemptions(r.Source.Time)) > 0 }) {
		return
	}
	if state.Has(names.PoolGroupKind) {
		r.noteExisting(names.PoolKind, state.Pools()...)
	}
	if state.Has(names.NodeGroupKind) {
		r.noteExisting(names.NodeGroupKind.Kind)
	}
	for _, node := range state.Nodes() {
		r.noteExisting(names.NodeGroupKind.Kind, node.Name)
		if node.Pool != "" && state.Has(names.PoolGroupKind) {
			// An entry for a pool covers the nodes that name it, even when the NodePool is gone.
			r.noteExisting(names.PoolKind, node.Pool)
		}
	}
}

func (r *Result) noteExisting(kind string, names ...string) {
	if r.existing == nil {
		r.existing = map[string]map[string]bool{}
	}
	if r.existing[kind] == nil {
		r.existing[kind] = map[string]bool{}
	}
	for _, name := range names {
		r.existing[kind][name] = true
	}
}

// namingNothing returns the entries whose pool or node is not there.
func (r *Result) namingNothing(ctx context.Context, entries []policy.Exemption) ([]policy.Exemption, error) {
	var pools, nodes []string
	for _, entry := range entries {
		pools = append(pools, entry.Pool)
		nodes = append(nodes, entry.Node)
	}
	noPool, err := r.unmatched(ctx, names.PoolKind, pools)
	if err != nil {
		return nil, err
	}
	noNode, err := r.unmatched(ctx, names.NodeGroupKind.Kind, nodes)
	return slices.DeleteFunc(entries, func(entry policy.Exemption) bool {
		return !slices.Contains(noPool, entry.Pool) && !slices.Contains(noNode, entry.Node)
	}), err
}

// unmatched returns the selectors that fit no object of a kind. It returns none if that kind was not read.
func (r *Result) unmatched(ctx context.Context, kind string, selectors []string) ([]string, error) {
	selectors = slices.DeleteFunc(selectors, func(selector string) bool { return selector == "" })
	if len(selectors) == 0 || r.existing[kind] == nil {
		return nil, nil
	}
	known := slices.Collect(maps.Keys(r.existing[kind]))
	// A change may create some.
	for subject := range r.Source.Evidence.Sightings {
		if subject.Kind == kind {
			known = append(known, subject.Name)
		}
	}
	return engine.Unmatched(ctx, selectors, known)
}
