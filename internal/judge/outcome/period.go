package outcome

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/yurtgate/yurtgate/internal/policy"
)

// Period is what the audits from some time on show of this run's clusters. It ends with this run.
type Period struct {
	Since    time.Time       `json:"since"`
	Until    time.Time       `json:"until"`
	Clusters []ClusterPeriod `json:"clusters"`
	// OtherClusters have audits in the period, but are no part of this run and so are left out.
	OtherClusters []string `json:"otherClusters,omitempty"`
	// Findings has all that were open at some audit of the period, or were closed in it.
	Findings   []Episode `json:"findings"`
	Exemptions []Tenure  `json:"exemptions"`
}

// ClusterPeriod is how one cluster was enforced. Audits of files count as a cluster without a name.
type ClusterPeriod struct {
	Cluster string `json:"cluster"`
	// Audits counts those that could read it.
	Audits int `json:"audits"`
	// ByOtherRules counts those that did not judge by the installed rules alone, and so may lack their exemptions.
	ByOtherRules int `json:"byOtherRules,omitempty"`
	// Enforcement is in the order of time, and includes the days without an audit.
	Enforcement []Span `json:"enforcement"`
	// DaysWithoutAudit are dates in UTC.
	DaysWithoutAudit []string `json:"daysWithoutAudit"`
	// ActionChanges covers a team's own rules too, which have no bearing on the level.
	ActionChanges []ActionChange `json:"actionChanges,omitempty"`
}

// ActionChange is an installed rule that one audit found at another action than the audit before it. An action is empty for none.
type ActionChange struct {
	Time     time.Time     `json:"time"`
	Rule     string        `json:"rule"`
	RuleKind string        `json:"ruleKind"`
	From     policy.Action `json:"from"`
	To       policy.Action `json:"to"`
}

// NoAudit is the level of a span of days about which nothing is known.
const NoAudit policy.Level = "no-audit"

// Span is a run of audits that found the same enforcement, or a run of days without one.
type Span struct {
	Level   policy.Level `json:"level"`
	Reasons []string     `json:"reasons,omitempty"`
	// From and To are the times of its first and last audit, or the starts of its first and last day.
	From   time.Time `json:"from"`
	To     time.Time `json:"to"`
	Audits int       `json:"audits"`
}

const day = 24 * time.Hour

const notRecorded = "an earlier release did not record it"

// Review sets the report's period. Audits from before it tell which findings were open at its start.
func (r *Report) Review(history History, since time.Time) {
	period := &Period{Since: since.UTC(), Until: r.Time(), Findings: []Episode{}, Exemptions: []Tenure{}}
	for _, source := range r.Summary.Sources {
		audits := r.auditsOf(source.Cluster, history)
		within := slices.DeleteFunc(slices.Clone(audits), func(a audit) bool { return a.source.Time.Before(since) })
		cluster := period.enforcementOf(source.Cluster, within)
		cluster.ByOtherRules = countByOtherRules(within)
		cluster.ActionChanges = actionChangesOf(audits, since)
		period.Clusters = append(period.Clusters, cluster)
		period.Findings = append(period.Findings, episodesOf(audits, since)...)
		period.Exemptions = append(period.Exemptions, tenuresOf(within, since)...)
	}
	others := map[string]bool{}
	for _, earlier := range history {
		for _, source := range earlier.Summary.Sources {
			isOurs := slices.ContainsFunc(r.Summary.Sources, func(s Source) bool { return s.Cluster == source.Cluster })
			if !isOurs && !source.Time.Before(since) {
				others[cmp.Or(source.Cluster, "files")] = true
			}
		}
	}
	period.OtherClusters = slices.Sorted(maps.Keys(others))
	r.Summary.Period = period
}

// audit is one report's reading of one cluster.
type audit struct {
	*Report
	source Source
}

// auditsOf returns those that could read a cluster, the earliest first.
func (r *Report) auditsOf(cluster string, history History) (audits []audit) {
	for _, earlier := range slices.Backward(history) {
		source := earlier.Source(cluster)
		if source.WasRead() && !source.Time.After(r.Time()) {
			audits = append(audits, audit{earlier, source})
		}
	}
	slices.SortStableFunc(audits, func(a, b audit) int { return a.source.Time.Compare(b.source.Time) })
	if source := r.Source(cluster); source.WasRead() {
		audits = append(audits, audit{r, source})
	}
	return audits
}

func (p *Period) enforcementOf(cluster string, audits []audit) ClusterPeriod {
	c := ClusterPeriod{Cluster: cluster, Audits: len(audits), DaysWithoutAudit: []string{}}
	for start := p.Since.Truncate(day); !start.After(p.Until); start = start.Add(day) {
		count := 0
		for ; count < len(audits) && audits[count].source.Time.Before(start.Add(day)); count++ {
			c.extend(audits[count].span())
		}
		audits = audits[count:]
		if count == 0 {
			c.extend(Span{Level: NoAudit, From: start, To: start})
			c.DaysWithoutAudit = append(c.DaysWithoutAudit, start.Format(time.DateOnly))
		}
	}
	return c
}

func (a audit) isOfFiles() bool {
	return a.source.Cluster == "" || len(a.source.Inputs) > 0
}

// countByOtherRules leaves out the audits of the first release, which do not say by which rules they judged.
func countByOtherRules(audits []audit) (count int) {
	for _, a := range audits {
		if !a.isOfFiles() && a.source.Policy != nil && !slices.Equal(a.source.Policy, []string{"installed"}) {
			count++
		}
	}
	return count
}

func (a audit) span() Span {
	span := Span{Level: policy.Unknown, From: a.source.Time, To: a.source.Time, Audits: 1}
	switch enforcement := a.source.Enforcement; {
	case enforcement != nil:
		span.Level, span.Reasons = enforcement.Level, enforcement.Reasons
	case a.isOfFiles():
		span.Reasons = []string{"an audit of files does not see it"}
	default:
		span.Reasons = []string{notRecorded}
	}
	return span
}

func (c *ClusterPeriod) extend(next Span) {
	if len(c.Enforcement) > 0 {
		last := &c.Enforcement[len(c.Enforcement)-1]
		if last.Level == next.Level && slices.Equal(last.Reasons, next.Reasons) {
			last.To = next.To
			last.Audits += next.Audits
			return
		}
	}
	c.Enforcement = append(c.Enforcement, next)
}

func actionChangesOf(audits []audit, since time.Time) (changes []ActionChange) {
	var before []policy.EnforcedRule
	for _, a := range audits {
		if a.source.Enforcement == nil || a.source.Enforcement.Rules == nil {
			continue
		}
		now := a.source.Enforcement.Rules
		for _, rule := range slices.Concat(before, now) {
			change := ActionChange{a.source.Time, rule.Name, rule.Kind, actionIn(before, rule), actionIn(now, rule)}
			if before != nil && change.From != change.To && !change.Time.Before(since) && !slices.Contains(changes, change) {
				changes = append(changes, change)
			}
		}
		before = now
	}
	return changes
}

func actionIn(rules []policy.EnforcedRule, of policy.EnforcedRule) policy.Action {
	for _, rule := range rules {
		if rule.Name == of.Name && rule.Kind == of.Kind {
			return rule.Action
		}
	}
	return ""
}
