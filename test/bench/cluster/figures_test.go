//go:build linux

package cluster_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const requestsPerFigure = 600

// timeEach sends requests one at a time.
func timeEach(count int, request func(i int)) []time.Duration {
	latencies := make([]time.Duration, count)
	for i := range latencies {
		start := time.Now()
		request(i)
		latencies[i] = time.Since(start)
	}
	return latencies
}

func percentile(times []time.Duration, p int) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)*p/100]
}

// median shrugs off the API server's own pauses.
func median(times []time.Duration) time.Duration { return percentile(times, 50) }

func reportLatencies(b *testing.B, latencies []time.Duration) {
	b.Helper()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(latencies).Seconds()*1000, "median-ms")
	b.ReportMetric(percentile(latencies, 99).Seconds()*1000, "p99-ms")
}

// ofProcess sums the numbers that a pattern's groups find in one of a process's files.
func ofProcess(b *testing.B, pid int, file, pattern string) (sum float64) {
	b.Helper()
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file))
	require.NoError(b, err)
	match := regexp.MustCompile(pattern).FindStringSubmatch(string(text))
	require.NotNil(b, match, "%s in %s", pattern, text)
	for _, digits := range match[1:] {
		number, err := strconv.ParseFloat(digits, 64)
		require.NoError(b, err)
		sum += number
	}
	return sum
}

// cpuTime adds utime and stime, which Linux gives in hundredths of a second.
func cpuTime(b *testing.B, pid int) time.Duration {
	b.Helper()
	return time.Duration(ofProcess(b, pid, "stat", `\) (?:\S+ ){11}(\d+) (\d+)`)) * 10 * time.Millisecond
}

// reportPeakMemory reports the most that a process has had resident, its code included.
func reportPeakMemory(b *testing.B, name string, pid int) {
	b.Helper()
	b.Run(name, func(b *testing.B) {
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(ofProcess(b, pid, "status", `VmHWM:\s*(\d+)`)/1024, "peak-MiB")
		b.ReportMetric(ofProcess(b, pid, "status", `RssFile:\s*(\d+)`)/1024, "of-which-code-MiB")
	})
}

// The patterns of webhooks' names.
const ourWebhooks, anyWebhook = `[^"]*\.yurtgate\.io`, `[^"]*`

// webhookCalls reads the API server's count of its calls.
func (s site) webhookCalls(b *testing.B, webhooks string) (calls float64) {
	b.Helper()
	metrics, err := s.Kubectl(b.Context(), "", "get", "--raw", "/metrics")
	require.NoError(b, err)
	counter := regexp.MustCompile(`(?m)^apiserver_admission_webhook_request_total\{.*name="` + webhooks + `".*\} (\S+)$`)
	for _, series := range counter.FindAllStringSubmatch(metrics, -1) {
		count, err := strconv.ParseFloat(series[1], 64)
		require.NoError(b, err)
		calls += count
	}
	require.Positive(b, calls, "the counter must have counted the earlier requests")
	return calls
}
