// Package verdict_test measures one verdict in the stock constraint framework, which is what Gatekeeper runs.
package verdict_test

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"github.com/open-policy-agent/frameworks/constraint/pkg/apis"
	constraintclient "github.com/open-policy-agent/frameworks/constraint/pkg/client"
	"github.com/open-policy-agent/frameworks/constraint/pkg/client/drivers/rego"
	"github.com/open-policy-agent/frameworks/constraint/pkg/client/reviews"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/gator/reader"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/target"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/yurtgate/yurtgate/internal/cluster/install"
	"github.com/yurtgate/yurtgate/internal/policy/compact"
	"github.com/yurtgate/yurtgate/internal/policy/engine"
	"github.com/yurtgate/yurtgate/test/fleet"
)

// optionalRules have the parameters that let the benchmark's fleet pass. The last of three patterns names its nodes.
var optionalRules = map[string]compact.Settings{
	"node-identity": {"names": []any{
		map[string]any{"pattern": "(store-[0-9]+)-till-[0-9]+", "pool": "$1"},
		map[string]any{"pattern": "dc-[0-9]+", "pool": "datacentre"},
		map[string]any{"pattern": "host-[0-9]+", "pool": "pool-0000"},
	}},
	"pool-in-use":    {},
	"pool-standards": {"namePattern": "pool-[0-9]+", "maxNodes": int64(100)},
}

// frameworkWith is Gatekeeper's webhook after a deny install.
func frameworkWith(b *testing.B, f fleet.Fleet, options install.Options) *constraintclient.Client {
	b.Helper()
	options.Enforcement = install.Deny
	stages, err := install.Render(options)
	require.NoError(b, err)
	driver, err := rego.New()
	require.NoError(b, err)
	client, err := constraintclient.NewClient(
		constraintclient.Targets(&target.K8sValidationTarget{}), constraintclient.Driver(
			driver), constraintclient.EnforcementPoints(engine.Admission),
	)
	require.NoError(b, err)
	scheme := runtime.NewScheme()
	require.NoError(b, apis.AddToScheme(scheme))
	for _, object := range stages.Base {
		if reader.IsTemplate(object) {
			template, err := reader.ToTemplate(scheme, object)
			require.NoError(b, err)
			_, err = client.AddTemplate(b.Context(), template)
			require.NoError(b, err)
		}
	}
	for _, constraint := range stages.Constraints {
		for id := range compact.Read(constraint) {
			for name, value := range optionalRules[id] {
				_, err := compact.Write(constraint, id, name, value)
				require.NoError(b, err)
			}
		}
		_, err = client.AddConstraint(b.Context(), constraint)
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
	request.Name = object.(metav1.Object).GetName()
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
	smallest := fleet.Fleet{Nodes: 500, Pools: 50}
	for _, f := range []fleet.Fleet{smallest, {Nodes: 5000, Pools: 500}, {Nodes: 50000, Pools: 5000}, {Nodes: 5000, Pools: 1}} {
		b.Run(f.String(), func(b *testing.B) { measure(b, f, install.Options{}) })
	}
	optional := slices.Sorted(maps.Keys(optionalRules))
	b.Run("optional-rules", func(b *testing.B) { measure(b, smallest, install.Options{Rules: optional}) })
	b.Run("compact", func(b *testing.B) { measure(b, smallest, install.Options{Compact: true}) })
	b.Run("compact-optional-rules", func(b *testing.B) { measure(b, smallest, install.Options{Compact: true, Rules: optional}) })
}

func measure(b *testing.B, f fleet.Fleet, options install.Options) {
	client := frameworkWith(b, f, options)
	run := func(name string, request *admissionv1.AdmissionRequest, violations int) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				responses, err := client.Review(b.Context(),
					&target.AugmentedReview{AdmissionRequest: request}, reviews.EnforcementPoint(engine.Admission))
				require.NoError(b, err)
				require.Len(b, responses.Results(), violations)
			}
		})
	}
	run("deletion", requestOf(b, admissionv1.Delete, f.Pool(0)), 1)
	run("join", requestOf(b, admissionv1.Create, f.Node(f.Nodes)), 0)
	run("update", requestOf(b, admissionv1.Update, f.Node(0)), 0)
}
