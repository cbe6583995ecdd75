//go:build dist

package dist_test

import (
	"crypto/sha256"
	"debug/buildinfo"
	"encoding/json"
	"fmt"
	"net/url"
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

// The Makefile builds the release for this home.
const (
	repository = "Example/fork"
	registry   = "registry.example.com/fork"
)

// programs names the archive for this machine, as built takes it.
const programs = "yurtgate_%s_" + runtime.GOOS + "_" + runtime.GOARCH + ".tar.gz"

// built returns the path of a file of dist/, whose name has %s for the version.
func built(t *testing.T, name string) string {
	return inCheckout(t, "dist/"+fmt.Sprintf(name, version.Pack))
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return content
}

// try returns all that a command printed, and its exit code.
func try(t *testing.T, folder string, args ...string) (string, int) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Dir = folder
	out, err := cmd.CombinedOutput()
	require.NotNil(t, cmd.ProcessState, err)
	return string(out), cmd.ProcessState.ExitCode()
}

func run(t *testing.T, folder string, args ...string) string {
	t.Helper()
	out, code := try(t, folder, args...)
	require.Zero(t, code, "%s\n%s", args, out)
	return out
}

// tool returns the path of a program that a go.mod pins.
func tool(t *testing.T, module, name string) string {
	t.Helper()
	path, err := exec.CommandContext(t.Context(), "go", "-C", inCheckout(t, module), "tool", "-n", name).Output()
	require.NoError(t, err)
	return strings.TrimSpace(string(path))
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
	folder := unpack(t, built(t, programs))
	requireAuditWorks(t, folder)
	modules := run(t, folder, "go", "version", "-m", "yurtgate-sync")
	assert.Contains(t, modules, "sigs.k8s.io/controller-runtime")
	assert.NotContains(t, modules, "open-policy-agent", "the controller links no OPA")
	assert.Contains(t, run(t, folder, "./yurtgate", "install", "--enforcement=dryrun", "--print"),
		"image: "+registry+"/yurtgate-sync:"+version.Pack+"\n")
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
	folder := unpack(t, built(t, "yurtgate-pack_%s.tar.gz"))
	require.NoError(t, os.WriteFile(filepath.Join(folder, "node.yaml"), []byte("{apiVersion: v1, kind: Node, metadata: {name: n1}}"), 0o600))
	assert.Contains(t, run(t, inCheckout(t, "."), "go", "tool", "gator", "test", "-f", folder), "Node n1 is in no pool")
}

func TestChecksumsCoverEveryFile(t *testing.T) {
	files, err := filepath.Glob(inCheckout(t, "dist/yurtgate*"))
	require.NoError(t, err)
	var want string
	for _, file := range files {
		want += fmt.Sprintf("%x  %s\n", sha256.Sum256(read(t, file)), filepath.Base(file))
	}
	assert.Equal(t, want, string(read(t, inCheckout(t, "dist/checksums.txt"))))
}

func TestTheSBOMListsWhatEachProgramLinks(t *testing.T) {
	var bom struct {
		BOMFormat    string
		Components   []struct{ Purl string }
		Dependencies []struct {
			Ref       string
			DependsOn []string
		}
	}
	require.NoError(t, json.Unmarshal(read(t, built(t, "yurtgate_%s_sbom.cdx.json")), &bom))
	assert.Equal(t, "CycloneDX", bom.BOMFormat)
	listed := map[string][]string{}
	for _, dependency := range bom.Dependencies {
		listed[dependency.Ref] = dependency.DependsOn
	}
	folder := unpack(t, built(t, programs))
	for _, program := range []string{"yurtgate", "yurtgate-sync"} {
		info, err := buildinfo.ReadFile(filepath.Join(folder, program))
		require.NoError(t, err)
		want := []string{"pkg:golang/stdlib@" + strings.TrimPrefix(info.GoVersion, "go")}
		for _, module := range info.Deps {
			want = append(want, "pkg:golang/"+module.Path+"@"+url.QueryEscape(module.Version))
		}
		assert.ElementsMatch(t, want, listed[program])
		for _, purl := range want {
			assert.Contains(t, bom.Components, struct{ Purl string }{purl})
		}
	}
}
