package attributes

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// Own returns a node's own attributes: what it would have if it left its pool.
// Where the bookkeeping is unreadable, the pool's attributes count as the node's.
func Own(node *corev1.Node, poolLabel string) (own Set) {
	l, err := read(node.DeepCopy(), poolLabel)
	if err == nil {
		l.dropPool()
		l.giveBack(&Set{})
	}
	for _, e := range l.node.entries() {
		if !isBookkeeping(e.key) {
			own.put(e)
		}
	}
	return own
}

// Restore takes a pool's attributes off a node that has left it, unless yurtgate-sync was quicker,
// and puts the values of own under the keys that the pool held and that are free now.
//
// A kubelet can write own's source and OpenYurt's list, but no taint and no reserved label. So none of those
// is ever added, and one is removed only if claims, the pool's own spec, has it too.
func Restore(node *corev1.Node, own, held, claims Set, poolLabel string) {
	l := ledger{node: Set{node.Labels, node.Annotations, node.Spec.Taints}, poolLabel: poolLabel}
	left, _ := Held(node) // An unreadable list names nothing to take off.
	for _, e := range left.entries() {
		claimed, isClaimed := claims.get(e.key)
		// A taint that stands where the node had its own stays, so that the node is not left open to more pods.
		if !isPrivileged(e.key) || isClaimed && claimed.value == e.value && (e.kind != taint || !own.has(e.key)) {
			l.held.put(e)
		}
	}
	for _, e := range own.entries() {
		if held.has(e.key) && !isPrivileged(e.key) {
			l.own.put(e)
		}
	}
	l.dropPool()
	l.giveBack(&Set{})
	node.Labels, node.Annotations, node.Spec.Taints = l.node.Labels, l.node.Annotations, l.node.Taints
}

// isPrivileged is true for taints and Kubernetes' own labels, most of which NodeRestriction denies a kubelet.
func isPrivileged(k key) bool {
	domain, _, prefixed := strings.Cut(k.name, "/")
	isReserved := prefixed && (strings.HasSuffix("."+domain, ".kubernetes.io") || strings.HasSuffix("."+domain, ".k8s.io"))
	return k.kind == taint || k.kind == label && isReserved
}
