// Package attributesmodel is a state machine for rapid that knows what a node's own
// attributes are. It drives one node and its pool, in memory or on a cluster.
package attributesmodel

import (
	"maps"
	"slices"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/yurtgate/yurtgate/internal/openyurt/attributes"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// World is the system under test. It starts with a node in no pool, and a pool without attributes.
type World interface {
	Join(t *rapid.T)
	Release(t *rapid.T)
	SetPool(t *rapid.T, claims attributes.Set)
	// EditNode applies edit atomically. It may call it more than once, and the last call counts.
	EditNode(t *rapid.T, edit func(*corev1.Node))
	// Disturb does what must not matter: a restart, or a step of one controller ahead of the other.
	Disturb(t *rapid.T)
	// Settle lets the controllers finish, and requires check to hold.
	Settle(t *rapid.T, check func(require.TestingT, *corev1.Node))
}

// slot is a key that both the node and the pool may want.
type slot struct {
	kind, key string
	effect    corev1.TaintEffect
}

var slots = []slot{
	{"label", "tier", ""}, {"label", "example.com/rack", ""}, {"annotation", "tier", ""},
	{"taint", "tier", corev1.TaintEffectNoSchedule}, {"taint", "tier", corev1.TaintEffectPreferNoSchedule},
}

// values has few members, so that the node's and the pool's are often equal.
var values = rapid.SampledFrom([]string{"gold", "silver", ""})

type state map[slot]string

// Run plays one random history, and requires that the node ends with exactly its own attributes.
func Run(t *rapid.T, world World) {
	own, inPool := state{}, false
	editNode := func(t *rapid.T) {
		s := rapid.SampledFrom(slots).Draw(t, "slot")
		value := rapid.Ptr(values, true).Draw(t, "value")
		var edited bool
		world.EditNode(t, func(node *corev1.Node) {
			edited = isOwners(node, s, value == nil)
			if edited {
				s.write(&node.ObjectMeta, &node.Spec.Taints, value)
			}
		})
		if edited && value == nil {
			delete(own, s)
		} else if edited {
			own[s] = *value
		}
	}
	for range len(slots) {
		editNode(t)
	}

	t.Repeat(map[string]func(*rapid.T){
		"edit node": editNode,
		"edit pool": func(t *rapid.T) {
			world.SetPool(t, state(rapid.MapOf(rapid.SampledFrom(slots), values).Draw(t, "claims")).set())
		},
		"join or release": func(t *rapid.T) {
			inPool = !inPool
			if inPool {
				world.Join(t)
			} else {
				world.Release(t)
			}
		},
		"disturb": world.Disturb,
	})

	world.SetPool(t, attributes.Set{})
	world.Settle(t, func(t require.TestingT, node *corev1.Node) {
		got := attributes.Set{Labels: maps.Clone(node.Labels), Annotations: maps.Clone(node.Annotations), Taints: node.Spec.Taints}
		delete(got.Labels, names.PoolLabel)
		delete(got.Annotations, names.ReleasedFrom)
		if inPool && got.Annotations[names.PreviousAttributes] == "{}" {
			delete(got.Annotations, names.PreviousAttributes)
		}
		want := own.set()
		require.ElementsMatch(t, want.Taints, got.Taints)
		want.Taints, got.Taints = nil, nil
		require.JSONEq(t, want.String(), got.String())
	})
}

// isOwners says whether an edit is the owner's to make: not to a key that the pool
// holds, and no deletion of a key on record. Table tests cover what those do.
func isOwners(node *corev1.Node, s slot, deletion bool) bool {
	return !s.listedIn(node.Annotations[names.PreviousAttributes]) && (!deletion || !s.listedIn(node.Annotations[names.OwnAttributes]))
}

func (s slot) listedIn(annotation string) bool {
	set, _ := attributes.Parse(annotation) // an absent one lists nothing
	_, label := set.Labels[s.key]
	_, note := set.Annotations[s.key]
	return map[string]bool{"label": label, "annotation": note, "taint": slices.ContainsFunc(set.Taints, s.isTaint)}[s.kind]
}

func (s slot) isTaint(taint corev1.Taint) bool { return taint.Key == s.key && taint.Effect == s.effect }

// write sets the slot, or clears it for nil.
func (s slot) write(meta *metav1.ObjectMeta, taints *[]corev1.Taint, value *string) {
	switch {
	case s.kind == "taint":
		*taints = slices.DeleteFunc(*taints, s.isTaint)
		if value != nil {
			*taints = append(*taints, corev1.Taint{Key: s.key, Value: *value, Effect: s.effect})
		}
	case s.kind == "label" && value == nil:
		delete(meta.Labels, s.key)
	case s.kind == "label":
		metav1.SetMetaDataLabel(meta, s.key, *value)
	case value == nil:
		delete(meta.Annotations, s.key)
	default:
		metav1.SetMetaDataAnnotation(meta, s.key, *value)
	}
}

func (st state) set() attributes.Set {
	var meta metav1.ObjectMeta
	var taints []corev1.Taint
	for _, s := range slots {
		if value, ok := st[s]; ok {
			s.write(&meta, &taints, &value)
		}
	}
	return attributes.Set{Labels: meta.Labels, Annotations: meta.Annotations, Taints: taints}
}
