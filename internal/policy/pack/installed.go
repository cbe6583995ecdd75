package pack

import (
	"context"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/source/input"
	"github.com/yurtgate/yurtgate/internal/source/live"
)

// Installed returns the installed templates and constraints, or nil if yurtgate has no constraint there.
func Installed(ctx context.Context, cluster *live.Cluster) ([]input.Object, error) {
	templates, err := listIfServed(ctx, cluster, "templates.gatekeeper.sh", "v1", "constrainttemplates")
	if err != nil {
		return nil, err
	}
	objects := slices.Clone(templates)
	for _, template := range templates {
		// A template's name is its constraints' resource.
		constraints, err := listIfServed(ctx, cluster, "constraints.gatekeeper.sh", "v1beta1", template.Name)
		if err != nil {
			return nil, err
		}
		objects = append(objects, constraints...)
	}
	if !slices.ContainsFunc(objects, func(o input.Object) bool { return strings.HasPrefix(o.Kind, policy.KindPrefix) }) {
		return nil, nil
	}
	return objects, nil
}

// InstalledSettings returns a cluster's objects of SettingKinds.
func InstalledSettings(ctx context.Context, cluster *live.Cluster) (settings []input.Object, err error) {
	for _, resource := range []schema.GroupResource{
		{Group: configGroup, Resource: "configs"}, {Group: expansionGroup, Resource: "expansiontemplate"},
		{Group: mutationGroup, Resource: "assign"}, {Group: mutationGroup, Resource: "assignimage"},
		{Group: mutationGroup, Resource: "assignmetadata"}, {Group: mutationGroup, Resource: "modifyset"},
	} {
		objects, err := listIfServed(ctx, cluster, resource.Group, "v1alpha1", resource.Resource)
		if err != nil {
			return nil, err
		}
		settings = append(settings, objects...)
	}
	return slices.DeleteFunc(settings, func(o input.Object) bool { return o.Kind == "Config" && o.Name != configName }), nil
}

func listIfServed(ctx context.Context, cluster *live.Cluster, group, version, resource string) ([]input.Object, error) {
	objects, err := cluster.List(ctx, live.Listing{Resource: schema.GroupVersionResource{Group: group, Version: version, Resource: resource}})
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	return objects, err
}
