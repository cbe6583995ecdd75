package install

import (
	"context"
	"io"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/compact"
	"github.com/yurtgate/yurtgate/internal/source/kube"
)

// Labels returns the pool and edge labels that the installed rules read, in either form. Each is empty for OpenYurt's own.
// It gets single constraints, which takes fewer rights than listing the policy.
func Labels(ctx context.Context, config *rest.Config) (pool, edge string, err error) {
	c, err := connect(config, io.Discard)
	if err != nil {
		return "", "", err
	}
	// Users have granted the right to get this one.
	const rule = "node-pool-fixed"
	for _, form := range [][2]string{{policy.KindOf(policy.KindPrefix, rule), rule}, {compact.Kind, compact.Name(policy.Deny)}} {
		var constraint unstructured.Unstructured
		constraint.SetGroupVersionKind(constraintAPI.WithKind(form[0]))
		if err := c.client.Get(ctx, client.ObjectKey{Name: form[1]}, &constraint); !kube.IsAbsent(err) {
			pool, _, _ = unstructured.NestedString(constraint.Object, "spec", "parameters", "poolLabel")
			edge, _, _ = unstructured.NestedString(constraint.Object, "spec", "parameters", "edgeLabel")
			return pool, edge, err
		}
	}
	return "", "", nil
}
