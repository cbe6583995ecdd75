package cluster_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/cluster/doctor"
	"github.com/yurtgate/yurtgate/internal/cluster/install"
	"github.com/yurtgate/yurtgate/internal/cluster/podstatus"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

func runInstall(t testing.TB, enforcement string) exited {
	t.Helper()
	result := yurtgate(background, "install", "--enforcement", enforcement)
	require.Equal(t, cli.ExitOK, result.code, result.stderr)
	return result
}

func runUninstall(t testing.TB) exited {
	t.Helper()
	result := yurtgate(background, "uninstall")
	require.Equal(t, cli.ExitOK, result.code, result.stderr)
	return result
}

// installed lists what is ours in the cluster, in a form that changes with any write to a spec.
func installed(t require.TestingT) string {
	const kinds = "validatingwebhookconfigurations,constraints,constrainttemplates,syncsets,deployments,crds," +
		"clusterroles,clusterrolebindings,roles,rolebindings,serviceaccounts"
	require.NoError(t, cluster.ForgetKinds())
	return kubectl(t, "", "get", kinds, "--all-namespaces", "-l", names.StageLabel+",!gatekeeper.sh/constraint", "-o",
		`jsonpath={range .items[*]}{.kind}/{.metadata.name} {.metadata.uid} {.metadata.generation}{"\n"}{end}`)
}

func TestInstallingAgainChangesNothing(t *testing.T) {
	before := installed(t)
	runInstall(t, install.Deny)
	assert.Equal(t, before, installed(t))
}

func TestInstallKeepsParametersAndNamesWhatItResets(t *testing.T) {
	fixed := constraintOf("node-pool-fixed")
	restoreAfter(t, "yurtgatenodepoolfixed", fixed.GetName())
	want := get(t, fixed).Object["spec"].(map[string]any)
	want["parameters"].(map[string]any)["exemptions"] = []any{map[string]any{"node": "kept", "reason": "on its way out"}}
	require.NoError(t,
		patch(admin, fixed, `spec: {enforcementAction: warn, parameters: {poolLabel: site, exemptions: [{node: kept, reason: on its way out}]}}`))

	printed := runInstall(t, install.Deny).stdout
	assert.Contains(t, printed, "Keeping your spec.parameters.exemptions of YurtgateNodePoolFixed node-pool-fixed\n")
	assert.Contains(t, printed, "Resetting your spec.enforcementAction of YurtgateNodePoolFixed node-pool-fixed\n")
	assert.Contains(t, printed, "Resetting your spec.parameters.poolLabel of")
	assert.Equal(t, want, get(t, fixed).Object["spec"])

	assert.NotContains(t, runInstall(t, install.Deny).stdout, "Resetting")
	assert.Equal(t, want, get(t, fixed).Object["spec"])
}

// Gatekeeper copies its pods' reports to status.byPod only when they change, and drops that work while it starts.
func TestAStatusThatARestartLeftBehindIsNoFault(t *testing.T) {
	const stale = `[{"op":"add","path":"/status/byPod/0","value":{"id":"left-behind","observedGeneration":0}}]`
	stopGatekeeper(t)
	kubectl(t, "", "patch", "yurtgatepoolspec", "pool-spec", "--subresource=status", "--type=json", "-p", stale)

	checks, _ := diagnose(t)
	assert.Equal(t, doctor.Pass, resultOf(checks, "constraints").Status, resultOf(checks, "constraints"))
	reports, err := podstatus.Read(background, admin)
	require.NoError(t, err)
	assert.Empty(t, reports.Faults(get(t, constraintOf("pool-spec"))), "install reads the same")

	viewer, err := cluster.ClientFor("may-list-nothing")
	require.NoError(t, err)
	reports, err = podstatus.Read(background, viewer)
	require.NoError(t, err)
	assert.Equal(t, []podstatus.Fault{{Text: "pod left-behind runs an earlier revision of pool-spec"}},
		reports.Faults(get(t, constraintOf("pool-spec"))),
		"without the pods' own reports the copy is all there is")
	kubectl(t, "", "patch", "yurtgatepoolspec", "pool-spec", "--subresource=status",
		"--type=json", "-p", `[{"op":"remove","path":"/status/byPod/0"}]`)
}

func TestInstallOutlastsARestartOfGatekeeper(t *testing.T) {
	reinstallAfter(t)
	restoreAfter(t, "yurtgatepoolspec", "pool-spec")
	require.NoError(t, patch(admin, constraintOf("pool-spec"), `spec: {enforcementAction: warn}`))
	t.Cleanup(func() { require.NoError(t, cluster.Gatekeeper.Start(background)) })
	restarted := make(chan error, 1)
	restart := onProgress(func(line string) {
		if strings.HasPrefix(line, "Applying the constraints") {
			cluster.Gatekeeper.Stop()
			go func() { restarted <- cluster.Gatekeeper.Start(background) }()
		}
	})
	var stderr strings.Builder
	code := cli.Run(t.Context(),
		[]string{"install", "--enforcement=deny", "--timeout=2m", "--kubeconfig", cluster.Kubeconfig}, nil, restart, &stderr)
	require.NoError(t, <-restarted)
	require.Equal(t, cli.ExitOK, code, stderr.String())
	checks, _ := diagnose(t)
	assert.Equal(t, doctor.Pass, resultOf(checks, "constraints").Status, resultOf(checks, "constraints"))
}

// forgetEdgeLabel gives one rule the CRD of the previous release, until Gatekeeper starts again.
func forgetEdgeLabel(t *testing.T) {
	const crd = "yurtgatenodeownattributes.constraints.gatekeeper.sh"
	for i := range strings.Fields(kubectl(t, "", "get", "crd", crd, "-o", "jsonpath={.spec.versions[*].name}")) {
		kubectl(t, "", "patch", "crd", crd, "--type=json", "-p", fmt.Sprintf(
			`[{"op":"remove","path":"/spec/versions/%d/schema/openAPIV3Schema/properties/spec/properties/parameters/properties/edgeLabel"}]`, i))
	}
	eventually(t, func(c *assert.CollectT) {
		err := patch(admin, constraintOf("node-own-attributes"),
			`spec: {parameters: {edgeLabel: a}}`, client.DryRunAll, client.FieldValidation("Strict"))
		assert.ErrorContains(c, err, "unknown field")
	})
}

func TestInstallGoesBackToTheDefaultEdgeLabel(t *testing.T) {
	reinstallAfter(t)
	labelled := func() string {
		return kubectl(t, "", "get", "constraints,validatingwebhookconfigurations,deployments", "--all-namespaces", "-o", "json")
	}
	require.NoError(t, cluster.Install(background, install.Options{Enforcement: install.Deny, EdgeLabel: "example.com/edge"}))
	require.Contains(t, labelled(), `"edgeLabel": "example.com/edge"`)
	require.NoError(t, patch(admin, constraintOf("node-role"), `spec: {parameters: {edgeLabel: example.com/edge-by-hand}}`))

	printed := runInstall(t, install.Deny).stdout
	assert.Contains(t, printed, "Resetting your spec.parameters.edgeLabel of YurtgateNodeRole node-role\n")
	assert.Equal(t, 1, strings.Count(printed, "edgeLabel"), printed)
	assert.NotContains(t, labelled(), "example.com/edge")
}

func TestGoingBackToATrialWhileGatekeeperIsDown(t *testing.T) {
	pool := create(t, poolOf("retreat", ""))
	awaitAdopted(t, pool, "edge")
	reinstallAfter(t)
	stopGatekeeper(t)
	forgetEdgeLabel(t)

	custom := yurtgate(t.Context(), "install", "--enforcement=dryrun", "--edge-label=example.com/edge")
	assert.Equal(t, cli.ExitError, custom.code)
	assert.Contains(t, custom.stderr, "which Gatekeeper must upgrade")
	assert.NotContains(t, kubectl(t, "", "get", "constraints", "-o", "jsonpath={.items[*].spec}"), `"deny"`, "the jobs are off by now")

	assert.Contains(t, runInstall(t, install.DryRun).stdout,
		"Warning: going on without Gatekeeper's confirmation, as its webhook does not answer")
	assert.True(t, isGone(t, ourWebhooks()))
	assert.Empty(t, get(t, pool).GetFinalizers())
	assert.NotContains(t, kubectl(t, "", "get", "constraints", "-o", "jsonpath={.items[*].spec}"), `"deny"`)

	enforcing := yurtgate(t.Context(), "install", "--enforcement=deny", "--timeout=3s")
	assert.Equal(t, cli.ExitError, enforcing.code, "only a trial does without it")
	assert.True(t, isGone(t, ourWebhooks()))
}

func TestInstallReachesGatekeeperByAURL(t *testing.T) {
	pool := create(t, poolOf("by-url", ""))
	create(t, nodeIn("by-url", "by-url"))
	reinstallAfter(t)
	result := yurtgate(t.Context(), "install", "--enforcement=deny", "--gatekeeper-url", cluster.Gatekeeper.URL)
	require.Equal(t, cli.ExitOK, result.code, result.stderr)
	for _, webhook := range get(t, ourWebhooks()).Webhooks {
		assert.Equal(t, &cluster.Gatekeeper.URL, webhook.ClientConfig.URL)
	}
	awaitOccupied(t, pool, "1 node")
}

func TestInstallRefusesAWebhookTargetThatIsNotThere(t *testing.T) {
	before := installed(t)
	result := yurtgate(t.Context(), "install", "--enforcement", "deny", "--gatekeeper-namespace", "elsewhere")
	assert.Equal(t, cli.ExitError, result.code)
	assert.Contains(t, result.stderr, "find Gatekeeper's service elsewhere/gatekeeper-webhook-service")
	assert.Equal(t, before, installed(t))
}

func TestATrialIsHarmless(t *testing.T) {
	guarded := create(t, poolOf("trial-guarded", ""))
	awaitAdopted(t, guarded, "edge")
	reinstallAfter(t)

	runInstall(t, install.Warn)
	assert.Empty(t, get(t, guarded).GetFinalizers())
	for _, job := range []string{"ValidatingWebhookConfiguration/", "-finalizer", "-sync-type-label", "-ca-bundle", "-sync-own-attributes"} {
		assert.NotContains(t, installed(t), job)
	}
	pool := create(t, poolOf("trial", claimAll))
	node := create(t, ownersNode("trial", "trial"))
	eventually(t, func(c *assert.CollectT) {
		record := get(c, recordOf("trial")).Spec
		assert.Equal(c, 1, record.Count)
		assert.True(c, record.Guarded)
	})
	relabel := append([]string{"label", "node", "trial", names.PoolLabel + "=trial-guarded", "--overwrite", "--dry-run=server"},
		pastOpenYurt...)
	assert.Contains(t, kubectl(t, "", relabel...), "Warning: [node-pool-fixed]")

	runInstall(t, install.DryRun)
	assert.NotContains(t, kubectl(t, "", relabel...), "Warning")
	assert.Equal(t, pool.GetResourceVersion(), get(t, pool).GetResourceVersion())
	assert.Equal(t, node.ResourceVersion, get(t, node).ResourceVersion)

	stopGatekeeper(t)
	require.NoError(t, patch(admin, node, setLabel(names.PoolLabel, "trial-guarded")))
	require.NoError(t, patch(admin, node, setAnnotation(names.PreviousAttributes, "{}")))
	require.NoError(t, patch(admin, pool, `spec: {type: Cloud}`))
	require.NoError(t, admin.Delete(background, guarded))
	assert.True(t, isGone(t, guarded))
}

// interruptAt cancels a command when it announces the step.
type interruptAt struct {
	step   string
	cancel context.CancelFunc
}

func (i interruptAt) Write(line []byte) (int, error) {
	if strings.HasPrefix(string(line), i.step) {
		i.cancel()
	}
	return len(line), nil
}

const usersConstraint = `
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgateImmutableFields
metadata: {name: mine}
spec:
  match: {kinds: [{apiGroups: [example.com], kinds: [Widget]}]}
  parameters: {fields: [{path: spec.size}]}
`

func TestUninstallThenAnInterruptedInstall(t *testing.T) {
	pool, held := create(t, poolOf("uninstalled", "interConnectivity: true")), create(t, poolOf("uninstalled-held", ""))
	node := create(t, nodeIn("uninstalled-held", "uninstalled"))
	awaitAdopted(t, pool, "edge")
	awaitAdopted(t, held, "edge")
	require.NoError(t, asController.Delete(background, held))
	kubectl(t, usersConstraint, "apply", "-f", "-")
	reinstallAfter(t)

	const keeping = "Keeping ConstraintTemplate yurtgateimmutablefields: your YurtgateImmutableFields mine uses it"
	before := installed(t)
	planned := yurtgate(t.Context(), "uninstall", "--dry-run")
	require.Equal(t, cli.ExitOK, planned.code, planned.stderr)
	assert.Equal(t, before, installed(t))
	assert.Contains(t, planned.stdout, "would take the finalizer off NodePool uninstalled\n")
	assert.Contains(t, planned.stdout, "NodePool uninstalled-held, which is being deleted and would go at once")
	assert.False(t, isGone(t, held))
	for line := range strings.Lines(before) {
		object := strings.Replace(strings.Fields(line)[0], "/", " ", 1)
		assert.Equal(t, object != "ConstraintTemplate yurtgateimmutablefields",
			strings.Contains(planned.stdout, "would delete "+object+"\n"), object)
	}
	assert.Contains(t, planned.stdout, keeping)

	assert.Contains(t, runUninstall(t).stdout, keeping)
	kubectl(t, usersConstraint, "delete", "-f", "-")
	runUninstall(t)
	eventually(t, func(c *assert.CollectT) { assert.Empty(c, installed(c)) })
	assert.Empty(t, cluster.Controller.Replicas())
	assert.Empty(t, get(t, pool).GetFinalizers())
	assert.Equal(t, pool.Object["spec"], get(t, pool).Object["spec"])
	assert.True(t, isGone(t, held))

	for _, step := range []string{"Waiting for the controller", "Applying the webhooks"} {
		ctx, cancel := context.WithCancel(t.Context())
		var stderr strings.Builder
		args := []string{"install", "--enforcement=deny", "--kubeconfig", cluster.Kubeconfig}
		assert.Equal(t, cli.ExitError, cli.Run(ctx, args, nil, interruptAt{step, cancel}, &stderr))
		cancel()
		assert.Contains(t, stderr.String(), fmt.Sprintf("yurtgate: %s: ", step))
		assert.True(t, isGone(t, ourWebhooks()), "nothing fails closed before the last step")
	}
	runInstall(t, install.Deny)
	awaitAdopted(t, pool, "edge")
	eventually(t, func(c *assert.CollectT) {
		err := admin.Status().Patch(background, node.DeepCopy(), mergePatch(setLabel(names.PoolLabel, "uninstalled")), client.DryRunAll)
		refusedBy(c, err, "node-pool-fixed", "cannot move")
	})
}
