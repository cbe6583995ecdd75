package cluster_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/cluster/doctor"
	"github.com/yurtgate/yurtgate/internal/cluster/install"
	"github.com/yurtgate/yurtgate/internal/policy"
)

func recordedEnforcement(t require.TestingT, args ...string) *policy.Enforcement {
	r := decodeReport(t, yurtgate(background, append([]string{"audit", "-o", "json"}, args...)...))
	require.NotNil(t, r.Summary.Sources[0].Enforcement)
	return r.Summary.Sources[0].Enforcement
}

func TestDoctorDoesNotCertifyAWeakenedInstall(t *testing.T) {
	const inGit = "../../deploy/overlays/deny"
	occupiedPool(t, "weakened")
	awaitHealthy(t)
	checks, code := diagnose(t, "--policy", inGit, "--settle", "1m")
	require.Equal(t, cli.ExitOK, code, checks)
	assert.Equal(t, doctor.Pass, resultOf(checks, "defaults").Status)
	assert.Equal(t, doctor.Pass, resultOf(checks, "policy").Status)

	reinstallAfter(t)
	restoreAfter(t, "yurtgatenoderole", "node-role")
	restoreAfter(t, "yurtgatepoolspec", "pool-spec")
	kubectl(t, "", "delete", "yurtgatepoolfieldsfixed", "pool-fields-fixed")
	require.NoError(t, patch(admin, constraintOf("node-role"), `spec: {enforcementAction: dryrun}`))
	require.NoError(t,
		patch(admin, constraintOf("pool-spec"), `spec: {parameters: {exemptions: [{group: "system:authenticated", reason: r}]}}`))

	ended := yurtgate(background, "doctor", "--settle", "1m")
	assert.Equal(t, cli.ExitOK, ended.code, ended.stdout)
	lines := strings.Split(strings.TrimSpace(ended.stdout), "\n")
	assert.Regexp(t, `^Enforcement is weakened .* node-role \(lowered\), pool-fields-fixed \(missing\), pool-spec \(exempt for everyone\)\.$`,
		lines[len(lines)-1])

	var printed struct {
		Time     time.Time
		Enforced bool
		Weakened []doctor.Weakness
	}
	require.NoError(t, json.Unmarshal([]byte(yurtgate(background, "doctor", "-o", "json").stdout), &printed))
	assert.False(t, printed.Time.IsZero())
	assert.False(t, printed.Enforced)
	assert.Len(t, printed.Weakened, 3)

	checks, code = diagnose(t, "--policy", inGit)
	assert.Equal(t, cli.ExitFindings, code)
	assert.Regexp(t, `node-role is at dryrun.*pool-fields-fixed is not in the cluster.*pool-spec has .*system:authenticated`,
		resultOf(checks, "policy").Detail)

	for _, args := range [][]string{nil, {"--embedded"}} {
		enforcement := recordedEnforcement(t, args...)
		assert.Equal(t, policy.Lowered, enforcement.Level)
		assert.Equal(t, []string{"node-role is lowered to dryrun", "pool-fields-fixed is missing", "pool-spec is exempt for everyone"},
			enforcement.Reasons)
		assert.Contains(t, enforcement.Rules, policy.EnforcedRule{Name: "node-role", Kind: "YurtgateNodeRole", Action: policy.Dryrun})
	}
}

func TestAnAuditRecordsWhetherEnforcementWasOn(t *testing.T) {
	occupiedPool(t, "recorded")
	whole := recordedEnforcement(t)
	assert.Equal(t, policy.Whole, whole.Level, whole.Reasons)
	assert.Equal(t, "on", whole.Webhooks["nodes.yurtgate.io"])

	t.Run("a lifted rule", func(t *testing.T) {
		withRuleLifted(t, "node-pool-fixed", func(c *assert.CollectT) {
			enforcement := recordedEnforcement(c)
			assert.Equal(c, policy.Lowered, enforcement.Level)
			assert.Equal(c, []string{"node-pool-fixed"}, enforcement.BreakGlass)
		})
	})
	t.Run("break-glass", func(t *testing.T) {
		restoreAfter(t, "validatingwebhookconfiguration", "yurtgate")
		kubectl(t, "", documentedPatch(t, "Break-glass")...)
		enforcement := recordedEnforcement(t)
		assert.Equal(t, policy.Off, enforcement.Level)
		assert.Equal(t, "lifted", enforcement.Webhooks["nodes.yurtgate.io"])
		assert.Contains(t, yurtgate(background, "audit").stdout, "enforcement is off (break-glass has switched off")
	})
	t.Run("a webhook that fails open", func(t *testing.T) {
		restoreAfter(t, "validatingwebhookconfiguration", "yurtgate")
		patchOurWebhooks(t, `{"webhooks":[{"name":"nodepools.yurtgate.io","failurePolicy":"Ignore"}]}`)
		enforcement := recordedEnforcement(t)
		assert.Equal(t, policy.Lowered, enforcement.Level)
		assert.Equal(t, "altered", enforcement.Webhooks["nodepools.yurtgate.io"])
	})
	t.Run("an account that may not see the webhooks", func(t *testing.T) {
		run, _ := deployReports(t)
		rule := kubectl(t, "", "get", "clusterrole", reportsAccount, "-o", "json")
		kubectl(t, strings.ReplaceAll(rule, `"validatingwebhookconfigurations"`, `"others"`), "replace", "-f", "-")
		eventually(t, func(c *assert.CollectT) {
			source := decodeReport(c, run("audit", "-o", "json")).Summary.Sources[0]
			require.Empty(c, source.Unread)
			assert.Equal(c, policy.Unknown, source.Enforcement.Level)
		})
	})
	t.Run("a trial", func(t *testing.T) {
		reinstallAfter(t)
		require.NoError(t, cluster.Install(background, install.Options{Enforcement: install.Warn}))
		assert.Equal(t, policy.Off, recordedEnforcement(t).Level)
		checks, code := diagnose(t, "--trial", "--policy", "../../deploy/overlays/warn", "--settle", "1m")
		assert.Equal(t, cli.ExitOK, code, checks)
	})
	assert.Equal(t, whole, recordedEnforcement(t))
}
