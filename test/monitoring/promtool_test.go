//go:build promtool

package monitoring_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/test/monitoring"
)

// promtool requires that it succeeds in a folder with these files.
func promtool(t *testing.T, files map[string][]byte, args ...string) {
	t.Helper()
	program, err := exec.LookPath("promtool")
	require.NoError(t, err, "this test needs promtool on the PATH: Debian has it in the package prometheus")
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = t.TempDir()
	for name, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(cmd.Dir, name), text, 0o600))
	}
	printed, err := cmd.CombinedOutput()
	require.NoError(t, err, string(printed))
}

func TestEachAlertFiresWhenItShould(t *testing.T) {
	var rules struct{ Spec json.RawMessage }
	require.NoError(t, monitoring.Read("alerts.yaml", &rules))
	cases, err := os.ReadFile("cases.yaml")
	require.NoError(t, err)
	promtool(t, map[string][]byte{"rules.yaml": rules.Spec, "cases.yaml": cases}, "test", "rules", "cases.yaml")

	alerts, err := monitoring.Alerts()
	require.NoError(t, err)
	for _, alert := range alerts {
		assert.Contains(t, string(cases), fmt.Sprintf("alertname=%q", alert.Name), "no case makes it fire")
	}
}

func TestEveryQueryIsPromQL(t *testing.T) {
	queries, err := monitoring.Queries()
	require.NoError(t, err)
	rules := []byte("groups:\n- name: queries\n  rules:\n")
	for i, query := range queries {
		rules = fmt.Appendf(rules, "  - {record: query%d, expr: %q}\n", i, query.Expr)
	}
	promtool(t, map[string][]byte{"rules.yaml": rules}, "check", "rules", "rules.yaml")
}

func TestTheDashboardCountsOrphanedNodesUnderDeny(t *testing.T) {
	queries, err := monitoring.Queries()
	require.NoError(t, err)
	queries = slices.DeleteFunc(queries, func(query monitoring.Query) bool { return !strings.HasPrefix(query.Text, "deny") })
	require.Len(t, queries, 2)
	// After a minute the orphans are gone, and after another so is the controller.
	const cases = `
tests:
  - interval: 1m
    input_series:
      - {series: 'gatekeeper_violations{enforcement_action="deny"}', values: 1x2}
      - {series: 'gatekeeper_violations{enforcement_action="scoped"}', values: 9x2}
      - {series: 'yurtgate_pool_orphaned_nodes{pool="quay"}', values: 2 stale}
      - {series: 'leader_election_master_status{name="yurtgate-sync"}', values: 1 1 stale}
    promql_expr_test:
      - {expr: %[1]q, eval_time: 0m, exp_samples: [{value: 3}]}
      - {expr: %[1]q, eval_time: 1m, exp_samples: [{value: 1}]}
      - {expr: %[2]q, eval_time: 1m, exp_samples: []}
      - {expr: %[1]q, eval_time: 2m, exp_samples: []}
      - {expr: %[2]q, eval_time: 2m, exp_samples: [{value: 1}]}
`
	promtool(t, map[string][]byte{"cases.yaml": fmt.Appendf(nil, cases, queries[0].Expr, queries[1].Expr)}, "test", "rules", "cases.yaml")
}
