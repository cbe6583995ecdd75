//go:build flux

package cluster_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/test/testcluster"
)

// fluxFleet is a copy of examples/repository, which test/flux deploys as the north cluster.
type fluxFleet struct{ program, folder, inventories, kubeconfig string }

func newFluxFleet(t *testing.T) fluxFleet {
	f := fluxFleet{filepath.Join(t.TempDir(), "flux"), t.TempDir(), t.TempDir(), cluster.Kubeconfig}
	for _, args := range [][]string{
		{"go", "-C", "../flux", "build", "-ldflags=-s -w", "-o", f.program},
		{"cp", "-RL", "../../examples/repository/.", f.folder},
	} {
		printed, err := exec.CommandContext(t.Context(), args[0], args[1:]...).CombinedOutput()
		require.NoError(t, err, string(printed))
	}
	return f
}

// pastOpenYurt returns the same fleet with a deployer that only our rules answer.
func (f fluxFleet) pastOpenYurt(t *testing.T) fluxFleet {
	config, err := clientcmd.LoadFromFile(f.kubeconfig)
	require.NoError(t, err)
	for _, user := range config.AuthInfos {
		user.Impersonate, user.ImpersonateGroups = "flux", []string{"system:masters", testcluster.PastOpenYurt}
	}
	f.kubeconfig = filepath.Join(t.TempDir(), "kubeconfig")
	require.NoError(t, clientcmd.WriteToFile(*config, f.kubeconfig))
	return f
}

// edit replaces a text in a file, and returns what undoes that.
func (f fluxFleet) edit(t *testing.T, file, from, to string) (undo func()) {
	t.Helper()
	path := filepath.Join(f.folder, file)
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Contains(t, string(text), from)
	require.NoError(t, os.WriteFile(path, []byte(strings.Replace(string(text), from, to, 1)), 0o600))
	return func() { require.NoError(t, os.WriteFile(path, text, 0o600)) }
}

// reconcile returns the objects that were changed, and why it stopped if it did.
func (f fluxFleet) reconcile(flags ...string) (string, error) {
	flags = append(flags, "-inventories", f.inventories, "flux/yurtgate.yaml", "flux/north.yaml")
	cmd := exec.CommandContext(background, f.program, flags...)
	cmd.Dir, cmd.Env = f.folder, []string{"KUBECONFIG=" + f.kubeconfig, "PATH=" + filepath.Dir(cluster.KubectlPath())}
	printed, err := cmd.CombinedOutput()
	return string(printed), err
}

// converge retries as Flux does, and returns what all the runs printed.
func (f fluxFleet) converge(t *testing.T) (log string) {
	t.Helper()
	eventually(t, func(c *assert.CollectT) {
		printed, err := f.reconcile()
		log += printed
		require.NoError(c, err, printed)
	})
	t.Log(log)
	return log
}

func TestFluxDeploysTheExampleRepository(t *testing.T) {
	fleet := newFluxFleet(t)
	lab, warehouse, store := poolOf("lab", ""), poolOf("warehouse", ""), poolOf("store-berlin", "")
	reinstallAfter(t)
	t.Cleanup(func() {
		runUninstall(t)
		for _, pool := range []client.Object{lab, warehouse, store} {
			purge(t, pool)
		}
	})
	uninstallWithoutTrace(t)
	// Flux waits for as many replicas as the Deployment asks for.
	cluster.Controller.Want(2)
	t.Cleanup(func() { cluster.Controller.Want(1) })

	bench, till := nodeIn("lab", "bench-1"), nodeIn("store-berlin", "berlin-till-1")
	labOperator, err := cluster.ClientFor("operator", "system:masters", "lab-operators", testcluster.PastOpenYurt)
	require.NoError(t, err)
	move := func(by client.Client, node client.Object) error {
		return patch(by, node, setLabel(names.PoolLabel, "warehouse"), client.DryRunAll)
	}

	t.Log("A trial")
	toDeny := fleet.edit(t, "policy/kustomization.yaml", "overlays/deny", "overlays/dryrun")
	assert.Contains(t, fleet.converge(t), "NodePool/lab created")
	create(t, bench)
	create(t, till)
	eventually(t, func(c *assert.CollectT) { assert.Equal(c, 1, get(c, recordOf("lab")).Spec.Count) })
	require.NoError(t, move(admin, bench))
	assert.True(t, isGone(t, ourWebhooks()))

	t.Log("Deny, with the repository's exemption")
	toDeny()
	fleet.converge(t)
	awaitOccupied(t, lab, "1 node (bench-1)")
	eventually(t, func(c *assert.CollectT) { refusedBy(c, move(admin, bench), "node-pool-fixed", "cannot move") })
	refusedBy(t, move(labOperator, till), "node-pool-fixed", "cannot move")
	require.NoError(t, move(labOperator, bench))
	assert.Empty(t, fleet.converge(t), "Flux must not fight over what our controller and OpenYurt write")

	t.Log("Refused changes under force, to a pool that could be deleted")
	fleet.edit(t, "flux/north.yaml", "prune: true", "prune: true\n  force: true")
	awaitDeletable(t, warehouse)
	before := get(t, warehouse)
	for _, change := range []struct {
		by             fluxFleet
		from, to, says string
	}{
		{fleet, "site: warehouse", "site: two words", "[pool-spec] "},
		{fleet, "type: Edge", "type: Cloud", "pool type can't be changed"},
		{fleet.pastOpenYurt(t), "type: Edge", "type: Cloud", "[pool-fields-fixed] "},
	} {
		undo := fleet.edit(t, "base/warehouse.yaml", change.from, change.to)
		printed, err := change.by.reconcile()
		require.Error(t, err)
		assert.Contains(t, printed, change.says)
		now := get(t, warehouse)
		assert.Equal(t, before.GetUID(), now.GetUID())
		assert.Equal(t, before.GetGeneration(), now.GetGeneration())
		assert.Nil(t, now.GetDeletionTimestamp())
		undo()
	}

	t.Log("Force is really on, since it recreates a ConfigMap")
	sealed := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "sealed"}}
	unseal := fleet.edit(t, "base/warehouse.yaml", "apiVersion:",
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: sealed, namespace: default}, immutable: true, data: {key: first}}\n---\napiVersion:")
	fleet.converge(t)
	first := get(t, sealed).UID
	fleet.edit(t, "base/warehouse.yaml", "key: first", "key: second")
	fleet.converge(t)
	assert.NotEqual(t, first, get(t, sealed).UID)
	unseal()

	t.Log("Pruning takes an empty pool, and not one with a node")
	fleet.edit(t, "base/kustomization.yaml", "  - warehouse.yaml\n", "")
	fleet.converge(t)
	awaitGone(t, warehouse)
	keepLab := fleet.edit(t, "clusters/north/kustomization.yaml", "  - ../../base\n", "")
	// Flux 2.9 tries again each time. An earlier one tries once, and is then Ready.
	for _, before29 := range []string{"false", "true"} {
		printed, err := fleet.pastOpenYurt(t).reconcile("-before-2.9=" + before29)
		require.Error(t, err)
		assert.Contains(t, printed, "[pool-occupied] NodePool lab cannot be deleted")
	}
	assert.Empty(t, fleet.converge(t))
	assert.Nil(t, get(t, lab).GetDeletionTimestamp())
	keepLab()

	t.Log("Back to a trial, while Gatekeeper is down")
	stopGatekeeper(t)
	fleet.edit(t, "policy/kustomization.yaml", "overlays/deny", "overlays/warn")
	assert.Contains(t, fleet.converge(t), "ValidatingWebhookConfiguration/yurtgate deleted")
	eventually(t, func(c *assert.CollectT) {
		require.NoError(c, move(admin, till))
		assert.Empty(c, get(c, lab).GetFinalizers())
	})
}
