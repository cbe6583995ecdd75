package attributes

import (
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// Move is what happens to one attribute of a node.
type Move string

// The moves. A value that is taken over or returns may be the same before and after.
const (
	Gain     Move = "gain"
	Lose     Move = "lose"
	Change   Move = "change"
	TakeOver Move = "take-over"
	Return   Move = "return"
)

// Shift is one attribute's move.
type Shift struct {
	Move Move
	// Attribute is label, annotation or taint. A taint's Key ends in its effect.
	Attribute, Key string
	// From and To are nil where the node lacks the key.
	From, To *string
	// Evicts is true of a NoExecute taint that is new, or has a new value.
	Evicts bool
	// Needed is true of a key that Kubernetes or OpenYurt goes by.
	Needed bool
}

// Forecast plays a pool's edit through OpenYurt's propagation and our own bookkeeping, on a copy of one of its nodes.
func Forecast(node *corev1.Node, before, after Set, poolLabel string) (shifts []Shift, err error) {
	node = node.DeepCopy()
	// An abridged snapshot, or one taken as the node joined, does not show the pool's attributes yet.
	if _, applied := node.Annotations[names.PreviousAttributes]; !applied {
		if _, err := Propagate(node, before); err != nil {
			return nil, err
		}
	}
	start, err := read(node.DeepCopy(), poolLabel)
	if err != nil {
		return nil, err
	}
	if _, err := Reconcile(node, &after, poolLabel); err != nil {
		return nil, err
	}
	if _, err := Propagate(node, after); err != nil {
		return nil, err
	}
	if _, err := Reconcile(node, &after, poolLabel); err != nil {
		return nil, err
	}

	end := Set{node.Labels, node.Annotations, node.Spec.Taints}
	seen := map[key]bool{}
	for _, e := range append(start.node.entries(), end.entries()...) {
		if seen[e.key] || isBookkeeping(e.key) {
			continue
		}
		seen[e.key] = true
		shift := Shift{Attribute: string(e.kind), Key: e.name, From: start.node.value(e.key), To: end.value(e.key), Needed: e.isNeeded(poolLabel)}
		if e.kind == taint {
			shift.Key += ":" + string(e.effect)
		}
		shift.Move = moveOf(shift.From, shift.To, start.held.has(e.key), after.has(e.key))
		if shift.Move != "" {
			shift.Evicts = e.effect == corev1.TaintEffectNoExecute && shift.To != nil && (shift.From == nil || *shift.From != *shift.To)
			shifts = append(shifts, shift)
		}
	}
	return shifts, nil
}

func moveOf(from, to *string, wasPools, isPools bool) Move {
	switch {
	case to == nil:
		return Lose
	case !isPools && (wasPools || from == nil):
		return Return
	case from == nil:
		return Gain
	case isPools && !wasPools:
		return TakeOver
	case *from != *to:
		return Change
	}
	return ""
}

func (s *Set) value(k key) *string {
	if e, ok := s.get(k); ok {
		return &e.value
	}
	return nil
}

func (k key) isNeeded(poolLabel string) bool {
	prefix, _, _ := strings.Cut(k.name, "/")
	isUnder := func(domain string) bool { return strings.HasSuffix("."+prefix, "."+domain) }
	return k.name == poolLabel || isUnder("kubernetes.io") || isUnder("k8s.io") || isUnder("openyurt.io")
}
