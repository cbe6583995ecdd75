package pack

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	apiconstraints "github.com/open-policy-agent/frameworks/constraint/pkg/apis/constraints"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/match"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/util"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/compact"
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
	// liftedEntry is the key under which a compact constraint lifts the rule.
	liftedEntry string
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
	if err := c.settleAdmission(); err != nil {
		return nil, err
	}
	switch {
	case c.spec.Parameters == nil && template.needsParameters():
		return nil, errors.New("spec.parameters is missing, and its template requires some")
	case c.spec.Parameters != nil && template.IsOurs():
		return c, json.Unmarshal(*c.spec.Parameters, &c.parameters)
	}
	return c, nil
}

// settleAdmission makes a report on a request list the same rules however they were installed. It takes an audit-only rule
// off admission, and puts back a dryrun rule that an install left out to save the webhook's time.
func (c *Constraint) settleAdmission() error {
	switch action := c.ActionAt(util.WebhookEnforcementPoint); {
	case c.Template.isAuditOnly && action != "":
		return c.setActionAt("", util.WebhookEnforcementPoint)
	case c.Template.IsOurs() && !c.Template.isAuditOnly && action == "" && c.ActionAt(util.GatorEnforcementPoint) == policy.Dryrun:
		return c.setActionAt(policy.Dryrun, util.WebhookEnforcementPoint)
	}
	return nil
}

// setActionAt scopes the constraint, to change its action at some points. The empty action takes it off them.
func (c *Constraint) setActionAt(action policy.Action, points ...string) error {
	var scoped []apiconstraints.ScopedEnforcementAction
	var fields []any
	for _, point := range []string{util.WebhookEnforcementPoint, util.AuditEnforcementPoint, util.GatorEnforcementPoint} {
		at := c.ActionAt(point)
		if slices.Contains(points, point) {
			at = action
		}
		if at != "" {
			scoped = append(scoped, apiconstraints.ScopedEnforcementAction{
				Action:            string(at),
				EnforcementPoints: []apiconstraints.EnforcementPoint{{Name: point}},
			})
			fields = append(fields, map[string]any{"action": string(at), "enforcementPoints": []any{map[string]any{"name": point}}})
		}
	}
	if len(scoped) == 0 {
		return nil
	}
	c.spec.Action = policy.Action(util.Scoped)
	c.spec.Scoped = scoped
	return errors.Join(
		unstructured.SetNestedField(c.Object, string(util.Scoped), "spec", "enforcementAction"),
		unstructured.SetNestedSlice(c.Object, fields, "spec", "scopedEnforcementActions"),
	)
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

// IsLifted reports whether break-glass has switched the constraint off.
func (c *Constraint) IsLifted() bool {
	return c.spec.Match.Name == policy.LiftedName
}

// EndOfLift is the command that switches a lifted constraint on again.
func (c *Constraint) EndOfLift() string {
	patch := `{"spec":{"match":{"name":null}}}`
	if c.liftedEntry != "" {
		patch = fmt.Sprintf(`{"spec":{"parameters":{"rules":{%q:{%q:null}}}}}`, c.liftedEntry, compact.Lifted)
	}
	return fmt.Sprintf("kubectl patch %s %s --type=merge -p '%s'", strings.ToLower(c.Origin.Kind), c.Origin.Name, patch)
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
	if slices.Contains(policy.Severities, severity) {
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

// PoolLabel is the constraint's own parameter, or "".
func (c *Constraint) PoolLabel() string {
	return c.parameters.PoolLabel
}

// Exemptions returns the constraint's exemptions as they stand at a time.
func (c *Constraint) Exemptions(now time.Time) []policy.Exemption {
	exemptions := slices.Clone(c.parameters.Exemptions)
	for i, exemption := range exemptions {
		end, hasEnd := exemption.End()
		exemptions[i].Expired = hasEnd && !now.Before(end)
	}
	return exemptions
}

func (c *Constraint) annotation(key string) string {
	return cmp.Or(c.GetAnnotations()[key], c.Template.Annotations[key])
}
