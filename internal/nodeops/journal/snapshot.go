package journal

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/yurtgate/yurtgate/internal/openyurt/attributes"
	"github.com/yurtgate/yurtgate/internal/openyurt/membership"
)

// Snapshot is a node's own attributes: without its pool's, the bookkeeping, and the taints that mirror its condition.
type Snapshot struct {
	attributes.Set
	Pool     string `json:"pool,omitempty"`
	Cordoned bool   `json:"cordoned,omitempty"`
}

func take(node *corev1.Node, poolLabel string) Snapshot {
	own := attributes.Own(node, poolLabel)
	delete(own.Labels, poolLabel)
	own.Taints = slices.DeleteFunc(own.Taints, func(t corev1.Taint) bool {
		return strings.HasPrefix(t.Key, "yurtgate.io/") || strings.HasPrefix(t.Key, "node.kubernetes.io/")
	})
	return Snapshot{Set: own, Pool: membership.PoolOf(node.Labels, poolLabel), Cordoned: node.Spec.Unschedulable}
}

// Differences names the attributes in which a node differs from the snapshot, apart from some labels.
// An attribute that the conversion displaced and that has not come back counts as lost, and is given with its old value.
func (s Snapshot) Differences(
	node *corev1.Node, poolLabel string, displaced attributes.Set, ignoredLabels ...string,
) (lost, changed []string) {
	before := s.facts()
	now := take(node, poolLabel).facts()
	intruders := displaced.Values()
	compared := sets.KeySet(before).Union(sets.KeySet(now))
	for _, key := range ignoredLabels {
		compared.Delete("label " + key)
	}
	for _, name := range sets.List(compared) {
		old, had := before[name]
		intruder, wasDisplaced := intruders[name]
		switch value, has := now[name]; {
		case had && wasDisplaced && (!has || value != old && value == intruder):
			lost = append(lost, fmt.Sprintf("%s (was %q)", name, old))
		case had != has || old != value:
			changed = append(changed, name)
		}
	}
	return lost, changed
}

// facts gives each value under the name that a result calls it.
func (s Snapshot) facts() map[string]string {
	facts := s.Values()
	if s.Cordoned {
		facts["the cordon"] = ""
	}
	return facts
}
