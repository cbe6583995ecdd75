package snapshot

import (
	"maps"
	"slices"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/openyurt/membership"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// Records returns what a caught-up controller would publish. Records in the
// input add their history, and stand in for the pools, nodes or pods that it lacks.
func (s *Snapshot) Records() []v1alpha1.NodePoolMembership {
	records := membership.Compute(s.knownPools(), s.members(), slices.Collect(maps.Values(s.published)))
	for i := range records {
		spec := &records[i].Spec
		published, ok := s.Published(records[i].Name)
		if ok && !s.Has(names.NodeGroupKind) {
			published.Pool = spec.Pool
			published.Guarded = true
			published.FinalizerExpected = false
			published.GuardedVersion = ""
			published.Closed = nil
			*spec = published
		}
		spec.YurthubObserved = s.Has(names.PodGroupKind) || published.YurthubObserved && !published.CountOnly
	}
	return records
}

// RecordsToJudgeBy is Records, but with no count for a pool that the input shows to have no record.
// That pool is then found unguarded, as Gatekeeper finds it, while its nodes are not taken for orphans.
func (s *Snapshot) RecordsToJudgeBy() []v1alpha1.NodePoolMembership {
	records := s.Records()
	for i := range records {
		if _, ok := s.Published(records[i].Name); !ok && s.Has(names.RecordGroupKind) {
			records[i].Spec.Count = -1
		}
	}
	return records
}

// KnowsYurthub reports whether pods, or records that tell of them, were read.
func (s *Snapshot) KnowsYurthub() bool {
	for _, record := range s.published {
		if record.Spec.YurthubObserved {
			return true
		}
	}
	return s.Has(names.PodGroupKind)
}

// KnowsMembers reports whether nodes, or the pool's own record, were read.
func (s *Snapshot) KnowsMembers(pool string) bool {
	_, ok := s.Published(pool)
	return ok || s.Has(names.NodeGroupKind)
}

// Published returns the input's record of a pool, unless it is that of an earlier pool of the name.
func (s *Snapshot) Published(pool string) (v1alpha1.MembershipSpec, bool) {
	spec := s.published[pool].Spec
	uid := s.pools[pool].UID
	if spec.Format != v1alpha1.Format || uid != "" && spec.Pool.UID != "" && uid != spec.Pool.UID {
		return v1alpha1.MembershipSpec{}, false
	}
	return spec, true
}

func (s *Snapshot) knownPools() map[string]v1alpha1.PoolFacts {
	pools := maps.Clone(s.pools)
	for name := range s.published {
		_, known := pools[name]
		if spec, ok := s.Published(name); ok && !known && !s.Has(names.PoolGroupKind) {
			pools[name] = spec.Pool
		}
	}
	return pools
}

func (s *Snapshot) members() []membership.Node {
	nodes := s.Nodes()
	for i, node := range nodes {
		if s.Has(names.PodGroupKind) {
			nodes[i].Yurthub = s.yurthub[node.Name]
		} else {
			nodes[i].Yurthub = s.published[node.Pool].Spec.Members[node.Name].Yurthub
		}
	}
	return nodes
}
