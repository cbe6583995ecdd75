package search_test

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
)

// weakening takes a safeguard or an assumption away. The zero value is the product as it ships.
type weakening struct {
	// overlooked is part of a refusal's message. Such refusals do not count.
	overlooked string
	// tamper alters each record before it is written.
	tamper func(record, stored *v1alpha1.MembershipSpec)
	// trustsCachedRecord lets a pool go on the list of its nodes alone.
	trustsCachedRecord bool
	// ignoresLease lets a former leader write.
	ignoresLease bool

	slowDeletions, slowJoins, lateUnjudgedJoins bool
}

// model is what a search needs besides its worlds. It is not safe for concurrent use.
type model struct {
	weakening
	*objects
	decisions
	admits func(request, gatekeeper) bool
	lapses memo[recordID, recordID]
}

// scope chooses what a search varies.
type scope struct {
	// starts are lists of verbs that lead to the first worlds. Everything settles after each verb.
	starts [][]string
	verbs  func(*model) []step
	// promptRecords keeps the record and its copies up to date, for verbs whose verdicts race with nothing in it.
	promptRecords bool
	// bothForms requires each verdict to be the same in the compact form, which makes it a search of that form too.
	bothForms bool
}

type result struct {
	states, reviews int
	broken          invariant
	// trace is a shortest way from start to the broken invariant, and verbs are the verbs in it.
	start, trace, verbs []string
}

func (r result) String() string {
	text := fmt.Sprintf("%s: %d states, %d verdicts", r.broken, r.states, r.reviews)
	if r.broken == allHold {
		return text
	}
	return fmt.Sprintf("%s\nafter %s:\n  %s", text, strings.Join(r.start, ", "), strings.Join(r.trace, "\n  "))
}

// visit is a world, and the way by which the search came to it.
type visit struct {
	world
	parent int32
	step   uint16
	verbs  uint8
}

// search goes breadth first through every world that at most depth verbs, and any number of other steps, lead to.
func search(s scope, depth int, weakened weakening) result {
	m := &model{weakening: weakened, objects: new(newObjects())}
	rules := newAdmission(m.objects, weakened.overlooked)
	if s.bothForms {
		rules.compact = newCompactForm()
	}
	m.admits = rules.admits

	var prompt []step
	steps := slices.Concat(m.bookkeeping(), m.deleting(), m.writingNodes())
	if s.promptRecords {
		// The controller's view of the pool still lags: the own-attributes job reads it.
		prompt, steps = slices.Concat(m.bookkeeping()[1:], m.deleting()), slices.Concat(m.bookkeeping()[:1], m.writingNodes())
	}
	steps = append(steps, m.thawing()...)
	firstVerb := len(steps)
	steps = append(steps, s.verbs(m)...)

	var queue []visit
	fewestVerbs := map[world]uint8{}
	for i, start := range s.starts {
		queue = append(queue, visit{world: m.settledAfter(start), parent: -1, step: uint16(i)})
		fewestVerbs[queue[i].world] = 0
	}
	var next visit
	for at := 0; at < len(queue); at++ {
		from := queue[at]
		for i, step := range steps {
			next = visit{from.world, int32(at), uint16(i), from.verbs}
			if i >= firstVerb {
				next.verbs++
			}
			if int(next.verbs) > depth {
				break
			}
			if !step.take(&next.world) {
				continue
			}
			finish(&next.world, prompt)
			m.checkOwnValues(&next.world)
			if next.broken != allHold {
				found := result{states: len(fewestVerbs), reviews: len(rules.verdicts), broken: next.broken}
				found.retrace(next, queue, steps, s)
				return found
			}
			// A longer way to a known world still counts if it leaves more verbs to spend.
			if verbs, known := fewestVerbs[next.world]; !known || next.verbs < verbs {
				fewestVerbs[next.world] = next.verbs
				queue = append(queue, next)
			}
		}
	}
	return result{states: len(fewestVerbs), reviews: len(rules.verdicts)}
}

func (m *model) settledAfter(start []string) (w world) {
	verbs := everyVerb(m)
	for _, name := range start {
		if !verbs[slices.IndexFunc(verbs, func(verb step) bool { return verb.name == name })].take(&w) {
			panic("cannot " + name)
		}
		finish(&w, slices.Concat(m.bookkeeping(), m.deleting(), m.writingNodes()))
	}
	return w
}

func (r *result) retrace(last visit, queue []visit, steps []step, s scope) {
	for ; last.parent >= 0; last = queue[last.parent] {
		r.trace = slices.Insert(r.trace, 0, steps[last.step].name)
		if last.verbs > queue[last.parent].verbs {
			r.verbs = slices.Insert(r.verbs, 0, steps[last.step].name)
		}
	}
	r.start = s.starts[last.step]
}
