package live

import (
	"context"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// Policy returns the installed templates and constraints, or nil if yurtgate has no constraint there.
func (c *Cluster) Policy(ctx context.Context) ([]input.Object, error) {
	templates, err := c.listIfServed(ctx, "templates.gatekeeper.sh", "v1", "constrainttemplates")
	if err != nil {
		return nil, err
	}
	policy := slices.Clone(templates)
	for _, template := range templates {
		// A template's name is its constraints' resource.
		constraints, err := c.listIfServed(ctx, "constraints.gatekeeper.sh", "v1beta1", template.Name)
		if err != nil {
			return nil, err
		}
		policy = append(policy, constraints...)
	}
	if !slices.ContainsFunc(policy, func(o input.Object) bool { return strings.HasPrefix(o.Kind, pack.KindPrefix) }) {
		return nil, nil
	}
	return policy, nil
}

func (c *Cluster) listIfServed(ctx context.Context, group, version, resource string) ([]input.Object, error) {
	objects, err := c.list(ctx, listing{resource: schema.GroupVersionResource{Group: group, Version: version, Resource: resource}})
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	return objects, err
}
