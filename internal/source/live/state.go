package live

import (
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/restmapper"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/judge/change"
	"github.com/yurtgate/yurtgate/internal/openyurt/membership"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// State is what was read, and the kinds that were looked for.
type State struct {
	Objects []input.Object
	Listed  []schema.GroupKind
}

// Scope says how much of the state to read.
type Scope struct {
	Pods           bool
	OmitNodeImages bool
}

// State lists nodes, pools, records and, if asked, yurthub's pods.
// A pool is read after its nodes, so that one created meanwhile makes no orphan.
func (c *Cluster) State(ctx context.Context, scope Scope) (state State, err error) {
	nodes := listing{resource: corev1.SchemeGroupVersion.WithResource("nodes")}
	if scope.OmitNodeImages {
		nodes.trim = func(u *unstructured.Unstructured) { unstructured.RemoveNestedField(u.Object, "status", "images") }
	}
	pools, err := c.poolResource()
	if err != nil {
		return state, err
	}
	add := func(kind schema.GroupKind, l listing) error {
		objects, err := c.list(ctx, l)
		if err == nil {
			state.Objects, state.Listed = append(state.Objects, objects...), append(state.Listed, kind)
		}
		return err
	}
	if err := add(names.NodeGroupKind, nodes); err != nil {
		return state, err
	}
	if err := add(names.PoolGroupKind, listing{resource: pools}); err != nil {
		return state, err
	}
	// Before yurtgate is installed there is no such resource.
	err = add(names.RecordGroupKind, listing{resource: v1alpha1.GroupVersion.WithResource("nodepoolmemberships")})
	if err != nil && !apierrors.IsNotFound(err) {
		return state, err
	}
	if !scope.Pods {
		return state, nil
	}
	err = add(names.PodGroupKind, listing{resource: corev1.SchemeGroupVersion.WithResource("pods"), selector: membership.YurthubSelector})
	return state, err
}

// poolResource is the preferred version, which every supported OpenYurt release also stores.
func (c *Cluster) poolResource() (resource schema.GroupVersionResource, err error) {
	groups, err := c.discovery.ServerGroups()
	if err != nil {
		return resource, err
	}
	for _, group := range groups.Groups {
		if group.Name != names.PoolGroup {
			continue
		}
		for _, version := range group.Versions {
			served, err := c.discovery.ServerResourcesForGroupVersion(version.GroupVersion)
			if err != nil {
				return resource, err
			}
			if slices.ContainsFunc(served.APIResources, func(r metav1.APIResource) bool { return r.Name == names.PoolResource }) {
				return schema.GroupVersionResource{Group: group.Name, Version: version.Version, Resource: names.PoolResource}, nil
			}
		}
	}
	return resource, errors.New("the cluster has no NodePool API: is OpenYurt installed?")
}

// AddStored reads the stored objects behind manifests of the kinds that were not listed, and their namespaces.
func (c *Cluster) AddStored(ctx context.Context, state *State, manifests []input.Object) error {
	mapper := restmapper.NewDeferredDiscoveryRESTMapper(memory.NewMemCacheClient(c.discovery))
	listed, namespaces := slices.Clone(state.Listed), map[string]bool{"": true}
	for _, manifest := range manifests {
		if !namespaces[manifest.Namespace] {
			namespaces[manifest.Namespace] = true
			manifests = append(slices.Clip(manifests), input.Object{APIVersion: "v1", Kind: "Namespace", Name: manifest.Namespace})
		}
	}
	for _, manifest := range manifests {
		kind := manifest.ID().GroupKind
		if slices.Contains(listed, kind) || manifest.Name == "" {
			continue
		}
		stored, err := c.get(ctx, mapper, manifest)
		switch {
		case err == nil:
			state.Objects = append(state.Objects, stored)
		case !apierrors.IsNotFound(err) && !meta.IsNoMatchError(err):
			return manifest.Fault(err)
		}
		state.Listed = append(state.Listed, kind)
	}
	return nil
}

func (c *Cluster) get(ctx context.Context, mapper meta.RESTMapper, manifest input.Object) (input.Object, error) {
	mapping, err := mapper.RESTMapping(manifest.ID().GroupKind, manifest.GVK().Version)
	if err != nil {
		return input.Object{}, err
	}
	namespace := manifest.Namespace
	if mapping.Scope.Name() == meta.RESTScopeNameRoot {
		namespace = ""
	} else if namespace == "" {
		return input.Object{}, change.ErrNoNamespace
	}
	u, err := c.dynamic.Resource(mapping.Resource).Namespace(namespace).Get(ctx, manifest.Name, metav1.GetOptions{})
	if err != nil {
		return input.Object{}, err
	}
	return input.FromUnstructured(u)
}
