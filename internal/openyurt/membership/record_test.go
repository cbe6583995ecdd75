package membership_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/openyurt/membership"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

var twoPools = map[string]v1alpha1.PoolFacts{"a": {Type: "Edge"}, "b": {Type: "Cloud"}}

func TestPoolOf(t *testing.T) {
	for want, labels := range map[string]map[string]string{
		"":       {"site": "", names.PoolLabel: "not the configured key"},
		"pool":   {"site": "pool", names.DesiredPoolLabel: "legacy"},
		"legacy": {"site": "", names.DesiredPoolLabel: "legacy"},
	} {
		assert.Equal(t, want, membership.PoolOf(labels, "site"))
	}
}

func TestComputeListsEachPoolsMembers(t *testing.T) {
	records := membership.Compute(twoPools, []membership.Node{
		{Name: "n4", Pool: "b"}, {Name: "n2", UID: "u2", Pool: "b", Yurthub: "cloud"}, {Name: "n3", Pool: "b"},
		{Name: "n1", Pool: "b"}, {Name: "orphan", Pool: "gone"}, {Name: "loose"},
	}, nil)

	got, err := json.Marshal(records)
	require.NoError(t, err)
	assert.JSONEq(t, `[
	  {"apiVersion": "yurtgate.io/v1alpha1", "kind": "NodePoolMembership", "metadata": {"name": "a"},
	   "spec": {"format": 1, "pool": {"storedVersion": "", "type": "Edge"}, "guarded": true, "count": 0}},
	  {"apiVersion": "yurtgate.io/v1alpha1", "kind": "NodePoolMembership", "metadata": {"name": "b"},
	   "spec": {"format": 1, "pool": {"storedVersion": "", "type": "Cloud"}, "guarded": true, "count": 4,
	            "sample": ["n1", "n2", "n3"],
	            "members": {"n1": {}, "n2": {"uid": "u2", "yurthub": "cloud"}, "n3": {}, "n4": {}}}}]`, string(got))
}

func TestComputeRemembersMoves(t *testing.T) {
	// Each step is the node's "uid/pool" at one computation.
	for name, tc := range map[string]struct{ steps, seenIn string }{
		"a move":                    {"1/a 1/b", "a"},
		"a move stays found":        {"1/a 1/b 1/b 1/b", "a"},
		"a move back":               {"1/a 1/b 1/a 1/a", "b"},
		"a move by way of no pool":  {"1/a 1/ 1/ 1/b", "a"},
		"a release after a move":    {"1/a 1/b 1/ 1/b", "a"},
		"a release and rejoin":      {"1/a 1/ 1/a", ""},
		"registered again":          {"1/a 2/b", ""},
		"registered after its move": {"1/a 1/b 2/b", ""},
		"no UID":                    {"/a /b", ""},
	} {
		t.Run(name, func(t *testing.T) {
			var records []v1alpha1.NodePoolMembership
			var pool string
			for step := range strings.FieldsSeq(tc.steps) {
				var uid string
				uid, pool, _ = strings.Cut(step, "/")
				records = membership.Compute(twoPools, []membership.Node{{Name: "n", UID: uid, Pool: pool}}, records)
			}
			home := records[strings.Index("ab", pool)].Spec
			require.Contains(t, home.Members, "n")
			assert.Equal(t, tc.seenIn, home.Members["n"].SeenIn)
			assert.Empty(t, home.Departed)
		})
	}
}

func TestComputeDropsDeletedNodesFromDeparted(t *testing.T) {
	records := membership.Compute(twoPools, []membership.Node{{Name: "n", UID: "1", Pool: "a"}}, nil)
	records = membership.Compute(twoPools, []membership.Node{{Name: "n", UID: "1"}}, records)
	assert.Equal(t, map[string]string{"n": "1"}, records[0].Spec.Departed)
	assert.Empty(t, membership.Compute(twoPools, nil, records)[0].Spec.Departed)
}

func TestComputeIgnoresUnknownFormats(t *testing.T) {
	records := membership.Compute(twoPools, []membership.Node{{Name: "n", UID: "1", Pool: "a"}}, nil)
	records[0].Spec.Format = 2
	records = membership.Compute(twoPools, []membership.Node{{Name: "n", UID: "1", Pool: "b"}}, records)
	assert.Equal(t, v1alpha1.Member{UID: "1"}, records[1].Spec.Members["n"])
}

func TestHistoryOutlivesItsPool(t *testing.T) {
	history := membership.NewHistory()
	history.Observe(membership.Node{Name: "n", UID: "1", Pool: "deleted"})
	remains, ok := membership.Remains("deleted", history)
	require.True(t, ok)
	assert.Equal(t, v1alpha1.FormatHistory, remains.Spec.Format)

	records := membership.Compute(twoPools, []membership.Node{{Name: "n", UID: "1", Pool: "a"}}, []v1alpha1.NodePoolMembership{remains})
	assert.Equal(t, "deleted", records[0].Spec.Members["n"].SeenIn)

	assert.Equal(t, []string{"deleted"}, history.Forget("n", "1"))
	_, ok = membership.Remains("deleted", history)
	assert.False(t, ok)
}

func TestLargePoolsDegradeToACount(t *testing.T) {
	for name, tc := range map[string]struct {
		nodes, nameLength, moved, listed int
	}{
		"5,000 names of 63 characters":        {5000, 63, 0, 5000},
		"2,500 of the longest names":          {2500, 253, 1, 2500},
		"too many, of which the moved remain": {5000, 253, 2, 2},
		"too many that moved":                 {5000, 253, 5000, 0},
	} {
		t.Run(name, func(t *testing.T) {
			history := membership.NewHistory()
			nodes := make([]membership.Node, tc.nodes)
			for i := range nodes {
				nodes[i] = membership.Node{Name: fmt.Sprintf("%0*d", tc.nameLength, i), UID: fmt.Sprintf("%036d", i), Pool: "old", Yurthub: "cloud"}
				if i < tc.moved {
					history.Observe(nodes[i])
				}
			}
			spec := membership.Record("a", twoPools["a"], nodes, history).Spec

			assert.Equal(t, tc.nodes, spec.Count)
			assert.Len(t, spec.Sample, 3)
			assert.Len(t, spec.Members, tc.listed)
			assert.Equal(t, tc.listed < tc.nodes, spec.CountOnly)
			data, err := json.Marshal(spec)
			require.NoError(t, err)
			assert.LessOrEqual(t, len(data), membership.MaxRecordBytes)
		})
	}
}
