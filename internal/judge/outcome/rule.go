package outcome

import (
	"encoding/json"
	"slices"

	"github.com/yurtgate/yurtgate/internal/policy"
)

// Rule is a constraint that was loaded, and how far it got.
type Rule struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
	// Action is the one in this run, or for a rule that is off here its strongest elsewhere.
	Action   policy.Action `json:"action"`
	Severity string        `json:"severity"`
	Title    string        `json:"title,omitempty"`
	// WayOut is what holds for all of the rule's findings. Each has its own too.
	WayOut     string      `json:"wayOut,omitempty"`
	Exemptions []Exemption `json:"exemptions,omitempty"`
	// Matched counts the objects or requests that it looked at.
	Matched int `json:"matched"`
	// Match is the constraint's spec.match, where that asks for more than kinds.
	Match json.RawMessage `json:"match,omitempty"`
	// Status is empty in a baseline of the first release. Reason explains any but Checked.
	Status RuleStatus `json:"status"`
	Reason string     `json:"reason,omitempty"`
}

// RuleStatus says whether a rule's silence means anything.
type RuleStatus string

// The statuses. Only a checked rule can pass.
const (
	Checked        RuleStatus = "checked"
	AdmissionOnly  RuleStatus = "admission-only"
	NothingMatched RuleStatus = "nothing-matched"
	NotEvaluated   RuleStatus = "not-evaluated"
	Lifted         RuleStatus = "lifted"
)

// RuleKey tells rules apart: constraints of different kinds may share a name.
type RuleKey struct {
	Kind, Name string
}

// Key returns the rule's identity.
func (r Rule) Key() RuleKey {
	return RuleKey{r.Kind, r.Name}
}

// RuleKey is that of the finding's rule. Its kind is empty in a baseline of the first release.
func (f Finding) RuleKey() RuleKey {
	return RuleKey{f.RuleKind, f.Rule}
}

// fits reports whether two keys name the same rule. A key without a kind fits any kind.
func (k RuleKey) fits(other RuleKey) bool {
	return k.Name == other.Name && (k.Kind == other.Kind || k.Kind == "" || other.Kind == "")
}

// Rule is empty for a rule that was not loaded.
func (s Source) Rule(key RuleKey) Rule {
	if i := slices.IndexFunc(s.Rules, func(rule Rule) bool { return key.fits(rule.Key()) }); i >= 0 {
		return s.Rules[i]
	}
	return Rule{}
}

// RuleID is a rule's name, or Kind/name where another rule of the report has that name.
func (r *Report) RuleID(key RuleKey) string {
	for _, source := range r.Summary.Sources {
		if slices.ContainsFunc(source.Rules, func(rule Rule) bool { return rule.Name == key.Name && !key.fits(rule.Key()) }) {
			return key.Kind + "/" + key.Name
		}
	}
	return key.Name
}

// UncheckedRules gives the rules of a source whose silence means nothing.
func (s Source) UncheckedRules() []Rule {
	return slices.DeleteFunc(slices.Clone(s.Rules), func(rule Rule) bool { return rule.Status == Checked })
}

// PassedRules gives the rules of a source that were checked in full and found nothing, not even under an exemption.
func (r *Report) PassedRules(source Source) []Rule {
	if source.Unread != "" {
		return nil
	}
	findings := slices.Concat(r.FindingsOf(source), r.ExemptedOf(source))
	return slices.DeleteFunc(slices.Clone(source.Rules), func(rule Rule) bool {
		return rule.Status != Checked ||
			slices.ContainsFunc(findings, func(f Finding) bool { return f.RuleKey().fits(rule.Key()) }) ||
			slices.ContainsFunc(source.NotEvaluated, func(gap Gap) bool { return gap.Rule == rule.Name })
	})
}
