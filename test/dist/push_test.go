//go:build dist

package dist_test

import (
	"bufio"
	"debug/elf"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/version"
)

// startRegistry returns the host and port of a registry on loopback.
func startRegistry(t *testing.T, crane string) string {
	server := exec.CommandContext(t.Context(), crane, "registry", "serve", "--address", "127.0.0.1:0")
	log, err := server.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // the test's end kills it
	lines := bufio.NewScanner(log)
	require.True(t, lines.Scan())
	_, port, found := strings.Cut(lines.Text(), "serving on port ")
	require.True(t, found, lines.Text())
	go func() { _, _ = io.Copy(io.Discard, log) }() // a full pipe would stop the server
	return "127.0.0.1:" + port
}

// asCommitter gives Git an identity, and none of the user's settings.
func asCommitter(t *testing.T) {
	settings := filepath.Join(t.TempDir(), "gitconfig")
	require.NoError(t, os.WriteFile(settings, []byte("[user]\nname = test\nemail = test@example.com\n"), 0o600))
	t.Setenv("GIT_CONFIG_GLOBAL", settings)
}

func TestWhatIsPushedCanBePulledAndUsed(t *testing.T) {
	asCommitter(t)
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	crane, remote := tool(t, "tools", "crane"), t.TempDir()
	home := startRegistry(t, crane) + "/fork"
	run(t, remote, "git", "init", "-q", "--bare")
	push := func() { run(t, inCheckout(t, "."), "make", "push", "REGISTRY="+home, "CATALOG_REMOTE=file://"+remote) }
	push()

	t.Run("the images", func(t *testing.T) {
		pullImage(t, crane, home, "yurtgate-sync")
		requireAuditWorks(t, pullImage(t, crane, home, "yurtgate"))
		assert.Contains(t, string(read(t, inCheckout(t, "deploy/components/reports/cronjob.yaml"))), "image: yurtgate:"+version.Pack+"\n")
	})
	t.Run("the chart", func(t *testing.T) {
		printed := run(t, t.TempDir(), "helm", "template", "yurtgate",
			"oci://"+home+"/charts/yurtgate", "--version", version.Pack, "--plain-http")
		images := regexp.MustCompile(`(?m)^[ -]*image: .*$`).FindAllString(printed, -1)
		for _, image := range images {
			assert.Contains(t, image, registry+"/yurtgate")
		}
		for _, name := range []string{"yurtgate", "yurtgate-sync"} {
			assert.Contains(t, strings.Join(images, "\n"), registry+"/"+name+":"+version.Pack)
		}
	})
	t.Run("the bundle", func(t *testing.T) {
		printed, code := try(t, inCheckout(t, "."), tool(t, ".", "gator"), "test",
			"--image", home+"/yurtgate-pack:"+version.Pack, "-f", writeBadPool(t, t.TempDir()))
		assert.Equal(t, 1, code)
		assert.Contains(t, printed, `["pool-spec"] Message: "NodePool bad`)
	})
	t.Run("the catalog keeps earlier releases", func(t *testing.T) {
		clone := t.TempDir()
		run(t, clone, "git", "clone", "-q", "--branch", "catalog", remote, ".")
		want := read(t, filepath.Join(unpack(t, built(t, catalog)), "catalog.yaml"))
		assert.Equal(t, want, read(t, filepath.Join(clone, "catalog.yaml")))
		run(t, clone, "sh", "-ec",
			"git mv library/pool-spec/* library/pool-spec/0.0.1; echo old > catalog.yaml; git commit -qam earlier; git push -q")
		push()
		run(t, clone, "git", "pull", "-q")
		assert.Equal(t, want, read(t, filepath.Join(clone, "catalog.yaml")))
		assert.DirExists(t, filepath.Join(clone, "library/pool-spec/0.0.1"))
		assert.DirExists(t, filepath.Join(clone, "library/pool-spec", version.Pack))
	})
}

// writeBadPool returns the path of a manifest that pool-spec refuses.
func writeBadPool(t *testing.T, folder string) string {
	path := filepath.Join(folder, "bad.yaml")
	require.NoError(t, os.WriteFile(path,
		[]byte(`{apiVersion: apps.openyurt.io/v1beta2, kind: NodePool, metadata: {name: bad}, spec: {labels: {site: two words}}}`), 0o600))
	return path
}

// pullImage returns the files of a program's image, which must be static and not run as root.
func pullImage(t *testing.T, crane, home, name string) string {
	t.Helper()
	folder, image, platform := t.TempDir(), home+"/"+name+":"+version.Pack, "--platform=linux/"+runtime.GOARCH
	var pulled struct {
		Config struct {
			User       string
			Entrypoint []string
		}
	}
	require.NoError(t, json.Unmarshal([]byte(run(t, folder, crane, "config", platform, image)), &pulled))
	assert.Equal(t, "65532:65532", pulled.Config.User)
	assert.Equal(t, []string{"/" + name}, pulled.Config.Entrypoint)

	run(t, folder, crane, "export", platform, image, "files.tar")
	files := unpack(t, filepath.Join(folder, "files.tar"))
	program, err := elf.Open(filepath.Join(files, name))
	require.NoError(t, err)
	defer program.Close()
	assert.Nil(t, program.Section(".interp"), "the image has no dynamic loader")
	return files
}
