package search_test

import (
	"fmt"

	"github.com/yurtgate/yurtgate/internal/openyurt/membership"
)

type (
	// view is what the records job knows of nodes.
	view struct {
		members [2]member
		history history
	}
	sighting struct {
		before view
		now    [2]member
	}
	recovery struct {
		members [2]member
		records [2]recordID
	}
	recordsInput struct {
		view
		pool   pool
		stored recordID
		guard  timer
		now    uint8
	}
	recordsOutput struct {
		record recordID
		guard  timer
	}
)

func (m *model) members(w *world) (members [2]member) {
	for i, n := range w.nodes {
		if n.stored != 0 {
			members[i] = member{n.born, m.nodes[n.stored].pool}
		}
	}
	return members
}

func (m member) node(i int) membership.Node {
	if m.born == 0 {
		return membership.Node{}
	}
	return membership.Node{Name: nodeNames[i], UID: nodeUID(m.born), Pool: words[m.pool]}
}

func (v view) nodesIn(pool string) (nodes []membership.Node) {
	for i, seen := range v.members {
		if words[seen.pool] == pool {
			nodes = append(nodes, seen.node(i))
		}
	}
	return nodes
}

func (h history) unpack() *membership.History {
	known := membership.NewHistory()
	for p, nodes := range h {
		for i, born := range nodes {
			known.Observe(member{born, wordOf(poolNames[p])}.node(i))
		}
	}
	return known
}

func packed(known *membership.History) (h history) {
	for p, pool := range poolNames {
		remains, _ := membership.Remains(pool, known)
		for i, name := range nodeNames {
			uid := remains.Spec.Departed[name]
			if uid != "" {
				must(fmt.Sscanf(uid, nodeUIDFormat, &h[p][i]))
			}
		}
	}
	return h
}

// seeNodes brings the controller's cache up to date, and hands the changes to its history.
func (m *model) seeNodes(w *world) bool {
	c := &w.controller
	in := sighting{view{c.members, c.history}, m.members(w)}
	if !set(&c.members, in.now) {
		return false
	}
	c.history = m.sightings.get(in, func() history {
		known := in.before.history.unpack()
		for i := range nodeNames {
			known.Change(in.before.members[i].node(i), in.now[i].node(i))
		}
		return packed(known)
	})
	return true
}

// freshController has listed everything, and has learnt its history from the records.
func (m *model) freshController(w *world) controller {
	in := recovery{m.members(w), [2]recordID{w.record, w.gatekeeper.other}}
	return controller{pool: w.pool, record: w.record, members: in.members, history: m.recoveries.get(in, func() history {
		known, uids := membership.NewHistory(), map[string]string{}
		for i, seen := range in.members {
			known.Change(membership.Node{}, seen.node(i))
			uids[nodeNames[i]] = seen.node(i).UID
		}
		for p, id := range in.records {
			known.Learn(new(m.record(poolNames[p], id)), func(name, uid string) bool { return uids[name] == uid })
		}
		return packed(known)
	})}
}

// publish is a replica's records job. Its write is conditional, so only a turn that read the latest record counts.
func (m *model) publish(w *world, c *controller) bool {
	now := unused(w.controller.settling.subject,
		m.records[w.record].closedSince, m.records[w.controller.record].closedSince, m.records[w.gatekeeper.record].closedSince)
	in := recordsInput{view{c.members, c.history}, c.pool, w.record, c.guard, now}
	out := m.publications.get(in, func() recordsOutput { return m.computeRecord(in) })
	w.record, c.guard = out.record, out.guard
	return out != recordsOutput{in.stored, in.guard}
}

func (m *model) computeRecord(in recordsInput) recordsOutput {
	if in.pool.uid == 0 {
		remains, ok := membership.Remains(poolName, in.history.unpack())
		if ok && in.stored != 0 {
			return recordsOutput{record: m.recordID(remains.Spec)}
		}
		return recordsOutput{}
	}
	object, stored := in.pool.object(), m.records[in.stored].DeepCopy()
	record := membership.Record(poolName, must(membership.FactsOf(object)), in.nodesIn(poolName), in.history.unpack()).Spec
	protection.Protect(&record, stored, object, instant(in.now), timerHandle{&in.guard, &m.timerStates, in.pool.version})
	if m.tamper != nil {
		m.tamper(&record, stored)
	}
	return recordsOutput{m.recordID(record), in.guard}
}

func (m *model) publishOther(w *world) bool {
	in := view{w.controller.members, w.controller.history}
	return set(&w.gatekeeper.other, m.otherRecords.get(in, func() recordID {
		facts := must(membership.FactsOf(pool{}.object()))
		return m.recordID(membership.Record(otherPool, facts, in.nodesIn(otherPool), in.history.unpack()).Spec)
	}))
}
