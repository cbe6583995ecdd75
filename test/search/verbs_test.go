package search_test

import (
	"cmp"
	"encoding/json"
	"fmt"

	jsonpatch "github.com/evanphx/json-patch/v5"
	corev1 "k8s.io/api/core/v1"

	"github.com/yurtgate/yurtgate/internal/controller/lease"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// A verb is a step that a user or a fault takes. The depth of a search counts these alone.

func (m *model) editPool(name string, change func(*pool) bool) step {
	return step{name, func(w *world) bool {
		changed := w.pool
		return changed.uid != 0 && change(&changed) && m.writePool(w, administrator, changed)
	}}
}

func (m *model) poolVerbs() []step {
	return []step{
		{"create the pool", func(w *world) bool {
			w.lastUID++
			return w.pool.uid == 0 && m.writePool(w, administrator, pool{uid: w.lastUID})
		}},
		{"delete the pool", m.deletePool},
		m.editPool("replace the pool, without the finalizer", func(p *pool) bool { return set(&p.finalizer, false) }),
		m.editPool("replace the pool, with the finalizer", func(p *pool) bool { return set(&p.finalizer, true) }),
		m.editPool("annotate the pool", func(*pool) bool { return true }),
	}
}

func (m *model) claimVerbs() (verbs []step) {
	for i, value := range claimedValues {
		verbs = append(verbs,
			m.editPool("have the pool claim "+cmp.Or(value, "nothing"), func(p *pool) bool { return set(&p.claims, claims(i)) }))
	}
	return verbs
}

func (m *model) gatekeeperVerbs() []step {
	return []step{
		{"stop Gatekeeper", func(w *world) bool {
			w.gatekeeper.record = 0
			return set(&w.gatekeeper.down, true)
		}},
		{"start Gatekeeper", func(w *world) bool {
			w.gatekeeper.record = w.record
			return set(&w.gatekeeper.down, false)
		}},
	}
}

func (m *model) controllerVerbs() []step {
	return []step{
		{"restart the controller", func(w *world) bool {
			return set(&w.controller, m.freshController(w))
		}},
		{"freeze the controller until another takes over", func(w *world) bool {
			if m.ignoresLease || lease.Holds(present, present.Add(lease.Duration)) {
				w.former = w.controller
			}
			w.controller = m.freshController(w)
			return true
		}},
		{"stall the controller until the closure lapses", func(w *world) bool {
			// The finalizer's removal has the closure's end as its deadline.
			w.controller.releasing = 0
			w.controller.record, w.gatekeeper.record = m.lapsed(w.controller.record), m.lapsed(w.gatekeeper.record)
			return set(&w.record, m.lapsed(w.record))
		}},
		{"delete the record", func(w *world) bool {
			w.gatekeeper.robbed = true
			return set(&w.record, 0)
		}},
	}
}

func (m *model) lapsed(id recordID) recordID {
	if m.records[id].Closed == nil {
		return id
	}
	return m.lapses.get(id, func() recordID {
		spec := m.records[id].DeepCopy()
		spec.Closed.Until.Time = past
		return m.recordID(*spec)
	})
}

// editNode is a verb of one request.
func (m *model) editNode(i int, name string, by writer, change func(*corev1.Node)) step {
	var results memo[nodeID, nodeID]
	return step{fmt.Sprintf(name, nodeNames[i]), func(w *world) bool {
		id := w.nodes[i].stored
		return id != 0 && m.writeNode(w, i, by, results.get(id, func() nodeID { return m.edit(id, change) }))
	}}
}

func (m *model) patchNode(i int, name string, by writer, patch string) step {
	return m.editNode(i, name, by, func(node *corev1.Node) {
		patched := must(jsonpatch.MergePatch(must(json.Marshal(node)), []byte(patch)))
		*node = corev1.Node{}
		must(0, json.Unmarshal(patched, node))
	})
}

// label and annotation return a merge patch. The value is JSON.
func label(key, value string) string {
	return fmt.Sprintf(`{"metadata":{"labels":{%q:%s}}}`, key, value)
}

func annotation(key, value string) string {
	return fmt.Sprintf(`{"metadata":{"annotations":{%q:%s}}}`, key, value)
}

func (m *model) register(i int, pool string) step {
	var manifests memo[uint8, nodeID]
	return step{fmt.Sprintf("register %s in %s", nodeNames[i], cmp.Or(pool, "no pool")), func(w *world) bool {
		n := &w.nodes[i]
		if n.stored != 0 || n.join.to != 0 {
			return false
		}
		n.born++
		return m.writeNode(w, i, kubelet, manifests.get(n.born, func() nodeID { return m.nodeID(manifest(nodeNames[i], nodeUID(n.born), pool)) }))
	}}
}

// lifeVerbs are the supported ways into the pool and out of it.
func (m *model) lifeVerbs(i int) []step {
	cordon := m.patchNode(i, "cordon %s", administrator, `{"spec":{"unschedulable":true}}`)
	leave := m.patchNode(i, "release %s", administrator,
		fmt.Sprintf(`{"metadata":{"labels":{%q:null},"annotations":{%q:"a"}}}`, names.PoolLabel, names.ReleasedFrom))
	return []step{
		m.register(i, poolName),
		{"delete " + nodeNames[i], func(w *world) bool {
			n := &w.nodes[i]
			n.home, n.own = 0, 0
			return set(&n.stored, 0)
		}},
		{leave.name, func(w *world) bool {
			cordon.take(w)
			return m.inPool(w.nodes[i].stored) && leave.take(w)
		}},
		m.patchNode(i, "label %s into a", administrator, label(names.PoolLabel, `"a"`)),
	}
}

// membershipVerbs are the other writes to what says which pool a node is in.
func (m *model) membershipVerbs(i int) []step {
	verbs := []step{
		m.register(i, ""),
		m.patchNode(i, "cordon %s", administrator, `{"spec":{"unschedulable":true}}`),
		m.patchNode(i, "empty the pool label of %s", administrator, label(names.PoolLabel, `""`)),
	}
	for _, field := range []struct {
		name, key string
		patch     func(key, value string) string
	}{
		{"pool label", names.PoolLabel, label}, {"legacy label", names.DesiredPoolLabel, label}, {"release mark", names.ReleasedFrom, annotation},
	} {
		for _, value := range []string{`"a"`, `"b"`, "null"} {
			name, patch := "set the "+field.name+" of %s to "+value, field.patch(field.key, value)
			verbs = append(verbs, m.patchNode(i, name, administrator, patch),
				m.patchNode(i, name+", as its kubelet through status", kubeletByStatus, patch))
		}
	}
	for _, pool := range []string{"", poolName, otherPool} {
		replace := m.editNode(i, "replace %s with a manifest in "+cmp.Or(pool, "no pool"), administrator, func(node *corev1.Node) {
			*node = *manifest(node.Name, string(node.UID), pool)
		})
		verbs = append(verbs, m.asOwner(i, replace))
	}
	return verbs
}

// attributeVerbs are the writes to a node's own value and to its bookkeeping.
func (m *model) attributeVerbs(i int) []step {
	verbs := []step{
		m.asOwner(i, m.editNode(i, "edit the own value of %s", administrator, func(node *corev1.Node) { setContested(node, editedValue) })),
	}
	for _, key := range []string{names.PreviousAttributes, names.OwnAttributes} {
		for _, value := range []string{`"{}"`, `"{"`, "null"} {
			verbs = append(verbs, m.patchNode(i, "set "+key+" of %s to "+value, administrator, annotation(key, value)))
		}
	}
	return append(verbs,
		m.patchNode(i, "empty the claims on %s through status", administratorByStatus, annotation(names.PreviousAttributes, `"{}"`)),
		m.patchNode(i, "have previous-attributes of %s list the key", administrator,
			annotation(names.PreviousAttributes, fmt.Sprintf("%q", claims(1).set().String()))),
	)
}

// asOwner marks a verb that sets the contested key on purpose.
func (m *model) asOwner(i int, verb step) step {
	return step{verb.name, func(w *world) bool {
		n, before := &w.nodes[i], w.nodes[i].stored
		taken := verb.take(w)
		if n.stored != before {
			n.edited = m.nodes[n.stored].value
		} else {
			n.join.edited = m.nodes[n.join.to].value
		}
		return taken
	}}
}
