package cluster_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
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
		object client.Object
		label  string
		broken *string
		want   string
	}{
		"YurtgateNodePoolFixed desired-disagrees": {member("advised-legacy"), names.DesiredPoolLabel, new("elsewhere"), ""},
		"YurtgateNodeRole bad-value":              {member("advised-role"), names.EdgeWorkerLabel, new("maybe"), "false"},
		"YurtgatePoolTypeLabel wrong-label":       {poolOf("advised-wrong", keptSpec), names.PoolTypeLabel, new("cloud"), "edge"},
		"YurtgatePoolTypeLabel missing-label":     {poolOf("advised-bare", keptSpec), names.PoolTypeLabel, nil, "edge"},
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
		require.NoError(t, patch(asController, fault.object, setLabel(fault.label, fault.broken)))
		findings := findingsOn(t, fault.object)
		require.Len(t, findings, 1, cause)
		require.Equal(t, strings.Fields(cause)[1], findings[0].Cause())
		labels, rest := get(t, fault.object).GetLabels(), allButLabels(t, fault.object)

		command := strings.Fields(findings[0].Command)
		require.Equal(t, "kubectl", command[0])
		kubectl(t, "", command[1:]...)

		assert.Empty(t, findingsOn(t, fault.object), cause)
		if labels = maps.Collect(maps.All(labels)); fault.want == "" {
			delete(labels, fault.label)
		} else {
			labels[fault.label] = fault.want
		}
		assert.Equal(t, labels, get(t, fault.object).GetLabels(), cause)
		assert.Equal(t, rest, allButLabels(t, fault.object), cause)
	}
}
