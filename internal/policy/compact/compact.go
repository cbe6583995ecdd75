// Package compact knows the layout of the pack's compact form: one template that runs every rule,
// and one constraint for each action, which lists its rules by id.
package compact

import (
	"regexp"
	"strings"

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
