package search_test

import (
	"flag"
	"slices"
	"testing"
)

var deep = flag.Bool("search.deep", false, "search to the greater depths, which takes minutes and gigabytes")

var (
	emptyPool   = []string{"create the pool"}
	oneMember   = []string{"create the pool", "register n1 in a"}
	labelTaken  = []string{"create the pool", "register n1 in a", "have the pool claim bronze"}
	secondNode  = []string{"create the pool", "register n2 in a"}
	taintTaken  = []string{"create the pool", "register n2 in a", "have the pool claim bronze"}
	bothTaken   = []string{"create the pool", "register n1 in a", "register n2 in a", "have the pool claim bronze"}
	oneReleased = []string{"create the pool", "register n1 in a", "release n1"}
)

func everyVerb(m *model) []step {
	verbs := slices.Concat(m.poolVerbs(), m.claimVerbs(), m.gatekeeperVerbs(), m.controllerVerbs())
	for i := range nodeNames {
		verbs = slices.Concat(verbs, m.lifeVerbs(i), m.membershipVerbs(i), m.attributeVerbs(i))
	}
	return verbs
}

var (
	everything = scope{starts: [][]string{emptyPool, bothTaken}, verbs: everyVerb}
	deletions  = scope{starts: [][]string{emptyPool, oneReleased}, verbs: func(m *model) []step {
		return slices.Concat(m.poolVerbs(), m.gatekeeperVerbs(), m.controllerVerbs(), m.lifeVerbs(0), m.lifeVerbs(1))
	}}
	moves = scope{starts: [][]string{emptyPool, oneMember, oneReleased}, promptRecords: true, verbs: func(m *model) []step {
		return slices.Concat(m.gatekeeperVerbs(), m.lifeVerbs(0), m.membershipVerbs(0))
	}}
	ownLabel = ownValues(0, oneMember, labelTaken)
	ownTaint = ownValues(1, secondNode, taintTaken)
)

func ownValues(node int, starts ...[]string) scope {
	return scope{starts: starts, promptRecords: true, verbs: func(m *model) []step {
		return slices.Concat(m.claimVerbs(), m.gatekeeperVerbs(), m.lifeVerbs(node), m.attributeVerbs(node))
	}}
}

func TestTheInvariantsHoldInEveryOrder(t *testing.T) {
	for name, tc := range map[string]struct {
		scope
		quick, deep int
	}{
		"everything": {everything, 2, 3},
		"deletions":  {deletions, 3, 5},
		"moves":      {moves, 5, 10},
		"own-label":  {ownLabel, 4, 8},
		"own-taint":  {ownTaint, 4, 8},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			depth := tc.quick
			if *deep {
				depth = tc.deep
			}
			tc.bothForms = true
			found := search(tc.scope, depth, weakening{})
			if found.broken != allHold {
				t.Fatal(found)
			}
			t.Logf("depth %d: %s", depth, found)
		})
	}
}
