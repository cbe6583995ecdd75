package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/policy"
)

// levels are those that an audit records, from the worst to the best.
var levels = []policy.Level{policy.Off, policy.Lowered, policy.Unknown, policy.Whole}

// PeriodTitle is empty without a period.
func (o overview) PeriodTitle() string {
	p := o.Summary.Period
	if p == nil {
		return ""
	}
	return fmt.Sprintf("The period from %s to %s", when(p.Since), when(p.Until))
}

// PeriodNotes sums up each cluster's enforcement, the findings and the exemptions.
func (o overview) PeriodNotes() (notes []note) {
	p := o.Summary.Period
	if p == nil {
		return nil
	}
	for _, cluster := range p.Clusters {
		notes = append(notes, note{clusterName(cluster.Cluster), enforcementSummary(cluster)})
	}
	for _, other := range p.OtherClusters {
		notes = append(notes, note{other, "It has audits in the period, but is no part of this run, and is left out."})
	}
	return append(notes, note{"Findings", episodeSummary(p.Findings)}, note{"Exemptions", tenureSummary(p)})
}

func tenureSummary(p *outcome.Period) string {
	text := fmt.Sprintf("%d in force.", len(p.Exemptions))
	if len(p.Exemptions) > 0 {
		text += " No audit sees the requests that an exemption lets through."
	}
	for _, cluster := range p.Clusters {
		if cluster.ByOtherRules > 0 {
			text += fmt.Sprintf(" Those installed in %s may be missing, since %s judged by other rules.",
				cluster.Cluster, counted(cluster.ByOtherRules, "audit"))
		}
	}
	return text
}

// lapse is the worst level at which an audit of the period found enforcement weakened, or "".
func (o overview) lapse() policy.Level {
	if o.Summary.Period == nil {
		return ""
	}
	for _, level := range []policy.Level{policy.Off, policy.Lowered} {
		for _, cluster := range o.Summary.Period.Clusters {
			if slices.ContainsFunc(cluster.Enforcement, func(s outcome.Span) bool { return s.Level == level }) {
				return level
			}
		}
	}
	return ""
}

func clusterName(cluster string) string {
	return cmp.Or(cluster, "files")
}

// day has the worst level that one of its audits found.
type day struct {
	Date  string
	Level policy.Level
}

func daysOf(cluster outcome.ClusterPeriod) (days []day) {
	for _, span := range cluster.Enforcement {
		for at := span.From.Truncate(24 * time.Hour); !at.After(span.To); at = at.Add(24 * time.Hour) {
			last := len(days) - 1
			if last < 0 || days[last].Date != date(at) {
				days = append(days, day{date(at), span.Level})
			} else if slices.Index(levels, span.Level) < slices.Index(levels, days[last].Level) {
				days[last].Level = span.Level
			}
		}
	}
	return days
}

func enforcementSummary(cluster outcome.ClusterPeriod) string {
	days := daysOf(cluster)
	counts := map[policy.Level]int{}
	for _, d := range days {
		counts[d.Level]++
	}
	var parts []string
	for _, level := range levels {
		if counts[level] > 0 {
			parts = append(parts, fmt.Sprintf("%s on %s", level, counted(counts[level], "day")))
		}
	}
	text := fmt.Sprintf("%s in %s.", counted(cluster.Audits, "audit"), counted(len(days), "day"))
	if len(parts) > 0 {
		text += " Enforcement was " + strings.Join(parts, ", ") + "."
	}
	if counts[outcome.NoAudit] > 0 {
		text += fmt.Sprintf(" %s had no audit, which proves nothing.", counted(counts[outcome.NoAudit], "day"))
	}
	return text
}

func episodeSummary(episodes []outcome.Episode) string {
	opened, passing := 0, 0
	ends := map[outcome.Status]int{}
	for _, e := range episodes {
		ends[e.Status]++
		if !e.Opened.IsZero() {
			opened++
		}
		if !e.Opened.IsZero() && e.Status == outcome.Fixed {
			passing++
		}
	}
	return fmt.Sprintf("%d open already, and %d opened. %d fixed, of which %d came and went; %d exempted, %d unchecked, %d still open.",
		len(episodes)-opened, opened, ends[outcome.Fixed], passing, ends[outcome.Exempted], ends[outcome.Unchecked], ends[outcome.Open])
}

// PeriodGrids are the period's tables that have rows.
func (o overview) PeriodGrids() []grid {
	p := o.Summary.Period
	if p == nil {
		return nil
	}
	grids := []grid{spansGrid(p), o.actionChangesGrid(p), o.episodesGrid(p), o.tenuresGrid(p), o.hiddenGrid(p)}
	return slices.DeleteFunc(grids, func(g grid) bool { return len(g.Rows) == 0 })
}

func spansGrid(p *outcome.Period) grid {
	g := grid{Title: "Enforcement in the period", Columns: []string{"Cluster", "From", "To", "Enforcement", "Seen by", "Why"}}
	for _, cluster := range p.Clusters {
		name := clusterName(cluster.Cluster)
		for _, s := range cluster.Enforcement {
			row := []string{name, when(s.From), when(s.To), string(s.Level), counted(s.Audits, "audit"), strings.Join(s.Reasons, "; ")}
			if s.Level == outcome.NoAudit {
				row = []string{name, date(s.From), date(s.To), "no audit", "", "nothing is proven of these days"}
			}
			g.Rows = append(g.Rows, row)
		}
	}
	return g
}

func (o overview) actionChangesGrid(p *outcome.Period) grid {
	g := grid{Title: "Actions that changed at admission", Columns: []string{"Cluster", "Seen", "Rule", "From", "To"}}
	for _, cluster := range p.Clusters {
		for _, c := range cluster.ActionChanges {
			rule := o.RuleID(outcome.RuleKey{Kind: c.RuleKind, Name: c.Rule})
			g.Rows = append(g.Rows, []string{cluster.Cluster, when(c.Time), rule, cmp.Or(string(c.From), "none"), cmp.Or(string(c.To), "none")})
		}
	}
	return g
}

func (o overview) episodesGrid(p *outcome.Period) grid {
	g := grid{Title: "Findings in the period", Columns: []string{"Rule", "Object", "Opened", "Closed", "Outcome", "Message"}}
	for _, e := range p.Findings {
		opened, closed := "open already", ""
		if !e.Opened.IsZero() {
			opened = when(e.Opened)
		}
		if !e.Closed.IsZero() {
			closed = when(e.Closed)
		}
		end := outcome.JoinPresent(": ", string(e.Status), e.Reason)
		if e.Status == outcome.Exempted {
			end = excuse(e.Finding)
		}
		g.Rows = append(g.Rows, []string{o.RuleID(e.RuleKey()), whereIs(e.Finding), opened, closed, end, e.Message})
	}
	return g
}

func (o overview) tenuresGrid(p *outcome.Period) grid {
	g := grid{Title: "Exemptions in force", Columns: []string{"Rule", "Entry", "Ticket", "Approver", "Expires", "Seen", "Hid"}}
	for _, t := range p.Exemptions {
		rule := outcome.JoinPresent(" in ", o.RuleID(outcome.RuleKey{Kind: t.RuleKind, Name: t.Rule}), t.Cluster)
		e := t.Entry
		seen := strings.Join(slices.Compact([]string{date(t.From), date(t.To)}), " to ")
		g.Rows = append(g.Rows, []string{
			rule, selectorText(e) + ": " + e.Reason, e.Ticket, e.Approver, cmp.Or(e.Expires, "never"), seen, hidText(t),
		})
	}
	return g
}

func hidText(t outcome.Tenure) string {
	reasons := strings.Join(t.Uncounted, "; ")
	switch {
	case t.CountedBy == 0:
		return "unknown: " + cmp.Or(reasons, "no audit ran before it expired")
	case reasons != "":
		return counted(len(t.Hid), "finding") + "; unknown for some audits: " + reasons
	}
	return counted(len(t.Hid), "finding")
}

func (o overview) hiddenGrid(p *outcome.Period) grid {
	g := grid{Title: "What the exemptions hid", Columns: []string{"Rule", "Entry", "Object", "Message"}}
	for _, t := range p.Exemptions {
		entry := outcome.JoinPresent(", ", selectorText(t.Entry), labelled("ticket", t.Entry.Ticket))
		for _, f := range t.Hid {
			g.Rows = append(g.Rows, []string{o.RuleID(f.RuleKey()), entry, whereIs(f), f.Message})
		}
	}
	return g
}

func date(t time.Time) string {
	return t.UTC().Format("2 Jan 2006")
}
