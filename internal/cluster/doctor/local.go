package doctor

import (
	"context"
	"slices"

	admissionv1 "k8s.io/api/admission/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/engine"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
)

// request is the attempt as the API server would pass it on to Gatekeeper.
func (a attempt) request(user authenticationv1.UserInfo) *admissionv1.AdmissionRequest {
	request := &admissionv1.AdmissionRequest{
		Operation:   admissionv1.Delete,
		Kind:        metav1.GroupVersionKind(a.stored.GroupVersionKind()),
		Name:        a.stored.GetName(),
		SubResource: a.subresource,
		UserInfo:    user,
		DryRun:      new(true),
	}
	request.OldObject.Raw, _ = a.stored.MarshalJSON() // It was decoded from JSON.
	request.Options.Object = &metav1.DeleteOptions{GracePeriodSeconds: new(int64(policy.ProbeGracePeriod))}
	if a.changed != nil {
		request.Operation = admissionv1.Update
		request.Object.Raw, _ = a.changed.MarshalJSON()
		request.Options.Object = &metav1.UpdateOptions{FieldManager: policy.ProbeManager}
	}
	return request
}

// refusalsGiven runs installed rules here, and returns what Gatekeeper would answer if its cache held these records.
func (in *installation) refusalsGiven(
	ctx context.Context, rules *pack.Pack, a attempt, records []v1alpha1.NodePoolMembership,
) ([]string, error) {
	local, err := engine.New(ctx, rules, engine.Admission)
	if err != nil {
		return nil, err
	}
	if err := local.PutRecords(ctx, records); err != nil {
		return nil, err
	}
	violations, err := local.Review(ctx, a.request(in.user))
	return refusalsOf(violations), err
}

// refusalsOf words the violations that deny, as Gatekeeper does in either form.
func refusalsOf(violations []engine.Violation) (refusals []string) {
	for _, violation := range violations {
		if violation.Action == policy.Deny {
			refusals = append(refusals, "["+violation.Constraint.GetName()+"] "+violation.Message)
		}
	}
	return refusals
}

// plan is a probe's attempts on one node.
type plan struct {
	attempts []attempt
	// blind are the refusals that the rules give only while Gatekeeper's cache lacks the pool's record.
	blind []string
}

// plan picks a node in an existing pool that no exemption covers. It has no attempts if there is none.
func (in *installation) plan(ctx context.Context, p probe) (plan, error) {
	rules := in.refusing(p.request)
	pools := in.state.Pools()
	recordless, err := engine.New(ctx, rules, engine.Admission)
	if err != nil {
		return plan{}, err
	}
	for _, node := range in.state.Nodes() {
		if _, exists := slices.BinarySearch(pools, node.Pool); !exists {
			continue
		}
		attempts, err := p.attempts(node)
		if err != nil {
			return plan{}, err
		}
		verdict, err := recordless.Judge(ctx, attempts[0].request(in.user))
		if err != nil {
			return plan{}, err
		}
		if blind := refusalsOf(verdict.Violations); len(blind) > 0 {
			informed, err := in.refusalsGiven(ctx, rules, attempts[0], in.state.Records())
			blind = slices.DeleteFunc(blind, func(refusal string) bool { return slices.Contains(informed, refusal) })
			return plan{attempts, blind}, err
		}
		// A rule that admits this even without its exemptions is broken, which the probe is to show.
		if len(refusalsOf(verdict.Exempted)) == 0 {
			return plan{attempts: attempts}, nil
		}
	}
	return plan{}, nil
}
