package monitoring_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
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
