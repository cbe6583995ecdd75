package search_test

import (
	"context"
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
	otherRecords memo[view, recordID]
	sightings    memo[sighting, history]
	recoveries   memo[recovery, history]
	finalizing   memo[finalizerInput, finalizerOutput]
	recordings   memo[attributesInput, nodeID]
	propagations memo[attributesInput, nodeID]
}

type (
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

// finalize is the finalizer job, up to the request that removes the finalizer.
func (m *model) finalize(w *world) bool {
	c := &w.controller
	if c.releasing != 0 {
		return false
	}
	before := c.settling
	switch step := m.decide(c); {
	case step == finalizer.Attach && c.pool == w.pool:
		held := w.pool
		held.finalizer = true
		return m.writePool(w, yurtgateSync, held)
	case step == finalizer.ReleaseIfEmpty && m.staysEmpty(w):
		c.releasing = c.pool.version
		return m.lateUnjudgedJoins || !w.nodes[0].join.unjudged && !w.nodes[1].join.unjudged
	}
	return c.settling != before
}

func (m *model) staysEmpty(w *world) bool {
	c := &w.controller
	ask := witness{m.objects, m.occupied(w), c.members, w.record}
	if m.trustsCachedRecord {
		ask.members, ask.latest = [2]member{}, c.record
	}
	settling := timerHandle{&c.settling, &m.timerStates, m.records[ask.latest].closedSince}
	now := func() time.Time { return present }
	return must(finalizer.StaysEmpty(context.Background(), ask, c.pool.object(), now, protection.SettleTime, settling))
}

// witness answers the finalizer job's last questions from a world.
type witness struct {
	*objects
	occupied bool
	members  [2]member
	latest   recordID
}

func (w witness) Occupied(context.Context, string) (bool, error) { return w.occupied, nil }

func (w witness) Members(_ context.Context, pool string) ([]membership.Node, error) {
	return view{members: w.members}.nodesIn(pool), nil
}

func (w witness) LatestRecord(context.Context, string) (*v1alpha1.MembershipSpec, error) {
	if w.latest == 0 {
		return nil, nil
	}
	return &w.records[w.latest].MembershipSpec, nil
}

func (m *model) decide(c *controller) finalizer.Step {
	in := finalizerInput{c.pool, c.record, c.settling}
	out := m.finalizing.get(in, func() (out finalizerOutput) {
		if in.pool.uid != 0 {
			record := &m.records[in.record]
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
