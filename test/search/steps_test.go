package search_test

import "slices"

// step changes a world, and says whether it could be taken. If not, the world is thrown away.
type step struct {
	name string
	take func(*world) bool
}

func set[T comparable](field *T, value T) bool {
	changed := *field != value
	*field = value
	return changed
}

// bookkeeping is what carries a change into the record and the caches. A part that has
// stopped, or lags, is one whose steps come late; the search tries every such order.
func (m *model) bookkeeping() []step {
	return []step{
		{"the controller sees the pool", func(w *world) bool { return set(&w.controller.pool, w.pool) }},
		{"the controller sees the nodes", m.seeNodes},
		{"the records job runs", func(w *world) bool { return m.publish(w, &w.controller) }},
		{"the records job runs on b", m.publishOther},
		{"the controller sees the record", func(w *world) bool { return set(&w.controller.record, w.record) }},
		{"Gatekeeper sees the record", func(w *world) bool { return !w.gatekeeper.down && set(&w.gatekeeper.record, w.record) }},
	}
}

// thawing is what a former leader does, whose caches catch up one by one.
func (m *model) thawing() []step {
	writes := func(w *world) bool { return w.former != controller{} }
	return []step{
		{"the former leader sees the pool", func(w *world) bool { return writes(w) && set(&w.former.pool, w.pool) }},
		{"the former leader's records job runs", func(w *world) bool { return writes(w) && m.publish(w, &w.former) }},
	}
}

// deleting is what a pool's deletion takes. The two waits are where the model makes assumptions about time.
func (m *model) deleting() []step {
	bookkeeping := m.bookkeeping()
	return []step{
		{"the finalizer job runs", m.finalize},
		{"the finalizer's removal arrives", m.removeFinalizer},
		{"the DELETE is judged", m.judgeDeletion},
		{"the DELETE reaches etcd", m.finishDeletion},
		{"the guard delay ends", func(w *world) bool {
			return w.controller.guard.running() && (!w.deletion.running || m.slowDeletions) && set(&w.controller.guard.over, true)
		}},
		{"the settle time ends", func(w *world) bool {
			if !w.controller.settling.running() || w.joinsInFlight() && !m.slowJoins {
				return false
			}
			behind := slices.ContainsFunc(bookkeeping, func(s step) bool { return s.take(w) })
			return !behind && set(&w.controller.settling.over, true)
		}},
	}
}

// writingNodes is what happens to Nodes without anyone asking.
func (m *model) writingNodes() []step {
	steps := []step{{"OpenYurt sees the pool", func(w *world) bool { return set(&w.openYurtClaims, w.pool.claims) }}}
	for i, name := range nodeNames {
		steps = append(steps,
			step{"the join of " + name + " reaches etcd", func(w *world) bool { return m.finishJoin(w, i) }},
			step{"the own-attributes job runs on " + name, func(w *world) bool { return m.recordAttributes(w, i) }},
			step{"OpenYurt propagates to " + name, func(w *world) bool { return m.propagate(w, i) }},
		)
	}
	return steps
}

// finish takes steps until none is left.
func finish(w *world, steps []step) {
	for again := len(steps) > 0; again && w.broken == allHold; {
		again = false
		var next world
		for _, s := range steps {
			next = *w
			if s.take(&next) {
				*w, again = next, true
			}
		}
	}
}
