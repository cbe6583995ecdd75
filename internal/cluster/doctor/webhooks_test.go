package doctor

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheAdvisedChartValueSetsGatekeepersFlagAndItsRBAC(t *testing.T) {
	read := func(path ...string) string {
		data, err := os.ReadFile(filepath.Join(path...))
		require.NoError(t, err)
		return string(data)
	}
	module, err := exec.CommandContext(t.Context(), "go", "list", "-m",
		"-f", "{{.Dir}}", "github.com/open-policy-agent/gatekeeper/v3").Output()
	require.NoError(t, err)
	templates := filepath.Join(strings.TrimSpace(string(module)), "charts", "gatekeeper", "templates")
	value := regexp.MustCompile(`value (\w+)`).FindStringSubmatch(fixCABundle)[1]

	assert.Contains(t, read(templates, "gatekeeper-controller-manager-deployment.yaml"),
		"-webhook-configs-to-rotate-certs={{ .Values."+value+" ")
	assert.Contains(t, read(templates, "gatekeeper-manager-role-clusterrole.yaml"), ".Values."+value+" ")
	assert.Contains(t, read("../../../docs/reference/install.md"), "`"+value+": ")
}
