//go:build linux

// Package audit_test measures `yurtgate audit` beside `gator test`, as whole processes.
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

func measure(b *testing.B, file, program string, args ...string) {
	b.Helper()
	var peakKiB int64
	for b.Loop() {
		cmd := exec.CommandContext(b.Context(), program, append(args, "-f", file)...)
		cmd.Dir = root
		out, _ := cmd.CombinedOutput()
		require.Equal(b, 1, cmd.ProcessState.ExitCode(), string(out))
		require.Equal(b, 1, strings.Count(string(out), "which is missing"), string(out))
		peakKiB = max(peakKiB, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	}
	info, err := os.Stat(file)
	require.NoError(b, err)
	b.ReportMetric(float64(peakKiB)/1024, "peak-MiB")
	b.ReportMetric(float64(info.Size())/1e6, "input-MB")
}

func BenchmarkAudit(b *testing.B) {
	bin := b.TempDir()
	build := exec.CommandContext(b.Context(), "go", "build", "-o", bin, "./cmd/yurtgate", "github.com/open-policy-agent/gatekeeper/v3/cmd/gator")
	build.Dir = root
	out, err := build.CombinedOutput()
	require.NoError(b, err, string(out))

	usual := fleet.Fleet{Nodes: 5000, Pools: 500}
	for _, format := range []string{"json", "yaml"} {
		b.Run(format+"/gator/"+usual.String(), func(b *testing.B) {
			measure(b, export(b, usual, format, streams[format], true), filepath.Join(bin, "gator"), "test", "-f", "templates", "-f", "constraints")
		})
		for _, f := range []fleet.Fleet{usual, {Nodes: 50000, Pools: 5000}} {
			b.Run(format+"/yurtgate/"+f.String(), func(b *testing.B) {
				measure(b, export(b, f, format, lists[format], false), filepath.Join(bin, "yurtgate"), "audit")
			})
		}
	}
}
