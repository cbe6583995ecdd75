package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/policy"
)

// overview is a report as the formats for people arrange it.
type overview struct {
	*outcome.Report
	Groups                  []group
	ByAction                map[policy.Action]int
	Objects, Rules, Skipped int
	Unread, Gaps            []note
	// Lifted and NotChecked are the rules whose silence means nothing, and Narrowed those that match less than their kinds.
	Lifted, NotChecked, Narrowed []note
	// Unenforced are the clusters whose enforcement is not whole.
	Unenforced []note
	Exemptions []entry

	isBrief           bool
	passedByExemption int
}

// group is the findings of one rule under one action; clusters may enforce a rule differently.
// Its WayOut is the one that they all have, and empty where they differ.
type group struct {
	outcome.Rule
	Findings []outcome.Finding
}

// note is a line about a rule or a source.
type note struct {
	Subject, Text string
}

// grid is a table of plain text.
type grid struct {
	Title   string
	Columns []string
	Rows    [][]string
}

// newBriefOverview leaves out of a check the rules that have nothing to do with its change.
func newBriefOverview(r *outcome.Report) overview {
	return overviewOf(r, r.Summary.Command == "check")
}

func newOverview(r *outcome.Report) overview {
	return overviewOf(r, false)
}

func overviewOf(r *outcome.Report, isBrief bool) overview {
	o := overview{Report: r, ByAction: map[policy.Action]int{}, isBrief: isBrief}
	type groupKey struct {
		rule   outcome.RuleKey
		action policy.Action
	}
	groupAt := map[groupKey]int{}
	for _, finding := range r.Findings {
		o.ByAction[finding.Action]++
		key := groupKey{finding.RuleKey(), finding.Action}
		if _, seen := groupAt[key]; !seen {
			rule := r.Source(finding.Cluster).Rule(finding.RuleKey())
			rule.Name = r.RuleID(finding.RuleKey())
			rule.Action = finding.Action
			rule.Severity = finding.Severity
			groupAt[key] = len(o.Groups)
			o.Groups = append(o.Groups, group{Rule: rule})
		}
		group := &o.Groups[groupAt[key]]
		finding.WayOut = wayOutOf(r, finding)
		group.Findings = append(group.Findings, finding)
	}
	for i, group := range o.Groups {
		first := group.Findings[0].WayOut
		o.Groups[i].WayOut = first
		if slices.ContainsFunc(group.Findings, func(f outcome.Finding) bool { return f.WayOut != first }) {
			o.Groups[i].WayOut = ""
		}
	}

	checked := map[outcome.RuleKey]bool{}
	for _, source := range r.Summary.Sources {
		if source.Unread != "" {
			o.Unread = append(o.Unread, note{source.Name(), source.Unread})
			continue
		}
		o.addEvidence(source)
		for _, rule := range source.Rules {
			if rule.Status == outcome.Checked {
				checked[rule.Key()] = true
			}
		}
	}
	o.Rules = len(checked)
	return o
}

func (o *overview) addEvidence(source outcome.Source) {
	for _, count := range source.Objects {
		o.Objects += count
	}
	o.Skipped += len(source.Skipped)
	o.passedByExemption += source.PassedByExemption
	if text := enforcementText(source); text != "" {
		o.Unenforced = append(o.Unenforced, note{source.Name(), text})
	}
	subject := func(rule string) string {
		if len(o.Summary.Sources) > 1 {
			return rule + " in " + source.Name()
		}
		return rule
	}
	for _, gap := range source.NotEvaluated {
		o.Gaps = append(o.Gaps, note{subject(gapSubject(gap)), gapText(gap)})
	}
	var reasons []string
	alike := map[string][]string{}
	for _, rule := range source.Rules {
		hasGap := slices.ContainsFunc(source.NotEvaluated, func(gap outcome.Gap) bool { return gap.Rule == rule.Name })
		if o.isBrief && rule.Matched == 0 && rule.Status != outcome.Lifted && !hasGap {
			continue
		}
		id := o.RuleID(rule.Key())
		switch reason := uncheckedText(rule); {
		case rule.Status == outcome.Lifted:
			o.Lifted = append(o.Lifted, note{subject(id), rule.Reason + ", so it refuses and finds nothing"})
		case rule.Status != outcome.Checked:
			if alike[reason] == nil {
				reasons = append(reasons, reason)
			}
			alike[reason] = append(alike[reason], id)
		}
		if rule.Match != nil && rule.Status != outcome.Lifted {
			o.Narrowed = append(o.Narrowed, note{subject(id), narrowedText(rule)})
		}
		for _, exemption := range rule.Exemptions {
			whyUncounted := rule.WhyUncounted(exemption.Exemption, o.Summary.Command)
			o.Exemptions = append(o.Exemptions, newEntry(subject(id), source.Cluster, whyUncounted, exemption))
		}
	}
	for _, reason := range reasons {
		o.NotChecked = append(o.NotChecked, note{subject(strings.Join(alike[reason], ", ")), reason})
	}
}

// Headline is the result in one line. It holds no text of the user's.
func (o overview) Headline() string {
	total := len(o.Summary.Sources)
	if len(o.Unread) > 0 && len(o.Unread) == total {
		return "Incomplete: nothing could be read."
	}
	line := fmt.Sprintf("%s in %s, judged by %s.", o.tally(), counted(o.Objects, "object"), counted(o.Rules, "rule"))
	if len(o.Unread) > 0 {
		line = fmt.Sprintf("Incomplete: %d of %s unread. In the rest: %s", len(o.Unread), counted(total, "source"), line)
	}
	if len(o.Lifted) > 0 {
		line += fmt.Sprintf(" %s lifted.", counted(len(o.Lifted), "rule"))
	}
	if len(o.Unenforced) > 0 {
		line += fmt.Sprintf(" Enforcement is %s.", o.enforcementState())
	}
	line += o.exemptionTally() + o.effectTally()
	if o.Skipped > 0 {
		line += fmt.Sprintf(" %s skipped.", counted(o.Skipped, "other item"))
	}
	if len(o.Gaps) > 0 {
		line += fmt.Sprintf(" %s not evaluated.", counted(len(o.Gaps), "check"))
	}
	return line
}

// enforcementState is the worst of any cluster.
func (o overview) enforcementState() string {
	counts := map[policy.Level]int{}
	for _, source := range o.Summary.Sources {
		if source.Enforcement != nil {
			counts[source.Enforcement.Level]++
		}
	}
	worst := levels[slices.IndexFunc(levels, func(level policy.Level) bool { return counts[level] > 0 })]
	if len(o.Summary.Sources) == 1 {
		return string(worst)
	}
	return fmt.Sprintf("%s in %s", worst, counted(counts[worst], "cluster"))
}

func (o overview) tally() string {
	tally := counted(len(o.Findings), "finding")
	if counts := actionCounts(o.ByAction); counts != "0" {
		tally += " (" + counts + ")"
	}
	return tally
}

// BaselineLine is empty without a baseline.
func (o overview) BaselineLine() string {
	counts := o.Summary.Baseline
	if counts == nil {
		return ""
	}
	line := fmt.Sprintf("Against the baseline: %d new, %d known, %d fixed", counts.New, counts.Known, counts.Fixed)
	if counts.Exempted > 0 {
		line += fmt.Sprintf(", %d exempted", counts.Exempted)
	}
	if counts.Unchecked > 0 {
		line += fmt.Sprintf(", %d that could not be checked", counts.Unchecked)
	}
	return line + "."
}

// FixedNotes describes each fixed finding.
func (o overview) FixedNotes() []note {
	return o.fateNotes(o.Fixed)
}

// UncheckedNotes describes each finding of the baseline that this run could not look for.
func (o overview) UncheckedNotes() []note {
	return o.fateNotes(o.Unchecked)
}

func (o overview) fateNotes(findings []outcome.Finding) []note {
	notes := make([]note, len(findings))
	for i, f := range findings {
		notes[i] = note{o.RuleID(f.RuleKey()), outcome.JoinPresent(": ", whereIs(f), f.Reason)}
	}
	return notes
}
