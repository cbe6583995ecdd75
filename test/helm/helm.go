// Package helm gives tests the real helm.
package helm

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/test/conda"
)

// OnPath makes sure that helm is on the PATH for one test. Where there is none, it gets one.
func OnPath(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("helm"); err == nil {
		return
	}
	helm, err := conda.Helm(t.Context())
	require.NoError(t, err)
	t.Setenv("PATH", os.Getenv("PATH")+string(os.PathListSeparator)+filepath.Dir(helm))
}

// Run runs helm in the working directory, after OnPath.
func Run(t *testing.T, args ...string) {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "helm", args...).CombinedOutput()
	require.NoError(t, err, string(out))
}
