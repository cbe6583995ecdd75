package outcome

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/yurtgate/yurtgate/internal/policy"
)

// Trend is how the findings of a run's clusters have gone, over earlier audits and this one.
type Trend struct {
	// Points are in the order of time, and end with this run.
	Points []Point `json:"points"`
	// Oldest is nil without findings.
	Oldest *Age `json:"oldest,omitempty"`
}

// Point is one audit.
type Point struct {
	Time time.Time             `json:"time"`
	Open map[policy.Action]int `json:"open"`
	// Exempted counts what exemptions hid, so that a new one does not pass for progress. It is nil where that was not recorded.
	Exempted *int `json:"exempted,omitempty"`
	// Partial says why the figures may be too low to compare.
	Partial string `json:"partial,omitempty"`
}

// Age is since when a finding has been there without a break, though an exemption may have hidden it for a while.
type Age struct {
	Rule   string    `json:"rule"`
	Object string    `json:"object"`
	Since  time.Time `json:"since"`
	// AtLeast is true if no earlier report shows that it was absent.
	AtLeast bool `json:"atLeast"`
}

// History is earlier audits, the latest first.
type History []*Report

// ReadHistory reads the JSON reports in a folder.
func ReadHistory(folder string) (history History, err error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, fmt.Errorf("history: %w", err)
	}
	for _, entry := range entries {
		if entry.IsDir() || !strings.EqualFold(filepath.Ext(entry.Name()), ".json") {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		raw, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("history: %w", err)
		}
		// The shell has made this run's own file already, if the report is to join the others.
		if len(raw) == 0 {
			continue
		}
		earlier, err := parseBaseline(raw)
		if err == nil && earlier.Summary.Command != "audit" {
			err = fmt.Errorf("it is a report of %s, and not of an audit", earlier.Summary.Command)
		}
		if err != nil {
			return nil, fmt.Errorf("history %s: %w", path, err)
		}
		history = append(history, earlier)
	}
	slices.SortStableFunc(history, func(a, b *Report) int { return b.Time().Compare(a.Time()) })
	return history, nil
}

// Time is when the last of the sources was read.
func (r *Report) Time() (latest time.Time) {
	for _, source := range r.Summary.Sources {
		if source.Time.After(latest) {
			latest = source.Time
		}
	}
	return latest
}

// Trace sets the report's trend. Audits of none of its clusters are left out.
func (r *Report) Trace(history History) {
	history = slices.DeleteFunc(slices.Clone(history), func(earlier *Report) bool {
		return !slices.ContainsFunc(r.Summary.Sources, func(s Source) bool { return earlier.Source(s.Cluster).Objects != nil })
	})
	trend := &Trend{}
	audits := append(History{r}, history...)
	finders := []Finding{}
	for _, audit := range audits {
		for _, f := range audit.Findings {
			if !slices.ContainsFunc(finders, func(other Finding) bool { return other.Cluster == f.Cluster && other.RuleKey() == f.RuleKey() }) {
				finders = append(finders, f)
			}
		}
	}
	for _, audit := range slices.Backward(audits) {
		trend.Points = append(trend.Points, r.pointOf(audit, finders))
	}

	ages := make([]Age, len(r.Findings))
	for i, f := range r.Findings {
		ages[i] = Age{Rule: r.RuleID(f.RuleKey()), Object: f.Object(), Since: r.Time(), AtLeast: true}
	}
	for _, earlier := range history {
		then := newLedger(slices.Concat(earlier.Findings, earlier.Exempted))
		for i, f := range r.Findings {
			switch source := earlier.Source(f.Cluster); {
			case !ages[i].AtLeast:
			case slices.ContainsFunc(then[f.identity()], f.Is):
				ages[i].Since = earlier.Time()
			case source.Objects[f.Kind] > 0 && source.Rule(f.RuleKey()).sawEverything() && !earlier.mayHide(f):
				ages[i].AtLeast = false
			}
		}
	}
	if len(ages) > 0 {
		trend.Oldest = new(slices.MinFunc(ages, func(a, b Age) int { return a.Since.Compare(b.Since) }))
	}
	r.Summary.Trend = trend
}

// sawEverything is true of a rule whose silence about an object means that it was in order, or not there.
func (r Rule) sawEverything() bool {
	return r.Name != "" && r.Match == nil && slices.Contains([]RuleStatus{"", Checked}, r.Status)
}

// mayHide reports whether an audit of 0.1.0 or 0.2.0 may have exempted a finding. Those releases did not store what was exempted.
func (r *Report) mayHide(f Finding) bool {
	couldApply := func(e Exemption) bool { return !e.Expired && !e.NeedsARequest() }
	return r.Exempted == nil && slices.ContainsFunc(r.Source(f.Cluster).Rule(f.RuleKey()).Exemptions, couldApply)
}

// pointOf counts an audit's findings in this report's clusters. finders has one finding of each rule that ever found something.
func (r *Report) pointOf(audit *Report, finders []Finding) Point {
	point := Point{Time: audit.Time(), Open: map[policy.Action]int{}}
	if audit.Exempted != nil {
		point.Exempted = new(0)
	}
	var reasons []string
	for _, source := range r.Summary.Sources {
		then := audit.Source(source.Cluster)
		if !then.WasRead() {
			reasons = append(reasons, source.Name()+" was not read")
			continue
		}
		for _, f := range finders {
			rule := then.Rule(f.RuleKey())
			if f.Cluster == source.Cluster && rule.Status != Lifted && (!rule.sawEverything() || then.Objects[f.Kind] == 0) {
				reasons = append(reasons, f.Rule+" did not see every "+f.Kind)
			}
		}
		for _, rule := range then.Rules {
			if rule.Status == Lifted {
				reasons = append(reasons, rule.Name+" was lifted")
			}
		}
		for _, f := range audit.FindingsOf(source) {
			point.Open[f.Action]++
		}
		if point.Exempted != nil {
			*point.Exempted += len(audit.ExemptedOf(source))
		}
	}
	point.Partial = strings.Join(slices.Compact(slices.Sorted(slices.Values(reasons))), ", ")
	return point
}
