// Package compact knows the layout of the pack's compact form: one template that runs every rule,
// and one constraint for each action, which lists its rules by id.
package compact

import (
	"maps"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/yurtgate/yurtgate/internal/policy"
)

const (
	// Kind is that of a compact constraint.
	Kind = policy.KindPrefix + "Rules"
	// TemplateFile is where the pack keeps the template.
	TemplateFile = "deploy/compact/template/template.yaml"
	// OptionalRules is the folder of the components that turn an optional rule on in this form.
	OptionalRules = "deploy/components/compact-rules"

	// Lifted is the key of a rule's entry that switches the rule off.
	Lifted = "lifted"
	// AuditAction is the key for a rule that `yurtgate audit` reports under another action than the constraint's.
	AuditAction = "auditAction"

	namePrefix = "yurtgate-"
)

// SharedParameters stand once in a compact constraint, for all its rules.
var SharedParameters = []string{"poolLabel", "edgeLabel"}

var ruleLabel = regexp.MustCompile(`^\[([a-z0-9-]+)\] `)

// Name is that of the shipped constraint for an action.
func Name(action policy.Action) string {
	return namePrefix + string(action)
}

// RuleOf returns the rule that Gatekeeper's message is from, and the message as that rule alone would give it.
// The constraint's kind may be unknown.
func RuleOf(kind, constraint, message string) (rule, text string) {
	label := ruleLabel.FindStringSubmatch(message)
	if label != nil && (kind == Kind || kind == "" && strings.HasPrefix(constraint, namePrefix)) {
		return label[1], strings.TrimPrefix(message, label[0])
	}
	return constraint, message
}

// Settings are what a user gives one rule in either form: its own parameters, and Lifted.
type Settings map[string]any

// Read returns the settings of each rule that a shipped constraint of either form runs, by id.
func Read(constraint *unstructured.Unstructured) map[string]Settings {
	parameters, _, _ := unstructured.NestedMap(constraint.Object, "spec", "parameters")
	if constraint.GetKind() != Kind {
		settings := Settings{}
		maps.Copy(settings, parameters)
		for _, name := range SharedParameters {
			delete(settings, name)
		}
		if name, _, _ := unstructured.NestedString(constraint.Object, "spec", "match", "name"); name == policy.LiftedName {
			settings[Lifted] = true
		}
		return map[string]Settings{constraint.GetName(): settings}
	}
	rules, _, _ := unstructured.NestedMap(parameters, "rules")
	all := map[string]Settings{}
	for id := range rules {
		all[id], _, _ = unstructured.NestedMap(rules, id)
		delete(all[id], AuditAction)
	}
	return all
}

// Write gives a rule one setting in a constraint of either form, and returns the field that holds it.
func Write(constraint *unstructured.Unstructured, id, name string, value any) (field string, err error) {
	path := []string{"spec", "parameters", name}
	switch {
	case constraint.GetKind() == Kind:
		path = []string{"spec", "parameters", "rules", id, name}
	case name == Lifted && value == true:
		path, value = []string{"spec", "match", "name"}, policy.LiftedName
	case name == Lifted:
		return "", nil
	}
	return strings.Join(path, "."), unstructured.SetNestedField(constraint.Object, value, path...)
}
