package cli_test

import (
	"encoding/csv"
	"encoding/xml"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/jstemmer/go-junit-report/v2/junit"
	openreports "github.com/openreports/reports-api/apis/openreports.io/v1alpha1"
	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/report"
)

const approved = "{pool: gone, reason: closing, ticket: OPS-7, approver: policy-team}"

func exempting(kind, name string, entries ...string) string {
	return constraint(kind, name, onNodes+"parameters: {exemptions: ["+strings.Join(entries, ", ")+"]}")
}

func exemptingOrphans(entries ...string) string {
	return exempting("YurtgateNodePoolExists", "node-pool-exists", entries...)
}

// entriesOf gives each entry as its reason, the number that it hides, and its marks.
func entriesOf(r outcome.Report) (entries []string) {
	for _, rule := range r.Summary.Sources[0].Rules {
		for _, e := range rule.Exemptions {
			entries = append(entries, fmt.Sprintf("%s %d %s", e.Reason, e.Hides, e.Marks))
		}
	}
	return entries
}

func TestAnExemptedFindingIsNeverFixed(t *testing.T) {
	folder{"c.yaml": orphaned, "p.yaml": exemptingOrphans(approved)}.enter(t)
	folder{"base.json": execute(t, "audit -f c.yaml -o json").stdout}.write(t)
	const line = "audit -f c.yaml --policy p.yaml --baseline base.json --fail-on dryrun"

	r := reportOf(t, line)
	assert.Equal(t, &outcome.Comparison{Exempted: 1}, r.Summary.Baseline)
	assert.Empty(t, r.Fixed)
	require.Len(t, r.Exempted, 1)
	assert.Equal(t, "c.yaml:6", r.Exempted[0].Place())
	assert.Contains(t, execute(t, line).stdout, "0 new, 0 known, 0 fixed, 1 exempted.")

	printed := map[string]string{}
	for _, format := range report.Formats() {
		o := execute(t, line+" -o "+format)
		assert.Equal(t, cli.ExitOK, o.exit, format)
		for _, want := range []string{"n2", "closing", "OPS-7", "policy-team", "exempted"} {
			assert.Contains(t, o.stdout, want, format)
		}
		printed[format] = o.stdout
	}

	log, err := sarif.FromString(printed["sarif"])
	require.NoError(t, err)
	require.NoError(t, log.Validate())
	result := log.Runs[0].Results[0]
	assert.Equal(t, sarif.LevelNote, result.Level)
	assert.Equal(t, "pool gone: closing (active, ticket OPS-7, approved by policy-team)", *result.Suppressions[0].Justification)

	var suites junit.Testsuites
	require.NoError(t, xml.Unmarshal([]byte(printed["junit"]), &suites))
	assert.Zero(t, suites.Failures)
	assert.Contains(t, suites.Suites[0].Testcases[0].Skipped.Message, "OPS-7")

	var published openreports.ClusterReport
	require.NoError(t, yaml.Unmarshal([]byte(printed["openreports"]), &published))
	assert.Zero(t, published.Summary.Fail+published.Summary.Warn)
	assert.Contains(t, published.Results[0].Properties["exemption"], "OPS-7")

	rows, err := csv.NewReader(strings.NewReader(printed["csv"])).ReadAll()
	require.NoError(t, err)
	assert.Equal(t, "exempted", rows[1][0])
	assert.Equal(t, []string{"pool gone: closing", "OPS-7", "policy-team", "never"}, rows[1][len(rows[1])-4:])

	folder{"excused.json": printed["json"]}.write(t)
	assert.Equal(t, &outcome.Comparison{New: 1},
		reportOf(t, "audit -f c.yaml --baseline excused.json").Summary.Baseline, "once the entry is gone")
	assert.Contains(t, statusOf(t, "-f c.yaml --policy p.yaml gone"), "Exempted findings\n|node-pool-exists|Node/n2")
	assert.NotContains(t, statusOf(t, "-f c.yaml --policy p.yaml a"), "Exempted findings")
}

func TestEachEntrySaysWhatItHides(t *testing.T) {
	until := func(days int) string {
		return ", expires: " + time.Now().UTC().AddDate(0, 0, days).Format(time.RFC3339) + "}"
	}
	folder{"c.yaml": orphaned + node("n3", "gone") + node("n4", "lost"), "p.yaml": exemptingOrphans(
		`{pool: "go*", reason: pattern`+until(15),
		`{node: n3, reason: overlap`+until(13),
		`{node: n4, reason: over`+until(-1),
		`{node: "*1", reason: idle`+until(30),
		`{pool: "x*", reason: stale`+until(30),
		`{pool: gone, node: n9, reason: half`+until(30),
		`{pool: lost, user: ops, reason: asker}`,
		`{pool: a, reason: far, expires: 9999-01-01T00:00:00Z}`,
	)}.enter(t)
	r := reportOf(t, "audit -f c.yaml --policy p.yaml")
	assert.Equal(t, []string{
		"pattern 2 []", "overlap 1 [expires-soon]", "over 0 []", "idle 0 []", "stale 0 [names-nothing]", "half 0 [names-nothing]",
		"asker 0 [never-expires]", "far 0 [never-expires]",
	}, entriesOf(r))
	assert.Equal(t, []string{"deny node-pool-exists n4"}, findingsOf(r))
	require.Len(t, r.Exempted, 2)
	assert.Len(t, r.Exempted[1].Exemptions, 2)
	for _, format := range []string{"table", "markdown"} {
		printed := execute(t, "audit -f c.yaml --policy p.yaml -o "+format).stdout
		for _, want := range []string{"hides 2 findings", "names nothing that exists", "never expires", "expires within 14 days"} {
			assert.Contains(t, printed, want, format)
		}
	}
}

func TestAnEntryIsNotStaleForWhatWasNotRead(t *testing.T) {
	folder{
		"pools.yaml": pool("a"), "r.yaml": review("CREATE", "", node("n1", "a")),
		"p.yaml": exemptingOrphans("{node: n9, reason: node}", "{pool: b, reason: pool}"),
	}.enter(t)
	assert.Equal(t, []string{"node 0 [never-expires]", "pool 0 [names-nothing never-expires]"},
		entriesOf(reportOf(t, "audit -f pools.yaml --policy p.yaml")))
	assert.Equal(t, []string{"node 0 [never-expires]", "pool 0 [never-expires]"},
		entriesOf(reportOf(t, "check --request r.yaml --policy p.yaml")))
}

func TestCheckSaysWhenOnlyAnExemptionAdmits(t *testing.T) {
	const line = "check --before b.yaml --after a.yaml --state s.yaml --policy p.yaml --as ops"
	folder{
		"b.yaml": node("n1", "a"), "a.yaml": node("n1", "b"), "s.yaml": pool("a") + pool("b") + node("n1", "a"),
		"p.yaml": exempting("YurtgateNodePoolFixed", "node-pool-fixed", "{user: ops, reason: merger, ticket: OPS-8}"),
	}.enter(t)
	for _, format := range report.Formats() {
		o := execute(t, line+" -o "+format)
		assert.Equal(t, cli.ExitOK, o.exit, format)
		assert.Contains(t, strings.Join(strings.Fields(o.stdout), " "), "passes only by an exemption", format)
	}
	assert.Equal(t, []string{"merger 1 [never-expires]"}, entriesOf(reportOf(t, line)))

	folder{"a.yaml": nodeWith("n1", `openyurt.io/is-edge-worker: "maybe", apps.openyurt.io/nodepool: b`)}.write(t)
	refused := execute(t, line)
	assert.Equal(t, cli.ExitFindings, refused.exit)
	assert.Contains(t, refused.stdout, "1 finding exempted.")
	assert.NotContains(t, refused.stdout, "only by an exemption", "another rule refuses it")
}
