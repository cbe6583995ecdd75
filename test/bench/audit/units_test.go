//go:build linux

package audit_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const units = 200

const fluxKustomization = `---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: %s, namespace: flux-system}
spec:
  interval: 10m
  path: ./%s
  prune: true
  sourceRef: {kind: GitRepository, name: flux-system}
`

func siteFolder(unit int) string { return fmt.Sprintf("sites/site-%03d", unit) }

// putUnits writes a bootstrapped cluster, whose Kustomizations each deploy an overlay of some pools.
func putUnits(b *testing.B, folder string, poolsOfUnit int) {
	b.Helper()
	declarations := fmt.Sprintf(fluxKustomization, "flux-system", "cluster")
	for unit := range units {
		site := siteFolder(unit)
		declarations += fmt.Sprintf(fluxKustomization, filepath.Base(site), site)
		putOverlay(b, filepath.Join(folder, site), unit, poolsOfUnit, false)
	}
	put(b, filepath.Join(folder, "cluster", "units.yaml"), declarations)
}

// BenchmarkCheckUnits edits one pool in one of many units.
func BenchmarkCheckUnits(b *testing.B) {
	yurtgate := filepath.Join(build(b, "./cmd/yurtgate"), "yurtgate")
	for _, poolsOfUnit := range []int{1, 5, 20} {
		repository := b.TempDir()
		putUnits(b, repository, poolsOfUnit)
		commit(b, repository)
		putPool(b, filepath.Join(repository, siteFolder(0)), 0, 0, true)

		b.Run(fmt.Sprintf("%d-pools-each/kustomize", poolsOfUnit), func(b *testing.B) {
			measureHere(b, func() {
				for unit := range 2 * units {
					buildOverlay(b, filepath.Join(repository, siteFolder(unit%units)), poolsOfUnit)
				}
			})
		})
		b.Run(fmt.Sprintf("%d-pools-each/yurtgate", poolsOfUnit), func(b *testing.B) {
			out := measureCheck(b, repository, yurtgate)
			require.Equal(b, 1, strings.Count(out, `"ruleKind": "YurtgatePoolFieldsFixed"`), out)
			require.Contains(b, out, `"unit": "Kustomization flux-system/site-000"`)
		})
	}
}

// measureCheck also reports the memory of a check together with its workers, from one more run that is not timed.
func measureCheck(b *testing.B, repository, yurtgate string) string {
	b.Helper()
	args := []string{"check", "--base", "HEAD", ".", "-o", "json"}
	out := measure(b, repository, yurtgate, args...)

	cmd := exec.CommandContext(b.Context(), yurtgate, args...)
	cmd.Dir = repository
	require.NoError(b, cmd.Start())
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for peakKiB := 0; ; {
		select {
		case <-ended:
			require.Positive(b, peakKiB)
			b.ReportMetric(float64(peakKiB)/1024, "all-processes-MiB")
			return out
		case <-time.After(10 * time.Millisecond):
			peakKiB = max(peakKiB, familyKiB(fmt.Sprint(cmd.Process.Pid)))
		}
	}
}

// familyKiB adds up the proportional set sizes of a process and its descendants, so the pages that they share count once.
func familyKiB(pid string) (size int) {
	// A process may end while it is looked at, and then counts for nothing.
	rollup, _ := os.ReadFile(filepath.Join("/proc", pid, "smaps_rollup"))
	_, pss, _ := strings.Cut(string(rollup), "\nPss:")
	_, _ = fmt.Sscan(pss, &size)
	lists, _ := filepath.Glob(filepath.Join("/proc", pid, "task", "*", "children"))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for _, child := range strings.Fields(string(children)) {
			size += familyKiB(child)
		}
	}
	return size
}
