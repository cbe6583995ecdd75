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

// localRules runs installed rules here, so that doctor need not guess what they would say.
type localRules struct {
	engine *engine.Engine
	user   authenticationv1.UserInfo
}

func newLocalRules(ctx context.Context, rules *pack.Pack, user authenticationv1.UserInfo, records ...v1alpha1.NodePoolMembership) (localRules, error) {
	judge, err := engine.New(ctx, rules, engine.Admission)
	if err == nil {
		err = judge.PutRecords(ctx, records)
	}
	return localRules{judge, user}, err
}

func (l localRules) judge(ctx context.Context, a attempt) (verdict engine.Verdict, err error) {
	request := &admissionv1.AdmissionRequest{
		Operation: admissionv1.Delete, Kind: metav1.GroupVersionKind(a.stored.GroupVersionKind()), Name: a.stored.GetName(),
		SubResource: a.subresource, UserInfo: l.user, DryRun: new(true),
	}
	request.Options.Object = &metav1.DeleteOptions{GracePeriodSeconds: new(int64(policy.ProbeGracePeriod))}
	if request.OldObject.Raw, err = a.stored.MarshalJSON(); err == nil && a.changed != nil {
		request.Operation = admissionv1.Update
		request.Options.Object = &metav1.UpdateOptions{FieldManager: policy.ProbeManager}
		request.Object.Raw, err = a.changed.MarshalJSON()
	}
	if err != nil {
		return verdict, err
	}
	return l.engine.Judge(ctx, request)
}

// refusalsOf words them as Gatekeeper does in either form.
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
	rules, pools := in.refusing(p.request), in.state.Pools()
	recordless, err := newLocalRules(ctx, rules, in.user)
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
		verdict, err := recordless.judge(ctx, attempts[0])
		if err != nil {
			return plan{}, err
		}
		if blind := refusalsOf(verdict.Violations); len(blind) > 0 {
			informed, err := in.refusalsGiven(ctx, rules, attempts[0], in.state.Records())
			return plan{attempts, slices.DeleteFunc(blind, func(refusal string) bool { return slices.Contains(informed, refusal) })}, err
		}
		// A rule that admits this even without its exemptions is broken, which the probe is to show.
		if len(refusalsOf(verdict.Exempted)) == 0 {
			return plan{attempts: attempts}, nil
		}
	}
	return plan{}, nil
}

func (in *installation) refusalsGiven(ctx context.Context, rules *pack.Pack, a attempt, records []v1alpha1.NodePoolMembership) ([]string, error) {
	local, err := newLocalRules(ctx, rules, in.user, records...)
	if err != nil {
		return nil, err
	}
	verdict, err := local.judge(ctx, a)
	return refusalsOf(verdict.Violations), err
}
