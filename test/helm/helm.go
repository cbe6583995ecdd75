// Package helm gives tests the real helm.
package helm

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// OnPath makes sure that helm is on the PATH for one test. Where there is none, it takes conda-forge's.
func OnPath(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("helm"); err == nil {
		return
	}
	cache, err := os.UserCacheDir()
	require.NoError(t, err)
	prefix := filepath.Join(cache, "yurtgate", "helm")
	if _, err := exec.LookPath(filepath.Join(prefix, "bin", "helm")); err != nil {
		out, err := exec.CommandContext(t.Context(), "micromamba", "create", "--yes", "--prefix", prefix, "--channel", "conda-forge", "kubernetes-helm").CombinedOutput()
		require.NoError(t, err, "these tests need helm or micromamba on the PATH\n%s", out)
	}
	t.Setenv("PATH", os.Getenv("PATH")+string(os.PathListSeparator)+filepath.Join(prefix, "bin"))
}
