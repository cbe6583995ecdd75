// Package attributes decides what to record of a node's own labels, annotations
// and taints before its pool takes them over, and what to give back afterwards.
//
// All state is on the Node, in two annotations: OpenYurt's previous-attributes
// (what the pool holds) and our own-attributes (what the node had). A restart
// therefore loses nothing.
package attributes

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validation"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// ledger is a node's attributes beside its bookkeeping.
type ledger struct {
	node, held, own Set
	poolLabel       string
}

// Reconcile updates a node, given what its pool claims: nil for a node in no pool.
// waiting is true while OpenYurt has yet to take or to drop a recorded key.
// If either annotation is unreadable, it changes nothing and says why.
func Reconcile(node *corev1.Node, claims *Set, poolLabel string) (waiting bool, err error) {
	_, recorded := node.Annotations[names.OwnAttributes]
	if claims == nil && !recorded && node.Annotations[names.ReleasedFrom] == "" {
		// It left its pool before anything was recorded, and may rely on what it kept.
		return false, nil
	}
	l, err := read(node, poolLabel)
	if err != nil {
		return false, err
	}
	if claims == nil {
		l.dropPool()
		claims = &Set{}
	}
	l.record(claims)
	l.giveBack(claims)
	l.write(node)
	l.makeRoom(claims, node)

	for _, own := range l.own.entries() {
		waiting = waiting || claims.has(own.key) != l.held.has(own.key)
	}
	return waiting, nil
}

func read(node *corev1.Node, poolLabel string) (l ledger, err error) {
	l = ledger{node: Set{node.Labels, node.Annotations, node.Spec.Taints}, poolLabel: poolLabel}
	if text, ok := node.Annotations[names.OwnAttributes]; ok {
		if l.own, err = Parse(text); err != nil {
			return l, fmt.Errorf("annotation %s is unreadable: %w", names.OwnAttributes, err)
		}
	}
	l.held, err = Held(node)
	return l, err
}

// Held returns what a node has from its pool. The list is OpenYurt's, so it is read as leniently as OpenYurt reads it.
func Held(node *corev1.Node) (held Set, err error) {
	if text, ok := node.Annotations[names.PreviousAttributes]; ok {
		if err := json.Unmarshal([]byte(text), &held); err != nil {
			return Set{}, fmt.Errorf("annotation %s is unreadable: %w", names.PreviousAttributes, err)
		}
	}
	return held, nil
}

func (l *ledger) write(node *corev1.Node) {
	record := key{kind: annotation, name: names.OwnAttributes}
	if len(l.own.entries()) == 0 {
		l.node.remove(record)
	} else {
		l.node.put(entry{key: record, value: l.own.String()})
	}
	node.Labels, node.Annotations, node.Spec.Taints = l.node.Labels, l.node.Annotations, l.node.Taints
}

// record notes the node's value of each key that the pool claims and does not hold yet.
// A recorded key that the node lacks stays: the pool may have dropped it and claimed it again.
func (l *ledger) record(claims *Set) {
	for _, claim := range claims.entries() {
		if own, ok := l.node.get(claim.key); ok && !l.held.has(claim.key) && !isBookkeeping(claim.key) {
			l.own.put(own)
		}
	}
}

// makeRoom keeps the annotations within Kubernetes' limit. Where a copy does not fit beside its original,
// the original goes, largest first: the pool is about to replace it, and the record brings it back.
func (l *ledger) makeRoom(claims *Set, node *corev1.Node) {
	copied := slices.DeleteFunc(l.own.entries(), func(own entry) bool {
		return own.kind != annotation || !claims.has(own.key) || l.held.has(own.key) || isBookkeeping(own.key)
	})
	slices.SortFunc(copied, func(a, b entry) int { return cmp.Or(len(b.value)-len(a.value), cmp.Compare(a.name, b.name)) })
	for _, own := range copied {
		if validation.ValidateAnnotationsSize(node.Annotations) != nil {
			delete(node.Annotations, own.name)
		}
	}
}

// giveBack closes the record of each key that the pool neither claims nor holds.
func (l *ledger) giveBack(claims *Set) {
	for _, own := range l.own.entries() {
		if claims.has(own.key) || l.held.has(own.key) {
			continue
		}
		if !l.node.has(own.key) && !l.isMembership(own.key) && !isBookkeeping(own.key) {
			l.node.put(own)
		}
		l.own.remove(own.key)
	}
}

// dropPool does the cleanup that OpenYurt omits when a node leaves.
func (l *ledger) dropPool() {
	for _, held := range l.held.entries() {
		if current, ok := l.node.get(held.key); ok && current.value == held.value && !isBookkeeping(held.key) {
			l.node.remove(held.key)
		}
	}
	l.node.remove(key{kind: annotation, name: names.PreviousAttributes})
	l.held = Set{}
}

// isMembership is true for the labels whose return would put a node in a pool.
func (l *ledger) isMembership(k key) bool {
	return k.kind == label && (k.name == l.poolLabel || k.name == names.DesiredPoolLabel)
}

// isBookkeeping is true for annotations that are never a node's own, whatever a pool claims.
func isBookkeeping(k key) bool {
	return k.kind == annotation && (k.name == names.PreviousAttributes || strings.HasPrefix(k.name, "yurtgate.io/"))
}
