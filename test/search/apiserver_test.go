package search_test

import "cmp"

// writePool stores a change to the pool if it is admitted.
func (m *model) writePool(w *world, by writer, changed pool) bool {
	if !m.admits(request{by: by, oldPool: w.pool, newPool: changed}, w.gatekeeper) {
		return false
	}
	if changed.terminating && !changed.finalizer {
		m.removePool(w)
	} else {
		m.storePool(w, changed)
	}
	return true
}

func (m *model) storePool(w *world, changed pool) {
	c := &w.controller
	changed.version = unused(w.pool.version, c.pool.version, c.releasing, c.guard.subject, w.deletion.admittedVersion,
		w.former.pool.version, w.former.guard.subject,
		m.records[w.record].guardedVersion, m.records[c.record].guardedVersion, m.records[w.gatekeeper.record].guardedVersion)
	w.pool = changed
}

func (m *model) removePool(w *world) {
	w.pool = pool{}
	if m.occupied(w) {
		w.broken = poolOutlivesNodes
	}
}

func (m *model) occupied(w *world) bool {
	return m.inPool(w.nodes[0].stored) || m.inPool(w.nodes[1].stored)
}

func (m *model) inPool(id nodeID) bool { return words[m.nodes[id].pool] == poolName }

func (m *model) deletePool(w *world) bool {
	switch {
	case w.pool.uid == 0 || w.pool.terminating || w.deletion.running:
		return false
	case !w.pool.finalizer:
		w.deletion.running = true
		return true
	case !m.admits(request{oldPool: w.pool}, w.gatekeeper):
		return false
	}
	marked := w.pool
	marked.terminating = true
	m.storePool(w, marked)
	return true
}

func (m *model) judgeDeletion(w *world) bool {
	if !w.deletion.running || w.deletion.admittedVersion != 0 {
		return false
	}
	if w.pool.uid != 0 && m.admits(request{oldPool: w.pool}, w.gatekeeper) {
		w.deletion.admittedVersion = w.pool.version
	} else {
		w.deletion = deletion{}
	}
	return true
}

func (m *model) finishDeletion(w *world) bool {
	if w.deletion.admittedVersion == 0 {
		return false
	}
	if w.deletion.admittedVersion == w.pool.version {
		w.deletion.running = false
		m.removePool(w)
	}
	w.deletion.admittedVersion = 0
	return true
}

// writeNode stores a Node if that is admitted. A join stays in flight: it alone depends on another object.
func (m *model) writeNode(w *world, i int, by writer, changed nodeID) bool {
	n := &w.nodes[i]
	if changed == n.stored || !m.admits(request{by: by, oldNode: n.stored, newNode: changed}, w.gatekeeper) {
		return false
	}
	if m.inPool(n.stored) || !m.inPool(changed) {
		m.storeNode(w, i, changed)
		return true
	}
	unjudged := w.gatekeeper.down || w.gatekeeper.robbed && w.gatekeeper.record == 0
	if n.join.to != 0 || unjudged && w.controller.releasing != 0 && !m.lateUnjudgedJoins {
		return false
	}
	n.join = join{from: n.stored, to: changed, poolExisted: w.pool.uid != 0, unjudged: unjudged}
	return true
}

func (m *model) finishJoin(w *world, i int) bool {
	j := w.nodes[i].join
	if j.to == 0 {
		return false
	}
	w.nodes[i].join = join{}
	if j.from == w.nodes[i].stored {
		m.storeNode(w, i, j.to)
		w.nodes[i].edited = cmp.Or(j.edited, w.nodes[i].edited)
		if j.poolExisted && w.pool.uid == 0 {
			w.broken = poolOutlivesNodes
		}
	}
	return true
}

func (m *model) storeNode(w *world, i int, id nodeID) {
	n, stored := &w.nodes[i], &m.nodes[id]
	if n.stored == 0 {
		n.own = stored.value
	}
	n.stored = id
	if n.home == 0 {
		n.home = stored.pool
	}
	if stored.pool != 0 && stored.pool != n.home {
		w.broken = nodeKeepsPool
	}
}

// checkOwnValues requires each own value to be on record, or on the node where OpenYurt will not remove it.
func (m *model) checkOwnValues(w *world) {
	for i := range w.nodes {
		n := &w.nodes[i]
		stored := &m.nodes[n.stored]
		if n.edited != stored.value {
			n.edited = 0
		} else if n.edited != 0 && !stored.held {
			n.own, n.edited = n.edited, 0
		}
		if stored.recorded != n.own && (stored.held || stored.value != n.own) {
			w.broken = ownValueSurvives
		}
	}
}
