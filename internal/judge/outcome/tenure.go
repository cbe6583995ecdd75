package outcome

import (
	"slices"
	"time"

	"github.com/yurtgate/yurtgate/internal/policy"
)

// Tenure is an exemption that was in force during the period.
type Tenure struct {
	Cluster  string `json:"cluster"`
	Rule     string `json:"rule"`
	RuleKind string `json:"ruleKind"`
	// Entry is as the last audit that listed it has it.
	Entry policy.Exemption `json:"entry"`
	// From and To are the times of the first and the last audit that listed it, before it expired if any did.
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
	// Hid has each finding once.
	Hid []Finding `json:"hid"`
	// CountedBy is the number of audits that could tell what it hid, and Uncounted says why the others could not.
	CountedBy int      `json:"countedBy"`
	Uncounted []string `json:"uncounted,omitempty"`
}

// tenureKey leaves out whether the entry had expired. One that is edited, if only to renew it, is another.
type tenureKey struct {
	rule  RuleKey
	entry policy.Exemption
}

func tenureKeyOf(rule RuleKey, entry policy.Exemption) tenureKey {
	entry.Expired = false
	return tenureKey{rule, entry}
}

func tenuresOf(audits []audit, since time.Time) (tenures []Tenure) {
	type hiding struct {
		tenure      int
		fingerprint string
	}
	places := map[tenureKey]int{}
	seen := map[hiding]bool{}
	for _, a := range audits {
		for _, rule := range a.source.Rules {
			for _, e := range rule.Exemptions {
				if end, hasEnd := e.End(); hasEnd && !end.After(since) {
					continue
				}
				key := tenureKeyOf(rule.Key(), e.Exemption)
				if _, isKnown := places[key]; !isKnown {
					places[key] = len(tenures)
					tenures = append(tenures, Tenure{
						Cluster: a.source.Cluster, Rule: rule.Name, RuleKind: rule.Kind, From: a.source.Time, To: a.source.Time,
						Hid: []Finding{},
					})
				}
				tenures[places[key]].note(a, rule, e.Exemption)
			}
		}
		for _, f := range a.ExemptedOf(a.source) {
			for _, entry := range f.Exemptions {
				at, isListed := places[tenureKeyOf(f.RuleKey(), entry)]
				if key := (hiding{at, f.Fingerprint()}); isListed && !seen[key] {
					seen[key] = true
					tenures[at].Hid = append(tenures[at].Hid, f)
				}
			}
		}
	}
	return tenures
}

func (t *Tenure) note(a audit, rule Rule, entry policy.Exemption) {
	t.Entry = entry
	if entry.Expired {
		return
	}
	t.To = a.source.Time
	reason := rule.WhyUncounted(entry, a.Summary.Command)
	if reason == "" && a.Exempted == nil {
		reason = notRecorded
	}
	if reason == "" {
		t.CountedBy++
	} else if !slices.Contains(t.Uncounted, reason) {
		t.Uncounted = append(t.Uncounted, reason)
	}
}
