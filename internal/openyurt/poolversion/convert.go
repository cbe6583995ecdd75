// Package poolversion converts NodePools between API versions as OpenYurt does.
package poolversion

import (
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/version"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// sinceV1beta2 are the fields of a NodePool's spec that the older versions lack.
var sinceV1beta2 = []string{
	"interConnectivity", "enableLeaderElection", "leaderElectionStrategy", "leaderNodeLabelSelector", "leaderReplicas", "poolScopeMetadata",
}

// ServedAs returns a stored object as a client of another API version sees it.
// Only OpenYurt's conversion is known here; other kinds keep their fields.
func ServedAs(stored input.Object, apiVersion string) (input.Object, error) {
	if stored.APIVersion == apiVersion {
		return stored, nil
	}
	u, err := stored.Unstructured()
	if err != nil {
		return stored, err
	}
	u.SetAPIVersion(apiVersion)
	if stored.ID().GroupKind == names.PoolGroupKind {
		if version.CompareKubeAwareVersionStrings(u.GroupVersionKind().Version, stored.GVK().Version) < 0 {
			convertDown(u)
		} else if err := convertUp(u); err != nil {
			return stored, stored.Fault(err)
		}
	}
	return input.FromUnstructured(u)
}

func convertDown(pool *unstructured.Unstructured) {
	if hostNetwork, _, _ := unstructured.NestedBool(pool.Object, "spec", "hostNetwork"); hostNetwork {
		annotations := pool.GetAnnotations()
		if annotations == nil {
			annotations = map[string]string{}
		}
		annotations[names.HostNetworkKey] = "true"
		pool.SetAnnotations(annotations)
	}
	unstructured.RemoveNestedField(pool.Object, "spec", "hostNetwork")
	for _, field := range sinceV1beta2 {
		unstructured.RemoveNestedField(pool.Object, "spec", field)
	}
}

func convertUp(pool *unstructured.Unstructured) error {
	if !strings.EqualFold(pool.GetAnnotations()[names.HostNetworkKey], "true") {
		return nil
	}
	return unstructured.SetNestedField(pool.Object, true, "spec", "hostNetwork")
}
