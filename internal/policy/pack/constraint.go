package pack

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	apiconstraints "github.com/open-policy-agent/frameworks/constraint/pkg/apis/constraints"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/match"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/util"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// Constraint is a constraint, its template and where it came from.
type Constraint struct {
	*unstructured.Unstructured
	Origin   input.Object
	Template *Template

	spec       constraintSpec
	parameters sharedParameters
	isDefault  bool
	matches    input.Kinds
}

type constraintSpec struct {
	Match      match.Match                              `json:"match"`
	Action     policy.Action                            `json:"enforcementAction"`
	Scoped     []apiconstraints.ScopedEnforcementAction `json:"scopedEnforcementActions"`
	Parameters *json.RawMessage                         `json:"parameters"`
}

// sharedParameters are those that every yurtgate rule takes.
type sharedParameters struct {
	PoolLabel  string             `json:"poolLabel"`
	Exemptions []policy.Exemption `json:"exemptions"`
}

func newConstraint(object input.Object, template *Template) (*Constraint, error) {
	c := &Constraint{Unstructured: &unstructured.Unstructured{}, Origin: object, Template: template}
	var decoded struct {
		Spec constraintSpec `json:"spec"`
	}
	if err := errors.Join(c.UnmarshalJSON(object.JSON), json.Unmarshal(object.JSON, &decoded)); err != nil {
		return nil, err
	}
	c.spec = decoded.Spec
	c.matches = kindsOf(c.spec.Match)
	c.spec.Action = cmp.Or(c.spec.Action, policy.Deny)
	if err := util.ValidateEnforcementAction(util.EnforcementAction(c.spec.Action), c.Object); err != nil {
		return nil, err
	}
	switch {
	case c.spec.Parameters == nil && template.needsParameters():
		return nil, errors.New("spec.parameters is missing, so it lists no fields")
	case c.spec.Parameters != nil && template.IsOurs():
		return c, json.Unmarshal(*c.spec.Parameters, &c.parameters)
	}
	return c, nil
}

// Covers reports whether spec.match.kinds lets a kind through.
func (c *Constraint) Covers(kind schema.GroupKind) bool {
	return c.matches.Has(kind)
}

// CoversOnly reports whether spec.match.kinds names no other kinds than these.
func (c *Constraint) CoversOnly(kinds ...string) bool {
	return len(c.spec.Match.Kinds) > 0 && !slices.ContainsFunc(c.spec.Match.Kinds, func(k match.Kinds) bool {
		return len(k.Kinds) == 0 || slices.ContainsFunc(k.Kinds, func(kind string) bool { return !slices.Contains(kinds, kind) })
	})
}

// ActionAt returns the strongest action at an enforcement point, or "" if the constraint is off there.
func (c *Constraint) ActionAt(point string) policy.Action {
	if c.spec.Action != policy.Action(util.Scoped) {
		return c.spec.Action
	}
	applies := func(p apiconstraints.EnforcementPoint) bool {
		return p.Name == point || p.Name == util.AllEnforcementPoints
	}
	for _, action := range policy.Actions {
		for _, scope := range c.spec.Scoped {
			if scope.Action == string(action) && slices.ContainsFunc(scope.EnforcementPoints, applies) {
				return action
			}
		}
	}
	return ""
}

// liftedName is what docs/webhooks.md has a constraint match, so that it matches nothing.
const liftedName = "break-glass"

// IsLifted reports whether break-glass has switched the constraint off.
func (c *Constraint) IsLifted() bool {
	return c.spec.Match.Name == liftedName
}

// Narrowing returns spec.match if that asks for more than kinds, else nil.
func (c *Constraint) Narrowing() json.RawMessage {
	criteria, _, _ := unstructured.NestedMap(c.Object, "spec", "match")
	if _, hasKinds := criteria["kinds"]; len(criteria) == 0 || hasKinds && len(criteria) == 1 {
		return nil
	}
	text, _ := json.Marshal(criteria) // It was decoded from JSON.
	return text
}

// Severity is the annotated severity, or medium.
func (c *Constraint) Severity() string {
	severity := strings.ToLower(c.annotation(policy.SeverityAnnotation))
	if slices.Contains([]string{"critical", "high", "low", "info"}, severity) {
		return severity
	}
	return "medium"
}

// Title says in a few words what the rule demands.
func (c *Constraint) Title() string {
	return c.annotation(policy.TitleAnnotation)
}

// WayOut says how to clear the rule's findings.
func (c *Constraint) WayOut() string {
	return c.annotation(policy.WayOutAnnotation)
}

// Exemptions returns the constraint's exemptions as they stand at a time.
func (c *Constraint) Exemptions(now time.Time) []policy.Exemption {
	exemptions := slices.Clone(c.parameters.Exemptions)
	for i, exemption := range exemptions {
		// As in the Rego, a date that cannot be read ends the exemption.
		expires, _ := time.Parse(time.RFC3339, strings.ToUpper(exemption.Expires))
		exemptions[i].Expired = exemption.Expires != "" && !now.Before(expires)
	}
	return exemptions
}

func (c *Constraint) annotation(key string) string {
	return cmp.Or(c.GetAnnotations()[key], c.Template.Annotations[key])
}
