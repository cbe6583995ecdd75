package outcome_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/report/reporttest"
)

func readBaseline(t *testing.T, text string) (*outcome.Report, error) {
	path := filepath.Join(t.TempDir(), "old.json")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return outcome.ReadBaseline(path)
}

func TestAStoredReportStillServesAsABaseline(t *testing.T) {
	stored, err := os.ReadFile("testdata/format-1.json")
	require.NoError(t, err)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(stored)
	require.NoError(t, err)
	for _, text := range []string{string(stored), "\uFEFF" + string(stored), string(utf16)} {
		baseline, err := readBaseline(t, text)
		require.NoError(t, err)
		r := reporttest.Fleet(2)
		r.Compare(baseline)
		assert.Equal(t, &outcome.Comparison{Known: 1, New: 1}, r.Summary.Baseline)
	}
}

func TestOtherFilesAreNoBaseline(t *testing.T) {
	for text, want := range map[string]string{
		"":                                       "not a report",
		"[]":                                     "not a report",
		`{"findings":[]}`:                        "it needs summary.format and findings",
		`{"summary":{"format":1}}`:               "it needs summary.format and findings",
		`{"summary":{"format":2},"findings":{}}`: "has format 2, and this release reads format 1",
	} {
		_, err := readBaseline(t, text)
		require.ErrorContains(t, err, want)
		require.ErrorContains(t, err, "old.json")
	}
}

func TestWhatKeepsAFindingsIdentity(t *testing.T) {
	const ours, foreign = `{"cause":"a","key":"k","nodes":3}`, `["x"]`
	for name, tc := range map[string]struct {
		details string
		change  func(*outcome.Finding)
		want    outcome.Status
	}{
		"a changed count": {ours, func(f *outcome.Finding) {
			f.Message, f.Details = "4", []byte(`{"cause":"a","key":"k","nodes":4}`)
		}, outcome.Known},
		"a moved file":      {ours, func(f *outcome.Finding) { f.File, f.Line = "b.yaml", 9 }, outcome.Known},
		"an API version":    {ours, func(f *outcome.Finding) { f.APIVersion = "a.io/v2" }, outcome.Known},
		"a stricter action": {foreign, func(f *outcome.Finding) { f.Action = policy.Warn }, outcome.Known},
		"another group":     {ours, func(f *outcome.Finding) { f.APIVersion = "b.io/v1" }, outcome.New},
		"another cause":     {ours, func(f *outcome.Finding) { f.Details = []byte(`{"cause":"b","key":"k"}`) }, outcome.New},
		"another key":       {ours, func(f *outcome.Finding) { f.Details = []byte(`{"cause":"a","key":"l"}`) }, outcome.New},
		"another cluster":   {ours, func(f *outcome.Finding) { f.Cluster = "west" }, outcome.New},
		"another namespace": {ours, func(f *outcome.Finding) { f.Namespace = "n" }, outcome.New},
		"a foreign message": {foreign, func(f *outcome.Finding) { f.Message = "other" }, outcome.New},
	} {
		t.Run(name, func(t *testing.T) {
			baseline, r := reporttest.Fleet(1), reporttest.Fleet(1)
			baseline.Findings[0].Details, baseline.Findings[0].APIVersion, baseline.Findings[0].Action = []byte(tc.details), "a.io/v1", policy.Dryrun
			r.Findings[0] = baseline.Findings[0]
			tc.change(&r.Findings[0])
			r.Compare(baseline)
			assert.Equal(t, tc.want, r.Findings[0].Status)
			assert.Equal(t, tc.want == outcome.New, r.Fails("dryrun"))
		})
	}
}

func TestOneKnownFindingDoesNotCoverTwo(t *testing.T) {
	r := reporttest.Fleet(1)
	r.Findings = append(r.Findings, r.Findings[0])
	r.Compare(reporttest.Fleet(1))
	assert.Equal(t, &outcome.Comparison{Known: 1, New: 1}, r.Summary.Baseline)
}

func TestOnlyWhatWasLookedForCountsAsFixed(t *testing.T) {
	gap := []outcome.Gap{{Rule: "node-pool-fixed", Check: "earlier pool", Needs: "records"}}
	status := func(status outcome.RuleStatus) func(now, _ *outcome.Source) {
		return func(now, _ *outcome.Source) { now.Rules[0].Status = status }
	}
	old := reporttest.Fleet(1).Findings[0]
	for name, tc := range map[string]struct {
		change func(now, before *outcome.Source)
		want   string
	}{
		"a full run": {func(_, _ *outcome.Source) {}, "fixed: " + outcome.Repaired},
		"the same gap as before": {func(now, before *outcome.Source) {
			now.NotEvaluated, before.NotEvaluated = gap, gap
		}, "fixed: " + outcome.Repaired},
		"a deleted object":    {func(now, _ *outcome.Source) { now.Evidence.Sightings = nil }, "fixed: " + outcome.Gone},
		"a new gap":           {func(now, _ *outcome.Source) { now.NotEvaluated = gap }, "unchecked: its rule needs records"},
		"an unread cluster":   {func(now, _ *outcome.Source) { now.Unread = "timeout" }, "unchecked: east was not read"},
		"another cluster":     {func(now, _ *outcome.Source) { now.Cluster = "west" }, "unchecked: east was not read"},
		"without the rule":    {func(now, _ *outcome.Source) { now.Rules = nil }, "unchecked: its rule is not loaded"},
		"a lifted rule":       {status(outcome.Lifted), "unchecked: its rule is lifted"},
		"a rule for requests": {status(outcome.AdmissionOnly), "unchecked: its rule is admission-only"},
		"without any Node": {func(now, _ *outcome.Source) {
			now.Objects, now.Evidence.Sightings = nil, nil
		}, "unchecked: no Node was judged"},
	} {
		t.Run(name, func(t *testing.T) {
			baseline, r := reporttest.Fleet(1), reporttest.Fleet(0)
			r.Summary.Sources[0].Evidence.Sightings = map[outcome.Subject][]outcome.Sighting{
				old.Subject(): {{Rules: []outcome.RuleKey{old.RuleKey()}}},
			}
			tc.change(&r.Summary.Sources[0], &baseline.Summary.Sources[0])
			r.Compare(baseline)
			fates := slices.Concat(r.Fixed, r.Unchecked)
			require.Len(t, fates, 1)
			assert.Equal(t, tc.want, string(fates[0].Status)+": "+fates[0].Reason)
			assert.Equal(t, &outcome.Comparison{Fixed: len(r.Fixed), Unchecked: len(r.Unchecked)}, r.Summary.Baseline)
		})
	}
}

func TestThresholds(t *testing.T) {
	for text, want := range map[string][3]bool{
		"deny": {true, false, false}, "warn": {true, true, false}, "dryrun": {true, true, true}, "never": {},
	} {
		threshold, err := outcome.ParseThreshold(text)
		require.NoError(t, err)
		for i, action := range []policy.Action{policy.Deny, policy.Warn, policy.Dryrun} {
			r := outcome.Report{Findings: []outcome.Finding{{Action: action}}}
			assert.Equal(t, want[i], r.Fails(threshold), "%s at %s", action, text)
		}
	}
	_, err := outcome.ParseThreshold("error")
	require.EqualError(t, err, `unknown threshold "error": use deny, warn, dryrun or never`)
}

func TestSortGivesOneOrder(t *testing.T) {
	want, got := reporttest.Fleet(50), reporttest.Fleet(50)
	rand.New(rand.NewPCG(1, 2)).Shuffle(50, func(i, j int) { got.Findings[i], got.Findings[j] = got.Findings[j], got.Findings[i] })
	got.Sort()
	assert.Equal(t, want, got)
	assert.Equal(t, "critical", got.Findings[0].Severity)
	assert.Equal(t, policy.Dryrun, got.Findings[49].Action)
}
