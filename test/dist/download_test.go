//go:build dist

package dist_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/version"
	"github.com/yurtgate/yurtgate/test/conda"
	"github.com/yurtgate/yurtgate/test/testcluster"
)

const downloads = "/" + repository + "/releases/download/v" + version.Pack + "/"

// serveRelease plays GitHub for the files of a folder, to a machine that has fetched none.
func serveRelease(t *testing.T, folder string) *httptest.Server {
	server := httptest.NewServer(http.StripPrefix(downloads, http.FileServer(http.Dir(folder))))
	t.Cleanup(server.Close)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	return server
}

// newFleet returns a copy of the example repository with one commit.
func newFleet(t *testing.T) string {
	asCommitter(t)
	folder := t.TempDir()
	run(t, folder, "cp", "-RL", inCheckout(t, "examples/repository")+"/.", ".")
	run(t, folder, "sh", "-ec",
		"git init -q; git remote add origin https://git.example.com/platform/fleet.git; git add -A; git commit -qm start")
	return folder
}

// runAction runs the action's script as a runner would, and returns its log, its summary and its exit code.
func runAction(t *testing.T, server *httptest.Server, fleet, args string) (log, summary string, code int) {
	var action struct {
		Runs struct{ Steps []struct{ Run string } }
	}
	require.NoError(t, yaml.Unmarshal(read(t, inCheckout(t, "action.yml")), &action))
	file := filepath.Join(t.TempDir(), "summary")
	log, code = try(t, fleet, "env", "ARGS="+args, "ACTION_REPOSITORY="+repository, "GITHUB_SERVER_URL="+server.URL,
		"GITHUB_ACTION_PATH="+inCheckout(t, "."), "GITHUB_STEP_SUMMARY="+file, "bash", "-e", "-c", action.Runs.Steps[0].Run)
	return log, string(read(t, file)), code
}

func TestTheActionRunsNothingThatItCannotVerify(t *testing.T) {
	archive := filepath.Base(built(t, programs))
	for name, damage := range map[string]struct{ script, says string }{
		"an altered archive": {"echo >> " + archive, "does not have the sum"},
		"no sum for it":      {"sed -i.bak /" + archive + "/d checksums.txt", "does not have the sum"},
		"no release":         {"rm *", "cannot fetch"},
	} {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			run(t, folder, "cp", built(t, programs), inCheckout(t, "dist/checksums.txt"), ".")
			run(t, folder, "sh", "-c", damage.script)
			server := serveRelease(t, folder)
			// The second run must not find it in the cache.
			for range 2 {
				log, summary, code := runAction(t, server, folder, ".")
				assert.Equal(t, 2, code)
				assert.Contains(t, log, damage.says)
				assert.Empty(t, summary)
			}
		})
	}
}

func TestTheHookStopsACommitThatOnlyDeletesAPool(t *testing.T) {
	bin, err := conda.Environment{Name: "pre-commit", Packages: []string{"pre-commit"}, Programs: []string{"pre-commit"}}.Bin(t.Context())
	require.NoError(t, err)
	server, fleet, hooks := serveRelease(t, inCheckout(t, "dist")), newFleet(t), t.TempDir()
	run(t, inCheckout(t, "."), "sh", "-ec", `tar -c .pre-commit-hooks.yaml tools/released.sh internal/version | tar -x -C "$0"
		cd "$0"; git init -q; git add -A; git commit -qm hooks; git tag v1`, hooks)
	// pre-commit clones from the folder, while the hook sees only the address that the user wrote.
	address := server.URL + "/" + repository + ".git"
	run(t, fleet, "git", "config", "--global", "url.file://"+hooks+".insteadOf", address)
	t.Setenv("HOME", t.TempDir())
	run(t, fleet, "sh", "-c", `cp "$GIT_CONFIG_GLOBAL" ~/.gitconfig`)

	require.NoError(t, os.Mkdir(filepath.Join(fleet, "pools"), 0o700))
	run(t, fleet, "cp", "base/lab.yaml", "base/warehouse.yaml", "pools")
	require.NoError(t, os.WriteFile(filepath.Join(fleet, ".pre-commit-config.yaml"),
		fmt.Appendf(nil, "repos: [{repo: %q, rev: v1, hooks: [{id: yurtgate-check, args: [pools, --state, snapshots/north.yaml]}]}]",
			address), 0o600))
	run(t, fleet, filepath.Join(bin, "pre-commit"), "install")
	assert.Contains(t, run(t, fleet, "sh", "-ec", "git add -A; git commit -m pools"), "0 findings")

	printed, code := try(t, fleet, "sh", "-ec", "git rm -q pools/lab.yaml; git commit -m drop")
	assert.Equal(t, 1, code)
	assert.Contains(t, printed, "NodePool lab cannot be deleted")
}

// krew unpacks the archive of the platform that matches, and links its bin as kubectl-NAME.
func TestKrewsManifestLeadsToAPluginThatKubectlRuns(t *testing.T) {
	var plugin struct {
		Metadata struct{ Name string }
		Spec     struct {
			Version   string
			Platforms []struct {
				Selector         struct{ MatchLabels map[string]string }
				URI, Sha256, Bin string
			}
		}
	}
	require.NoError(t, yaml.Unmarshal(read(t, inCheckout(t, "dist/yurtgate.yaml")), &plugin))
	assert.Equal(t, "v"+version.Pack, plugin.Spec.Version)
	require.Len(t, plugin.Spec.Platforms, 1)
	platform := plugin.Spec.Platforms[0]
	assert.Equal(t, map[string]string{"os": runtime.GOOS, "arch": runtime.GOARCH}, platform.Selector.MatchLabels)
	archive := inCheckout(t, "dist/"+strings.TrimPrefix(platform.URI, "https://github.com"+downloads))
	assert.Equal(t, fmt.Sprintf("%x", sha256.Sum256(read(t, archive))), platform.Sha256)

	bin := t.TempDir()
	require.NoError(t, os.Symlink(filepath.Join(unpack(t, archive), platform.Bin), filepath.Join(bin, "kubectl-"+plugin.Metadata.Name)))
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	controlPlane, err := testcluster.ControlPlane(t.Context())
	require.NoError(t, err)
	kubectl := filepath.Join(controlPlane, "kubectl")
	assert.Contains(t, run(t, bin, kubectl, "yurtgate", "audit", "--help"), "Usage:\n  kubectl yurtgate audit")
	printed, code := try(t, bin, kubectl, "yurtgate", "audit", "-f", inCheckout(t, "examples/cluster.yaml"))
	assert.Equal(t, 1, code)
	assert.Contains(t, printed, "Node porto-till-1 is in pool store-porto")
}
