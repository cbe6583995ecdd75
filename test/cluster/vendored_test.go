package cluster_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// It needs no cluster, but this package has the kubectl.
func TestTheVendoredExampleRendersAndJudges(t *testing.T) {
	t.Parallel()
	bin, repository := t.TempDir(), t.TempDir()
	out, err := exec.CommandContext(t.Context(), "go", "build", "-o", bin, "../../cmd/yurtgate", "github.com/open-policy-agent/gatekeeper/v3/cmd/gator").CombinedOutput()
	require.NoError(t, err, string(out))
	for _, folder := range []string{"templates", "constraints", "deploy", "examples/vendored"} {
		require.NoError(t, os.CopyFS(filepath.Join(repository, folder), os.DirFS("../../"+folder)))
	}
	verify := func(args ...string) (string, int) {
		cmd := exec.CommandContext(t.Context(), filepath.Join(repository, "examples/vendored/verify.sh"), args...)
		cmd.Env = append(os.Environ(), "PATH="+strings.Join([]string{bin, filepath.Dir(cluster.KubectlPath()), os.Getenv("PATH")}, string(os.PathListSeparator)))
		out, _ := cmd.CombinedOutput()
		return string(out), cmd.ProcessState.ExitCode()
	}

	printed, code := verify("--as-group", "lab-operators")
	assert.Zero(t, code, printed)
	assert.Regexp(t, `ok\s+\S*tests/suite.yaml`, printed)

	printed, code = verify()
	assert.Equal(t, 1, code, printed)
	assert.Contains(t, printed, "Node bench-1 cannot move from pool lab to staging")
	assert.Contains(t, printed, "NodePool lab cannot be deleted")
}
