package journal

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/yurtgate/yurtgate/internal/openyurt/attributes"
	"github.com/yurtgate/yurtgate/internal/openyurt/membership"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// Snapshot is a node's own attributes: without its pool's, the bookkeeping, and the taints that mirror its condition.
type Snapshot struct {
	attributes.Set
	Pool     string `json:"pool,omitempty"`
	Cordoned bool   `json:"cordoned,omitempty"`
}

func take(node *corev1.Node, poolLabel string) Snapshot {
	own := node.DeepCopy()
	// Releasing the copy strips the pool's attributes. With unreadable bookkeeping they count as the node's.
	metav1.SetMetaDataAnnotation(&own.ObjectMeta, names.ReleasedFrom, "any")
	_, _ = attributes.Reconcile(own, nil, poolLabel)
	delete(own.Labels, poolLabel)
	maps.DeleteFunc(own.Annotations, func(key, _ string) bool { return isOurs(key) || key == names.PreviousAttributes })
	taints := slices.DeleteFunc(own.Spec.Taints, func(t corev1.Taint) bool { return isOurs(t.Key) || strings.HasPrefix(t.Key, "node.kubernetes.io/") })
	return Snapshot{
		Set:      attributes.Set{Labels: own.Labels, Annotations: own.Annotations, Taints: taints},
		Pool:     membership.PoolOf(node.Labels, poolLabel),
		Cordoned: node.Spec.Unschedulable,
	}
}

func isOurs(key string) bool { return strings.HasPrefix(key, "yurtgate.io/") }

// HeldByPool returns the attributes that the node has from its pool; none if OpenYurt's list is unreadable.
func HeldByPool(node *corev1.Node) (held attributes.Set) {
	if json.Unmarshal([]byte(node.Annotations[names.PreviousAttributes]), &held) != nil {
		return attributes.Set{}
	}
	return held
}

// GiveBack takes a pool's attributes off a node that has left it, unless yurtgate-sync was quicker,
// and puts the snapshot's values under the keys that the pool held and that are free now.
//
// A kubelet can write the journal and OpenYurt's list, but no taint and no reserved label. So none of those
// is ever added, and one is removed only if claims, the pool's own spec, has it too.
func (s Snapshot) GiveBack(node *corev1.Node, held, claims attributes.Set) {
	left := HeldByPool(node)
	delete(node.Annotations, names.PreviousAttributes)
	maps.DeleteFunc(left.Labels, func(key, value string) bool {
		claimed, ok := claims.Labels[key]
		return isReservedLabel(key) && (!ok || claimed != value)
	})
	maps.DeleteFunc(left.Annotations, func(key, _ string) bool { return isOurs(key) })
	node.Labels = giveBack(node.Labels, left.Labels, held.Labels, s.Labels, isReservedLabel)
	node.Annotations = giveBack(node.Annotations, left.Annotations, held.Annotations, s.Annotations, isOurs)
	node.Spec.Taints = slices.DeleteFunc(node.Spec.Taints, func(t corev1.Taint) bool {
		same := func(other corev1.Taint) bool { return other.MatchTaint(&t) && other.Value == t.Value }
		// A taint that stands where the node had its own stays, so that the node is not left open to more pods.
		return slices.ContainsFunc(left.Taints, same) && slices.ContainsFunc(claims.Taints, same) && !hasTaint(s.Taints, t)
	})
}

func giveBack(current, left, held, own map[string]string, skip func(key string) bool) map[string]string {
	values := map[string]string{}
	for key, value := range own {
		if _, wasHeld := held[key]; wasHeld && !skip(key) {
			values[key] = value
		}
	}
	for key, value := range current {
		if pools, isLeft := left[key]; !isLeft || pools != value {
			values[key] = value
		}
	}
	return values
}

// isReservedLabel is true for Kubernetes' own labels, most of which NodeRestriction denies a kubelet.
func isReservedLabel(key string) bool {
	domain, _, prefixed := strings.Cut(key, "/")
	return prefixed && (strings.HasSuffix("."+domain, ".kubernetes.io") || strings.HasSuffix("."+domain, ".k8s.io"))
}

func hasTaint(taints []corev1.Taint, like corev1.Taint) bool {
	return slices.ContainsFunc(taints, func(t corev1.Taint) bool { return t.MatchTaint(&like) })
}

// Differences names what the node has otherwise than the snapshot, but for the given labels.
// What is missing or still the pool's under a key that the conversion displaced is lost, and comes with its old value.
func (s Snapshot) Differences(node *corev1.Node, poolLabel string, displaced attributes.Set, ignoredLabels ...string) (lost, changed []string) {
	before, now, intruders := s.facts(), take(node, poolLabel).facts(), Snapshot{Set: displaced}.facts()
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
	facts := map[string]string{}
	for key, value := range s.Labels {
		facts["label "+key] = value
	}
	for key, value := range s.Annotations {
		facts["annotation "+key] = value
	}
	for _, taint := range s.Taints {
		facts["taint "+taint.Key+":"+string(taint.Effect)] = taint.Value
	}
	if s.Cordoned {
		facts["the cordon"] = ""
	}
	return facts
}
