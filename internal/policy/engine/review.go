package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/open-policy-agent/frameworks/constraint/pkg/client/drivers"
	"github.com/open-policy-agent/frameworks/constraint/pkg/client/reviews"
	"github.com/open-policy-agent/frameworks/constraint/pkg/types"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/controller/config/process"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/expansion"
	mutationtypes "github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/types"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/target"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/util"
	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
)

// Violation is one constraint's objection.
type Violation struct {
	Constraint *pack.Constraint
	Action     policy.Action
	Message    string
	Details    json.RawMessage
	// IsImplied is true if it is about an object that the reviewed one would generate.
	IsImplied bool
	// ExemptedBy has the indexes of the constraint's exemptions that hide it. It is nil unless it is hidden.
	ExemptedBy []int
}

// Verdict is the violations of a request, and how far the constraints got with it.
type Verdict struct {
	Violations []Violation
	// Exempted would be violations but for an exemption.
	Exempted []Violation
	// Matched holds the constraints that judged it, and Undecided those that need its Namespace, which is not known.
	Matched, Undecided []*pack.Constraint
	// IsExcluded is true if Gatekeeper's Config leaves out its namespace.
	IsExcluded bool
}

// Review returns only the violations of a request.
func (e *Engine) Review(ctx context.Context, request *admissionv1.AdmissionRequest) ([]Violation, error) {
	verdict, err := e.Judge(ctx, request)
	return verdict.Violations, err
}

// Judge judges a request, and what its object would generate. One without an operation is an audit of its object.
func (e *Engine) Judge(ctx context.Context, request *admissionv1.AdmissionRequest) (verdict Verdict, err error) {
	kind := schema.GroupVersionKind(request.Kind)
	by := process.Audit
	if request.Operation != "" {
		by = process.Webhook
	}
	if e.excludes(by, kind, request.Namespace, request.Name) {
		return Verdict{IsExcluded: true}, nil
	}
	namespace := e.namespace(request.Namespace)
	original := &target.AugmentedReview{
		AdmissionRequest: request, Namespace: namespace, Source: mutationtypes.SourceTypeOriginal, IsAdmission: e.point == Admission,
	}
	if err := e.review(ctx, &verdict, original, namespace, nil); err != nil || !e.pack.Expands(kind.GroupKind()) {
		return verdict, err
	}
	resultants, err := e.expand(request, namespace)
	if err != nil {
		return verdict, fmt.Errorf("its ExpansionTemplate does not fit it: %w", err)
	}
	for _, resultant := range resultants {
		generated := &target.AugmentedUnstructured{
			Object: *resultant.Obj, Namespace: namespace, Operation: request.Operation, Source: mutationtypes.SourceTypeGenerated,
		}
		if err := e.review(ctx, &verdict, generated, namespace, resultant); err != nil {
			return verdict, err
		}
	}
	return verdict, nil
}

func (e *Engine) expand(request *admissionv1.AdmissionRequest, namespace *corev1.Namespace) ([]*expansion.Resultant, error) {
	text := request.Object.Raw
	generator := &unstructured.Unstructured{}
	if request.Operation == admissionv1.Delete {
		text = request.OldObject.Raw
	}
	if err := generator.UnmarshalJSON(text); err != nil {
		return nil, err
	}
	return e.pack.Expander.Expand(&mutationtypes.Mutable{Object: generator, Namespace: namespace})
}

// review adds to a verdict what the constraints say of one object. from is nil unless that was generated.
func (e *Engine) review(ctx context.Context, verdict *Verdict, review any, namespace *corev1.Namespace, from *expansion.Resultant) error {
	options := []reviews.ReviewOpt{reviews.EnforcementPoint(e.point)}
	var undecided []*pack.Constraint
	if namespace != nil {
		fields, err := util.NamespaceToMap(namespace)
		if err != nil {
			return err
		}
		options = append(options, reviews.Namespace(fields))
		if e.namespaces[namespace.Name] == nil {
			undecided = e.target.needingNamespace(review, e.point)
		}
	}
	var t trace
	responses, err := e.client.Review(context.WithValue(ctx, traceKey{}, &t), review, options...)
	// The framework turns an interrupted evaluation into a violation, or into the fault of whichever rule came next.
	for _, fault := range []error{t.fault, ctx.Err(), err} {
		if fault != nil {
			return fault
		}
	}
	if from != nil {
		implied := types.NewResponses()
		expansion.AggregateResponses(from.TemplateName, implied, responses)
		responses = implied
	}

	verdict.Undecided = append(verdict.Undecided, undecided...)
	for _, matched := range t.matched {
		if c := e.constraints[drivers.ConstraintKeyFrom(matched)]; !slices.Contains(undecided, c) && !slices.Contains(verdict.Matched, c) {
			verdict.Matched = append(verdict.Matched, c)
		}
	}
	for _, result := range responses.Results() {
		violation, err := e.violationOf(result, from)
		if err != nil {
			return err
		}
		violation.ExemptedBy, _ = result.Metadata[exemptedBy].([]int)
		switch {
		case slices.Contains(undecided, violation.Constraint):
		case violation.ExemptedBy != nil:
			verdict.Exempted = append(verdict.Exempted, violation)
		default:
			verdict.Violations = append(verdict.Violations, violation)
		}
	}
	return nil
}

func (e *Engine) violationOf(result *types.Result, from *expansion.Resultant) (v Violation, err error) {
	constraint := e.constraints[drivers.ConstraintKeyFrom(result.Constraint)]
	v = Violation{
		Constraint: constraint,
		Action:     constraint.ActionAt(e.point),
		Message:    result.Msg,
		Details:    []byte("{}"),
		IsImplied:  from != nil,
	}
	if from != nil && from.EnforcementAction != "" {
		v.Action = policy.Action(from.EnforcementAction)
	}
	if details := result.Metadata["details"]; details != nil {
		if v.Details, err = json.Marshal(details); err != nil {
			return v, fmt.Errorf("details of %s: %w", constraint.GetName(), err)
		}
	}
	return v, nil
}
