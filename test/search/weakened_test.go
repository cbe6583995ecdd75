package search_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
)

// The search proves something only if it can fail. Each case takes one safeguard
// or assumption away, and states the verbs and the length of the shortest trace.
func TestTheSearchFindsWhatEachSafeguardPrevents(t *testing.T) {
	const (
		strip = "replace the pool, without the finalizer"
		empty = `set nodepool.openyurt.io/previous-attributes of n1 to "{}"`
	)
	oneNode := scope{starts: [][]string{emptyPool}, verbs: func(m *model) []step {
		return slices.DeleteFunc(everyVerb(m), func(verb step) bool {
			return !slices.Contains([]string{"delete the pool", "delete the record", "register n1 in a", "delete n1"}, verb.name)
		})
	}}
	sameSince := func(record, stored *v1alpha1.MembershipSpec) {
		if record.Closed != nil && stored.Closed != nil {
			record.Closed.Since = stored.Closed.Since
		}
	}
	for name, tc := range map[string]struct {
		scope
		weakening
		broken invariant
		verbs  []string
		steps  int
	}{
		"anyone may drop an empty pool's finalizer": {
			deletions, weakening{overlooked: "a node may be joining"},
			poolOutlivesNodes, []string{"delete the pool", "register n1 in a", strip}, 4,
		},
		"a record guards every version of its pool": {
			deletions, weakening{tamper: func(record, _ *v1alpha1.MembershipSpec) { record.GuardedVersion = "" }},
			poolOutlivesNodes, []string{strip, "delete the pool", "register n1 in a"}, 8,
		},
		"a terminating pool takes nodes": {
			deletions, weakening{overlooked: "which is being deleted"},
			poolOutlivesNodes, []string{"delete the pool", "register n1 in a"}, 11,
		},
		"the settle time runs on through a lapse": {
			deletions, weakening{tamper: sameSince},
			poolOutlivesNodes, []string{"delete the pool", "stall the controller until the closure lapses", "register n1 in a"}, 14,
		},
		"the settle time runs on while the pool has nodes": {
			oneNode, weakening{tamper: sameSince},
			poolOutlivesNodes, []string{"delete the pool", "register n1 in a", "delete n1", "register n1 in a"}, 20,
		},
		"the finalizer job trusts its cached record": {
			oneNode, weakening{trustsCachedRecord: true},
			poolOutlivesNodes, []string{"delete the pool", "delete the record", "register n1 in a", "delete n1", "register n1 in a"}, 19,
		},
		"a former leader writes": {
			deletions, weakening{ignoresLease: true},
			poolOutlivesNodes, []string{"delete the pool", "freeze the controller until another takes over", "register n1 in a"}, 13,
		},
		"a released node may join any pool": {
			moves, weakening{overlooked: "was released from pool"},
			nodeKeepsPool, []string{`set the pool label of n1 to "b"`}, 1,
		},
		"the release mark may go": {
			moves, weakening{overlooked: "released-from must stay"},
			nodeKeepsPool, []string{`set the release mark of n1 to "b"`, `set the pool label of n1 to "b"`}, 2,
		},
		"OpenYurt need not wait for the record": {
			scope{starts: [][]string{oneMember}, verbs: (*model).claimVerbs}, weakening{overlooked: "is not on record yet"},
			ownValueSurvives, []string{"have the pool claim bronze"}, 3,
		},
		"a claim may go without its value": {
			ownLabel, weakening{overlooked: "stops listing it"},
			ownValueSurvives, []string{empty}, 2,
		},
		"a released node's claims may be garbled": {
			ownLabel, weakening{overlooked: "previous-attributes must stay readable"},
			ownValueSurvives, []string{"release n1", strings.Replace(empty, "{}", "{", 1), "have previous-attributes of n1 list the key"}, 3,
		},
		"a DELETE outlasts the guard delay": {
			deletions, weakening{slowDeletions: true},
			poolOutlivesNodes, []string{strip, "delete the pool", "register n1 in a"}, 13,
		},
		"a join outlasts the settle time": {
			deletions, weakening{slowJoins: true},
			poolOutlivesNodes, []string{"delete the pool", "register n1 in a"}, 11,
		},
		"an unjudged join comes after the last list": {
			deletions, weakening{lateUnjudgedJoins: true},
			poolOutlivesNodes, []string{"delete the pool", "stop Gatekeeper", "register n1 in a"}, 11,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			found := search(tc.scope, len(tc.verbs), tc.weakening)
			t.Log(found)
			assert.Equal(t, tc.broken, found.broken)
			assert.Equal(t, tc.verbs, found.verbs)
			assert.Len(t, found.trace, tc.steps)
		})
	}
}
