package cluster_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/cluster/install"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// applyOverlay follows the order and the waits of docs/reference/install.md. Only the first overlay brings new templates.
func applyOverlay(t testing.TB, overlay string, first bool) {
	stages, err := filepath.Glob("../../deploy/stages/" + overlay + "/*")
	require.NoError(t, err)
	require.NotEmpty(t, stages)
	for _, stage := range stages {
		kubectl(t, "", "apply", "--server-side", "-k", stage)
		if filepath.Base(stage) == "1-base" {
			if first {
				kubectl(t, "", "wait", "constrainttemplates", "-l", names.StageLabel, "--for=jsonpath={.status.created}=true", "--timeout=2m")
				kubectl(t, "", "wait", "crds", "-l", names.StageLabel, "--for=condition=Established", "--timeout=2m")
			}
			// In place of `kubectl rollout status`, which would wait for both replicas.
			require.NoError(t, cluster.Controller.Start(background))
		}
	}
}

// uninstallWithoutTrace leaves a cluster that has only Gatekeeper.
func uninstallWithoutTrace(t testing.TB) {
	runUninstall(t)
	// A garbage collector would remove the templates' CRDs, and the first stage must cope without them.
	kubectl(t, "", "delete", "crds", "-l", names.StageLabel, "--wait=false")
	eventually(t, func(c *assert.CollectT) {
		assert.Empty(c, kubectl(c, "", "get", "crds", "-l", names.StageLabel, "-o", "name"))
	})
	awaitGone(t, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: names.Namespace}})
}

func TestEveryOverlayAppliesInOrder(t *testing.T) {
	const customLabel = "example.com/site"
	reinstallAfter(t)
	t.Cleanup(func() { runUninstall(t) })
	uninstallWithoutTrace(t)
	pool := create(t, poolOf("gitops", ""))
	node := create(t, nodeIn("gitops", "gitops"))
	relabel := func(label string) (string, error) {
		relabel := []string{"label", "node", "gitops", label + "=other", "--overwrite", "--dry-run=server"}
		return cluster.Kubectl(background, "", append(relabel, pastOpenYurt...)...)
	}

	applyOverlay(t, "dryrun", true)
	eventually(t, func(c *assert.CollectT) { assert.Equal(c, 1, get(c, recordOf("gitops")).Spec.Count) })

	applyOverlay(t, "warn", false)
	eventually(t, func(c *assert.CollectT) {
		printed, err := relabel(names.PoolLabel)
		require.NoError(c, err)
		assert.Contains(c, printed, "Warning: [node-pool-fixed]")
	})

	applyOverlay(t, "deny", false)
	awaitOccupied(t, pool, "1 node (gitops)")

	awaitAdopted(t, pool, "edge")
	require.NoError(t, admin.Delete(background, ourWebhooks()))
	applyOverlay(t, "dryrun", false)
	eventually(t, func(c *assert.CollectT) {
		assert.Empty(c, get(c, pool).GetFinalizers(), "a trial would never free the pool")
	})

	applyOverlay(t, "custom-pool-label", false)
	custom := nodeIn("", "gitops-custom")
	custom.Labels[customLabel] = "gitops"
	create(t, custom)
	awaitOccupied(t, pool, "1 node (gitops-custom)")
	eventually(t, func(c *assert.CollectT) {
		err := admin.Status().Patch(background, custom.DeepCopy(), mergePatch(setLabel(customLabel, "other")), client.DryRunAll)
		refusedBy(c, err, "node-pool-fixed", "cannot move from pool gitops to other")
		assert.NoError(c, patch(admin, node, setLabel(names.PoolLabel, "other"), client.DryRunAll))
	})

	applyOverlay(t, "custom-labels", false)
	eventually(t, func(c *assert.CollectT) {
		err := admin.Status().Patch(background, custom.DeepCopy(), mergePatch(setLabel("example.com/is-edge-worker", "maybe")), client.DryRunAll)
		refusedBy(c, err, "node-role", `example.com/is-edge-worker="maybe"`)
		assert.NoError(c, patch(admin, custom, setLabel(names.EdgeWorkerLabel, "maybe"), client.DryRunAll))
	})
}

// documentedPatch returns the arguments of the kubectl command under a heading of docs/guides/outages.md.
func documentedPatch(t testing.TB, heading string) []string {
	page, err := os.ReadFile("../../docs/guides/outages.md")
	require.NoError(t, err)
	found := regexp.MustCompile(`(?s)# ` + heading + `\n.*?\nkubectl (patch [^']*)'([^']*)'`).FindStringSubmatch(string(page))
	require.NotNil(t, found, "no command under %q", heading)
	return append(strings.Fields(strings.ReplaceAll(found[1], "\\", "")), found[2])
}

func TestBreakGlassOutlastsTheNextApply(t *testing.T) {
	pool := create(t, poolOf("emergency", ""))
	node := create(t, nodeIn("emergency", "emergency"))
	awaitOccupied(t, pool, "1 node")
	relabel := func() error { return patch(admin, node, setLabel(names.PoolLabel, "other"), client.DryRunAll) }
	t.Cleanup(func() {
		// Start afresh, so that the test's field managers go too.
		require.NoError(t, admin.Delete(background, ourWebhooks()))
		require.NoError(t, cluster.Install(background, usualInstall))
	})

	stopGatekeeper(t)
	failsClosed(t, relabel(), "nodes.yurtgate.io")
	kubectl(t, "", documentedPatch(t, "Break-glass")...)
	eventually(t, func(c *assert.CollectT) { assert.NoError(c, relabel()) })
	require.NoError(t, tryDelete(pool))

	manifest := kubectl(t, "", "kustomize", "../../deploy/stages/deny/3-webhooks")
	kubectl(t, manifest, "apply", "-f", "-")                                                                               // as Argo CD does
	kubectl(t, manifest, "apply", "--server-side", "--force-conflicts", "--field-manager=kustomize-controller", "-f", "-") // as Flux does
	webhooks := get(t, ourWebhooks())
	assert.Len(t, install.LiftedWebhooks(webhooks), len(webhooks.Webhooks))

	require.NoError(t, cluster.Gatekeeper.Start(background))
	assert.Contains(t, runInstall(t, install.Deny).stdout, "break-glass is still on")
	refusedBy(t, relabel(), "node-pool-fixed", "cannot move") // by Gatekeeper's own webhook

	kubectl(t, "", documentedPatch(t, "Lifting one rule")...)
	runInstall(t, install.Deny)
	assert.NoError(t, relabel())
	require.NoError(t, patch(admin, constraintOf("node-pool-fixed"), `spec: {match: {name: null}}`))

	kubectl(t, "", documentedPatch(t, "Ending break-glass")...)
	assert.Empty(t, install.LiftedWebhooks(get(t, ourWebhooks())))
	awaitOccupied(t, pool, "1 node")
}
