// Package membership computes the NodePoolMembership records from pools and
// nodes. It does no I/O, so the controller and the command line cannot differ.
package membership

import (
	"encoding/json"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// MaxRecordBytes is the most JSON that a record's spec may take before it
// degrades to a count. It leaves a third of etcd's 1.5 MiB to spare.
const MaxRecordBytes = 1 << 20

const sampleSize = 3

// Node is what a record needs to know of a node. Pool is empty for a node in
// no pool, and Yurthub for a node without a yurthub pod.
type Node struct{ Name, UID, Pool, Yurthub string }

// PoolOf returns the pool that a node's labels name, or "".
func PoolOf(labels map[string]string, poolLabel string) string {
	if pool := labels[poolLabel]; pool != "" {
		return pool
	}
	return labels[names.DesiredPoolLabel]
}

// Compute returns one record per pool, sorted by name. The nodes must include
// those in no pool, or they drop out of the history that previous carries.
func Compute(pools map[string]v1alpha1.PoolFacts, nodes []Node, previous []v1alpha1.NodePoolMembership) []v1alpha1.NodePoolMembership {
	uids := make(map[string]string, len(nodes))
	members := make(map[string][]Node, len(pools))
	for _, node := range nodes {
		uids[node.Name] = node.UID
		members[node.Pool] = append(members[node.Pool], node)
	}
	history := NewHistory()
	for i := range previous {
		history.Learn(&previous[i], func(name, uid string) bool { return uids[name] == uid })
	}

	records := make([]v1alpha1.NodePoolMembership, 0, len(pools))
	for _, pool := range slices.Sorted(maps.Keys(pools)) {
		records = append(records, Record(pool, pools[pool], members[pool], history))
	}
	return records
}

// Record returns the record of one pool.
func Record(pool string, facts v1alpha1.PoolFacts, members []Node, history *History) v1alpha1.NodePoolMembership {
	spec := v1alpha1.MembershipSpec{Format: v1alpha1.Format, Pool: facts, Guarded: true}
	if len(members) > 0 {
		spec.Members = make(map[string]v1alpha1.Member, len(members))
	}
	for _, node := range members {
		spec.Members[node.Name] = v1alpha1.Member{UID: node.UID, SeenIn: history.otherPool(node, pool), Yurthub: node.Yurthub}
	}
	spec.Count = len(spec.Members)
	spec.Sample = slices.Clone(slices.Sorted(maps.Keys(spec.Members))[:min(sampleSize, spec.Count)])
	spec.Departed = history.departed(pool, spec.Members)
	shrink(&spec)

	return v1alpha1.NodePoolMembership{
		TypeMeta:   metav1.TypeMeta{APIVersion: v1alpha1.GroupVersion.String(), Kind: v1alpha1.Kind},
		ObjectMeta: metav1.ObjectMeta{Name: pool},
		Spec:       spec,
	}
}

// Remains returns what is worth keeping of the record of a pool that no longer
// exists: the Node objects that were in it. ok is false if there are none.
func Remains(pool string, history *History) (record v1alpha1.NodePoolMembership, ok bool) {
	record = Record(pool, v1alpha1.PoolFacts{}, nil, history)
	record.Spec.Format = v1alpha1.FormatHistory
	record.Spec.Guarded = false
	return record, len(record.Spec.Departed) > 0
}

// shrink makes a record fit, giving up the members that have moved, and the departed, last.
func shrink(spec *v1alpha1.MembershipSpec) {
	if fits(spec) {
		return
	}
	spec.CountOnly = true
	maps.DeleteFunc(spec.Members, func(_ string, member v1alpha1.Member) bool { return member.SeenIn == "" })
	if !fits(spec) {
		spec.Departed = nil
	}
	if len(spec.Members) == 0 || !fits(spec) {
		spec.Members = nil
	}
}

func fits(spec *v1alpha1.MembershipSpec) bool {
	data, err := json.Marshal(spec)
	return err == nil && len(data) <= MaxRecordBytes
}
