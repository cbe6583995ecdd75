package cli_test

import (
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestHistoryShowsTheTrend(t *testing.T) {
	folder{
		"clean.yaml": pool("a") + node("n1", "a"), "one.yaml": orphaned, "two.yaml": orphaned + node("n3", "gone"),
		"lifted.yaml": constraint("YurtgateNodePoolExists", "node-pool-exists", "match: {name: break-glass}"),
	}.enter(t)
	daysAgo := func(days int, args string) string {
		then := time.Now().UTC().Add(-time.Duration(days)*24*time.Hour - time.Hour).Format(time.RFC3339)
		return regexp.MustCompile(`"time": "[^"]*"`).ReplaceAllString(execute(t, "audit -o json -f "+args).stdout, `"time": "`+then+`"`)
	}
	folder{
		"h/a.json": daysAgo(2, "two.yaml --policy lifted.yaml"), "h/b.json": daysAgo(30, "one.yaml"), "h/c.json": daysAgo(20, "clean.yaml"),
		"h/d.json": daysAgo(10, "one.yaml"), "h/today.json": "", "h/notes.txt": "none",
	}.write(t)

	const line = "audit -f two.yaml --history h"
	trend := reportOf(t, line).Summary.Trend
	var denied []int
	for _, point := range trend.Points {
		denied = append(denied, point.Open["deny"])
	}
	require.Equal(t, []int{1, 0, 1, 0, 2}, denied)
	assert.Equal(t, "node-pool-exists was lifted", trend.Points[3].Partial)
	for _, format := range []string{"table", "markdown", "html"} {
		// A clean audit ends a finding's run, and a lifted rule does not.
		assert.Regexp(t, `open for 10 days, since .*: node-pool-exists on Node/n2`, execute(t, line+" -o "+format).stdout)
	}
	assert.Contains(t, execute(t, line+" -o markdown").stdout, "| 0 | 0 | 0 | node-pool-exists was lifted |")

	folder{"narrow.yaml": constraint("YurtgateNodePoolExists", "node-pool-exists", "match: {name: n1}")}.write(t)
	assert.Equal(t, "node-pool-exists did not see every Node", reportOf(t, line+" --policy narrow.yaml").Summary.Trend.Points[4].Partial)

	folder{"h/other.json": "{}"}.write(t)
	assert.Contains(t, execute(t, line).stderr, "other.json: not a report")
}
