package cluster_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/cluster/install"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/compact"
)

// through returns the same pool under another API version.
func through(version string, pool *unstructured.Unstructured) *unstructured.Unstructured {
	pool = pool.DeepCopy()
	pool.SetAPIVersion(names.PoolGroup + "/" + version)
	return pool
}

func awaitAdopted(t testing.TB, pool *unstructured.Unstructured, typeLabel string) {
	t.Helper()
	eventually(t, func(c *assert.CollectT) {
		stored := get(c, pool)
		assert.Equal(c, typeLabel, stored.GetLabels()[names.PoolTypeLabel])
		assert.Contains(c, stored.GetFinalizers(), names.Finalizer)
	})
}

func TestAnInvalidPoolIsRefusedInEveryVersion(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"v1alpha1", "v1beta1", "v1beta2"} {
		for spec, cause := range map[string]string{
			`type: Fog`:                                "Fog",
			`labels: {"not a key": x}`:                 "not a key",
			`labels: {apps.openyurt.io/nodepool: any}`: names.PoolLabel,
		} {
			refusedBy(t, admin.Create(background, through(version, poolOf("invalid", spec))), "pool-spec", cause)
		}
		mislabelled := through(version, poolOf("invalid", "type: Cloud"))
		mislabelled.SetLabels(map[string]string{names.PoolTypeLabel: "edge"})
		refusedBy(t, admin.Create(background, mislabelled), "pool-type-label", "cloud")
	}
}

func TestAPoolsFixedFieldsCannotChange(t *testing.T) {
	t.Parallel()
	pool := create(t, poolOf("set-in-stone", ""))
	awaitAdopted(t, pool, "edge")
	refusedBy(t, patch(admin, pool, `spec: {type: Cloud}`), "pool-fields-fixed", "type")
	refusedBy(t, patch(admin, pool, `spec: {hostNetwork: true}`), "pool-fields-fixed", "hostNetwork")
	refusedBy(t, patch(admin, pool, `spec: {interConnectivity: true}`), "pool-fields-fixed", "interConnectivity")
	assert.NotContains(t, get(t, pool).Object, "spec")
	assert.NoError(t, patch(admin, pool, `spec: {type: Edge, hostNetwork: false, leaderReplicas: 2}`))
}

func TestAWriteThroughAnOldVersionCannotResetFields(t *testing.T) {
	t.Parallel()
	pool := create(t, poolOf("connected", "{interConnectivity: true, leaderReplicas: 3}"))
	awaitAdopted(t, pool, "edge")
	awaitDeletable(t, pool) // so Gatekeeper has its record

	for _, version := range []string{"v1alpha1", "v1beta1"} {
		refusedBy(t, patch(admin, through(version, pool), setLabel("a", "b")), "pool-api-version", "interConnectivity")
		refusedBy(t, patchStatus(admin, through(version, pool), `status: {readyNodeNum: 1}`), "pool-api-version", "interConnectivity")
	}
	assert.Equal(t, pool.Object["spec"], get(t, pool).Object["spec"], "the controller's writes kept the fields too")

	plain := create(t, poolOf("unconnected", "type: Edge"))
	awaitDeletable(t, plain)
	assert.NoError(t, patch(admin, through("v1beta1", plain), setLabel("a", "b")))
}

func TestAStatusWriteIsSentOnlyWhereItMayLoseFields(t *testing.T) {
	stopController(t) // it writes through v1beta2, which OpenYurt 1.4 to 1.6 lack
	old, current := create(t, through("v1beta1", poolOf("status-old", "type: Edge"))), create(t, poolOf("status-current", "type: Edge"))
	sent := func(version string, pool *unstructured.Unstructured) bool {
		calls := func() float64 {
			return apiServerMetrics(t).sum("apiserver_admission_webhook_request_total", "nodepool-status.yurtgate.io")
		}
		before := calls()
		require.NoError(t, admin.Status().Patch(background, through(version, pool), mergePatch(`status: {readyNodeNum: 1}`), client.DryRunAll))
		return calls() > before
	}
	assert.False(t, sent("v1beta1", old))
	assert.True(t, sent("v1alpha1", old))
	assert.True(t, sent("v1beta1", current))
	assert.False(t, sent("v1beta2", current))

	require.NoError(t, patch(admin, old, `metadata: {managedFields: [{}]}`))
	assert.True(t, sent("v1beta1", old), "nothing is known of a pool without managed fields")
}

func TestTheTypeLabelSelectsExactlyTheCloudPools(t *testing.T) {
	stopController(t)
	create(t, poolOf("typed-cloud", "type: Cloud"))
	create(t, poolOf("typed-default", ""))
	require.NoError(t, cluster.Controller.Start(background))

	selected := func(c require.TestingT, value string) []string {
		return strings.Fields(kubectl(c, "", "get", "nodepools", "-l", names.PoolTypeLabel+"="+value, "-o", "jsonpath={.items[*].metadata.name}"))
	}
	eventually(t, func(c *assert.CollectT) {
		assert.Equal(c, []string{"typed-cloud"}, selected(c, "cloud"))
		assert.Equal(c, []string{"typed-default"}, selected(c, "edge"))
	})
	refusedBy(t, patch(admin, poolOf("typed-cloud", ""), setLabel(names.PoolTypeLabel, "edge"), client.DryRunAll), "pool-type-label", "")
}

func TestTheControllerLeavesAnExemptTypeLabelAlone(t *testing.T) {
	pool := create(t, poolOf("typed-exempt", "type: Cloud"))
	awaitAdopted(t, pool, "cloud")
	exempt(t, "pool-type-label", "typed-exempt")
	eventually(t, func(c *assert.CollectT) {
		require.NoError(c, patch(admin, pool, setLabel(names.PoolTypeLabel, "edge")))
	})

	awaitDeletable(t, pool) // so the controller has seen this version, and left it unchanged for the guard delay
	assert.Equal(t, "edge", get(t, pool).GetLabels()[names.PoolTypeLabel])

	require.NoError(t, patch(admin, pool, setLabel(names.PoolTypeLabel, nil)))
	awaitAdopted(t, pool, "cloud")
}

// exempt exempts a pool from a rule until the test ends. Gatekeeper takes a moment to notice.
func exempt(t testing.TB, rule, pool string) {
	t.Helper()
	require.NoError(t, patch(admin, constraintOf(rule), `spec: {parameters: {exemptions: [{reason: a test, pool: `+pool+`}]}}`))
	t.Cleanup(func() { require.NoError(t, patch(admin, constraintOf(rule), `spec: {parameters: {exemptions: []}}`)) })
}

// withRuleLifted makes a constraint match nothing, as docs/guides/outages.md describes, until act has passed.
func withRuleLifted(t testing.TB, rule string, act func(*assert.CollectT)) {
	t.Helper()
	constraint, lift, restore := constraintOf(rule), `spec: {match: {name: break-glass}}`, `spec: {match: {name: null}}`
	if inCompactForm {
		const format = `spec: {parameters: {rules: {%s: {lifted: %s}}}}`
		lift, restore = fmt.Sprintf(format, rule, "true"), fmt.Sprintf(format, rule, "null")
		constraint.SetKind(compact.Kind)
		constraint.SetName(compact.Name(policy.Deny))
	}
	require.NoError(t, patch(admin, constraint, lift))
	defer func() { require.NoError(t, patch(admin, constraint, restore)) }()
	eventually(t, act)
}

func TestApplyingAPoolAgainShowsNoDiff(t *testing.T) {
	t.Parallel()
	for name, mode := range map[string]string{"git-client": "--server-side=false", "git-server": "--server-side=true"} {
		manifest := "---\n{apiVersion: apps.openyurt.io/v1beta2, kind: NodePool, " +
			"metadata: {name: " + name + ", labels: {team: a}}, spec: {type: Cloud}}"
		pool := poolOf(name, "")
		kubectl(t, manifest, "apply", mode, "-f", "-")
		t.Cleanup(func() { purge(t, pool) })
		awaitAdopted(t, pool, "cloud")

		before := get(t, pool).GetResourceVersion()
		kubectl(t, manifest, "apply", mode, "-f", "-")
		assert.Equal(t, before, get(t, pool).GetResourceVersion())
	}
}

func TestTheMutatingPolicyActsInTheCreateRequest(t *testing.T) {
	reinstallAfter(t)
	require.NoError(t, cluster.Install(background, install.Options{Enforcement: install.Deny, MutatingPolicy: true}))

	// A dry run stores nothing, so the controller has no part in the result.
	decorated := through("v1alpha1", poolOf("mutated", "type: Cloud"))
	decorated.SetLabels(map[string]string{"team": "a"})
	decorated.SetFinalizers([]string{"example.com/other"})
	eventually(t, func(c *assert.CollectT) {
		bare, both := poolOf("mutated", ""), decorated.DeepCopy()
		require.NoError(c, admin.Create(background, bare, client.DryRunAll))
		assert.Equal(c, map[string]string{names.PoolTypeLabel: "edge"}, bare.GetLabels())
		assert.Equal(c, []string{names.Finalizer}, bare.GetFinalizers())
		require.NoError(c, admin.Create(background, both, client.DryRunAll))
		assert.Equal(c, map[string]string{"team": "a", names.PoolTypeLabel: "cloud"}, both.GetLabels())
		assert.Equal(c, []string{"example.com/other", names.Finalizer}, both.GetFinalizers())
	})

	require.NoError(t, cluster.Install(background, usualInstall))
	assert.Empty(t, kubectl(t, "", "get", "mutatingadmissionpolicies,mutatingadmissionpolicybindings", "-o", "name"))
	eventually(t, func(c *assert.CollectT) {
		bare := poolOf("mutated", "")
		require.NoError(c, admin.Create(background, bare, client.DryRunAll))
		assert.Empty(c, bare.GetFinalizers())
	})
}
