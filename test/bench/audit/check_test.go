//go:build linux

package audit_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"
)

const overlays, pools = 5, 500

func put(b *testing.B, path, text string) {
	b.Helper()
	require.NoError(b, os.MkdirAll(filepath.Dir(path), 0o750))
	require.NoError(b, os.WriteFile(path, []byte(text), 0o600))
}

// revision writes overlays that each have their share of the pools, one to a file. The later
// revision edits the first pool of each overlay, which is refused, and with all set it labels every pool too.
func revision(b *testing.B, folder string, isLater, all bool) {
	b.Helper()
	for overlay := range overlays {
		at := filepath.Join(folder, "clusters", fmt.Sprint("region-", overlay))
		base := "resources:\n"
		for i := range pools / overlays {
			name := fmt.Sprintf("store-%d-%03d", overlay, i)
			base += "- " + name + ".yaml\n"
			put(b, filepath.Join(at, "pools", name+".yaml"), fmt.Sprintf(`apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: %s
  labels:
    nodepool.openyurt.io/type: edge
spec:
  type: Edge
  hostNetwork: %t
  labels:
    example.com/site: %[1]s
  taints:
  - {key: example.com/edge, effect: NoSchedule}
`, name, isLater && i == 0))
		}
		put(b, filepath.Join(at, "pools", "kustomization.yaml"), base)
		put(b, filepath.Join(at, "kustomization.yaml"), fmt.Sprintf("resources: [pools]\nlabels:\n- pairs: {example.com/reviewed: '%t'}\n", isLater && all))
	}
}

func git(b *testing.B, folder string, args ...string) {
	b.Helper()
	out, err := exec.CommandContext(b.Context(), "git", append([]string{"-C", folder, "-c", "user.name=b", "-c", "user.email=b@example.com"}, args...)...).CombinedOutput()
	require.NoError(b, err, string(out))
}

// buildOverlays does what `kustomize build` does for each, less the start of a process.
func buildOverlays(b *testing.B, folder string) {
	b.Helper()
	for overlay := range overlays {
		built, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(filesys.MakeFsOnDisk(), filepath.Join(folder, "clusters", fmt.Sprint("region-", overlay)))
		require.NoError(b, err)
		text, err := built.AsYaml()
		require.NoError(b, err)
		require.Equal(b, pools/overlays, strings.Count(string(text), "kind: NodePool"))
	}
}

func ownCPU(b *testing.B) time.Duration {
	b.Helper()
	var usage syscall.Rusage
	require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func BenchmarkCheckBase(b *testing.B) {
	yurtgate := filepath.Join(build(b, "./cmd/yurtgate"), "yurtgate")
	for _, edited := range []int{overlays, pools} {
		earlier, repository := b.TempDir(), b.TempDir()
		revision(b, earlier, false, false)
		revision(b, repository, false, false)
		git(b, repository, "init")
		git(b, repository, "add", ".")
		git(b, repository, "commit", "-m", "Add the pools")
		revision(b, repository, true, edited == pools)

		b.Run(fmt.Sprintf("%d-edited/kustomize", edited), func(b *testing.B) {
			before := ownCPU(b)
			for b.Loop() {
				buildOverlays(b, earlier)
				buildOverlays(b, repository)
			}
			b.ReportMetric((ownCPU(b)-before).Seconds()/float64(b.N), "cpu-s/op")
		})
		b.Run(fmt.Sprintf("%d-edited/yurtgate", edited), func(b *testing.B) {
			out := measure(b, repository, yurtgate, "check", "--base", "HEAD", ".", "-o", "json")
			require.Equal(b, overlays, strings.Count(out, `"ruleKind": "YurtgatePoolFieldsFixed"`), out)
			require.Contains(b, out, fmt.Sprintf(`"NodePool": %d`, edited))
		})
	}
}
