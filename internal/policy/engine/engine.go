// Package engine evaluates a pack in process, with the constraint framework and target that Gatekeeper runs.
package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/open-policy-agent/frameworks/constraint/pkg/client"
	"github.com/open-policy-agent/frameworks/constraint/pkg/client/drivers"
	"github.com/open-policy-agent/frameworks/constraint/pkg/client/reviews"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/drivers/k8scel"
	mutationtypes "github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/types"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/target"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/util"
	admissionv1 "k8s.io/api/admission/v1"

	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
)

// Gatekeeper's enforcement points.
const (
	Admission = util.WebhookEnforcementPoint
	Audit     = util.AuditEnforcementPoint
	Gator     = util.GatorEnforcementPoint
)

// Engine judges at one enforcement point. Review is safe for concurrent use.
type Engine struct {
	client      *client.Client
	point       string
	constraints map[drivers.ConstraintKey]*pack.Constraint
	target      kindTarget
	data
}

// Violation is one constraint's objection.
type Violation struct {
	Constraint *pack.Constraint
	Action     policy.Action
	Message    string
	Details    json.RawMessage
}

// New compiles a pack. A template or constraint that Gatekeeper would refuse is an error.
func New(ctx context.Context, p *pack.Pack, point string) (*Engine, error) {
	rego, err := newPreparedDriver(p)
	if err != nil {
		return nil, err
	}
	cel, err := k8scel.New()
	if err != nil {
		return nil, err
	}
	e := &Engine{point: point, constraints: map[drivers.ConstraintKey]*pack.Constraint{}, data: newData(p)}
	e.target = newKindTarget(e.constraints)
	// As in Gatekeeper, the order gives CEL priority over Rego.
	e.client, err = client.NewClient(client.Targets(e.target),
		client.Driver(cel), client.Driver(rego), client.EnforcementPoints(point))
	if err != nil {
		return nil, err
	}
	for _, kind := range slices.Sorted(maps.Keys(p.Templates)) {
		template := p.Templates[kind]
		inUse := slices.ContainsFunc(p.Constraints, func(c *pack.Constraint) bool { return c.Template == template })
		fromUsersFile := !template.Shipped && template.Origin.File != ""
		if !inUse && !fromUsersFile {
			continue
		}
		if _, err := e.client.AddTemplate(ctx, template.ConstraintTemplate); err != nil {
			return nil, template.Origin.Fault(err)
		}
	}
	for _, constraint := range p.Constraints {
		e.constraints[drivers.ConstraintKeyFrom(constraint.Unstructured)] = constraint
		if _, err := e.client.AddConstraint(ctx, constraint.DeepCopy()); err != nil {
			return nil, constraint.Origin.Fault(err)
		}
	}
	return e, nil
}

// Review judges a request. One without an operation is an audit of its object.
func (e *Engine) Review(ctx context.Context, request *admissionv1.AdmissionRequest) ([]Violation, error) {
	namespace := e.namespaces[request.Namespace]
	options := []reviews.ReviewOpt{reviews.EnforcementPoint(e.point)}
	if namespace != nil {
		fields, err := util.NamespaceToMap(namespace)
		if err != nil {
			return nil, err
		}
		options = append(options, reviews.Namespace(fields))
	}
	responses, err := e.client.Review(ctx, e.reviewOf(request), options...)
	if err != nil {
		return nil, err
	}
	// The framework turns an interrupted evaluation into a violation.
	if err := ctx.Err(); err != nil {
		return nil, err
	}

	var violations []Violation
	for _, result := range responses.Results() {
		constraint := e.constraints[drivers.ConstraintKeyFrom(result.Constraint)]
		violation := Violation{Constraint: constraint, Action: constraint.ActionAt(e.point), Message: result.Msg, Details: []byte("{}")}
		if details := result.Metadata["details"]; details != nil {
			if violation.Details, err = json.Marshal(details); err != nil {
				return nil, fmt.Errorf("details of %s: %w", constraint.GetName(), err)
			}
		}
		violations = append(violations, violation)
	}
	return violations, nil
}

func (e *Engine) reviewOf(request *admissionv1.AdmissionRequest) *target.AugmentedReview {
	return &target.AugmentedReview{
		AdmissionRequest: request,
		Namespace:        e.namespaces[request.Namespace],
		Source:           mutationtypes.SourceTypeOriginal,
		IsAdmission:      e.point == Admission,
	}
}

// Matching returns the constraints that look at a request, in the pack's order.
func (e *Engine) Matching(request *admissionv1.AdmissionRequest) (matching []*pack.Constraint, err error) {
	_, review, err := e.target.HandleReview(e.reviewOf(request))
	if err != nil {
		return nil, err
	}
	for _, matcher := range *e.target.matchers {
		// Review has turned a failure to match into a violation.
		if matches, _ := matcher.Match(review); matches && matcher.constraint.ActionAt(e.point) != "" {
			matching = append(matching, matcher.constraint)
		}
	}
	return matching, nil
}
