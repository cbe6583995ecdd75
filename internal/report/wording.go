package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/policy"
)

// wayOutOf falls back on the rule's, for a finding of an earlier release's baseline.
func wayOutOf(r *outcome.Report, f outcome.Finding) string {
	return cmp.Or(f.WayOut, r.Source(f.Cluster).Rule(f.RuleKey()).WayOut)
}

func whereIs(f outcome.Finding) string {
	return outcome.JoinPresent(" in ", f.Object(), f.Cluster, labelled("root", f.Root))
}

func gapSubject(g outcome.Gap) string {
	return cmp.Or(g.Rule, "input")
}

func gapText(g outcome.Gap) string {
	return fmt.Sprintf("%s (needs %s)", g.Check, g.Needs)
}

// enforcementText is empty unless an audit found that its cluster does not enforce all of the default rules, or could not tell.
func enforcementText(source outcome.Source) string {
	e := source.Enforcement
	if e == nil || e.Level == policy.Whole {
		return ""
	}
	return fmt.Sprintf("enforcement is %s (%s)", e.Level, strings.Join(e.Reasons, "; "))
}

func uncheckedText(rule outcome.Rule) string {
	return fmt.Sprintf("%s (%s)", rule.Status, rule.Reason)
}

func narrowedText(rule outcome.Rule) string {
	return fmt.Sprintf("matched %s by %s", counted(rule.Matched, "object"), rule.Match)
}

// skippedText is empty if nothing was skipped.
func skippedText(source outcome.Source) string {
	if len(source.Skipped) == 0 {
		return ""
	}
	first := source.Skipped[0]
	return fmt.Sprintf("%s skipped, such as %s (%s)", counted(len(source.Skipped), "other item"), cmp.Or(first.File, first.Kind), first.Reason)
}
