package cli_test

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/judge/outcome"
)

// storeAudit writes an audit into the folder h, as if it had run at noon some days ago.
func storeAudit(t *testing.T, daysAgo int, args string, edits ...func(*outcome.Report)) {
	r := reportOf(t, "audit "+args)
	r.Summary.Sources[0].Time = time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, -daysAgo).Add(12 * time.Hour)
	for _, edit := range edits {
		edit(&r)
	}
	text, err := json.Marshal(r)
	require.NoError(t, err)
	folder{fmt.Sprintf("h/%d.json", daysAgo): string(text)}.write(t)
}

func episodesOf(r outcome.Report) (episodes []string) {
	for _, e := range r.Summary.Period.Findings {
		episodes = append(episodes, fmt.Sprintf("%s opened=%t closed=%t %s", e.Name, !e.Opened.IsZero(), !e.Closed.IsZero(), e.Status))
	}
	return episodes
}

func TestAPeriodFollowsEachFindingAndExemption(t *testing.T) {
	clean := pool("a") + node("n1", "a")
	folder{
		"old.yaml": clean + node("past", "x") + node("n2", "gone") + node("mended", "x"), "start.yaml": orphaned + node("mended", "x"),
		"busy.yaml": orphaned + node("brief", "x"), "now.yaml": orphaned + node("late", "x"), "p.yaml": exemptingOrphans(approved),
	}.enter(t)
	storeAudit(t, 40, "-f old.yaml")
	storeAudit(t, 35, "-f start.yaml")
	storeAudit(t, 9, "-f busy.yaml")
	storeAudit(t, 5, "-f now.yaml --policy p.yaml")

	const line = "audit -f now.yaml --history h --since 20d"
	r := reportOf(t, line)
	assert.ElementsMatch(t, []string{
		"mended opened=false closed=true fixed", "brief opened=true closed=true fixed", "late opened=true closed=false open",
		"n2 opened=false closed=true exempted", "n2 opened=true closed=false open",
	}, episodesOf(r))
	require.Len(t, r.Summary.Period.Exemptions, 1, "although the entry is gone now")
	assert.Equal(t, "n2", r.Summary.Period.Exemptions[0].Hid[0].Name)
	assert.Equal(t, 3, r.Summary.Period.Clusters[0].Audits)

	folder{"h/with-its-period.json": execute(t, line+" -o json").stdout}.write(t)
	assert.Equal(t, episodesOf(r), episodesOf(reportOf(t, line)))
	require.NoError(t, os.Remove("h/with-its-period.json"))

	for _, format := range []string{"markdown", "html"} {
		printed := execute(t, line+" -o "+format).stdout
		for _, want := range []string{
			"Node/brief", "or the object is gone", "1 came and went", "OPS-7", "had no audit, which proves nothing", "unknown on 3 days",
			"No audit sees the requests",
		} {
			assert.Contains(t, printed, want, format)
		}
		assert.NotContains(t, printed, "Node/past", format)
	}
}

func TestAStoredAuditThatCouldNotLookClosesNothing(t *testing.T) {
	asOfAnEarlierRelease := func(r *outcome.Report) { r.Exempted = nil }
	for name, policy := range map[string]string{
		"lifted":   constraint("YurtgateNodePoolExists", "node-pool-exists", "match: {name: break-glass}"),
		"narrowed": constraint("YurtgateNodePoolExists", "node-pool-exists", "match: {name: n1}"),
		"exempted": exemptingOrphans(approved),
	} {
		t.Run(name, func(t *testing.T) {
			folder{"c.yaml": orphaned, "p.yaml": policy}.enter(t)
			storeAudit(t, 3, "-f c.yaml")
			storeAudit(t, 2, "-f c.yaml --policy p.yaml", asOfAnEarlierRelease)
			assert.Equal(t, []string{"n2 opened=false closed=false open"}, episodesOf(reportOf(t, "audit -f c.yaml --history h --since 5d")))
		})
	}
}

func TestAnEntryThatNoAuditCouldWatchIsNotSaidToHideNothing(t *testing.T) {
	const onPools = "match: {kinds: [{apiGroups: [apps.openyurt.io], kinds: [NodePool]}]}, "
	const entry = "parameters: {exemptions: [{pool: a, reason: r}]}"
	for reason, policy := range map[string]string{
		"it applies to requests, which an audit does not see": constraint("YurtgatePoolFieldsFixed", "pool-fields-fixed", onPools+entry),
		"its rule is lifted": constraint("YurtgateNodeRole", "node-role", "match: {name: break-glass}, "+entry),
	} {
		t.Run(reason, func(t *testing.T) {
			folder{"c.yaml": orphaned, "p.yaml": policy, "h/empty.json": ""}.enter(t)
			printed := execute(t, "audit -f c.yaml --policy p.yaml --history h --since 5d -o markdown").stdout
			assert.Contains(t, printed, "| unknown: "+reason+" |")
			assert.Contains(t, printed, "what it hides is unknown: "+reason)
			assert.NotContains(t, printed, "0 findings")
		})
	}
}

func TestAPeriodSaysWhichAuditsCouldNotCountWhatWasHidden(t *testing.T) {
	yesterday := time.Now().UTC().AddDate(0, 0, -1).Format(time.RFC3339)
	folder{
		"c.yaml": orphaned, "p.yaml": exemptingOrphans(approved),
		"later.yaml": exemptingOrphans(approved, "{node: n2, reason: brief, expires: "+yesterday+"}"),
	}.enter(t)
	storeAudit(t, 3, "-f c.yaml --policy p.yaml", func(r *outcome.Report) { r.Exempted = nil })
	printed := execute(t, "audit -f c.yaml --policy later.yaml --history h --since 5d -o markdown").stdout
	assert.Contains(t, printed, "| 1 finding; unknown for some audits: an earlier release did not record it |")
	assert.Contains(t, printed, "| unknown: no audit ran before it expired |")
}

func TestSinceIsChecked(t *testing.T) {
	folder{"c.yaml": orphaned, "h/empty.json": ""}.enter(t)
	for args, refusal := range map[string]string{
		"--since 30d":                    "needs --history",
		"--history h --since last-month": "give a date as",
		"--history h --since -3d":        "give a date as",
		"--history h --since 2999-01-01": "lies in the future",
		"--history h --since 0226-01-01": "more than 10 years back",
	} {
		o := execute(t, "audit -f c.yaml "+args)
		assert.Equal(t, cli.ExitError, o.exit, args)
		assert.Contains(t, o.stderr, refusal)
	}
}
