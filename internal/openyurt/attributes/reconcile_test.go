package attributes_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/openyurt/attributes"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// sketch is a node in short: its attributes, what the pool holds, and the record, each as YAML.
type sketch struct{ has, held, own string }

func setOf(t *testing.T, text string) attributes.Set {
	var set attributes.Set
	require.NoError(t, yaml.UnmarshalStrict([]byte(text), &set))
	return set
}

func (s sketch) node(t *testing.T) *corev1.Node {
	has := setOf(t, s.has)
	node := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Labels: has.Labels, Annotations: has.Annotations}, Spec: corev1.NodeSpec{Taints: has.Taints},
	}
	for key, text := range map[string]string{names.PreviousAttributes: s.held, names.OwnAttributes: s.own} {
		if text != "" {
			metav1.SetMetaDataAnnotation(&node.ObjectMeta, key, setOf(t, text).String())
		}
	}
	return node
}

func TestReconcile(t *testing.T) {
	const (
		gold, silver, bronze = "labels: {tier: gold}\n", "labels: {tier: silver}\n", "labels: {tier: bronze}\n"
		ownTaint             = "taints: [{key: k, value: own, effect: NoSchedule}]\n"
		poolTaint            = "taints: [{key: k, value: pool, effect: NoSchedule}]\n"
		marked               = "annotations: {yurtgate.io/released-from: a}\n"
		inPool               = "labels: {apps.openyurt.io/nodepool: a}\n"
		noPool               = "no pool"
	)
	for name, tc := range map[string]struct {
		before  sketch
		claims  string
		after   sketch
		waiting bool
	}{
		"nothing in common":             {sketch{has: gold}, "annotations: {tier: x}", sketch{has: gold}, false},
		"a claimed key is recorded":     {sketch{has: gold}, silver, sketch{has: gold, own: gold}, true},
		"an equal value too":            {sketch{has: gold}, gold, sketch{has: gold, own: gold}, true},
		"the record follows an edit":    {sketch{has: bronze, own: gold}, silver, sketch{has: bronze, own: bronze}, true},
		"a withdrawn claim":             {sketch{has: gold, own: gold}, "", sketch{has: gold}, false},
		"the pool's value is never own": {sketch{has: silver, held: silver}, silver, sketch{has: silver, held: silver}, false},
		"nor an edit while it is held":  {sketch{bronze, silver, gold}, silver, sketch{bronze, silver, gold}, false},
		"nothing returns while held":    {sketch{"", silver, gold}, "", sketch{"", silver, gold}, true},
		"a dropped key returns":         {sketch{"", "{}", gold}, "", sketch{has: gold, held: "{}"}, false},
		"but overwrites nothing":        {sketch{bronze, "{}", gold}, "", sketch{has: bronze, held: "{}"}, false},
		"dropped and claimed again":     {sketch{"", "{}", gold}, silver, sketch{"", "{}", gold}, true},
		"a taint of another effect":     {sketch{has: ownTaint}, "taints: [{key: k, effect: NoExecute}]", sketch{has: ownTaint}, false},

		"a release": {
			sketch{silver + poolTaint + marked, silver + poolTaint, gold}, noPool, sketch{has: gold + marked}, false,
		},
		"a release keeps an edit":          {sketch{bronze + marked, silver, gold}, noPool, sketch{has: bronze + marked}, false},
		"a release duplicates no taint":    {sketch{ownTaint + marked, poolTaint, ownTaint}, noPool, sketch{has: ownTaint + marked}, false},
		"a release never rejoins":          {sketch{marked, inPool, inPool}, noPool, sketch{has: marked}, false},
		"a node that left with a record":   {sketch{silver, silver, gold}, noPool, sketch{has: gold}, false},
		"a node that left before all this": {sketch{has: silver, held: silver}, noPool, sketch{has: silver, held: silver}, false},
		"the record never holds itself": {
			sketch{silver, silver, gold}, silver + "annotations: {yurtgate.io/own-attributes: x}", sketch{silver, silver, gold}, false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			var claims *attributes.Set
			if tc.claims != noPool {
				claims = new(setOf(t, tc.claims))
			}
			node := tc.before.node(t)
			waiting, err := attributes.Reconcile(node, claims, names.PoolLabel)
			require.NoError(t, err)
			assert.Equal(t, tc.waiting, waiting)
			assert.Equal(t, tc.after.node(t).String(), node.String())
		})
	}
}

func TestReconcileLeavesANodeWithUnreadableBookkeepingAlone(t *testing.T) {
	for _, annotation := range []string{names.OwnAttributes, names.PreviousAttributes} {
		node := sketch{has: "{labels: {tier: gold}, annotations: {yurtgate.io/released-from: a}}"}.node(t)
		node.Annotations[annotation] = `{"labels":`
		for _, claims := range []*attributes.Set{nil, {Labels: map[string]string{"tier": "silver"}}} {
			updated := node.DeepCopy()
			_, err := attributes.Reconcile(updated, claims, names.PoolLabel)
			require.ErrorContains(t, err, annotation+" is unreadable")
			assert.Equal(t, node, updated)
		}
	}
}
