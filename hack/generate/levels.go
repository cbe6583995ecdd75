package main

import (
	"cmp"
	"slices"

	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/engine"
	"github.com/yurtgate/yurtgate/internal/policy/rulesource"
)

// enforcement is what a rule does at one level of an install. Admission is empty if the webhook leaves the rule out.
type enforcement struct {
	Admission policy.Action `json:"admission"`
	Audit     policy.Action `json:"audit"`
}

func enforcementAt(level policy.Action, r *rulesource.Rule) enforcement {
	spec := r.Default.Spec
	if installed := r.Default.Metadata.Annotations[policy.InstalledActionAnnotation]; installed != "" && level == policy.Deny {
		spec.Action = policy.Action(installed)
	}
	at := func(point string) policy.Action {
		action := spec.Action
		if action == "scoped" {
			action = ""
			for _, scope := range spec.Scoped {
				for _, listed := range scope.EnforcementPoints {
					if listed.Name == point {
						action = policy.Action(scope.Action)
					}
				}
			}
		}
		if slices.Contains(policy.Actions[:slices.Index(policy.Actions, level)], action) {
			return level
		}
		return action
	}
	return enforcement{Admission: at(engine.Admission), Audit: at(engine.Audit)}
}

// action is that of the compact constraint which holds the rule.
func (e enforcement) action() policy.Action {
	return cmp.Or(e.Admission, e.Audit)
}
