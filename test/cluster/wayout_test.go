package cluster_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
)

// causesWithACommand lists them as "kind cause".
func causesWithACommand(t *testing.T) (found []string) {
	p, err := pack.Load(pack.Options{})
	require.NoError(t, err)
	for kind, template := range p.Templates {
		var causes []policy.Cause
		require.NoError(t, json.Unmarshal([]byte(template.Annotations[policy.CausesAnnotation]), &causes))
		for _, cause := range slices.DeleteFunc(causes, func(c policy.Cause) bool { return c.Command == "" }) {
			for _, id := range cause.IDs {
				found = append(found, kind+" "+id)
			}
		}
	}
	return found
}

func findingsOn(t *testing.T, object client.Object) []outcome.Finding {
	findings := decodeReport(t, yurtgate(background, "audit", "-o", "json")).Findings
	return slices.DeleteFunc(findings, func(f outcome.Finding) bool { return f.Name != object.GetName() })
}

// allButLabels is what a command must leave alone.
func allButLabels(t *testing.T, object client.Object) client.Object {
	stored := get(t, object)
	stored.SetLabels(nil)
	stored.SetResourceVersion("")
	stored.SetManagedFields(nil)
	return stored
}

func TestEachCommandClearsItsFindingAndLosesNothing(t *testing.T) {
	const keptSpec = "{type: Edge, interConnectivity: true, leaderReplicas: 3, labels: {site: kept}}"
	member := func(name string) client.Object {
		node := ownersNode("advised", name)
		node.Labels[names.EdgeWorkerLabel] = "false"
		return node
	}
	// The label is broken with a value, or with nil for its removal. It should end as want, or "" for gone.
	faults := map[string]struct {
		rule   string
		object client.Object
		label  string
		broken *string
		want   string
	}{
		"YurtgateNodePoolFixed desired-disagrees": {"node-pool-fixed", member("advised-legacy"), names.DesiredPoolLabel, new("elsewhere"), ""},
		"YurtgateNodeRole bad-value":              {"node-role", member("advised-role"), names.EdgeWorkerLabel, new("maybe"), "false"},
		"YurtgatePoolTypeLabel wrong-label": {
			"pool-type-label", poolOf("advised-wrong", keptSpec), names.PoolTypeLabel, new("cloud"), "edge",
		},
		"YurtgatePoolTypeLabel missing-label": {"pool-type-label", poolOf("advised-bare", keptSpec), names.PoolTypeLabel, nil, "edge"},
	}
	require.ElementsMatch(t, causesWithACommand(t), slices.Collect(maps.Keys(faults)))

	awaitDeletable(t, create(t, poolOf("advised", "type: Cloud")))
	for _, fault := range faults {
		// This client's writes get OpenYurt's defaults.
		eventually(t, func(c *assert.CollectT) { require.NoError(c, cluster.Client.Create(background, fault.object)) })
		t.Cleanup(func() { purge(t, fault.object) })
		if fault.label == names.PoolTypeLabel {
			awaitDeletable(t, fault.object)
		}
	}
	awaitOccupied(t, poolOf("advised", ""), "2 nodes")
	// It would add the missing label by itself.
	stopController(t)

	for cause, fault := range faults {
		withRuleLifted(t, fault.rule, func(c *assert.CollectT) {
			require.NoError(c, patch(admin, fault.object, setLabel(fault.label, fault.broken)))
		})
		findings := findingsOn(t, fault.object)
		require.Len(t, findings, 1, cause)
		require.Equal(t, strings.Fields(cause)[1], findings[0].Cause())
		labels, rest := get(t, fault.object).GetLabels(), allButLabels(t, fault.object)

		command := strings.Fields(findings[0].Command)
		require.Equal(t, "kubectl", command[0])
		kubectl(t, "", command[1:]...)

		assert.Empty(t, findingsOn(t, fault.object), cause)
		labels = maps.Collect(maps.All(labels))
		if fault.want == "" {
			delete(labels, fault.label)
		} else {
			labels[fault.label] = fault.want
		}
		assert.Equal(t, labels, get(t, fault.object).GetLabels(), cause)
		assert.Equal(t, rest, allButLabels(t, fault.object), cause)
	}
}

// poolWithReservedKey returns two nodes that took a reserved label from their pool before any rule or record was there.
func poolWithReservedKey(t *testing.T, name, key, value string) []*corev1.Node {
	pool := poolOf(name, fmt.Sprintf("{type: Cloud, labels: {%s: %s}}", key, value))
	withRuleLifted(t, "pool-spec", func(c *assert.CollectT) { require.NoError(c, cluster.Client.Create(background, pool)) })
	t.Cleanup(func() { purge(t, pool) })
	nodes := []*corev1.Node{nodeIn(name, name+"-1"), nodeIn(name, name+"-2")}
	for _, node := range nodes {
		node.Labels[key] = value
		node.Annotations = map[string]string{names.PreviousAttributes: fmt.Sprintf(`{"labels":{%q:%q}}`, key, value)}
		create(t, node)
	}
	awaitOccupied(t, pool, "2 nodes")
	runOpenYurt(t, time.Second)
	return nodes
}

// dropReservedKey returns once OpenYurt has written to every node.
func dropReservedKey(t *testing.T, pool string, nodes []*corev1.Node) {
	kubectl(t, "", "patch", "nodepool", pool, "--type=merge", "-p", `{"spec":{"labels":null}}`)
	for _, node := range nodes {
		eventually(t, func(c *assert.CollectT) { assert.Equal(c, "{}", get(c, node).Annotations[names.PreviousAttributes]) })
	}
	assert.Empty(t, findingsOn(t, poolOf(pool, "")))
}

func TestTheWayOutOfAReservedKeyLeavesEachNodeItsLabel(t *testing.T) {
	wayOutOf := func(t *testing.T, pool string) string {
		findings := findingsOn(t, poolOf(pool, ""))
		require.Len(t, findings, 1)
		require.Equal(t, "reserved-key", findings[0].Cause())
		return findings[0].WayOut
	}
	t.Run("the hostname", func(t *testing.T) {
		nodes := poolWithReservedKey(t, "one-name", corev1.LabelHostname, "shared")
		require.Contains(t, wayOutOf(t, "one-name"), "`yurtgate check --before OLD --after NEW --live`")
		manifest := func(labels string) string {
			path := filepath.Join(t.TempDir(), "pool.yaml")
			text := "---\n{apiVersion: apps.openyurt.io/v1beta2, kind: NodePool, metadata: {name: one-name}, spec: {type: Cloud" + labels + "}}"
			require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
			return path
		}
		shown := yurtgate(background, "check", "--before",
			manifest(", labels: {kubernetes.io/hostname: shared}"), "--after", manifest(""), "--live")
		for _, text := range []string{corev1.LabelHostname, nodes[0].Name, nodes[1].Name} {
			assert.Contains(t, shown.stdout, text, shown.stderr)
		}

		dropReservedKey(t, "one-name", nodes)
		for _, node := range nodes {
			kubectl(t, "", "label", "node", node.Name, corev1.LabelHostname+"="+node.Name)
		}
		for _, node := range nodes {
			assert.Equal(t, map[string]string{names.PoolLabel: "one-name", corev1.LabelHostname: node.Name}, get(t, node).Labels)
		}
	})
	t.Run("the pool label", func(t *testing.T) {
		nodes := poolWithReservedKey(t, "self-named", names.PoolLabel, "self-named")
		require.Contains(t, wayOutOf(t, "self-named"), "`"+names.DesiredPoolLabel+"=POOL`")
		members := []string{"label", "nodes", "-l", names.PoolLabel + "=self-named"}
		kubectl(t, "", append(members, names.DesiredPoolLabel+"=self-named")...)
		dropReservedKey(t, "self-named", nodes)
		kubectl(t, "", append(members, names.DesiredPoolLabel+"-")...)
		for _, node := range nodes {
			assert.Equal(t, map[string]string{names.PoolLabel: "self-named"}, get(t, node).Labels)
		}
	})
}
