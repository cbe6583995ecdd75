//go:build linux

// Package audit_test measures `yurtgate audit` beside `gator test`, and `yurtgate check --base` beside Kustomize.
// It is a package of its own because a child's peak memory starts from its parent's.
package audit_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/test/fleet"
)

const root = "../../.."

// layout is one way to write many objects into a file.
type layout struct {
	head, between, tail string
	encode              func(any) ([]byte, error)
}

var (
	// kubectl prints Lists.
	lists = map[string]layout{
		"json": {`{"apiVersion":"v1","items":[`, ",", `],"kind":"List"}`, json.Marshal},
		"yaml": {"apiVersion: v1\nitems:\n", "", "kind: List\n", func(object any) ([]byte, error) { return yaml.Marshal([]any{object}) }},
	}
	// gator test would pass a List without looking into it.
	streams = map[string]layout{"json": {"", "\n", "\n", json.Marshal}, "yaml": {"", "---\n", "", yaml.Marshal}}
)

// export writes the fleet, its records if asked, and one orphan that both programs must find.
func export(b *testing.B, f fleet.Fleet, format string, l layout, withRecords bool) string {
	b.Helper()
	file, err := os.Create(filepath.Join(b.TempDir(), "fleet."+format))
	require.NoError(b, err)
	defer file.Close()
	out, before := bufio.NewWriter(file), l.head
	write := func(object any) {
		text, err := l.encode(object)
		require.NoError(b, err)
		fmt.Fprint(out, before, string(text))
		before = l.between
	}
	for i := range f.Pools {
		write(f.Pool(i))
	}
	for i := range f.Nodes {
		write(f.Node(i))
	}
	write(fleet.Fleet{Pools: 2 * f.Nodes}.Node(f.Nodes))
	if withRecords {
		for _, record := range f.Records() {
			write(record)
		}
	}
	fmt.Fprint(out, l.tail)
	require.NoError(b, out.Flush())
	return file.Name()
}

// measure runs a program that must end with findings, and returns what it last printed.
func measure(b *testing.B, folder, program string, args ...string) string {
	b.Helper()
	var out []byte
	var peakKiB int64
	var cpu time.Duration
	for b.Loop() {
		cmd := exec.CommandContext(b.Context(), program, args...)
		cmd.Dir = folder
		out, _ = cmd.CombinedOutput()
		require.Equal(b, 1, cmd.ProcessState.ExitCode(), string(out))
		peakKiB = max(peakKiB, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
		cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	b.ReportMetric(float64(peakKiB)/1024, "peak-MiB")
	b.ReportMetric(cpu.Seconds()/float64(b.N), "cpu-s/op")
	return string(out)
}

func measureAudit(b *testing.B, file, program string, args ...string) {
	b.Helper()
	out := measure(b, root, program, append(args, "-f", file)...)
	require.Equal(b, 1, strings.Count(out, "which is missing"), out)
	info, err := os.Stat(file)
	require.NoError(b, err)
	b.ReportMetric(float64(info.Size())/1e6, "input-MB")
}

// build returns the folder of some programs.
func build(b *testing.B, packages ...string) string {
	b.Helper()
	bin := b.TempDir()
	cmd := exec.CommandContext(b.Context(), "go", append([]string{"build", "-o", bin}, packages...)...)
	cmd.Dir = root
	out, err := cmd.CombinedOutput()
	require.NoError(b, err, string(out))
	return bin
}

func BenchmarkAudit(b *testing.B) {
	bin := build(b, "./cmd/yurtgate", "github.com/open-policy-agent/gatekeeper/v3/cmd/gator")
	usual, large := fleet.Fleet{Nodes: 5000, Pools: 500}, fleet.Fleet{Nodes: 50000, Pools: 5000}
	audit := func(b *testing.B, f fleet.Fleet, format string) {
		b.Helper()
		measureAudit(b, export(b, f, format, lists[format], false), filepath.Join(bin, "yurtgate"), "audit")
	}
	for _, format := range []string{"json", "yaml"} {
		b.Run(format+"/gator/"+usual.String(), func(b *testing.B) {
			measureAudit(b, export(b, usual, format, streams[format], true),
				filepath.Join(bin, "gator"), "test", "-f", "templates", "-f", "constraints")
		})
		b.Run(format+"/yurtgate/"+usual.String(), func(b *testing.B) { audit(b, usual, format) })
	}
	b.Run("json/yurtgate/"+large.String(), func(b *testing.B) { audit(b, large, "json") })
}
