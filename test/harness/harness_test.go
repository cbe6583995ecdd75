// Package harness_test runs the shipped templates on the cases of test/cases, in process and through stock gator.
package harness_test

import (
	"encoding/json"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/policy/engine"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/policy/rulesource"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

const root = "../.."

var ourProject = sync.OnceValues(func() (*rulesource.Project, error) { return rulesource.Open(root) })

// eachRule runs a subtest for every folder of rego/, so a new rule cannot go untested.
func eachRule(t *testing.T, test func(t *testing.T, rule *rulesource.Rule)) {
	t.Helper()
	p, err := ourProject()
	require.NoError(t, err)
	for _, rule := range p.Rules {
		t.Run(rule.ID, func(t *testing.T) {
			t.Parallel()
			test(t, rule)
		})
	}
}

func object(t *testing.T, text []byte) input.Object {
	t.Helper()
	var u unstructured.Unstructured
	require.NoError(t, u.UnmarshalJSON(text))
	o, err := input.FromUnstructured(&u)
	require.NoError(t, err)
	return o
}

// engineFor loads one constraint, with the embedded template of its kind, and some records or other cached objects.
func engineFor(t *testing.T, constraint []byte, cached ...[]byte) *engine.Engine {
	t.Helper()
	p, err := pack.Load(pack.Options{NoDefaults: true, Policy: []input.Object{object(t, constraint)}})
	require.NoError(t, err)
	e, err := engine.New(t.Context(), p, engine.Gator)
	require.NoError(t, err)
	for _, text := range cached {
		if other := object(t, text); other.Kind != v1alpha1.Kind {
			require.NoError(t, e.Put(t.Context(), other))
			continue
		}
		var record v1alpha1.NodePoolMembership
		require.NoError(t, json.Unmarshal(text, &record))
		require.NoError(t, e.PutRecords(t.Context(), []v1alpha1.NodePoolMembership{record}))
	}
	return e
}

func review(t *testing.T, e *engine.Engine, request *admissionv1.AdmissionRequest) []engine.Violation {
	t.Helper()
	violations, err := e.Review(t.Context(), request)
	require.NoError(t, err)
	return violations
}
