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
	// readingNamespace holds the constraints that need an object's Namespace, each matching as if it had no namespaceSelector.
	readingNamespace *[]kindMatcher
}

func newKindTarget(known map[drivers.ConstraintKey]*pack.Constraint) kindTarget {
	return kindTarget{K8sValidationTarget: &target.K8sValidationTarget{}, constraints: known, readingNamespace: &[]kindMatcher{}}
}

func (t kindTarget) ToMatcher(u *unstructured.Unstructured) (constraints.Matcher, error) {
	if t.constraints[drivers.ConstraintKeyFrom(u)].ReadsNamespace() {
		wider := u.DeepCopy()
		unstructured.RemoveNestedField(wider.Object, "spec", "match", "namespaceSelector")
		matcher, err := t.matcherOf(wider)
		if err != nil {
			return nil, err
		}
		*t.readingNamespace = append(*t.readingNamespace, matcher)
	}
	return t.matcherOf(u)
}

func (t kindTarget) matcherOf(u *unstructured.Unstructured) (kindMatcher, error) {
	full, err := t.K8sValidationTarget.ToMatcher(u)
	criteria, _, _ := unstructured.NestedMap(u.Object, "spec", "match")
	delete(criteria, "kinds")
	return kindMatcher{constraint: t.constraints[drivers.ConstraintKeyFrom(u)], full: full, kindsOnly: len(criteria) == 0}, err
}

// needingNamespace returns the constraints whose verdict on a review depends on its Namespace.
func (t kindTarget) needingNamespace(review any, point string) (needing []*pack.Constraint) {
	if len(*t.readingNamespace) == 0 {
		return nil
	}
	// The framework reports a review that cannot be handled or matched.
	_, handled, err := t.HandleReview(review)
	if err != nil {
		return nil
	}
	for _, matcher := range *t.readingNamespace {
		if matches, _ := matcher.Match(handled); matches && matcher.constraint.ActionAt(point) != "" {
			needing = append(needing, matcher.constraint)
		}
	}
	return needing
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
