package outcome_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/report/reporttest"
)

func TestAPeriodTellsHowEachDayWasEnforced(t *testing.T) {
	period := reporttest.Month().Summary.Period
	require.Len(t, period.Clusters, 1)
	east := period.Clusters[0]
	var spans []string
	for _, s := range east.Enforcement {
		spans = append(spans, fmt.Sprintf("%s to %s: %s, %d", s.From.Format("Jan 2"), s.To.Format("Jan 2"), s.Level, s.Audits))
	}
	assert.Equal(t, []string{
		"Dec 6 to Dec 8: unknown, 3", "Dec 9 to Dec 15: whole, 7", "Dec 16 to Dec 18: no-audit, 0", "Dec 19 to Dec 23: whole, 5",
		"Dec 24 to Dec 24: off, 1", "Dec 25 to Dec 26: lowered, 2", "Dec 27 to Jan 5: whole, 10",
	}, spans)
	assert.Equal(t, []string{"2025-12-16", "2025-12-17", "2025-12-18"}, east.DaysWithoutAudit, "an audit that read nothing is none")

	var changes []string
	for _, c := range east.ActionChanges {
		changes = append(changes, fmt.Sprintf("%s %s %s>%s", c.Time.Format("Jan 2"), c.Rule, c.From, c.To))
	}
	assert.Equal(t, []string{"Dec 25 node-role deny>dryrun", "Dec 27 node-role dryrun>deny"}, changes)
}

func TestAStoredReportOfTheFirstReleaseCountsAsUnknown(t *testing.T) {
	stored, err := outcome.ReadBaseline("testdata/format-1.json")
	require.NoError(t, err)
	r := reporttest.Fleet(1)
	r.Summary.Sources[0].Time = stored.Time().AddDate(0, 0, 1)
	r.Summary.Sources[0].Enforcement = &policy.Enforcement{Level: policy.Whole}
	r.Review(outcome.History{stored}, stored.Time())

	spans := r.Summary.Period.Clusters[0].Enforcement
	require.Len(t, spans, 2)
	assert.Equal(t, []policy.Level{policy.Unknown, policy.Whole}, []policy.Level{spans[0].Level, spans[1].Level})
	require.Len(t, r.Summary.Period.Findings, 1)
	assert.Equal(t, outcome.Open, r.Summary.Period.Findings[0].Status)
}
