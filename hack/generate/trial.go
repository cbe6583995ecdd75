package main

import (
	"fmt"
	"slices"

	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/rulegen"
	"github.com/yurtgate/yurtgate/internal/policy/rulesource"
)

// trialOverlay lowers every action to a level. It is generated so that no new rule can deny in a trial.
func trialOverlay(rules []*rulesource.Rule, level policy.Action) []byte {
	text := []byte("# A trial: nothing is refused, nothing fails closed, and the controller writes only its records.\n" +
		"# Each rule is set on its own, since a blanket enforcementAction would override the scoped ones.\n" +
		rulegen.KustomizationKind + "resources:\n  - ../../base\n  - ../../constraints\npatches:\n")
	for _, r := range rules {
		pointers := strongerThan(r.Default, level)
		if len(pointers) == 0 {
			continue
		}
		text = fmt.Appendf(text, "  - target: {group: constraints.gatekeeper.sh, name: %s}\n    patch: |-\n", r.ID)
		for _, pointer := range pointers {
			text = fmt.Appendf(text, "      - {op: replace, path: %s, value: %s}\n", pointer, level)
		}
	}
	return text
}

// strongerThan returns the JSON pointers of the actions that exceed a level.
func strongerThan(c *rulesource.Constraint, level policy.Action) (pointers []string) {
	stronger := policy.Actions[:slices.Index(policy.Actions, level)]
	if slices.Contains(stronger, c.Spec.Action) {
		pointers = append(pointers, "/spec/enforcementAction")
	}
	for i, scope := range c.Spec.Scoped {
		if slices.Contains(stronger, policy.Action(scope.Action)) {
			pointers = append(pointers, fmt.Sprintf("/spec/scopedEnforcementActions/%d/action", i))
		}
	}
	return pointers
}
