package membership

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/openyurt/attributes"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

const defaultType = "Edge"

// FactsOf reads a NodePool, taking its apiVersion for the stored one.
func FactsOf(pool *unstructured.Unstructured) (v1alpha1.PoolFacts, error) {
	facts := v1alpha1.PoolFacts{
		UID:           string(pool.GetUID()),
		StoredVersion: pool.GroupVersionKind().Version,
		Terminating:   pool.GetDeletionTimestamp() != nil,
		Labels:        pool.GetLabels(),
	}
	spec, isObject := pool.Object["spec"].(map[string]any)
	if !isObject && pool.Object["spec"] != nil {
		return v1alpha1.PoolFacts{}, errors.New("spec is not an object")
	}
	if err := errors.Join(
		read(spec, "type", "a string", &facts.Type),
		read(spec, "hostNetwork", "true or false", &facts.HostNetwork),
		read(spec, "interConnectivity", "true or false", &facts.InterConnectivity),
		read(spec, "enableLeaderElection", "true or false", &facts.EnableLeaderElection),
		read(spec, "leaderElectionStrategy", "a string", &facts.LeaderElectionStrategy),
		read(spec, "leaderReplicas", "a 32-bit integer", &facts.LeaderReplicas),
		read(spec, "leaderNodeLabelSelector", "a map of strings", &facts.LeaderNodeLabelSelector),
		read(spec, "poolScopeMetadata", "a list of group, version and resource", &facts.PoolScopeMetadata),
	); err != nil {
		return v1alpha1.PoolFacts{}, err
	}
	// Attributes of the wrong shape are for the rule pool-spec to report.
	if claims, err := attributes.OfPool(pool); err == nil {
		facts.Claims = claims.Keys()
		facts.ClaimBytes = claims.AnnotationBytes()
	}
	facts.Type = cmp.Or(facts.Type, defaultType)
	if facts.StoredVersion == "v1alpha1" {
		facts.HostNetwork = strings.EqualFold(pool.GetAnnotations()[names.HostNetworkKey], "true")
	}
	return facts, nil
}

func read[T any](spec map[string]any, field, want string, into *T) error {
	data, err := json.Marshal(spec[field])
	if err != nil || kjson.Unmarshal(data, into) != nil {
		return fmt.Errorf("spec.%s is not %s", field, want)
	}
	return nil
}
