package search_test

import (
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/controller/finalizer"
	"github.com/yurtgate/yurtgate/internal/controller/records"
	"github.com/yurtgate/yurtgate/internal/openyurt/attributes"
	"github.com/yurtgate/yurtgate/internal/openyurt/membership"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

var protection = records.Protection{Finalizer: true, GuardDelay: time.Second, SettleTime: time.Minute}

// timer runs out by a step of its own. subject is the version or the instant that its state speaks of.
type timer struct {
	state   uint8
	subject uint8
	over    bool
}

func (t timer) running() bool { return t.state != 0 && !t.over }

// timerHandle is a timer as the controller's decisions use it.
type timerHandle struct {
	*timer
	states     *memo[string, uint8]
	newSubject uint8
}

func (t timerHandle) Remaining(state string, wait time.Duration) time.Duration {
	if id := t.states.get(state, func() uint8 { return uint8(len(*t.states) + 1) }); id != t.state {
		*t.timer = timer{state: id, subject: t.newSubject}
	}
	if t.over {
		return 0
	}
	return wait
}

func (t timerHandle) Reset() { *t.timer = timer{} }

// decisions remembers what the controllers have decided, by all that they read.
type decisions struct {
	timerStates  memo[string, uint8]
	publications memo[recordsInput, recordsOutput]
	finalizing   memo[finalizerInput, finalizerOutput]
	recordings   memo[attributesInput, nodeID]
	propagations memo[attributesInput, nodeID]
}

type (
	recordsInput struct {
		pool    pool
		members [2]member
		stored  recordID
		guard   timer
		now     uint8
	}
	recordsOutput struct {
		record recordID
		guard  timer
	}
	finalizerInput struct {
		pool     pool
		record   recordID
		settling timer
	}
	finalizerOutput struct {
		step     finalizer.Step
		settling timer
	}
	attributesInput struct {
		node   nodeID
		claims claims
	}
)

func (m *model) members(w *world) (members [2]member) {
	for i, n := range w.nodes {
		if n.stored != 0 {
			members[i] = member{n.born, m.inPool(n.stored)}
		}
	}
	return members
}

// publish is the records job. Its write is conditional, so only a turn that read the latest record counts.
func (m *model) publish(w *world) bool {
	c := &w.controller
	now := unused(c.settling.subject, m.records[w.record].closedSince, m.records[c.record].closedSince, m.records[w.gatekeeper.record].closedSince)
	in := recordsInput{c.pool, c.members, w.record, c.guard, now}
	out := m.publications.get(in, func() recordsOutput { return m.computeRecord(in) })
	w.record, c.guard = out.record, out.guard
	return out != recordsOutput{in.stored, in.guard}
}

func (m *model) computeRecord(in recordsInput) recordsOutput {
	if in.pool.uid == 0 {
		return recordsOutput{}
	}
	var nodes []membership.Node
	for i, seen := range in.members {
		if node := (membership.Node{Name: nodeNames[i], UID: nodeUID(seen.born)}); seen.born != 0 {
			if seen.inPool {
				node.Pool = poolName
			}
			nodes = append(nodes, node)
		}
	}
	stored := v1alpha1.NodePoolMembership{Spec: *m.records[in.stored].DeepCopy()}
	stored.Name = poolName
	object := in.pool.object()
	facts := map[string]v1alpha1.PoolFacts{poolName: must(membership.FactsOf(object))}
	record := membership.Compute(facts, nodes, []v1alpha1.NodePoolMembership{stored})[0].Spec
	protection.Protect(&record, &stored.Spec, object, instant(in.now), timerHandle{&in.guard, &m.timerStates, in.pool.version})
	if m.tamper != nil {
		m.tamper(&record, &stored.Spec)
	}
	return recordsOutput{m.recordID(record), in.guard}
}

// finalize is the finalizer job, up to the request that removes the finalizer.
func (m *model) finalize(w *world) bool {
	c := &w.controller
	if c.releasing != 0 {
		return false
	}
	before := c.settling
	switch step := m.decide(c, c.record); {
	case step == finalizer.Attach && c.pool == w.pool:
		held := w.pool
		held.finalizer = true
		return m.writePool(w, yurtgateSync, held)
	case step == finalizer.ReleaseIfEmpty && !m.occupied(w) && (m.trustsCachedRecord || m.staysEmpty(w)):
		c.releasing = c.pool.version
		return m.lateUnjudgedJoins || !w.nodes[0].join.unjudged && !w.nodes[1].join.unjudged
	}
	return c.settling != before
}

func (m *model) staysEmpty(w *world) bool {
	c := &w.controller
	return !c.members[0].inPool && !c.members[1].inPool && w.record != 0 && m.decide(c, w.record) == finalizer.ReleaseIfEmpty
}

func (m *model) decide(c *controller, id recordID) finalizer.Step {
	in := finalizerInput{c.pool, id, c.settling}
	out := m.finalizing.get(in, func() (out finalizerOutput) {
		if record := &m.records[id]; in.pool.uid != 0 {
			out.settling = in.settling
			out.step, _ = finalizer.Decide(in.pool.object(), &record.MembershipSpec, present, protection.SettleTime,
				timerHandle{&out.settling, &m.timerStates, record.closedSince})
		}
		return out
	})
	c.settling = out.settling
	return out.step
}

func (m *model) removeFinalizer(w *world) bool {
	if w.controller.releasing == 0 {
		return false
	}
	if released := w.pool; released.version == w.controller.releasing {
		released.finalizer = false
		m.writePool(w, yurtgateSync, released)
	}
	w.controller.releasing = 0
	return true
}

// recordAttributes is the own-attributes job. Like OpenYurt, it writes only the version of the Node that it read.
func (m *model) recordAttributes(w *world, i int) bool {
	id := w.nodes[i].stored
	if id == 0 || m.nodes[id].pool != 0 && (!m.inPool(id) || w.controller.pool.uid == 0) {
		return false
	}
	in := attributesInput{id, w.controller.pool.claims}
	return m.writeNode(w, i, yurtgateSync, m.recordings.get(in, func() nodeID {
		return m.edit(id, func(node *corev1.Node) {
			var claims *attributes.Set
			if m.inPool(id) {
				claims = new(in.claims.set())
			}
			_, _ = attributes.Reconcile(node, claims, names.PoolLabel) // it leaves an unreadable node as it is
		})
	}))
}

func (m *model) propagate(w *world, i int) bool {
	in := attributesInput{w.nodes[i].stored, w.openYurtClaims}
	return m.inPool(in.node) && m.writeNode(w, i, openYurt, m.propagations.get(in, func() nodeID {
		return m.edit(in.node, func(node *corev1.Node) {
			if node.Labels[names.PoolLabel] == poolName {
				_, _ = attributes.Propagate(node, in.claims.set()) // and so does this
			}
		})
	}))
}

func (m *model) edit(id nodeID, change func(*corev1.Node)) nodeID {
	node := m.nodes[id].DeepCopy()
	change(node)
	return m.nodeID(node)
}
