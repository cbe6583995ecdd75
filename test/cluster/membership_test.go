package cluster_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

func TestANodeCannotChangePool(t *testing.T) {
	t.Parallel()
	create(t, poolOf("fixed-a", ""))
	create(t, poolOf("fixed-b", ""))
	node := create(t, nodeIn("fixed-a", "fixed"))
	kubelet := kubeletOf(t, node.Name)

	refusedBy(t, patch(admin, node, setLabel(names.PoolLabel, "fixed-b")), "node-pool-fixed", "cannot move from pool fixed-a to fixed-b")
	refusedBy(t, patchStatus(kubelet, node, setLabel(names.PoolLabel, "fixed-b")), "node-pool-fixed", "cannot move")
	for _, none := range []any{nil, ""} {
		refusedBy(t, patch(admin, node, setLabel(names.PoolLabel, none)), "node-pool-fixed", "cannot leave pool fixed-a")
		refusedBy(t, patchStatus(kubelet, node, setLabel(names.PoolLabel, none)), "node-pool-fixed", "a kubelet cannot release")
	}
	refusedBy(t, patchStatus(kubelet, node, setLabel(names.DesiredPoolLabel, "fixed-b")), "node-pool-fixed", "desired-nodepool says fixed-b")
	assert.Equal(t, node.Labels, get(t, node).Labels)

	release(t, node, "fixed-a")
	refusedBy(t, patch(admin, node, setLabel(names.PoolLabel, "fixed-b")), "node-pool-fixed", "was released from pool fixed-a")
	refusedBy(t, patchStatus(kubelet, node, setLabel(names.PoolLabel, "fixed-b")), "node-pool-fixed", "was released from pool fixed-a")
	require.NoError(t, patch(admin, node, setLabel(names.PoolLabel, "fixed-a")))
}

func TestAnOccupiedPoolCannotBeDeleted(t *testing.T) {
	t.Parallel()
	pool := poolOf("occupied", "")
	pool.SetLabels(map[string]string{"test": "occupied"})
	create(t, pool)
	create(t, nodeIn("occupied", "occupant"))
	awaitOccupied(t, pool, "1 node")

	refusedBy(t, admin.Delete(background, pool), "pool-occupied", "NodePool occupied cannot be deleted: it has 1 node (occupant)")
	err := admin.DeleteAllOf(background, poolOf("", ""), client.MatchingLabels{"test": "occupied"})
	refusedBy(t, err, "pool-occupied", "NodePool occupied cannot be deleted")
	assert.Nil(t, get(t, pool).GetDeletionTimestamp())
}

func TestATerminatingPoolTakesNoNodeAndKeepsItsFinalizer(t *testing.T) {
	t.Parallel()
	pool := create(t, poolOf("leaving", ""))
	node := create(t, nodeIn("leaving", "straggler"))
	eventually(t, func(c *assert.CollectT) { assert.Contains(c, get(c, pool).GetFinalizers(), names.Finalizer) })
	require.NoError(t, asController.Delete(background, pool)) // as if it had won a race with the join

	eventually(t, func(c *assert.CollectT) {
		refusedBy(c, admin.Create(background, nodeIn("leaving", "latecomer"), client.DryRunAll), "node-pool-terminating", "leaving")
	})
	awaitOccupied(t, pool, "1 node")
	refusedBy(t, replacePool("leaving"), "pool-occupied", "must keep its finalizer")
	awaitEvent(t, pool, "Occupied")

	require.NoError(t, admin.Delete(background, node))
	awaitGone(t, pool)
	awaitGone(t, recordOf("leaving"))
}

func TestAPoolGoesOnceItsNodeIsReleased(t *testing.T) {
	t.Parallel()
	pool := create(t, poolOf("emptied", ""))
	node := create(t, nodeIn("emptied", "released"))
	awaitOccupied(t, pool, "1 node")

	release(t, node, "emptied")
	awaitDeletable(t, pool)
	require.NoError(t, admin.Delete(background, pool))
	awaitGone(t, pool)

	eventually(t, func(c *assert.CollectT) {
		remains := get(c, recordOf("emptied")).Spec
		assert.Equal(c, v1alpha1.FormatHistory, remains.Format)
		assert.Equal(c, map[string]string{"released": string(node.UID)}, remains.Departed)
	})
	require.NoError(t, admin.Delete(background, node))
	awaitGone(t, recordOf("emptied"))
}

func TestANodeMovesByRegisteringAgain(t *testing.T) {
	t.Parallel()
	from := create(t, poolOf("moving-from", ""))
	create(t, poolOf("moving-to", ""))
	node := create(t, nodeIn("moving-from", "mover"))
	awaitOccupied(t, from, "1 node")

	require.NoError(t, admin.Delete(background, node))
	again := nodeIn("moving-to", "mover")
	require.NoError(t, kubeletOf(t, "mover").Create(background, again))

	eventually(t, func(c *assert.CollectT) {
		assert.Equal(c, map[string]v1alpha1.Member{"mover": {UID: string(again.UID)}}, get(c, recordOf("moving-to")).Spec.Members)
		assert.Empty(c, get(c, recordOf("moving-from")).Spec.Departed)
	})
	awaitDeletable(t, from)
}

func TestAControlPlaneNodeCannotJoinAnEdgePool(t *testing.T) {
	t.Parallel()
	create(t, poolOf("no-control-plane", "type: Edge"))
	node := nodeIn("", "control-plane-outside")
	node.Labels["node-role.kubernetes.io/control-plane"] = ""
	create(t, node)
	eventually(t, func(c *assert.CollectT) {
		refusedBy(c, patch(admin, node, setLabel(names.PoolLabel, "no-control-plane"), client.DryRunAll), "node-role", "is a control-plane node")
	})

	inside := create(t, nodeIn("no-control-plane", "control-plane-inside"))
	require.NoError(t, patch(admin, inside, setLabel("node-role.kubernetes.io/control-plane", "")))
	awaitAuditFinding(t, "node-role", "Node control-plane-inside is a control-plane node in the Edge pool")
}

func TestAJoinStraightAfterItsPoolsCreationIsAdmitted(t *testing.T) {
	t.Parallel()
	kubelet, node := kubeletOf(t, "eager"), nodeIn("fresh", "eager")
	pool := create(t, poolOf("fresh", ""))
	require.NoError(t, kubelet.Create(background, node))
	t.Cleanup(func() { purge(t, node) })
	awaitOccupied(t, pool, "1 node (eager)")
}

const foreignTemplate = `
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata: {name: foreignban}
spec:
  crd: {spec: {names: {kind: ForeignBan}}}
  targets:
    - target: admission.k8s.gatekeeper.sh
      rego: |
        package foreignban
        violation[{"msg": "banned"}] { true }
`

const foreignConstraint = `
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: ForeignBan
metadata: {name: foreign}
spec: {match: {name: banned, kinds: [{apiGroups: [""], kinds: [ConfigMap]}]}}
`

func TestAViolatorOfAForeignConstraintCanStillBeDeleted(t *testing.T) {
	t.Parallel()
	violator := create(t, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "banned"}})
	kubectl(t, foreignTemplate, "apply", "-f", "-")
	t.Cleanup(func() { kubectl(t, foreignConstraint+"---"+foreignTemplate, "delete", "-f", "-") })
	eventually(t, func(c *assert.CollectT) { kubectl(c, foreignConstraint, "apply", "-f", "-") })
	eventually(t, func(c *assert.CollectT) {
		refusedBy(c, patch(admin, violator, setLabel("a", "b"), client.DryRunAll), "foreign", "banned")
	})

	require.NoError(t, admin.Delete(background, violator))
}

func awaitEvent(t testing.TB, about client.Object, reason string) {
	t.Helper()
	eventually(t, func(c *assert.CollectT) {
		var events corev1.EventList
		require.NoError(c, admin.List(background, &events, client.MatchingFields{"involvedObject.uid": string(about.GetUID()), "reason": reason}))
		assert.NotEmpty(c, events.Items)
	})
}
