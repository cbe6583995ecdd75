package install

import (
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/yurtgate/yurtgate/internal/source/kube"
)

// serving is a cluster that has the mutating policy's kinds in these versions. The test control plane has only v1beta1.
func serving(versions ...string) *cluster {
	mapper := meta.NewDefaultRESTMapper(nil)
	for _, version := range versions {
		for _, kind := range []string{"MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding"} {
			mapper.Add(schema.GroupVersionKind{Group: admissionv1.GroupName, Version: version, Kind: kind}, meta.RESTScopeRoot)
		}
	}
	return &cluster{client: fake.NewClientBuilder().WithRESTMapper(mapper).Build(), progress: io.Discard}
}

func TestTheMutatingPolicyComesAndGoesInTheServedVersion(t *testing.T) {
	for want, c := range map[string]*cluster{"v1": serving("v1beta1", "v1"), "v1beta1": serving("v1beta1")} {
		version, err := c.mutatingPolicyVersion("")
		require.NoError(t, err)
		require.Equal(t, want, version)
		stages, err := Render(Options{Enforcement: Deny, MutatingPolicy: true, MutatingPolicyVersion: version})
		require.NoError(t, err)
		policies := without(stages.Webhooks, ofKind(stages.Webhooks, webhooksKind))
		require.Len(t, policies, 2)
		for _, policy := range policies {
			assert.Equal(t, want, policy.GroupVersionKind().Version)
			typed, err := c.client.Scheme().New(policy.GroupVersionKind())
			require.NoError(t, err)
			require.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(policy.Object, typed, true))
			require.NoError(t, c.client.Create(t.Context(), policy))
		}

		require.NoError(t, c.removeWebhooksStep().run(t.Context()))
		for _, policy := range policies {
			assert.True(t, kube.IsAbsent(c.client.Get(t.Context(), client.ObjectKeyFromObject(policy), policy)), "%s %s stays",
				policy.GetKind(), want)
		}
	}
}

func TestAMutatingPolicyThatIsNotServedIsRefused(t *testing.T) {
	_, err := serving().mutatingPolicyVersion("")
	require.ErrorContains(t, err, "does not serve MutatingAdmissionPolicy v1 or v1beta1")
	_, err = serving("v1").mutatingPolicyVersion("v1beta1")
	require.ErrorContains(t, err, "does not serve MutatingAdmissionPolicy v1beta1")
}
