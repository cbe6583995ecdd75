package membership

import (
	"slices"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
)

// object identifies a Node object. A node that registers again is another one.
type object struct{ name, uid string }

// History knows the pools that each existing Node object has been in.
//
// The records are its durable form. A pool's record lists such an object, as a
// member or as departed, for as long as the object exists, so no order of
// writes can lose a move. It is not safe for concurrent use.
type History struct {
	pools   map[object][]string // sorted
	objects map[string]map[object]struct{}
}

// NewHistory returns an empty history.
func NewHistory() *History {
	return &History{pools: map[object][]string{}, objects: map[string]map[object]struct{}{}}
}

// Learn takes in what a record says of the Node objects that still exist.
func (h *History) Learn(record *v1alpha1.NodePoolMembership, exists func(name, uid string) bool) {
	if record.Spec.Format != v1alpha1.Format && record.Spec.Format != v1alpha1.FormatHistory {
		return
	}
	for name, member := range record.Spec.Members {
		if exists(name, member.UID) {
			h.Observe(Node{Name: name, UID: member.UID, Pool: record.Name})
			h.Observe(Node{Name: name, UID: member.UID, Pool: member.SeenIn})
		}
	}
	for name, uid := range record.Spec.Departed {
		if exists(name, uid) {
			h.Observe(Node{Name: name, UID: uid, Pool: record.Name})
		}
	}
}

// Observe notes that a node is in its pool. Without a UID a node has no history,
// since a move cannot be told from a new registration.
func (h *History) Observe(node Node) {
	if node.UID == "" || node.Pool == "" {
		return
	}
	key := object{node.Name, node.UID}
	at, known := slices.BinarySearch(h.pools[key], node.Pool)
	if known {
		return
	}
	h.pools[key] = slices.Insert(h.pools[key], at, node.Pool)
	if h.objects[node.Pool] == nil {
		h.objects[node.Pool] = map[object]struct{}{}
	}
	h.objects[node.Pool][key] = struct{}{}
}

// Change follows an event of a watch, in which a side may be the zero Node, and returns the pools whose records it may change.
func (h *History) Change(was, is Node) []string {
	pools := []string{was.Pool, is.Pool}
	if was.UID != is.UID {
		pools = append(pools, h.Forget(was.Name, was.UID)...)
	}
	h.Observe(is)
	return pools
}

// Forget drops a deleted Node object, and returns the pools that it had been in.
func (h *History) Forget(name, uid string) []string {
	key := object{name, uid}
	pools := h.pools[key]
	delete(h.pools, key)
	for _, pool := range pools {
		delete(h.objects[pool], key)
		if len(h.objects[pool]) == 0 {
			delete(h.objects, pool)
		}
	}
	return pools
}

func (h *History) otherPool(node Node, pool string) string {
	for _, other := range h.pools[object{node.Name, node.UID}] {
		if other != pool {
			return other
		}
	}
	return ""
}

func (h *History) departed(pool string, members map[string]v1alpha1.Member) map[string]string {
	var departed map[string]string
	for key := range h.objects[pool] {
		if _, isMember := members[key.name]; isMember {
			continue
		}
		if departed == nil {
			departed = map[string]string{}
		}
		departed[key.name] = key.uid
	}
	return departed
}
