// Package verdict_test measures one verdict in the stock constraint framework, which is what Gatekeeper runs.
package verdict_test

import (
	"encoding/json"
	"testing"

	"github.com/open-policy-agent/frameworks/constraint/pkg/client/reviews"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/gator"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/target"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/yurtgate/yurtgate/internal/policy/engine"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/test/fleet"
)

func frameworkWith(b *testing.B, f fleet.Fleet) gator.Client {
	b.Helper()
	p, err := pack.Load(pack.Options{})
	require.NoError(b, err)
	client, err := gator.NewOPAClient(false)
	require.NoError(b, err)
	for _, constraint := range p.Constraints {
		_, err := client.AddTemplate(b.Context(), constraint.Template.ConstraintTemplate)
		require.NoError(b, err)
		_, err = client.AddConstraint(b.Context(), constraint.Unstructured)
		require.NoError(b, err)
	}
	for _, record := range f.Records() {
		fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&record)
		require.NoError(b, err)
		_, err = client.AddData(b.Context(), &unstructured.Unstructured{Object: fields})
		require.NoError(b, err)
	}
	return client
}

func requestOf(b *testing.B, operation admissionv1.Operation, object runtime.Object) *admissionv1.AdmissionRequest {
	b.Helper()
	text, err := json.Marshal(object)
	require.NoError(b, err)
	request := &admissionv1.AdmissionRequest{Operation: operation, Kind: metav1.GroupVersionKind(object.GetObjectKind().GroupVersionKind())}
	if operation != admissionv1.Create {
		request.OldObject.Raw = text
	}
	if operation != admissionv1.Delete {
		request.Object.Raw = text
	}
	return request
}

// BenchmarkVerdict has the smallest fleet for its baseline: a verdict should not notice the others' size.
func BenchmarkVerdict(b *testing.B) {
	for _, f := range []fleet.Fleet{{Nodes: 500, Pools: 50}, {Nodes: 5000, Pools: 500}, {Nodes: 50000, Pools: 5000}, {Nodes: 5000, Pools: 1}} {
		client := frameworkWith(b, f)
		measure := func(name string, request *admissionv1.AdmissionRequest, violations int) {
			b.Run(name+"/"+f.String(), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					responses, err := client.Review(b.Context(), &target.AugmentedReview{AdmissionRequest: request}, reviews.EnforcementPoint(engine.Gator))
					require.NoError(b, err)
					require.Len(b, responses.Results(), violations)
				}
			})
		}
		measure("deletion", requestOf(b, admissionv1.Delete, f.Pool(0)), 1)
		measure("join", requestOf(b, admissionv1.Create, f.Node(f.Nodes)), 0)
		measure("update", requestOf(b, admissionv1.Update, f.Node(0)), 0)
	}
}
