package cluster_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

func ourWebhooks() *admissionv1.ValidatingWebhookConfiguration {
	return &admissionv1.ValidatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: names.Webhooks}}
}

func failsClosed(t require.TestingT, err error, webhook string) {
	require.ErrorContains(t, err, fmt.Sprintf("failed calling webhook %q", webhook))
}

func heartbeat(kubelet client.Client, node *corev1.Node, beat int) error {
	return patchStatus(kubelet, node, fmt.Sprintf(`{status: {conditions: [{type: Ready, status: "True", message: beat %d}]}}`, beat))
}

func TestWithGatekeeperStopped(t *testing.T) {
	pool := create(t, poolOf("outage", ""))
	member := nodeIn("outage", "outage-member")
	member.Labels[names.HostNetworkKey] = "true"
	create(t, member)
	legacy := nodeIn("", "outage-legacy")
	legacy.Labels[names.DesiredPoolLabel] = "outage"
	create(t, legacy)
	released := create(t, nodeIn("outage", "outage-released"))
	release(t, released, "outage")
	bare := create(t, nodeIn("", "outage-bare"))
	stopGatekeeper(t)

	for name, tc := range map[string]struct {
		node    *corev1.Node
		change  string
		refused bool
	}{
		"a relabel":                          {member, setLabel(names.PoolLabel, "other"), true},
		"removing the label":                 {member, setLabel(names.PoolLabel, nil), true},
		"emptying the label":                 {member, setLabel(names.PoolLabel, ""), true},
		"removing all labels":                {member, `{metadata: {labels: null}}`, true},
		"removing the hostnetwork label":     {member, setLabel(names.HostNetworkKey, nil), true},
		"a release mark":                     {member, setAnnotation(names.ReleasedFrom, "outage"), true},
		"propagation":                        {member, setAnnotation(names.PreviousAttributes, "{}"), true},
		"a forged record":                    {member, setAnnotation(names.OwnAttributes, ""), true},
		"a relabel by the legacy label":      {legacy, setLabel(names.DesiredPoolLabel, "other"), true},
		"removing the legacy label":          {legacy, setLabel(names.DesiredPoolLabel, nil), true},
		"overriding the legacy label":        {legacy, setLabel(names.PoolLabel, "other"), true},
		"a released node joining":            {released, setLabel(names.PoolLabel, "other"), true},
		"the same by the legacy label":       {released, setLabel(names.DesiredPoolLabel, "other"), true},
		"dropping the release mark":          {released, `{metadata: {annotations: null}}`, true},
		"another label":                      {member, setLabel("rack", "7"), false},
		"a conversion":                       {member, setLabel(names.EdgeWorkerLabel, "true"), false},
		"copying the legacy label":           {legacy, setLabel(names.PoolLabel, "outage"), false},
		"annotating a released node":         {released, setAnnotation("note", "x"), false},
		"annotating a node without metadata": {bare, setAnnotation("note", "x"), false},
		"a first join":                       {bare, setLabel(names.PoolLabel, "outage"), false},
	} {
		t.Run(name, func(t *testing.T) {
			for _, err := range []error{
				patch(admin, tc.node, tc.change, client.DryRunAll),
				admin.Status().Patch(background, tc.node.DeepCopy(), mergePatch(tc.change), client.DryRunAll),
			} {
				if tc.refused {
					failsClosed(t, err, "nodes.yurtgate.io")
				} else {
					assert.NoError(t, err)
				}
			}
		})
	}

	t.Run("pools are frozen, but for their status", func(t *testing.T) {
		failsClosed(t, admin.Delete(background, pool), "nodepools.yurtgate.io")
		failsClosed(t, patch(admin, pool, `{spec: {type: Cloud}}`), "nodepools.yurtgate.io")
		failsClosed(t, admin.Create(background, poolOf("outage-new", "")), "nodepools.yurtgate.io")
		assert.NoError(t, patchStatus(admin, pool, `{status: {readyNodeNum: 1}}`))
	})
	t.Run("nodes register and send heartbeats", func(t *testing.T) {
		kubelet, node := kubeletOf(t, "outage-new"), nodeIn("outage", "outage-new")
		node.Annotations = map[string]string{names.OwnAttributes: "{}"}
		failsClosed(t, kubelet.Create(background, node), "nodes.yurtgate.io")
		node.Annotations = nil
		require.NoError(t, kubelet.Create(background, node))
		t.Cleanup(func() { purge(t, node) })
		assert.NoError(t, heartbeat(kubelet, node, 1))
	})
}

func TestWithTheSyncSetMissing(t *testing.T) {
	pool := create(t, poolOf("unsynced", ""))
	awaitDeletable(t, pool)
	reinstallAfter(t)
	kubectl(t, "", "delete", "syncset", "yurtgate")

	eventually(t, func(c *assert.CollectT) {
		refusedBy(c, tryDelete(pool), "pool-occupied", "check yurtgate-sync and the SyncSet")
	})
	joined := kubectl(t, "---\n{apiVersion: v1, kind: Node, metadata: {name: unsynced, labels: {"+names.PoolLabel+": unsynced}}}",
		"create", "-f", "-")
	t.Cleanup(func() { purge(t, nodeIn("", "unsynced")) })
	assert.Contains(t, joined, "Warning: [node-pool-exists]")

	require.NoError(t, cluster.Install(background, usualInstall))
	awaitOccupied(t, pool, "1 node")
}

func TestAMoveMadeWhileAllWasDownIsFound(t *testing.T) {
	from := create(t, poolOf("unseen-from", ""))
	create(t, poolOf("unseen-to", ""))
	node := create(t, nodeIn("unseen-from", "unseen"))
	awaitOccupied(t, from, "1 node")

	stopController(t)
	reinstallAfter(t)
	require.NoError(t, admin.Delete(background, ourWebhooks()))
	eventually(t, func(c *assert.CollectT) {
		require.NoError(c, patchStatus(admin, node, setLabel(names.PoolLabel, "unseen-to")))
	})
	purge(t, from) // the only witness is now the record of a pool that is gone
	require.NoError(t, cluster.Controller.Start(background))

	const finding = "Node unseen is in pool unseen-to but was seen in unseen-from before"
	awaitAuditFinding(t, "node-pool-fixed", finding)
	audit := yurtgate(t.Context(), "audit", "-o", "json")
	assert.Equal(t, cli.ExitFindings, audit.code, audit.stderr)
	assert.Contains(t, audit.stdout, finding)

	require.NoError(t, admin.Delete(background, recordOf("unseen-to")))
	eventually(t, func(c *assert.CollectT) {
		assert.Equal(c, "unseen-from", get(c, recordOf("unseen-to")).Spec.Members["unseen"].SeenIn)
	})
}

func TestNoRelabelPassesWhileGatekeeperRestarts(t *testing.T) {
	create(t, poolOf("restarting", ""))
	node := create(t, nodeIn("restarting", "restarting"))
	stopGatekeeper(t)
	started := make(chan error, 1)
	go func() { started <- cluster.Gatekeeper.Start(background) }()
	admitted := 0
	for ; len(started) == 0; time.Sleep(5 * time.Millisecond) {
		if patch(admin, node, setLabel(names.PoolLabel, "elsewhere"), client.DryRunAll) == nil {
			admitted++
		}
	}
	require.NoError(t, <-started)
	assert.Zero(t, admitted)
}
