package outcome

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/yurtgate/yurtgate/internal/policy"
)

// Severities lists them from the gravest down.
var Severities = []string{"critical", "high", "medium", "low", "info"}

// Rank is 0 for the strongest action.
func Rank(action policy.Action) int {
	return rank(policy.Actions, action)
}

// rank is 0 for the strongest. What is not in the scale counts as its weakest.
func rank[T comparable](scale []T, value T) int {
	if i := slices.Index(scale, value); i >= 0 {
		return i
	}
	return len(scale) - 1
}

// Sort puts the report in its one order, the gravest findings first, and leaves no list null.
func (r *Report) Sort() {
	r.Findings = orEmpty(r.Findings)
	slices.SortStableFunc(r.Findings, compareFindings)
	r.Exempted = orEmpty(r.Exempted)
	slices.SortStableFunc(r.Exempted, compareFindings)
	slices.SortStableFunc(r.Fixed, compareFindings)
	slices.SortStableFunc(r.Effects, func(a, b Effect) int {
		return cmp.Or(cmp.Compare(a.Root, b.Root), cmp.Compare(a.Pool, b.Pool), cmp.Compare(a.Kind, b.Kind),
			cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Message, b.Message))
	})

	r.Summary.Sources = orEmpty(r.Summary.Sources)
	slices.SortStableFunc(r.Summary.Sources, func(a, b Source) int {
		return cmp.Or(cmp.Compare(a.Cluster, b.Cluster), slices.Compare(a.Inputs, b.Inputs))
	})
	for i := range r.Summary.Sources {
		r.Summary.Sources[i].sort()
	}
}

func (s *Source) sort() {
	if s.Objects == nil {
		s.Objects = map[string]int{}
	}
	s.Rules = orEmpty(s.Rules)
	s.Pools = slices.Compact(slices.Sorted(slices.Values(s.Pools)))
	slices.SortStableFunc(s.Rules, func(a, b Rule) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind))
	})
	slices.SortStableFunc(s.NotEvaluated, func(a, b Gap) int {
		return cmp.Or(cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Check, b.Check), cmp.Compare(a.Needs, b.Needs))
	})
	// Roots that share a base have its gaps in common.
	s.NotEvaluated = slices.Compact(s.NotEvaluated)
}

func compareFindings(a, b Finding) int {
	return cmp.Or(
		cmp.Compare(Rank(a.Action), Rank(b.Action)),
		cmp.Compare(rank(Severities, a.Severity), rank(Severities, b.Severity)),
		cmp.Compare(a.Action, b.Action),
		cmp.Compare(a.Severity, b.Severity),
		cmp.Compare(a.Rule, b.Rule),
		cmp.Compare(a.RuleKind, b.RuleKind),
		cmp.Compare(a.Cluster, b.Cluster),
		cmp.Compare(a.Kind, b.Kind),
		cmp.Compare(a.Namespace, b.Namespace),
		cmp.Compare(a.Name, b.Name),
		cmp.Compare(a.Message, b.Message),
		cmp.Compare(a.APIVersion, b.APIVersion),
		cmp.Compare(a.Pool, b.Pool),
		cmp.Compare(a.Root, b.Root),
		cmp.Compare(a.Unit, b.Unit),
		cmp.Compare(a.File, b.File),
		cmp.Compare(a.Line, b.Line),
		bytes.Compare(a.Details, b.Details),
		cmp.Compare(a.Status, b.Status),
	)
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
