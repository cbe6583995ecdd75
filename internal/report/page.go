package report

import (
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/policy"
)

const nodeKind = "Node"

// page is complete without its script, which only filters and pages what is there.
type page struct {
	overview
	// Blocking is the findings that fail the run, by rule.
	Blocking []group
	// Aside holds the findings that are not open: the exempted, the unchecked and the fixed ones.
	Aside []aside
	Heat  []*heatRow
	Chart *chart
	// Of the pools that were read, TroubledPools have findings. MissingPools are named by findings, but were not read.
	Pools, TroubledPools, MissingPools int
	// QuietPools have no finding, whether open or exempted, and no effect.
	QuietPools []quietPool

	Style          template.CSS
	Script         template.JS
	SecurityPolicy string
}

type poolName struct {
	Cluster, Pool string
}

type quietPool struct {
	poolName
	// Doubt says why its silence does not show that it is in order.
	Doubt string
}

// aside is a list of findings of any rule. Its Kind is what the script counts them as.
type aside struct {
	Status      outcome.Status
	Kind, Title string
	Findings    []outcome.Finding
}

func newPage(r *outcome.Report, failOn outcome.Threshold) page {
	// A browser hashes these with LF line ends, whatever Git checked out.
	style := strings.ReplaceAll(pageCSS, "\r", "")
	script := strings.ReplaceAll(pageJS, "\r", "")
	p := page{overview: newOverview(r), Style: template.CSS(style), Script: template.JS(script), Chart: chartOf(r.Summary.Trend)}
	p.SecurityPolicy = fmt.Sprintf("default-src 'none'; style-src %s; script-src %s", policyHash(style), policyHash(script))

	if failOn == "" || failOn == outcome.Never {
		failOn = outcome.Threshold(policy.Deny)
	}
	for _, g := range p.Groups {
		g.Findings = slices.DeleteFunc(slices.Clone(g.Findings), func(f outcome.Finding) bool { return !failOn.Blocks(f) })
		if len(g.Findings) > 0 {
			p.Blocking = append(p.Blocking, g)
		}
	}
	p.Aside = slices.DeleteFunc([]aside{
		{outcome.Exempted, "exempted", "Exempted findings", r.Exempted},
		{outcome.Unchecked, "baseline", "In the baseline, and not checked now", r.Unchecked},
		{outcome.Fixed, "baseline", "Fixed since the baseline", r.Fixed},
	}, func(a aside) bool { return len(a.Findings) == 0 })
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
	for _, f := range p.Exempted {
		troubled[poolName{f.Cluster, f.Pool}] = true
	}
	for _, e := range p.Effects {
		troubled[poolName{p.Summary.Sources[0].Cluster, e.Pool}] = true
	}
	for _, source := range p.Summary.Sources {
		p.Pools += len(source.Pools)
		doubt := p.doubtOfPools(source)
		for _, pool := range source.Pools {
			if name := (poolName{source.Cluster, pool}); !troubled[name] {
				p.QuietPools = append(p.QuietPools, quietPool{name, doubt})
			}
		}
	}
}

// doubtOfPools is empty if a source's pools were judged with all of their nodes.
func (p page) doubtOfPools(source outcome.Source) string {
	mayHoldNodes := func(skip outcome.Skipped) bool { return skip.Kind == "" || skip.Kind == nodeKind }
	switch {
	case p.Summary.Command == "check":
		return "a check judges only what the change touches"
	case source.Objects[nodeKind] == 0:
		return "no node was judged"
	case slices.ContainsFunc(source.Skipped, mayHoldNodes):
		return "some input was skipped, which may hold nodes"
	case source.Evidence.HasUnjudged(nodeKind):
		return "not every node was judged"
	case slices.ContainsFunc(source.Rules, func(rule outcome.Rule) bool { return rule.Status == outcome.Lifted }):
		return "a rule is lifted"
	}
	return ""
}

// QuietDoubt is the first doubt of a quiet pool, if any has one.
func (p page) QuietDoubt() string {
	for _, pool := range p.QuietPools {
		if pool.Doubt != "" {
			return pool.Doubt
		}
	}
	return ""
}

// HasList is true if the page has rows to filter.
func (p page) HasList() bool {
	return len(p.Findings)+len(p.Aside)+len(p.Effects) > 0
}

// Count is the number of findings with an action.
func (p page) Count(action policy.Action) int {
	return p.ByAction[action]
}

// Verdict is the page's title for a reader in a hurry.
func (p page) Verdict() string {
	blocking := 0
	noun := "finding"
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
	case len(p.Unenforced) > 0:
		return "Nothing blocks, but enforcement is " + p.enforcementState()
	case p.lapse() != "":
		return fmt.Sprintf("Nothing blocks now, but enforcement was %s in the period", p.lapse())
	case len(p.EffectNotes(true)) > 0:
		return "Nothing blocks, but the change is disruptive"
	case p.passedByExemption > 0:
		return "The change passes only by an exemption"
	case len(p.Findings) > 0 && p.Summary.Baseline != nil && p.Summary.Baseline.New == 0:
		return "Nothing new blocks: " + counted(len(p.Findings), "known finding")
	case len(p.Findings) > 0:
		return "Nothing blocks: " + counted(len(p.Findings), "finding") + " to look at"
	case len(p.Exempted) > 0:
		return "Nothing blocks: " + counted(len(p.Exempted), "exempted finding")
	case len(p.Gaps)+len(p.Unchecked) > 0 || p.skipsFiles():
		return "No findings in what could be checked"
	case p.Summary.Period != nil:
		return "No findings at the end of the period"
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
	return outcome.JoinPresent(", ",
		some(rules, "rule"), some(len(p.Gaps), "partial check"), some(len(p.Narrowed), "narrowed rule"), some(p.Skipped, "skipped item"))
}

// chip is how one rule came out in one source.
type chip struct {
	Name, Title, Tone, Result string
}

// Chips has one for every rule of a source.
func (p page) Chips(source outcome.Source) (chips []chip) {
	passed := p.PassedRules(source)
	findings := p.FindingsOf(source)
	exempted := p.ExemptedOf(source)
	for _, rule := range source.Rules {
		c := chip{Name: p.RuleID(rule.Key()), Title: rule.Title, Result: string(rule.Status)}
		found, hidden := countOf(rule, source, findings), countOf(rule, source, exempted)
		switch {
		case found > 0:
			c.Tone = string(rule.Action)
			c.Result = fmt.Sprintf("%d %s", found, rule.Action)
		case hidden > 0:
			c.Tone = "exempted"
			c.Result = fmt.Sprintf("%d exempted", hidden)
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

func countOf(rule outcome.Rule, source outcome.Source, findings []outcome.Finding) (count int) {
	for _, f := range findings {
		if source.Rule(f.RuleKey()).Key() == rule.Key() {
			count++
		}
	}
	return count
}
