package report

import (
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/policy"
)

// page is complete without its script, which only filters and pages what is there.
type page struct {
	overview
	// Blocking is the findings that fail the run, by rule.
	Blocking []group
	// Past holds the baseline's fixed findings and its unchecked ones, as a group each.
	Past  []group
	Heat  []*heatRow
	Chart *chart
	// Of the pools that were read, TroubledPools have findings. MissingPools are named by findings, but were not read.
	Pools, TroubledPools, MissingPools int
	// LacksNodes is true if some source has pools, but no Node was judged there.
	LacksNodes bool
	CleanPools []poolName

	Style          template.CSS
	Script         template.JS
	SecurityPolicy string
}

type poolName struct {
	Cluster, Pool string
}

func newPage(r *outcome.Report, failOn outcome.Threshold) page {
	// A browser hashes these with LF line ends, whatever Git checked out.
	style, script := strings.ReplaceAll(pageCSS, "\r", ""), strings.ReplaceAll(pageJS, "\r", "")
	p := page{overview: newOverview(r), Style: template.CSS(style), Script: template.JS(script), Chart: chartOf(r.Summary.Trend)}
	p.SecurityPolicy = fmt.Sprintf("default-src 'none'; style-src %s; script-src %s", policyHash(style), policyHash(script))

	if failOn == "" || failOn == outcome.Never {
		failOn = outcome.Threshold(policy.Deny)
	}
	for _, g := range p.Groups {
		if g.Findings = slices.DeleteFunc(slices.Clone(g.Findings), func(f outcome.Finding) bool { return !failOn.Blocks(f) }); len(g.Findings) > 0 {
			p.Blocking = append(p.Blocking, g)
		}
	}
	for _, past := range []group{
		{outcome.Rule{Name: string(outcome.Unchecked), Title: "In the baseline, and not checked now"}, r.Unchecked},
		{outcome.Rule{Name: string(outcome.Fixed), Title: "Fixed since the baseline"}, r.Fixed},
	} {
		if len(past.Findings) > 0 {
			p.Past = append(p.Past, past)
		}
	}
	p.Heat = heatMap(p.Groups)
	p.countPools()
	return p
}

func (p *page) countPools() {
	troubled := map[poolName]bool{}
	for _, row := range p.Heat {
		troubled[poolName{row.Cluster, row.Pool}] = true
		if _, read := slices.BinarySearch(p.Source(row.Cluster).Pools, row.Pool); read {
			p.TroubledPools++
		} else if row.Pool != "" && p.Summary.Command == "audit" {
			// In a check it may be one that the change creates.
			row.Missing = true
			p.MissingPools++
		}
	}
	for _, source := range p.Summary.Sources {
		p.Pools += len(source.Pools)
		p.LacksNodes = p.LacksNodes || len(source.Pools) > 0 && source.Objects["Node"] == 0
		for _, pool := range source.Pools {
			if name := (poolName{source.Cluster, pool}); !troubled[name] {
				p.CleanPools = append(p.CleanPools, name)
			}
		}
	}
}

// Count is the number of findings with an action.
func (p page) Count(action policy.Action) int {
	return p.ByAction[action]
}

// Verdict is the page's title for a reader in a hurry.
func (p page) Verdict() string {
	blocking, noun := 0, "finding"
	for _, g := range p.Blocking {
		blocking += len(g.Findings)
	}
	if p.Summary.Baseline != nil {
		noun = "new finding"
	}
	switch {
	case len(p.Unread) > 0:
		return "This report is incomplete"
	case blocking == 1:
		return counted(blocking, noun) + " blocks"
	case blocking > 1:
		return counted(blocking, noun) + " block"
	case len(p.Lifted) > 0:
		return "Nothing blocks, but a rule is lifted"
	case len(p.EffectNotes(true)) > 0:
		return "Nothing blocks, but the change is disruptive"
	case len(p.Findings) > 0 && p.Summary.Baseline != nil && p.Summary.Baseline.New == 0:
		return "Nothing new blocks: " + counted(len(p.Findings), "known finding")
	case len(p.Findings) > 0:
		return "Nothing blocks: " + counted(len(p.Findings), "finding") + " to look at"
	case len(p.Gaps)+len(p.Unchecked) > 0:
		return "No findings in what could be checked"
	default:
		return "No findings"
	}
}

// Caveats sums up what was not checked, or is empty.
func (p page) Caveats() string {
	rules := 0
	for _, source := range p.Summary.Sources {
		rules += len(source.UncheckedRules())
	}
	some := func(n int, noun string) string {
		if n == 0 {
			return ""
		}
		return counted(n, noun)
	}
	return outcome.JoinPresent(", ", some(rules, "rule"), some(len(p.Gaps), "partial check"), some(len(p.Narrowed), "narrowed rule"))
}

// chip is how one rule came out in one source.
type chip struct {
	Name, Title, Tone, Result string
}

// Chips has one for every rule of a source.
func (p page) Chips(source outcome.Source) (chips []chip) {
	passed, findings := p.PassedRules(source), p.FindingsOf(source)
	for _, rule := range source.Rules {
		c := chip{Name: p.RuleID(rule.Key()), Title: rule.Title, Result: string(rule.Status)}
		found := 0
		for _, f := range findings {
			if source.Rule(f.RuleKey()).Key() == rule.Key() {
				found++
			}
		}
		switch {
		case found > 0:
			c.Tone, c.Result = string(rule.Action), fmt.Sprintf("%d %s", found, rule.Action)
		case rule.Status == outcome.Lifted:
			c.Tone = "alarm"
		case slices.ContainsFunc(passed, func(other outcome.Rule) bool { return other.Key() == rule.Key() }):
			c.Tone, c.Result = "passed", "passed"
		case rule.Status == outcome.Checked:
			c.Result = "partly checked"
		}
		chips = append(chips, c)
	}
	return chips
}
