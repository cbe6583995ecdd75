package live

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/source/input"
	"github.com/yurtgate/yurtgate/internal/source/kube"
)

// State is what was read, and the kinds that were looked for.
type State struct {
	Objects []input.Object
	Listed  []schema.GroupKind
}

// ErrNotServed is the fault of a kind that the cluster does not know.
var ErrNotServed = errors.New("the cluster does not serve this kind")

// Scope tells whether a kind has namespaces, if the cluster serves it. A fault here comes again when the kind is read.
func (c *Cluster) Scope(kind schema.GroupKind) (isNamespaced, isKnown bool) {
	mapping, err := c.mapper.RESTMapping(kind)
	return err == nil && mapping.Scope.Name() == meta.RESTScopeNameNamespace, err == nil
}

// Reader reads single objects.
func (c *Cluster) Reader() (client.Reader, error) {
	return client.New(c.config, client.Options{Mapper: c.mapper})
}

// PreferredVersion is "" for a kind that the cluster does not serve.
func (c *Cluster) PreferredVersion(kind schema.GroupKind) (string, error) {
	mapping, err := c.mapper.RESTMapping(kind)
	switch {
	case meta.IsNoMatchError(err):
		return "", nil
	case err != nil:
		return "", err
	}
	return mapping.GroupVersionKind.Version, nil
}

// AddStored reads the stored objects behind placed manifests of the kinds that were not listed, and their namespaces.
func (c *Cluster) AddStored(ctx context.Context, state *State, manifests []input.Object) error {
	listed := slices.Clone(state.Listed)
	namespaces := map[string]bool{"": true}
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
		stored, err := c.get(ctx, manifest)
		switch {
		case err == nil:
			state.Objects = append(state.Objects, stored)
		case !kube.IsAbsent(err):
			return manifest.Fault(err)
		}
		state.Listed = append(state.Listed, kind)
	}
	return nil
}

func (c *Cluster) get(ctx context.Context, manifest input.Object) (input.Object, error) {
	mapping, err := c.mapper.RESTMapping(manifest.ID().GroupKind, manifest.GVK().Version)
	if err != nil {
		return input.Object{}, err
	}
	u, err := c.dynamic.Resource(mapping.Resource).Namespace(manifest.Namespace).Get(ctx, manifest.Name, metav1.GetOptions{})
	if err != nil {
		return input.Object{}, err
	}
	return input.FromUnstructured(u)
}

// Get reads an object in the version that the cluster prefers.
func (c *Cluster) Get(ctx context.Context, id input.ID) (input.Object, error) {
	version, err := c.PreferredVersion(id.GroupKind)
	if err != nil || version == "" {
		return input.Object{}, cmp.Or(err, ErrNotServed)
	}
	return c.get(ctx, input.Object{
		APIVersion: id.WithVersion(version).GroupVersion().String(),
		Kind:       id.Kind,
		Namespace:  id.Namespace,
		Name:       id.Name,
	})
}

// Version is the API server's, such as v1.34.3.
func (c *Cluster) Version() (string, error) {
	served, err := discovery.NewDiscoveryClientForConfig(c.config)
	if err != nil {
		return "", err
	}
	info, err := served.ServerVersion()
	if err != nil {
		return "", err
	}
	return info.GitVersion, nil
}

// ListKind lists a kind in all namespaces: in one API version, or without one in the preferred.
func (c *Cluster) ListKind(ctx context.Context, kind schema.GroupVersionKind) ([]input.Object, error) {
	mapping, err := c.mapper.RESTMapping(kind.GroupKind(), kind.Version)
	if meta.IsNoMatchError(err) {
		return nil, ErrNotServed
	} else if err != nil {
		return nil, err
	}
	return c.List(ctx, Listing{Resource: mapping.Resource})
}
