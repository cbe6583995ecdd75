package cluster_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/test/poolcontroller"
)

// runOpenYurt runs the stand-in for its pool controller until the test ends. That writes to every pool's nodes.
func runOpenYurt(t testing.TB, backOff time.Duration) {
	config, err := cluster.ConfigFor(poolcontroller.User, "system:masters")
	require.NoError(t, err)
	ctx, stop := context.WithCancel(background)
	ended := make(chan error)
	go func() { ended <- poolcontroller.Run(ctx, config, backOff) }()
	t.Cleanup(func() {
		stop()
		assert.NoError(t, <-ended)
	})
}

const (
	claimAll  = `{labels: {tier: pool, site: pool}, annotations: {owner: pool}, taints: [{key: gpu, value: pool, effect: NoSchedule}]}`
	claimNone = `{spec: {labels: null, annotations: null, taints: null}}`
)

// ownersNode has a value of its own for three of the keys in claimAll.
func ownersNode(pool, name string) *corev1.Node {
	node := nodeIn(pool, name)
	node.Labels["tier"] = "own"
	node.Annotations = map[string]string{"owner": "own"}
	node.Spec.Taints = []corev1.Taint{{Key: "gpu", Value: "own", Effect: corev1.TaintEffectNoSchedule}}
	return node
}

func awaitTakenOver(t testing.TB, node *corev1.Node) {
	t.Helper()
	eventually(t, func(c *assert.CollectT) { assert.Equal(c, "pool", get(c, node).Labels["tier"]) })
}

// awaitGivenBack waits for the node as it was created, but for the annotations named.
func awaitGivenBack(t testing.TB, node *corev1.Node, bookkeeping map[string]string) {
	t.Helper()
	bookkeeping["owner"] = "own"
	eventually(t, func(c *assert.CollectT) {
		stored := get(c, node)
		delete(stored.Labels, names.PoolLabel)
		assert.Equal(c, map[string]string{"tier": "own"}, stored.Labels)
		assert.Equal(c, bookkeeping, stored.Annotations)
		assert.ElementsMatch(c, node.Spec.Taints, stored.Spec.Taints)
	})
}

func TestOwnAttributesReturn(t *testing.T) {
	runOpenYurt(t, time.Hour)
	pool := create(t, poolOf("giving", claimAll))
	stays, leaves := create(t, ownersNode("giving", "giving-stays")), create(t, ownersNode("giving", "giving-leaves"))
	plain := create(t, nodeIn("giving", "giving-plain"))
	for _, node := range []*corev1.Node{stays, leaves, plain} {
		awaitTakenOver(t, node)
	}

	refusedBy(t, patch(admin, stays, setAnnotation(names.PreviousAttributes, "{}")), "node-own-attributes", "could lose its own value")

	release(t, leaves, "giving")
	awaitGivenBack(t, leaves, map[string]string{names.ReleasedFrom: "giving"})
	require.NoError(t, patch(admin, pool, claimNone))
	awaitGivenBack(t, stays, map[string]string{names.PreviousAttributes: "{}"})

	for _, writer := range get(t, plain).ManagedFields {
		assert.NotEqual(t, names.Controller, writer.Manager, "a node with nothing in common with its pool gets no write")
	}
}

func TestAnOwnValueTooLargeToCopyReturnsToo(t *testing.T) {
	runOpenYurt(t, time.Hour)
	pool, large := create(t, poolOf("bulky", claimAll)), strings.Repeat("x", 135_000)
	node := ownersNode("bulky", "bulky")
	node.Annotations["owner"] = large
	awaitTakenOver(t, create(t, node))

	require.NoError(t, patch(admin, pool, claimNone))
	eventually(t, func(c *assert.CollectT) { assert.Len(c, get(c, node).Annotations["owner"], len(large)) })
}

func TestAValueWithNoRoomOnRecordIsFoundByTheAudit(t *testing.T) {
	t.Parallel()
	create(t, poolOf("crammed", claimAll))
	node := ownersNode("crammed", "crammed")
	node.Annotations["owner"] = strings.Repeat(`"`, 135_000)
	create(t, node)

	awaitEvent(t, node, "AttributesNotWritten")
	awaitAuditFinding(t, "node-own-attributes", "Node crammed has no room in its annotations to record its own annotation owner")
	assert.Equal(t, node.ResourceVersion, get(t, node).ResourceVersion)
}

func TestOwnAttributesSurviveOutages(t *testing.T) {
	runOpenYurt(t, time.Hour) // only a change to a node makes it retry
	pool := create(t, poolOf("waiting", ""))
	node := create(t, ownersNode("waiting", "waiting"))

	stopController(t)
	require.NoError(t, patch(admin, pool, "spec: "+claimAll))
	takeOver := setAnnotation(names.PreviousAttributes, `{"labels":{"tier":"pool"}}`)
	refusedBy(t, patch(admin, node, takeOver, client.DryRunAll), "node-own-attributes", "label tier is not on record yet")

	stopGatekeeper(t)
	joiner := create(t, ownersNode("waiting", "waiting-joiner"))
	require.NoError(t, cluster.Controller.Start(background))
	eventually(t, func(c *assert.CollectT) { assert.Contains(c, get(c, joiner).Annotations, names.OwnAttributes) })
	eventually(t, func(c *assert.CollectT) {
		assert.Contains(c, get(c, node).Annotations[names.NudgedAt]+get(c, joiner).Annotations[names.NudgedAt], "T")
	})
	assert.Equal(t, "own", get(t, node).Labels["tier"])

	require.NoError(t, cluster.Gatekeeper.Start(background))
	awaitTakenOver(t, node)
	awaitTakenOver(t, joiner)
	require.NoError(t, patch(admin, pool, claimNone))
	awaitGivenBack(t, node, map[string]string{names.PreviousAttributes: "{}"})
	awaitGivenBack(t, joiner, map[string]string{names.PreviousAttributes: "{}"})
}

func TestOnlyTheControllerKeepsTheRecord(t *testing.T) {
	t.Parallel()
	create(t, poolOf("forging", ""))
	node := create(t, nodeIn("forging", "forging"))
	forged := setAnnotation(names.OwnAttributes, `{"labels":{"node-restriction.kubernetes.io/trusted":"true"}}`)

	refusedBy(t, patchStatus(kubeletOf(t, "forging"), node, forged), "node-own-attributes", "a kubelet cannot write")
	refusedBy(t, patch(admin, node, forged), "node-own-attributes", "only yurtgate-sync changes")
}

func TestAnUnreadableRecordIsReportedAndKept(t *testing.T) {
	t.Parallel()
	create(t, poolOf("garbled", claimAll))
	node := ownersNode("garbled", "garbled")
	node.Annotations[names.OwnAttributes] = `{"labels":`
	create(t, node)

	awaitEvent(t, node, "UnreadableAttributes")
	awaitAuditFinding(t, "node-own-attributes", "Node garbled has an unreadable annotation")
	assert.Equal(t, node.ResourceVersion, get(t, node).ResourceVersion)

	require.NoError(t, patch(admin, node, setAnnotation(names.OwnAttributes, nil)))
	eventually(t, func(c *assert.CollectT) {
		assert.Contains(c, get(c, node).Annotations[names.OwnAttributes], `"tier":"own"`)
	})
}
