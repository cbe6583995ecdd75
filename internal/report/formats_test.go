package report_test

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/jstemmer/go-junit-report/v2/junit"
	openreports "github.com/openreports/reports-api/apis/openreports.io/v1alpha1"
	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/report"
	"github.com/yurtgate/yurtgate/internal/report/reporttest"
)

var render = reporttest.Render

// mixed has a known, a new and a fixed finding, and every kind of caveat.
func mixed() *outcome.Report {
	baseline, r := reporttest.Fleet(2), reporttest.WithCaveats(reporttest.Fleet(3))
	r.Findings = []outcome.Finding{r.Findings[0], r.Findings[2]}
	r.Findings[1].File, r.Findings[1].Line = "my pools/a#1.yaml", 12
	r.Findings[0].Pool, r.Findings[1].Pool = "site-001", ""
	r.Compare(baseline)
	return r
}

func TestEveryFormat(t *testing.T) {
	for _, format := range report.Formats() {
		t.Run(format, func(t *testing.T) {
			unread := reporttest.WithCaveats(reporttest.Fleet(0))
			unread.Summary.Sources = unread.Summary.Sources[1:]
			text := render(t, unread, format)
			assert.Contains(t, text, "west")
			assert.Contains(t, text, "connection refused")
			assert.NotRegexp(t, `(?i)(no|0) findings|result: pass`, text)

			hostile := render(t, reporttest.WithHostileText(reporttest.Fleet(1)), format)
			assert.Contains(t, hostile, "onerror")
			assert.False(t, strings.ContainsAny(hostile, "\x1b\u009b\u202e\r"), "a control character is raw")
			assert.NotContains(t, hostile, "\n# d")

			write, err := report.WriterFor(format)
			require.NoError(t, err)
			reader, closed := io.Pipe()
			require.NoError(t, reader.Close())
			require.ErrorIs(t, write(closed, mixed(), report.Options{}), io.ErrClosedPipe)
		})
	}
	_, err := report.WriterFor("xml")
	require.EqualError(t, err, `unknown output format "xml": use one of table, json, sarif, junit, markdown, csv, openreports, html`)
}

func TestFormatsForPeopleShowTheCaveats(t *testing.T) {
	for _, format := range []string{"table", "markdown", "html"} {
		text := render(t, mixed(), format)
		for _, want := range []string{
			"needs yurthub pods", "site merger (active until 2027", "trial (expired 2025", "Node/node-00001", "Drain and delete",
		} {
			assert.Contains(t, text, want, format)
		}
	}
}

func TestTable(t *testing.T) {
	const want = `deny  node-pool-fixed  A node keeps its pool  (critical, 1 finding)
  Node/node-00000  pool site-001  east  known
    Node "node-00000" breaks node-pool-fixed.
  Way out: Drain and delete the Node, then join it again.

warn  pool-type-label  The type label is true  (low, 1 finding)
  Node/node-00002  east, my pools/a#1.yaml:12  new
    Node "node-00002" breaks pool-type-label.
  Way out: Set the label to the pool's type, in lower case.

Fixed since the baseline
  node-role: Node/node-00001 in east: the object is gone

Exemptions
  node-pool-fixed in east: node node-7: site merger (active until 2027-01-01T00:00:00Z); hides 0 findings
  node-pool-fixed in east: pool site-001, user ops: trial (expired 2025-01-01T00:00:00Z); hides 0 findings

Not evaluated
  node-yurthub in east: working mode (needs yurthub pods)

Unread
  west: connection refused

Against the baseline: 1 new, 1 known, 1 fixed.
Incomplete: 1 of 2 sources unread. In the rest: 2 findings (1 deny, 1 warn) in 513 objects, judged by 5 rules. 1 check not evaluated.
`
	assert.Equal(t, want, render(t, mixed(), "table"))
	assert.Equal(t, "0 findings in 510 objects, judged by 5 rules.\n", render(t, reporttest.Fleet(0), "table"))

	write, err := report.WriterFor("table")
	require.NoError(t, err)
	var colored strings.Builder
	require.NoError(t, write(&colored, mixed(), report.Options{Color: true}))
	assert.Contains(t, colored.String(), "\x1b[1;31mdeny\x1b[0m")
	assert.Equal(t, want, regexp.MustCompile("\x1b\\[[0-9;]+m").ReplaceAllString(colored.String(), ""))
}

func TestJSONLosesNothing(t *testing.T) {
	want := reporttest.WithHostileText(reporttest.Fleet(0))
	var got outcome.Report
	require.NoError(t, json.Unmarshal([]byte(render(t, want, "json")), &got))
	assert.Equal(t, want, &got)
	assert.Contains(t, render(t, &outcome.Report{}, "json"), `"findings": []`)
}

func TestSARIF(t *testing.T) {
	for _, r := range []*outcome.Report{reporttest.Fleet(0), reporttest.WithHostileText(reporttest.Fleet(1)), mixed()} {
		log, err := sarif.FromString(render(t, r, "sarif"))
		require.NoError(t, err)
		require.NoError(t, log.Validate())
		require.Len(t, log.Runs[0].Results, len(r.Findings)+len(r.Exempted))
	}
	log, err := sarif.FromString(render(t, mixed(), "sarif"))
	require.NoError(t, err)
	run := log.Runs[0]
	assert.False(t, *run.Invocations[0].ExecutionSuccessful)
	var got []string
	for _, result := range run.Results {
		uri := *result.Locations[0].PhysicalLocation.ArtifactLocation.URI
		got = append(got, fmt.Sprintln(*run.Tool.Driver.Rules[result.RuleIndex].ID, result.Level, *result.BaselineState, uri))
	}
	assert.Equal(t,
		[]string{"node-pool-fixed error unchanged clusters/east/Node/node-00000\n", "pool-type-label warning new my%20pools/a%231.yaml\n"}, got)
	assert.Equal(t, 12, *run.Results[1].Locations[0].PhysicalLocation.Region.StartLine)
}

func TestSARIFKeepsWithinGitHubsLimit(t *testing.T) {
	r := reporttest.Fleet(5003)
	r.Compare(reporttest.Fleet(5002))
	text := render(t, r, "sarif")
	log, err := sarif.FromString(text)
	require.NoError(t, err)
	results := log.Runs[0].Results
	require.Len(t, results, 5000)
	assert.Equal(t, "new", *results[0].BaselineState)
	assert.Regexp(t, `^[0-9a-f]{16}:1$`, results[0].PartialFingerprints["primaryLocationLineHash"])
	assert.Contains(t, text, "left out: 3 of 5003 findings")
}

func TestJUnit(t *testing.T) {
	var suites junit.Testsuites
	require.NoError(t, xml.Unmarshal([]byte(render(t, mixed(), "junit")), &suites))
	assert.Equal(t, []int{6, 1, 2, 1}, []int{suites.Tests, suites.Failures, suites.Skipped, suites.Errors})

	suites = junit.Testsuites{}
	require.NoError(t, xml.Unmarshal([]byte(render(t, reporttest.WithHostileText(reporttest.Fleet(0)), "junit")), &suites))
	assert.Contains(t, suites.Suites[1].Testcases[0].Failure.Data, report.Printable(reporttest.Hostile))
}

func TestCSVHoldsNoFormula(t *testing.T) {
	for text, want := range map[string]string{
		"=A1": "'=A1", "+1": "'+1", "-1": "'-1", "@x": "'@x", " =A1": "' =A1", "\t=A1": `\t=A1`, "a;=A1": "a;'=A1", `a, "b"=1`: `a, "b"=1`,
	} {
		r := reporttest.Fleet(1)
		r.Findings[0].Name, r.Findings[0].Pool = text, "p"
		rows, err := csv.NewReader(strings.NewReader(render(t, r, "csv"))).ReadAll()
		require.NoError(t, err)
		require.Len(t, rows, 2)
		assert.Equal(t, []string{"open", "node-pool-fixed", "deny", "critical", "east", "v1", "Node", "", want, "p"}, rows[1][:10])
	}
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	text := render(t, reporttest.WithHostileText(reporttest.Fleet(0)), "markdown")
	for _, markup := range []string{"<img", "[a](b)", "@team", "team |", " `c`"} {
		assert.NotContains(t, text, markup)
	}
}

func TestHTMLSetsAWayOutsCommandsAsCode(t *testing.T) {
	r := reporttest.Fleet(1)
	r.Summary.Sources[0].Rules[0].WayOut = "Run `a <node>` or `b"
	assert.Contains(t, render(t, r, "html"), "Run <code>a &lt;node&gt;</code> or `b</p>")
}

func TestMarkdownFitsAComment(t *testing.T) {
	r := reporttest.Fleet(5000)
	r.Compare(reporttest.Fleet(4999))
	for range 1000 {
		r.Summary.Sources = append(r.Summary.Sources, outcome.Source{Cluster: "west", Unread: strings.Repeat("&", 1000)})
	}
	text := render(t, r, "markdown")
	assert.LessOrEqual(t, len(text), 60_000)
	assert.Contains(t, text, "Node/node-04999", "the new finding")
	assert.Contains(t, text, fmt.Sprintf("%d of 5000 rows are left out", 5000-strings.Count(text, "| Node/")))
	assert.Contains(t, text, "of 1000 rows are left out")
}

func TestOpenReportsAreSplitAndLoseNothing(t *testing.T) {
	r := reporttest.WithHostileText(reporttest.WithCaveats(reporttest.Fleet(2000)))
	names := map[string]bool{}
	var total openreports.ReportSummary
	documents := strings.Split(render(t, r, "openreports"), "---\n")[1:]
	for _, document := range documents {
		var part openreports.ClusterReport
		require.NoError(t, yaml.UnmarshalStrict([]byte(document), &part))
		encoded, err := json.Marshal(part)
		require.NoError(t, err)
		assert.Less(t, len(encoded), 250<<10)
		assert.Empty(t, validation.IsDNS1123Label(part.Name))
		names[part.Name] = true
		sum := part.Summary
		assert.Len(t, part.Results, sum.Pass+sum.Fail+sum.Warn+sum.Error+sum.Skip)
		total = openreports.ReportSummary{Pass: total.Pass + sum.Pass, Fail: total.Fail +
			sum.Fail, Warn: total.Warn + sum.Warn, Error: total.Error + sum.Error, Skip: total.Skip + sum.Skip}
	}
	assert.Len(t, names, len(documents))
	assert.Equal(t, openreports.ReportSummary{Pass: 1, Fail: 1001, Warn: 1000, Error: 2, Skip: 3}, total)
}

func TestEveryFormatSaysThatEnforcementIsOff(t *testing.T) {
	r := reporttest.Fleet(0)
	for _, format := range report.Formats() {
		r.Summary.Sources[0].Enforcement = &policy.Enforcement{Level: policy.Off, Reasons: []string{"break-glass"}}
		assert.Contains(t, render(t, r, format), "break-glass", format)
		r.Summary.Sources[0].Enforcement = &policy.Enforcement{Level: policy.Whole}
		assert.NotRegexp(t, "(?i)enforcement is (off|lowered|unknown)", render(t, r, format), format)
	}
}

func TestAPeriodForPeople(t *testing.T) {
	for _, format := range []string{"table", "markdown", "html"} {
		text := render(t, reporttest.Month(), format)
		assert.Contains(t, text, "28 audits in 31 days. Enforcement was off on 1 day, lowered on 2 days, unknown on 3 days, whole on 22 days. "+
			"3 days had no audit, which proves nothing.", format)
		assert.Contains(t, text,
			"5 open already, and 1 opened. 1 fixed, of which 1 came and went; 1 exempted, 0 unchecked, 4 still open.", format)
	}
	text := render(t, reporttest.Month(), "markdown")
	assert.Contains(t, text, "| east | 16 Dec 2025 | 18 Dec 2025 | no audit |")
	assert.Contains(t, text, "| node-role | Node/node-00005 in east | 24 Dec 2025, 08:00 UTC | 25 Dec 2025, 08:00 UTC | fixed")
	assert.Contains(t, text, "| node node-00000: site merger | OPS-7 | policy-team | never | 30 Dec 2025 to 5 Jan 2026 | 1 finding |")
}

func TestAPeriodThatEndsWellIsNotCalledClean(t *testing.T) {
	r := reporttest.Month()
	r.Findings, r.Exempted = nil, nil
	assert.Contains(t, render(t, r, "html"), "<h1>Nothing blocks now, but enforcement was off in the period</h1>")
}

func TestAPeriodNamesTheAuditsThatJudgedByOtherRules(t *testing.T) {
	for origin, isDoubted := range map[string]bool{"installed": false, "embedded": true, "installed policy/": true} {
		r := reporttest.Fleet(1)
		r.Summary.Sources[0].Policy = strings.Fields(origin)
		r.Review(nil, r.Time())
		const doubt = "Those installed in east may be missing, since 1 audit judged by other rules."
		assert.Equal(t, isDoubted, strings.Contains(render(t, r, "markdown"), doubt), origin)
	}
}
