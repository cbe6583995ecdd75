package compact

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/yurtgate/yurtgate/internal/policy"
)

// Settings are what one rule is given in either form: its parameters, the shared ones too, Lifted and AuditAction.
// To Read them from one form and Write them to the other is to fold or to unfold.
type Settings map[string]any

// Own leaves out the settings that an install decides.
func (s Settings) Own() Settings {
	own := maps.Clone(s)
	maps.DeleteFunc(own, func(name string, _ any) bool { return isShared(name) || name == AuditAction })
	return own
}

func isShared(name string) bool { return slices.Contains(SharedParameters, name) }

// Read returns the settings of each rule that a shipped constraint of either form runs, by id.
func Read(constraint *unstructured.Unstructured) map[string]Settings {
	parameters, _, _ := unstructured.NestedMap(constraint.Object, "spec", "parameters")
	if constraint.GetKind() != Kind {
		settings := Settings{}
		maps.Copy(settings, parameters)
		name, _, _ := unstructured.NestedString(constraint.Object, "spec", "match", "name")
		if name == policy.LiftedName {
			settings[Lifted] = true
		}
		return map[string]Settings{constraint.GetName(): settings}
	}
	rules, _, _ := unstructured.NestedMap(parameters, "rules")
	delete(parameters, "rules")
	all := map[string]Settings{}
	for id := range rules {
		entry, _, _ := unstructured.NestedMap(rules, id)
		all[id] = maps.Clone(parameters)
		maps.Copy(all[id], entry)
	}
	return all
}

// Write gives a rule one setting in a constraint of either form, and returns the field that holds it, if that form has one.
func Write(constraint *unstructured.Unstructured, id, name string, value any) (field string, err error) {
	path := []string{"spec", "parameters", name}
	switch {
	case constraint.GetKind() == Kind && !isShared(name):
		path = []string{"spec", "parameters", "rules", id, name}
	case name == Lifted && value == true:
		path = []string{"spec", "match", "name"}
		value = policy.LiftedName
	case name == Lifted, name == AuditAction:
		return "", nil
	}
	return strings.Join(path, "."), unstructured.SetNestedField(constraint.Object, value, path...)
}

// CheckLayout refuses a compact constraint that has a setting where Write would not put it, as the API server does.
func CheckLayout(constraint *unstructured.Unstructured) error {
	parameters, _, _ := unstructured.NestedMap(constraint.Object, "spec", "parameters")
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		if name != "rules" && !isShared(name) {
			return fmt.Errorf("it has no parameter %s: a rule's own go under its id in spec.parameters.rules", name)
		}
	}
	rules, _, err := unstructured.NestedMap(parameters, "rules")
	if err != nil && parameters["rules"] != nil {
		return err
	}
	for _, id := range slices.Sorted(maps.Keys(rules)) {
		entry, isMapping := rules[id].(map[string]any)
		if !isMapping {
			return fmt.Errorf("the rule %s needs a mapping of its parameters, or the cluster may drop it: write %[1]s: {}", id)
		}
		if err := checkEntry(entry); err != nil {
			return fmt.Errorf("rule %s: %w", id, err)
		}
	}
	return nil
}

func checkEntry(entry Settings) error {
	for _, name := range SharedParameters {
		if _, ok := entry[name]; ok {
			return fmt.Errorf("%s is the same for all rules: set it once, as spec.parameters.%[1]s", name)
		}
	}
	_, _, err := unstructured.NestedBool(entry, Lifted)
	action, hasAction := entry[AuditAction]
	if err != nil || hasAction && !slices.Contains(policy.Actions, policy.Action(fmt.Sprint(action))) {
		return fmt.Errorf("%s must be true or false, and %s deny, warn or dryrun", Lifted, AuditAction)
	}
	return nil
}
