package packgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/open-policy-agent/frameworks/constraint/pkg/apis/constraints"
	"sigs.k8s.io/yaml"
)

// actions are Gatekeeper's, from weakest to strongest.
var actions = []string{"dryrun", "warn", "deny"}

// enforcement is the part of a default constraint's spec that says what a violation leads to.
type enforcement struct {
	Action string                                `json:"enforcementAction"`
	Scoped []constraints.ScopedEnforcementAction `json:"scopedEnforcementActions"`
}

func parseEnforcement(constraint []byte) (*enforcement, error) {
	var parsed struct {
		Spec enforcement `json:"spec"`
	}
	if err := yaml.Unmarshal(constraint, &parsed); err != nil {
		return nil, err
	}
	if parsed.Spec.Action == "" {
		return nil, fmt.Errorf("the default constraint must spell out its enforcementAction: %s", strings.Join(actions, ", "))
	}
	return &parsed.Spec, nil
}

func (e *enforcement) String() string {
	if e.Scoped == nil {
		return e.Action
	}
	var scopes []string
	for _, scope := range e.Scoped {
		var points []string
		for _, point := range scope.EnforcementPoints {
			points = append(points, strings.Replace(strings.TrimSuffix(point.Name, ".gatekeeper.sh"), "validation", "admission", 1))
		}
		scopes = append(scopes, scope.Action+" in "+strings.Join(points, " and "))
	}
	return strings.Join(scopes, "; ")
}

// strongerThan returns the JSON pointers of the actions that exceed a level.
func (e *enforcement) strongerThan(level string) []string {
	var pointers []string
	add := func(action, pointer string) {
		if slices.Index(actions, action) > slices.Index(actions, level) {
			pointers = append(pointers, pointer)
		}
	}
	add(e.Action, "/spec/enforcementAction")
	for i, scope := range e.Scoped {
		add(scope.Action, fmt.Sprintf("/spec/scopedEnforcementActions/%d/action", i))
	}
	return pointers
}
