// Package judge puts objects, requests and changes before a pack's rules, and returns
// the findings with the evidence of what was and was not looked at.
package judge

import (
	"cmp"
	"context"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/snapshot"
	"github.com/yurtgate/yurtgate/internal/policy/engine"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// Result is the outcome for one source.
type Result struct {
	Source   outcome.Source
	Findings []outcome.Finding
}

// reviewer is a pack, compiled and loaded with a state.
type reviewer struct {
	Result
	pack   *pack.Pack
	engine *engine.Engine
}

func open(ctx context.Context, p *pack.Pack, point string, state *snapshot.Snapshot) (*reviewer, error) {
	e, err := engine.New(ctx, p, point)
	if err != nil {
		return nil, err
	}
	for _, object := range state.Objects() {
		if err := e.Put(ctx, object); err != nil {
			return nil, err
		}
	}
	r := &reviewer{pack: p, engine: e}
	r.Source = outcome.Source{Time: time.Now().UTC().Truncate(time.Second), Objects: map[string]int{}, Pools: state.Pools(), Rules: []outcome.Rule{}}
	for _, constraint := range p.Constraints {
		if constraint.ActionAt(point) != "" {
			r.Source.Rules = append(r.Source.Rules, describe(constraint, point, r.Source.Time))
		}
	}
	return r, e.PutRecords(ctx, state.Records())
}

func describe(c *pack.Constraint, point string, now time.Time) outcome.Rule {
	return outcome.Rule{
		Name: c.GetName(), Kind: c.GetKind(), Action: c.ActionAt(point), Severity: c.Severity(),
		Title: c.Title(), WayOut: c.WayOut(), Exemptions: c.Exemptions(now),
	}
}

// review returns the findings of a request, placed where the subject stands.
func (r *reviewer) review(ctx context.Context, request *admissionv1.AdmissionRequest, subject input.Object) ([]outcome.Finding, error) {
	violations, err := r.engine.Review(ctx, request)
	if err != nil {
		return nil, subject.Fault(err)
	}
	findings := make([]outcome.Finding, len(violations))
	for i, violation := range violations {
		findings[i] = outcome.Finding{
			Rule:       violation.Constraint.GetName(),
			Action:     violation.Action,
			Severity:   violation.Constraint.Severity(),
			APIVersion: subject.APIVersion,
			Kind:       subject.Kind,
			Namespace:  subject.Namespace,
			Name:       subject.Name,
			Pool:       r.poolOf(request, subject),
			Message:    violation.Message,
			Details:    violation.Details,
			File:       subject.File,
			Line:       subject.Line,
		}
	}
	return findings, nil
}

// poolOf names the pool that a finding counts against: for a node, the one it is in, else the one it joins.
func (r *reviewer) poolOf(request *admissionv1.AdmissionRequest, subject input.Object) string {
	switch subject.ID().GroupKind {
	case names.PoolGroupKind:
		return subject.Name
	case names.NodeGroupKind:
		// An absent side does not decode, and is in no pool.
		old, _ := snapshot.NodeOf(input.Object{JSON: request.OldObject.Raw}, r.pack.PoolLabel)
		updated, _ := snapshot.NodeOf(input.Object{JSON: request.Object.Raw}, r.pack.PoolLabel)
		return cmp.Or(old.Pool, updated.Pool)
	}
	return ""
}

// requestFor is a request about an object, still without an operation or a body.
func requestFor(object input.Object) *admissionv1.AdmissionRequest {
	return &admissionv1.AdmissionRequest{Kind: metav1.GroupVersionKind(object.GVK()), Name: object.Name, Namespace: object.Namespace}
}
