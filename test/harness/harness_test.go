// Package harness_test runs the shipped templates on the cases of test/cases, in process and through stock gator.
package harness_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/policy/engine"
	"github.com/yurtgate/yurtgate/internal/policy/fixture"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/policy/packgen"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

const root = "../.."

// eachRule runs a subtest for every folder of rego/, so a new rule cannot go untested.
func eachRule(t *testing.T, test func(t *testing.T, cases []fixture.Case)) {
	t.Helper()
	ids, err := packgen.RuleIDs(os.DirFS(root))
	require.NoError(t, err)
	require.NotEmpty(t, ids)
	for _, id := range ids {
		t.Run(id, func(t *testing.T) {
			t.Parallel()
			cases, err := fixture.Load(os.DirFS(root), id)
			require.NoError(t, err)
			test(t, cases)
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

// engineFor loads one constraint, with the embedded template of its kind, and some records.
func engineFor(t *testing.T, constraint []byte, records ...[]byte) *engine.Engine {
	t.Helper()
	p, err := pack.Load(pack.Options{NoDefaults: true, Policy: []input.Object{object(t, constraint)}})
	require.NoError(t, err)
	e, err := engine.New(t.Context(), p, engine.Gator)
	require.NoError(t, err)
	typed := make([]v1alpha1.NodePoolMembership, len(records))
	for i, record := range records {
		require.NoError(t, json.Unmarshal(record, &typed[i]))
	}
	require.NoError(t, e.PutRecords(t.Context(), typed))
	return e
}

func requestOf(t *testing.T, c fixture.Case) *admissionv1.AdmissionRequest {
	t.Helper()
	if c.Request != nil {
		return c.Request
	}
	request := &admissionv1.AdmissionRequest{Kind: metav1.GroupVersionKind(object(t, c.Object).GVK())}
	request.Object.Raw = c.Object
	return request
}

func review(t *testing.T, e *engine.Engine, request *admissionv1.AdmissionRequest) []engine.Violation {
	t.Helper()
	violations, err := e.Review(t.Context(), request)
	require.NoError(t, err)
	return violations
}
