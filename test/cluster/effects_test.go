package cluster_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// checkLive judges a change between two texts against the cluster.
func checkLive(t require.TestingT, folder, before, after string) outcome.Report {
	var args []string
	for name, text := range map[string]string{"before": before, "after": after} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
		args = append(args, "--"+name, filepath.Join(folder, name))
	}
	return decodeReport(t, yurtgate(background, append([]string{"check", "--live", "-o", "json"}, args...)...))
}

// attributesOn returns what some nodes have, keyed as "node attribute key", without anyone's bookkeeping.
func attributesOn(t require.TestingT, nodes []*corev1.Node) map[string]string {
	all := map[string]string{}
	for _, node := range nodes {
		stored := get(t, node)
		for key, value := range stored.Labels {
			all[node.Name+" label "+key] = value
		}
		for key, value := range stored.Annotations {
			if key != names.PreviousAttributes && !strings.HasPrefix(key, "yurtgate.io/") {
				all[node.Name+" annotation "+key] = value
			}
		}
		for _, taint := range stored.Spec.Taints {
			all[node.Name+" taint "+taint.Key+":"+string(taint.Effect)] = taint.Value
		}
	}
	return all
}

func TestPredictedEffectsComeTrue(t *testing.T) {
	runOpenYurt(t, time.Hour)
	manifest := func(spec string) string {
		return "{apiVersion: apps.openyurt.io/v1beta2, kind: NodePool, metadata: {name: foreseen}, spec: {type: Cloud, " + spec + "}}"
	}
	current, folder := manifest(""), t.TempDir()
	kubectl(t, current, "apply", "-f", "-")
	t.Cleanup(func() { purge(t, poolOf("foreseen", "")) })
	create(t, poolOf("unforeseen", "type: Cloud"))
	nodes := []*corev1.Node{
		create(t, ownersNode("foreseen", "foreseen-owner")), create(t, nodeIn("foreseen", "foreseen-plain")),
		create(t, ownersNode("unforeseen", "foreseen-other")),
	}

	changes := map[string]bool{}
	for _, spec := range []string{
		claimAll[1 : len(claimAll)-1],
		`labels: {tier: next, site: pool}, annotations: {owner: pool}, taints: [{key: ` +
			`gpu, value: pool, effect: NoSchedule}, {key: closed, effect: NoExecute}]`,
		`labels: {site: pool, rack: one}, taints: [{key: closed, value: now, effect: NoExecute}]`,
		``,
	} {
		want := attributesOn(t, nodes)
		was := maps.Clone(want)
		r := checkLive(t, folder, current, manifest(spec))
		require.Empty(t, r.Findings)
		for _, effect := range r.Effects {
			key := strings.Join([]string{effect.Name, effect.Details.Attribute, effect.Details.Key}, " ")
			from, had := was[key]
			require.Equal(t, had, effect.Details.From != nil, effect.Message)
			require.True(t, !had || from == *effect.Details.From, effect.Message)
			delete(want, key)
			if effect.Details.To != nil {
				want[key] = *effect.Details.To
			}
			changes[effect.Details.Change] = true
		}
		require.NotEqual(t, want, was, "no effect was predicted for %s", spec)

		current = manifest(spec)
		kubectl(t, current, "apply", "-f", "-")
		eventually(t, func(c *assert.CollectT) { assert.Equal(c, want, attributesOn(c, nodes), spec) })
	}
	assert.Equal(t, map[string]bool{"gain": true, "lose": true, "change": true, "take-over": true, "return": true}, changes)
}

const freezeTemplate = `
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  name: poolfreeze
  annotations:
    metadata.gatekeeper.sh/requires-sync-data: '[[{"groups": [""], "versions": ["v1"], "kinds": ["ConfigMap"]}]]'
spec:
  crd: {spec: {names: {kind: PoolFreeze}}}
  targets:
    - target: admission.k8s.gatekeeper.sh
      rego: |
        package poolfreeze
        violation[{"msg": "Pools are frozen."}] { data.inventory.namespace["default"].v1.ConfigMap.freeze }
---
apiVersion: syncset.gatekeeper.sh/v1alpha1
kind: SyncSet
metadata: {name: poolfreeze}
spec: {gvks: [{group: "", version: v1, kind: ConfigMap}]}
`

const freezeConstraint = `
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: PoolFreeze
metadata: {name: freeze}
spec: {match: {name: frozen*, kinds: [{apiGroups: [apps.openyurt.io], kinds: [NodePool]}]}}
`

func TestCheckReadsWhatAUsersTemplateLooksUp(t *testing.T) {
	const pool = "{apiVersion: apps.openyurt.io/v1beta2, kind: NodePool, metadata: {name: frozen-new}, spec: {type: Edge}}"
	folder := t.TempDir()
	create(t, poolOf("frozen-old", "type: Edge"))
	create(t, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "freeze"}})
	kubectl(t, freezeTemplate, "apply", "-f", "-")
	t.Cleanup(func() { kubectl(t, freezeConstraint+"---"+freezeTemplate, "delete", "-f", "-") })
	eventually(t, func(c *assert.CollectT) { kubectl(c, freezeConstraint, "apply", "-f", "-") })
	eventually(t, func(c *assert.CollectT) {
		refusedBy(c, admin.Create(background, poolOf("frozen-new", "type: Edge"), client.DryRunAll), "freeze", "Pools are frozen.")
	})

	r := checkLive(t, folder, "", pool)
	assert.Len(t, findingsUnder(r, "freeze"), 1)
	assert.Empty(t, r.Summary.Sources[0].NotEvaluated)
	assert.Len(t, findingsUnder(decodeReport(t, yurtgate(background, "audit", "-o", "json")), "freeze"), 1)

	kubectl(t, "", "annotate", "constrainttemplate", "poolfreeze", "metadata.gatekeeper.sh/requires-sync-data-")
	r = checkLive(t, folder, "", pool)
	assert.Empty(t, findingsUnder(r, "freeze"))
	require.Len(t, r.Summary.Sources[0].NotEvaluated, 1)
	assert.Equal(t, "freeze", r.Summary.Sources[0].NotEvaluated[0].Rule)
}

func TestPredictedViolationsAreThoseOfTheNextAudit(t *testing.T) {
	const constraint = `{apiVersion: constraints.gatekeeper.sh/v1beta1, kind: YurtgateNodePoolRequired, metadata: {name: strays},
  spec: {enforcementAction: warn, match: {name: stray-*, kinds: [{apiGroups: [""], kinds: [Node]}]}}}`
	create(t, poolOf("strays", "type: Cloud"))
	create(t, nodeIn("strays", "stray-not"))
	create(t, nodeIn("", "stray-one"))

	effects := checkLive(t, t.TempDir(), "", constraint).Effects
	require.Len(t, effects, 1)
	assert.Equal(t, "stray-one newly violates strays, at warn", effects[0].Name+" "+effects[0].Summary)

	kubectl(t, constraint, "apply", "-f", "-")
	t.Cleanup(func() { kubectl(t, constraint, "delete", "-f", "-") })
	eventually(t, func(c *assert.CollectT) {
		assert.Equal(c, "stray-one", kubectl(c, "", "get", "yurtgatenodepoolrequired", "strays", "-o", "jsonpath={.status.violations[*].name}"))
	})
}
