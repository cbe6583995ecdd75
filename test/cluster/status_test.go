package cluster_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/cluster/install"
	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/test/testcluster"
)

func statusOf(t require.TestingT, pool string) (fleet outcome.Fleet) {
	ended := yurtgate(background, "status", pool, "-o", "json")
	require.Zero(t, ended.code, ended.stderr)
	require.NoError(t, json.Unmarshal([]byte(ended.stdout), &fleet))
	return fleet
}

// It is not parallel, since Gatekeeper drops events when many queue up.
func TestStatusTellsWhoWasRefusedWhat(t *testing.T) {
	require.NoError(t, admin.DeleteAllOf(background, &corev1.Event{}, client.InNamespace(install.DefaultGatekeeperNamespace)))
	pool := create(t, poolOf("glance", ""))
	node := create(t, nodeIn("glance", "glance-1"))
	busy := create(t, nodeIn("glance", "glance-2"))
	require.NoError(t, heartbeat(admin, node, 1))
	awaitAdopted(t, pool, "edge")

	relabel := func(user string, node *corev1.Node, to string) {
		by, err := cluster.ClientFor(user, "system:masters", testcluster.PastOpenYurt)
		require.NoError(t, err)
		// The API server asks again about a real patch if its cached node was stale, but never about a dry run.
		refusedBy(t, patch(by, node, setLabel(names.PoolLabel, to), client.DryRunAll), "node-pool-fixed", node.Name)
	}
	relabel("ana", node, "glance-a")
	relabel("ben", node, "glance-b")
	// Kubernetes counts this on Ana's event.
	relabel("cem", node, "glance-a")
	// From the tenth message on it combines them, and drops their annotations.
	for i := range 11 {
		relabel("dee", busy, fmt.Sprint("glance-", i))
	}

	var fleet outcome.Fleet
	eventually(t, func(c *assert.CollectT) {
		fleet = statusOf(c, "glance")
		var refusals []string
		counts := map[string]int{}
		for _, e := range fleet.Admission.Events {
			if e.Rule == "node-pool-fixed" {
				refusals = append(refusals, fmt.Sprintf("%s %q %s/%s", e.Action, e.User, e.Kind, e.Name))
				counts[e.User] = e.Count
			}
		}
		assert.ElementsMatch(c, []string{
			`deny "" Node/glance-2`, `deny "ana" Node/glance-1`, `deny "ben" Node/glance-1`, `deny "dee" Node/glance-2`,
		}, refusals)
		// Both Gatekeeper's webhook and ours send each request.
		assert.Equal(c, 4, counts["ana"])
		assert.Equal(c, 2, counts["ben"])
		// Their events race, so how many of the combined ones keep Dee's name varies. The first nine always do.
		assert.Equal(c, 2*11, counts["dee"]+counts[""])
		assert.GreaterOrEqual(c, counts["dee"], 2*9)
	})
	assert.False(t, fleet.Admission.Since.IsZero())
	assert.Equal(t, []string{"installed"}, fleet.Summary.Sources[0].Policy)

	table := yurtgate(background, "status", "glance").stdout
	assert.Regexp(t, `(?m)^glance +Edge +2 +1 `, table)
	assert.Regexp(t, `deny +node-pool-fixed +ana +Node/glance-1 +4\*`, table)
	assert.Contains(t, table, "They reach back to ")

	tryRelabel := func() error { return patch(admin, node, setLabel(names.PoolLabel, "glance-a"), client.DryRunAll) }
	withRuleLifted(t, "node-pool-fixed", func(c *assert.CollectT) {
		require.NoError(c, tryRelabel())
		assert.Regexp(c, `^LIFTED RULES\n  node-pool-fixed`, yurtgate(background, "status").stdout)
	})
	eventually(t, func(c *assert.CollectT) { refusedBy(c, tryRelabel(), "node-pool-fixed", node.Name) })
	eventually(t, func(c *assert.CollectT) {
		require.NoError(c, admin.DeleteAllOf(background, &corev1.Event{}, client.InNamespace(install.DefaultGatekeeperNamespace)))
		assert.Contains(c, yurtgate(background, "status").stdout, "--emit-admission-events=true")
	})
}

func TestStatusShowsATeamsRulesButNotDoctorsProbes(t *testing.T) {
	folder := t.TempDir()
	for _, args := range [][]string{{
		"rule", "new", "pool-owner", "--dir", folder, "--enforcement", "deny",
	}, {"rule", "build", "--dir", folder}} {
		ended := runOffline(args...)
		require.Zero(t, ended.code, ended.stderr)
	}
	// Kubernetes holds back further events about an object that has had many, so each run needs its own.
	name := fmt.Sprintf("a-probed-%t", inCompactForm)
	node := occupiedPool(t, name)
	applyUntilTheEnd(t, folder+"/templates")
	applyUntilTheEnd(t, folder+"/constraints")
	awaitHealthy(t)
	checks, _ := diagnose(t)
	require.Contains(t, resultOf(checks, "relabel-status").Detail, name)

	refusedBy(t, patch(admin, node, setLabel(names.PoolLabel, "other"), client.DryRunAll), "node-pool-fixed", name)
	eventually(t, func(c *assert.CollectT) {
		refusedBy(c, admin.Create(background, poolOf(name+"-unowned", ""), client.DryRunAll), "pool-owner", "names no owner")
	})
	eventually(t, func(c *assert.CollectT) {
		var fleet outcome.Fleet
		require.NoError(c, json.Unmarshal([]byte(yurtgate(background, "status", "-o", "json").stdout), &fleet))
		isOwnRule := func(e outcome.AdmissionEvent) bool { return e.Rule == "pool-owner" && e.Name == name+"-unowned" }
		assert.True(c, slices.ContainsFunc(fleet.Admission.Events, isOwnRule))
		var refusals []string
		for _, e := range fleet.Admission.Events {
			if e.Name == name && e.Action == "deny" {
				refusals = append(refusals, fmt.Sprintf("%s %s %d", e.Rule, e.User, e.Count))
			}
		}
		assert.Equal(c, []string{"node-pool-fixed tester 2"}, refusals)
	})
	assert.Contains(t, kubectl(t, "", "get", "events", "-A", "-o", "jsonpath={.items[*].message}"), "Doctor's probe: ", "they were there")
}
