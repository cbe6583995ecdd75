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

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/report"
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
}

type constraintSpec struct {
	Match      match.Match                              `json:"match"`
	Action     report.Action                            `json:"enforcementAction"`
	Scoped     []apiconstraints.ScopedEnforcementAction `json:"scopedEnforcementActions"`
	Parameters *json.RawMessage                         `json:"parameters"`
}

// sharedParameters are those that every yurtgate rule takes.
type sharedParameters struct {
	PoolLabel  string             `json:"poolLabel"`
	Exemptions []report.Exemption `json:"exemptions"`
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
	c.spec.Action = cmp.Or(c.spec.Action, report.Deny)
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
	allows := func(list []string, value string) bool {
		return len(list) == 0 || slices.Contains(list, match.Wildcard) || slices.Contains(list, value)
	}
	return len(c.spec.Match.Kinds) == 0 || slices.ContainsFunc(c.spec.Match.Kinds, func(k match.Kinds) bool {
		return allows(k.APIGroups, kind.Group) && allows(k.Kinds, kind.Kind)
	})
}

// CoversOnly reports whether spec.match.kinds names no other kinds than these.
func (c *Constraint) CoversOnly(kinds ...string) bool {
	return len(c.spec.Match.Kinds) > 0 && !slices.ContainsFunc(c.spec.Match.Kinds, func(k match.Kinds) bool {
		return len(k.Kinds) == 0 || slices.ContainsFunc(k.Kinds, func(kind string) bool { return !slices.Contains(kinds, kind) })
	})
}

// ActionAt returns the strongest action at an enforcement point, or "" if the constraint is off there.
func (c *Constraint) ActionAt(point string) report.Action {
	if c.spec.Action != report.Action(util.Scoped) {
		return c.spec.Action
	}
	applies := func(p apiconstraints.EnforcementPoint) bool {
		return p.Name == point || p.Name == util.AllEnforcementPoints
	}
	for _, action := range []report.Action{report.Deny, report.Warn, report.Dryrun} {
		for _, scope := range c.spec.Scoped {
			if scope.Action == string(action) && slices.ContainsFunc(scope.EnforcementPoints, applies) {
				return action
			}
		}
	}
	return ""
}

// Severity is the annotated severity, or medium.
func (c *Constraint) Severity() string {
	severity := strings.ToLower(c.annotation(names.SeverityAnnotation))
	if slices.Contains([]string{"critical", "high", "low", "info"}, severity) {
		return severity
	}
	return "medium"
}

// Describe returns the constraint's entry in a report's summary.
func (c *Constraint) Describe(point string, now time.Time) report.Rule {
	rule := report.Rule{
		Name:       c.GetName(),
		Kind:       c.GetKind(),
		Action:     c.ActionAt(point),
		Severity:   c.Severity(),
		Title:      c.annotation(names.TitleAnnotation),
		WayOut:     c.annotation(names.WayOutAnnotation),
		Exemptions: slices.Clone(c.parameters.Exemptions),
	}
	for i, exemption := range rule.Exemptions {
		// As in the Rego, a date that cannot be read ends the exemption.
		expires, _ := time.Parse(time.RFC3339, strings.ToUpper(exemption.Expires))
		rule.Exemptions[i].Expired = exemption.Expires != "" && !now.Before(expires)
	}
	return rule
}

func (c *Constraint) annotation(key string) string {
	return cmp.Or(c.GetAnnotations()[key], c.Template.Annotations[key])
}
