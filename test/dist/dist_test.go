//go:build dist

package dist_test

import (
	"crypto/sha256"
	"debug/elf"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/version"
)

func inCheckout(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("../..", name))
	require.NoError(t, err)
	return path
}

func run(t *testing.T, folder string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Dir = folder
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, string(out))
	return string(out)
}

func unpack(t *testing.T, archive string) string {
	t.Helper()
	folder := t.TempDir()
	run(t, folder, "tar", "-xf", archive)
	return folder
}

func requireAuditWorks(t *testing.T, folder string) {
	t.Helper()
	out := run(t, folder, filepath.Join(folder, "yurtgate"), "audit", "-f", inCheckout(t, "examples/cluster.yaml"), "--fail-on", "never")
	assert.Contains(t, out, "Node porto-till-1 is in pool store-porto")
}

func TestUnpackedProgramsRun(t *testing.T) {
	folder := unpack(t, inCheckout(t, fmt.Sprintf("dist/yurtgate_%s_%s_%s.tar.gz", version.Pack, runtime.GOOS, runtime.GOARCH)))
	requireAuditWorks(t, folder)
	modules := run(t, folder, "go", "version", "-m", "yurtgate-sync")
	assert.Contains(t, modules, "sigs.k8s.io/controller-runtime")
	assert.NotContains(t, modules, "open-policy-agent", "the controller links no OPA")
}

func TestGoInstallFromGit(t *testing.T) {
	folder := t.TempDir()
	commit := strings.TrimSpace(run(t, inCheckout(t, "."), "git", "rev-parse", "HEAD"))
	for name, value := range map[string]string{
		"GOBIN": folder, "GOPRIVATE": "github.com/yurtgate",
		"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "url.file://" + inCheckout(t, ".") + ".insteadOf",
		"GIT_CONFIG_VALUE_0": "https://github.com/yurtgate/yurtgate",
	} {
		t.Setenv(name, value)
	}
	run(t, folder, "go", "install", "github.com/yurtgate/yurtgate/cmd/yurtgate@"+commit)
	requireAuditWorks(t, folder)
}

func TestGatorAcceptsThePack(t *testing.T) {
	folder := unpack(t, inCheckout(t, fmt.Sprintf("dist/yurtgate-pack_%s.tar.gz", version.Pack)))
	require.NoError(t, os.WriteFile(filepath.Join(folder, "node.yaml"), []byte("{apiVersion: v1, kind: Node, metadata: {name: n1}}"), 0o600))
	assert.Contains(t, run(t, inCheckout(t, "."), "go", "tool", "gator", "test", "-f", folder), "Node n1 is in no pool")
}

func TestChecksumsCoverEveryFile(t *testing.T) {
	files, err := filepath.Glob(inCheckout(t, "dist/yurtgate*"))
	require.NoError(t, err)
	var want string
	for _, file := range files {
		content, err := os.ReadFile(file)
		require.NoError(t, err)
		want += fmt.Sprintf("%x  %s\n", sha256.Sum256(content), filepath.Base(file))
	}
	have, err := os.ReadFile(inCheckout(t, "dist/checksums.txt"))
	require.NoError(t, err)
	assert.Equal(t, want, string(have))
}

// ociDocument has the fields that lead from an OCI layout's index to an image's program.
type ociDocument struct {
	Manifests, Layers []struct{ Digest string }
	Config            struct {
		Digest, User string
		Entrypoint   []string
	}
}

func TestImageHoldsAStaticControllerThatIsNotRoot(t *testing.T) {
	unpackImage(t, "yurtgate-sync")
}

func TestTheCronJobsImageAudits(t *testing.T) {
	requireAuditWorks(t, unpackImage(t, "yurtgate"))
	cronJob, err := os.ReadFile(inCheckout(t, "deploy/components/reports/cronjob.yaml"))
	require.NoError(t, err)
	assert.Contains(t, string(cronJob), "image: yurtgate:"+version.Pack+"\n")
}

// unpackImage returns the files of a program's image, which must be static and not run as root.
func unpackImage(t *testing.T, name string) string {
	t.Helper()
	folder := unpack(t, inCheckout(t, fmt.Sprintf("dist/%s_%s_oci.tar", name, version.Pack)))
	blob := func(digest string) string {
		return filepath.Join(folder, "blobs", strings.Replace(digest, ":", "/", 1))
	}
	read := func(file string) (document ociDocument) {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(text, &document))
		return document
	}
	index := read(blob(read(filepath.Join(folder, "index.json")).Manifests[0].Digest))
	manifest := read(blob(index.Manifests[0].Digest))
	config := read(blob(manifest.Config.Digest)).Config
	assert.Equal(t, "65532:65532", config.User)
	assert.Equal(t, []string{"/" + name}, config.Entrypoint)

	files := unpack(t, blob(manifest.Layers[0].Digest))
	program, err := elf.Open(filepath.Join(files, name))
	require.NoError(t, err)
	defer program.Close()
	assert.Nil(t, program.Section(".interp"), "the image has no dynamic loader")
	return files
}
