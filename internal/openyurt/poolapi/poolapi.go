// Package poolapi reaches NodePools through the API version that the cluster
// stores. A write through any other version makes OpenYurt reset fields.
package poolapi

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// CRD is the name of the NodePool CustomResourceDefinition.
const CRD = names.PoolResource + "." + names.PoolGroup

// StoredVersion asks for the storage version. It is "" where there is no NodePool API.
func StoredVersion(ctx context.Context, live client.Reader) (string, error) {
	var crd unstructured.Unstructured
	crd.SetGroupVersionKind(schema.GroupVersionKind{Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition"})
	if err := live.Get(ctx, client.ObjectKey{Name: CRD}, &crd); err != nil {
		return "", client.IgnoreNotFound(err)
	}
	versions, _, _ := unstructured.NestedSlice(crd.Object, "spec", "versions")
	for _, item := range versions {
		if version, _ := item.(map[string]any); version["storage"] == true {
			return fmt.Sprint(version["name"]), nil
		}
	}
	return "", fmt.Errorf("%s has no storage version", CRD)
}

// New returns an empty NodePool of the given version.
func New(version string) *unstructured.Unstructured {
	var pool unstructured.Unstructured
	pool.SetGroupVersionKind(schema.GroupVersionKind{Group: names.PoolGroup, Version: version, Kind: names.PoolKind})
	return &pool
}

// NewList returns an empty list of NodePools of the given version.
func NewList(version string) *unstructured.UnstructuredList {
	var pools unstructured.UnstructuredList
	pools.SetGroupVersionKind(schema.GroupVersionKind{Group: names.PoolGroup, Version: version, Kind: names.PoolKind + "List"})
	return &pools
}

// Patch applies change to a pool, provided that the pool is still as it was
// read and that its version is still the stored one.
func Patch(
	ctx context.Context, live client.Reader, writer client.Writer, pool *unstructured.Unstructured, change func(*unstructured.Unstructured),
) error {
	stored, err := StoredVersion(ctx, live)
	if err != nil {
		return err
	}
	if read := pool.GroupVersionKind().Version; read != stored {
		return fmt.Errorf("NodePool %s was read as %s, but %q is stored now", pool.GetName(), read, stored)
	}
	changed := pool.DeepCopy()
	change(changed)
	return writer.Patch(ctx, changed, client.MergeFromWithOptions(pool, client.MergeFromWithOptimisticLock{}))
}
