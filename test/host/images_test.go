//go:build host

package host_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

const (
	// pauseImage is also the workload of the tests. Its name leads to no registry.
	pauseImage = "test.invalid/pause:1"

	imageConfig = `{"os": "linux", "architecture": "amd64", "rootfs": {"type": ` +
		`"layers", "diff_ids": ["sha256:%x"]}, "config": {"Cmd": ["/bin/sleep", "inf"]}}`
	imageManifest = `[{"Config": "config.json", "Layers": ["layer.tar"], "RepoTags": [%q]}]`
)

// checkout is a source tree of OpenYurt, with its programs in bin/.
type checkout struct {
	dir string
	// version is the tag of the image that its yurthub chart asks for.
	version string
}

func openCheckout(t *testing.T, dir, variable string) checkout {
	t.Helper()
	for _, program := range []string{"yurt-manager", "yurthub", "yurt-node-servant", "yurtadm"} {
		require.FileExists(t, filepath.Join(dir, "bin", program), "Set %s to a checkout of OpenYurt with its programs in bin/.", variable)
	}
	var chart struct{ AppVersion string }
	text, err := os.ReadFile(filepath.Join(dir, "charts/yurthub/Chart.yaml"))
	require.NoError(t, err)
	require.NoError(t, yaml.Unmarshal(text, &chart))
	return checkout{dir, chart.AppVersion}
}

// converts is true from 1.7 on, where yurt-manager converts edge nodes itself.
func (c checkout) converts() bool { return !strings.HasPrefix(c.version, "v1.6.") }

// kubernetes is the version to run beside it. Behind yurthub 1.6, no kubelet after 1.30 can start a pod.
func (c checkout) kubernetes() string {
	if c.converts() {
		return "1.34.3"
	}
	return "1.30.3"
}

func (c checkout) program(name string) string { return filepath.Join(c.dir, "bin", name) }

// servantFiles maps the paths in node-servant's image to their sources.
func (c checkout) servantFiles() map[string]string {
	files := map[string]string{
		"usr/local/bin/entry.sh":     filepath.Join(c.dir, "hack/lib/node-servant-entry.sh"),
		"usr/local/bin/node-servant": c.program("yurt-node-servant"),
	}
	if c.converts() {
		files["usr/local/bin/yurthub"] = c.program("yurthub")
	}
	return files
}

// writeImage writes busybox and some programs into the folder, as an archive that containerd imports.
func writeImage(t *testing.T, folder, name, busybox string, programs map[string]string) {
	t.Helper()
	root, archive := t.TempDir(), t.TempDir()
	for path, source := range programs {
		run(t, "install", "-D", source, filepath.Join(root, path))
	}
	run(t, "install", "-D", busybox, root+"/bin/busybox")
	require.NoError(t, os.MkdirAll(root+"/usr/bin", 0o755))
	for _, link := range []string{"/bin/sh", "/bin/sleep", "/usr/bin/env"} {
		require.NoError(t, os.Symlink("/bin/busybox", root+link))
	}
	run(t, "tar", "-C", root, "--mode=a+rX", "-cf", archive+"/layer.tar", ".")
	layer, err := os.ReadFile(archive + "/layer.tar")
	require.NoError(t, err)
	writeFile(t, archive+"/config.json", fmt.Appendf(nil, imageConfig, sha256.Sum256(layer)))
	writeFile(t, archive+"/manifest.json", fmt.Appendf(nil, imageManifest, name))
	require.NoError(t, os.MkdirAll(folder, 0o755))
	run(t, "tar", "-C", archive, "-cf", filepath.Join(folder, filepath.Base(name)+".tar"),
		"--force-local", "config.json", "manifest.json", "layer.tar")
}
