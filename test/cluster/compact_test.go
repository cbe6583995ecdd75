package cluster_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/cluster/install"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/policy"
)

// inCompactForm is true while the tests of the rules run again on a compact install.
var inCompactForm bool

// whileRelabelling tries to move a node for as long as some work takes, and requires that every attempt is refused.
func whileRelabelling(t *testing.T, node *corev1.Node, work func()) {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	var trying sync.WaitGroup
	attempts := 0
	trying.Go(func() {
		for ; ctx.Err() == nil; attempts++ {
			if !assert.ErrorContains(t, patch(admin, node, setLabel(names.PoolLabel, "other"), client.DryRunAll), "[node-pool-fixed] ") {
				return
			}
		}
	})
	defer func() {
		stop()
		trying.Wait()
		t.Logf("%d attempts were refused meanwhile", attempts)
		assert.Positive(t, attempts)
	}()
	work()
}

func installCompact(t *testing.T, level string) string {
	t.Helper()
	ended := yurtgate(background, "install", "--compact", "--enforcement", level)
	require.Equal(t, cli.ExitOK, ended.code, ended.stderr)
	return ended.stdout
}

const perRulePoolLabel = `
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgateRules
metadata: {name: mine}
spec: {parameters: {rules: {node-role: {poolLabel: example.com/pool}}}}
`

func TestTheCompactForm(t *testing.T) {
	node, exempt := occupiedPool(t, "form"), create(t, nodeIn("form", "form-exempt"))
	relabel := func(node *corev1.Node) error {
		return patch(admin, node, setLabel(names.PoolLabel, "other"), client.DryRunAll)
	}
	require.NoError(t, patch(admin, constraintOf("node-pool-fixed"), `spec: {parameters: {exemptions: [{node: form-exempt, reason: kept}]}}`))
	t.Cleanup(func() {
		require.NoError(t, cluster.Install(background, usualInstall))
		require.NoError(t, patch(admin, constraintOf("node-pool-fixed"), `spec: {parameters: {exemptions: []}}`))
	})
	constraints := func() string {
		require.NoError(t, cluster.ForgetKinds())
		return kubectl(t, "", "get", "constraints", "-l", names.StageLabel, "-o", "jsonpath={.items[*].metadata.name}")
	}

	require.NoError(t, patch(admin, constraintOf("pool-spec"), `spec: {match: {labelSelector: {matchLabels: {a: b}}}}`))
	assert.Contains(t, yurtgate(background, "install", "--compact", "--enforcement=deny").stderr,
		"your spec.match.labelSelector of YurtgatePoolSpec pool-spec would be lost")
	require.NoError(t, patch(admin, constraintOf("pool-spec"), `spec: {match: {labelSelector: null}}`))

	whileRelabelling(t, node, func() { installCompact(t, install.Deny) })
	require.Equal(t, "yurtgate-deny yurtgate-dryrun yurtgate-warn", constraints())
	require.NoError(t, relabel(exempt))
	awaitHealthy(t)
	assert.Equal(t, policy.Whole, recordedEnforcement(t).Level)
	checks, _ := diagnose(t, "--policy", "../../deploy/overlays/compact-deny")
	assert.Equal(t, `node-pool-fixed has {"node":"form-exempt","reason":"kept"} in parameters.exemptions`, resultOf(checks, "policy").Detail)

	t.Run("a wrong key is refused", func(t *testing.T) {
		for rules, want := range map[string]string{
			`{"pool-ocupied":{}}`:                         "each key must be a rule's id",
			`{"pool-spec":{"writers":["a"]}}`:             "writers is a parameter of node-role only",
			`{"pool-spec":{"exemptions":[{"pool":"a"}]}}`: "reason",
		} {
			_, err := cluster.Kubectl(background, "", "patch", "yurtgaterules", "yurtgate-deny",
				"--type=merge", "-p", fmt.Sprintf(`{"spec":{"parameters":{"rules":%s}}}`, rules))
			require.ErrorContains(t, err, want)
		}
		_, err := cluster.Kubectl(background, perRulePoolLabel, "apply", "--server-side", "--dry-run=server", "-f", "-")
		assert.ErrorContains(t, err, "node-role.poolLabel: field not declared in schema")
	})
	t.Run("one rule is lifted, and doctor says how to end that", func(t *testing.T) {
		kubectl(t, "", documentedPatch(t, "Lifting one rule in the compact form")...)
		eventually(t, func(c *assert.CollectT) { assert.NoError(c, relabel(node)) })
		refusedBy(t, admin.Create(background, poolOf("form-bad", "labels: {'a b': c}"), client.DryRunAll), "pool-spec", "bad key")
		command, patch, _ := strings.Cut(awaitFailure(t, "break-glass", "the rule node-pool-fixed"), "'")
		kubectl(t, "", append(strings.Fields(command)[1:], strings.TrimSuffix(patch, "'"))...)
		awaitHealthy(t)
	})
	t.Run("a change of level moves the keys with their exemptions", func(t *testing.T) {
		assert.Contains(t, installCompact(t, install.DryRun),
			"Keeping your spec.parameters.rules.node-pool-fixed.exemptions of YurtgateRules yurtgate-dryrun")
		assert.Equal(t, "{}", kubectl(t, "", "get", "yurtgaterules", "yurtgate-deny", "-o", "jsonpath={.spec.parameters.rules}"))
		require.NoError(t, relabel(node))
		assert.Regexp(t, "Moving .*node-pool-fixed.* out of YurtgateRules yurtgate-dryrun", installCompact(t, install.Deny))
		refusedBy(t, relabel(node), "node-pool-fixed", "cannot move")
		assert.NoError(t, relabel(exempt))
	})
	t.Run("the rules hold", runTheRulesTestsAgain)

	whileRelabelling(t, node, func() { runInstall(t, install.Deny) })
	assert.NotContains(t, constraints(), "yurtgate-")
	runInstall(t, install.Deny)
	assert.NoError(t, relabel(exempt))
}

func runTheRulesTestsAgain(t *testing.T) {
	inCompactForm = true
	t.Cleanup(func() { inCompactForm = false })
	for name, test := range map[string]func(*testing.T){
		"relabels":            TestANodeCannotChangePool,
		"occupied pools":      TestAnOccupiedPoolCannotBeDeleted,
		"terminating pools":   TestATerminatingPoolTakesNoNodeAndKeepsItsFinalizer,
		"releases":            TestAPoolGoesOnceItsNodeIsReleased,
		"the control plane":   TestAControlPlaneNodeCannotJoinAnEdgePool,
		"early joins":         TestAJoinStraightAfterItsPoolsCreationIsAdmitted,
		"invalid pools":       TestAnInvalidPoolIsRefusedInEveryVersion,
		"fixed fields":        TestAPoolsFixedFieldsCannotChange,
		"old versions":        TestAWriteThroughAnOldVersionCannotResetFields,
		"the record's writer": TestOnlyTheControllerKeepsTheRecord,
		"own attributes":      TestOwnAttributesReturn,
		"restarting kubelets": TestARestartingKubeletIsToldThatItsNodeExists,
		"check":               TestCheckAgreesWithTheCluster,
		"status":              TestStatusTellsWhoWasRefusedWhat,
		"doctor's probes":     TestStatusShowsATeamsRulesButNotDoctorsProbes,
	} {
		t.Run(name, test)
	}
}
