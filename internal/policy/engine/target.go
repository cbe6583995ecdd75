package engine

import (
	"github.com/open-policy-agent/frameworks/constraint/pkg/client"
	"github.com/open-policy-agent/frameworks/constraint/pkg/client/drivers"
	"github.com/open-policy-agent/frameworks/constraint/pkg/core/constraints"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/target"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/yurtgate/yurtgate/internal/policy/pack"
)

// kindTarget is Gatekeeper's target, less one cost: its matcher decodes the
// whole object once per constraint, even where the kind settles the matter.
type kindTarget struct {
	*target.K8sValidationTarget
	constraints map[drivers.ConstraintKey]*pack.Constraint
	// matchers holds those that the framework has asked for.
	matchers *[]kindMatcher
}

func newKindTarget(known map[drivers.ConstraintKey]*pack.Constraint) kindTarget {
	return kindTarget{K8sValidationTarget: &target.K8sValidationTarget{}, constraints: known, matchers: &[]kindMatcher{}}
}

func (t kindTarget) ToMatcher(u *unstructured.Unstructured) (constraints.Matcher, error) {
	full, err := t.K8sValidationTarget.ToMatcher(u)
	if err != nil {
		return nil, err
	}
	criteria, _, _ := unstructured.NestedMap(u.Object, "spec", "match")
	delete(criteria, "kinds")
	matcher := kindMatcher{constraint: t.constraints[drivers.ConstraintKeyFrom(u)], full: full, kindsOnly: len(criteria) == 0}
	*t.matchers = append(*t.matchers, matcher)
	return matcher, nil
}

type kindMatcher struct {
	constraint *pack.Constraint
	full       constraints.Matcher
	kindsOnly  bool
}

func (m kindMatcher) Match(review any) (bool, error) {
	kind := review.(client.ARGetter).GetAdmissionRequest().Kind
	if covered := m.constraint.Covers(schema.GroupKind{Group: kind.Group, Kind: kind.Kind}); !covered || m.kindsOnly {
		return covered, nil
	}
	return m.full.Match(review)
}
