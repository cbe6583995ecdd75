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

func putPool(b *testing.B, overlay string, group, number int, hostNetwork bool) (file string) {
	b.Helper()
	name := fmt.Sprintf("store-%d-%03d", group, number)
	put(b, filepath.Join(overlay, "pools", name+".yaml"), fmt.Sprintf(`apiVersion: apps.openyurt.io/v1beta2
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
`, name, hostNetwork))
	return name + ".yaml"
}

// putOverlay writes a base of some pools, one to a file, and an overlay that labels them.
func putOverlay(b *testing.B, overlay string, group, count int, isReviewed bool) {
	b.Helper()
	base := "resources:\n"
	for i := range count {
		base += "- " + putPool(b, overlay, group, i, false) + "\n"
	}
	put(b, filepath.Join(overlay, "pools", "kustomization.yaml"), base)
	put(b, filepath.Join(overlay, "kustomization.yaml"),
		fmt.Sprintf("resources: [pools]\nlabels:\n- pairs: {example.com/reviewed: '%t'}\n", isReviewed))
}

func region(folder string, number int) string {
	return filepath.Join(folder, "clusters", fmt.Sprint("region-", number))
}

func commit(b *testing.B, folder string) {
	b.Helper()
	for _, args := range [][]string{{"init"}, {"add", "."}, {"commit", "-m", "Add the pools"}} {
		out, err := exec.CommandContext(b.Context(), "git",
			append([]string{"-C", folder, "-c", "user.name=b", "-c", "user.email=b@example.com"}, args...)...).CombinedOutput()
		require.NoError(b, err, string(out))
	}
}

// buildOverlay does what `kustomize build` does, less the start of a process.
func buildOverlay(b *testing.B, overlay string, count int) {
	b.Helper()
	built, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(filesys.MakeFsOnDisk(), overlay)
	require.NoError(b, err)
	text, err := built.AsYaml()
	require.NoError(b, err)
	require.Equal(b, count, strings.Count(string(text), "kind: NodePool"))
}

// measureHere is for work in this process.
func measureHere(b *testing.B, work func()) {
	b.Helper()
	cpu := func() time.Duration {
		var usage syscall.Rusage
		require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	before := cpu()
	for b.Loop() {
		work()
	}
	b.ReportMetric((cpu()-before).Seconds()/float64(b.N), "cpu-s/op")
}

// BenchmarkCheckBase edits the first pool of each overlay, which is refused, and then labels every pool too.
func BenchmarkCheckBase(b *testing.B) {
	yurtgate := filepath.Join(build(b, "./cmd/yurtgate"), "yurtgate")
	for _, edited := range []int{overlays, pools} {
		earlier, repository := b.TempDir(), b.TempDir()
		for i := range overlays {
			putOverlay(b, region(earlier, i), i, pools/overlays, false)
			putOverlay(b, region(repository, i), i, pools/overlays, false)
		}
		commit(b, repository)
		for i := range overlays {
			putOverlay(b, region(repository, i), i, pools/overlays, edited == pools)
			putPool(b, region(repository, i), i, 0, true)
		}

		b.Run(fmt.Sprintf("%d-edited/kustomize", edited), func(b *testing.B) {
			measureHere(b, func() {
				for i := range overlays {
					buildOverlay(b, region(earlier, i), pools/overlays)
					buildOverlay(b, region(repository, i), pools/overlays)
				}
			})
		})
		b.Run(fmt.Sprintf("%d-edited/yurtgate", edited), func(b *testing.B) {
			out := measureCheck(b, repository, yurtgate)
			require.Equal(b, overlays, strings.Count(out, `"ruleKind": "YurtgatePoolFieldsFixed"`), out)
			require.Contains(b, out, fmt.Sprintf(`"NodePool": %d`, edited))
		})
	}
}
