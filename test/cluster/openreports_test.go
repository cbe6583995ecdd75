package cluster_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/report/reporttest"
)

// installOpenReports serves ClusterReports until the test ends. Only one parallel test may call it.
func installOpenReports(t *testing.T) {
	t.Helper()
	module, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Dir}}", "github.com/openreports/reports-api").Output()
	require.NoError(t, err)
	crd := filepath.Join(strings.TrimSpace(string(module)), "config", "crd", "openreports.io_clusterreports.yaml")
	kubectl(t, "", "create", "-f", crd)
	t.Cleanup(func() { kubectl(t, "", "delete", "-f", crd) })
	eventually(t, func(c *assert.CollectT) { kubectl(c, "", "get", "clusterreports.openreports.io") })
}

func TestOpenReportsAreAcceptedByTheirCRD(t *testing.T) {
	t.Parallel()
	installOpenReports(t)

	// As one object these would pass etcd's limit. A plain apply is the hardest case, since it stores each twice.
	const findings = 5000
	reports := reporttest.Render(t, reporttest.WithHostileText(reporttest.WithCaveats(reporttest.Fleet(findings))), "openreports")
	kubectl(t, reports, "apply", "--validate=strict", "-f", "-")

	stored := map[string]int{}
	for _, result := range strings.Fields(kubectl(t, "", "get", "clusterreports.openreports.io",
		"-l", "app.kubernetes.io/managed-by=yurtgate", "-o", "jsonpath={.items[*].results[*].result}")) {
		stored[result]++
	}
	// Two gaps and an exempted finding are skipped.
	assert.Equal(t, map[string]int{"fail": findings/2 + 1, "warn": findings / 2, "error": 2, "skip": 3, "pass": 1}, stored)
}
