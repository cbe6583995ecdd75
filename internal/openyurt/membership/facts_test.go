package membership_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/openyurt/membership"
)

func parsePool(t *testing.T, version, rest string) *unstructured.Unstructured {
	t.Helper()
	var pool unstructured.Unstructured
	require.NoError(t, yaml.Unmarshal([]byte("{kind: NodePool, apiVersion: apps.openyurt.io/"+version+", "+rest+"}"), &pool))
	return &pool
}

func TestFactsOf(t *testing.T) {
	const annotated = "metadata: {annotations: {nodepool.openyurt.io/hostnetwork: 'True'}}"
	for rest, want := range map[string]v1alpha1.PoolFacts{
		"spec: null":                          {StoredVersion: "v1beta2", Type: "Edge"},
		"spec: {type: '', hostNetwork: null}": {StoredVersion: "v1beta2", Type: "Edge"},
		"spec: {hostNetwork: true}":           {StoredVersion: "v1beta1", Type: "Edge", HostNetwork: true},
		annotated:                             {StoredVersion: "v1alpha1", Type: "Edge", HostNetwork: true},
		annotated + ", spec: {type: Cloud}":   {StoredVersion: "v1beta2", Type: "Cloud"},
		"metadata: {uid: u, deletionTimestamp: '2026-01-01T00:00:00Z'}": {UID: "u", StoredVersion: "v1beta2", Type: "Edge", Terminating: true},
		`spec: {interConnectivity: true, enableLeaderElection: true, leaderElectionStrategy: mark, leaderReplicas: 2,
		        leaderNodeLabelSelector: {a: b}, poolScopeMetadata: [{version: v1, resource: services}]}`: {
			StoredVersion: "v1beta2", Type: "Edge", InterConnectivity: true, EnableLeaderElection: true,
			LeaderElectionStrategy: "mark", LeaderReplicas: 2, LeaderNodeLabelSelector: map[string]string{"a": "b"},
			PoolScopeMetadata: []v1alpha1.ScopedResource{{Version: "v1", Resource: "services"}},
		},
	} {
		got, err := membership.FactsOf(parsePool(t, want.StoredVersion, rest))
		require.NoError(t, err, rest)
		assert.Equal(t, want, got, rest)
	}
}

func TestFactsOfNamesAFieldOfTheWrongType(t *testing.T) {
	for spec, want := range map[string]string{
		"[]":                                "spec is not an object",
		"{type: 1}":                         "spec.type is not a string",
		"{hostNetwork: 'true'}":             "spec.hostNetwork is not true or false",
		"{leaderReplicas: 3000000000}":      "spec.leaderReplicas is not a 32-bit integer",
		"{leaderNodeLabelSelector: {a: 1}}": "spec.leaderNodeLabelSelector is not a map of strings",
	} {
		_, err := membership.FactsOf(parsePool(t, "v1beta2", "metadata: {name: p}, spec: "+spec))
		assert.EqualError(t, err, want)
	}
}
