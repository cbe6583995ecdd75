package journal

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/openyurt/attributes"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

func nodeOf(t *testing.T, text string) *corev1.Node {
	var node corev1.Node
	require.NoError(t, yaml.UnmarshalStrict([]byte(text), &node))
	return &node
}

func TestTheStoredFormat(t *testing.T) {
	node := nodeOf(t, `
metadata:
  labels: {apps.openyurt.io/nodepool: a, tier: pool, site: pool}
  annotations:
    owner: me
    nodepool.openyurt.io/previous-attributes: '{"labels":{"tier":"pool","site":"pool"}}'
    yurtgate.io/own-attributes: '{"labels":{"tier":"own"}}'
spec:
  unschedulable: true
  taints: [{key: gpu, effect: NoSchedule}, {key: node.kubernetes.io/unschedulable, effect: NoSchedule}]`)
	var entry Entry
	entry.Begin(Converting, node, names.PoolLabel)
	require.NoError(t, entry.Write(node))

	assert.JSONEq(t, `{"version": 1, "phase": "Converting", "endCordoned": true, "before": {"labels": {"tier": "own"},
		"annotations": {"owner": "me"}, "taints": [{"key": "gpu", "effect": "NoSchedule"}], "pool": "a", "cordoned": true}}`,
		node.Annotations[Annotation])
	read, err := Read(node)
	require.NoError(t, err)
	assert.Equal(t, entry.Before, read.Before)
}

func TestAnUnreadableEntryIsAnError(t *testing.T) {
	for text, want := range map[string]string{
		``:                              "is unreadable",
		`null`:                          "is unreadable",
		`{"version":1,"phase":"Other"}`: "is unreadable",
		`{"version":2,"phase":{}}`:      "use a newer yurtgate",
	} {
		node := nodeOf(t, `{}`)
		node.Annotations = map[string]string{Annotation: text}
		_, err := Read(node)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestWhoseCordonItIs(t *testing.T) {
	const cordoned = `{spec: {unschedulable: true}}`
	for name, test := range map[string]struct {
		entry Entry
		phase Phase
		node  string
		want  bool
	}{
		"the administrator's":    {Entry{}, Converting, cordoned, true},
		"that of our failed run": {Entry{Phase: Converting}, Converting, cordoned, false},
		"that of OpenYurt's": {
			Entry{}, Converting,
			`{spec: {unschedulable: true}, status: {conditions: [{type: YurtNodeConversionFailed, reason: ConvertFailed}]}}`, false,
		},
		"set since the convert":       {Entry{Phase: Converted, Before: &Snapshot{}}, Reverting, cordoned, true},
		"lifted since the convert":    {Entry{Phase: Converted, Before: &Snapshot{Cordoned: true}}, Reverting, `{}`, true},
		"a revert after a failed run": {Entry{Phase: Converting, Before: &Snapshot{}}, Reverting, cordoned, false},
	} {
		test.entry.Begin(test.phase, nodeOf(t, test.node), names.PoolLabel)
		assert.Equal(t, test.want, test.entry.EndCordoned, name)
	}
}

// With yurtgate-sync's own-attributes job off, the snapshot is the only copy of a node's values.
func TestGiveBack(t *testing.T) {
	before := take(nodeOf(t, `
metadata: {labels: {tier: own, edited: own, deleted: own, node-restriction.kubernetes.io/tier: own}, annotations: {owner: own}}
spec: {taints: [{key: gpu, value: own, effect: NoSchedule}]}`), names.PoolLabel)
	node := nodeOf(t, `
metadata:
  labels: {tier: pool, site: pool, edited: later, added: later, node-restriction.kubernetes.io/tier: pool}
  annotations:
    owner: pool
    nodepool.openyurt.io/previous-attributes: >-
      {"labels": {"tier": "pool", "site": "pool", "edited": "pool", "node-restriction.kubernetes.io/tier": "pool"},
      "annotations": {"owner": "pool"},
      "taints": [{"key": "gpu", "value": "pool", "effect": "NoSchedule"}, {"key": "edge", "effect": "NoExecute"}]}
spec: {taints: [{key: gpu, value: pool, effect: NoSchedule}, {key: edge, effect: NoExecute}]}`)

	held, err := attributes.Held(node)
	require.NoError(t, err)
	attributes.Restore(node, before.Set, held, held, names.PoolLabel)

	assert.Equal(t, nodeOf(t, `
metadata: {labels: {tier: own, edited: later, added: later}, annotations: {owner: own}}
spec: {taints: [{key: gpu, value: pool, effect: NoSchedule}]}`), node)
	lost, changed := before.Differences(node, names.PoolLabel, held, "added")
	assert.Equal(t, []string{`label node-restriction.kubernetes.io/tier (was "own")`, `taint gpu:NoSchedule (was "own")`}, lost)
	assert.Equal(t, []string{"label deleted", "label edited"}, changed)
}

func TestWhoseZoneItIs(t *testing.T) {
	had := func(zone string) Entry {
		entry := Entry{Phase: Converted, Before: &Snapshot{}}
		entry.Before.Labels = map[string]string{corev1.LabelTopologyZone: zone}
		return entry
	}
	const member = "{metadata: {labels: {apps.openyurt.io/nodepool: a, topology.kubernetes.io/zone: "
	for name, test := range map[string]struct {
		entry      Entry
		node, want string
	}{
		"its own, and the pool's name": {had("a"), member + "a}}}", "a"},
		"OpenYurt's":                   {had(""), member + "a}}}", ""},
		"changed since the convert":    {had("a"), member + "b}}}", "b"},
		"removed since the convert":    {had("a"), "{metadata: {labels: {apps.openyurt.io/nodepool: a}}}", ""},
		"deleted after a release":      {had("a"), "{}", "a"},
		"unknown":                      {Entry{}, member + "a}}}", ""},
		"another pool's name":          {Entry{}, member + "b}}}", "b"},
		"kept by an interrupted run":   {Entry{Phase: Reverting, Zone: "b"}, "{}", "b"},
	} {
		test.entry.Begin(Reverting, nodeOf(t, test.node), names.PoolLabel)
		assert.Equal(t, test.want, test.entry.Zone, name)
	}
}
