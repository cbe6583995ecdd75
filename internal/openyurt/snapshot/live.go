package snapshot

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/openyurt/membership"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/poolapi"
	"github.com/yurtgate/yurtgate/internal/source/live"
)

// Scope says how much of the state to read.
type Scope struct {
	Pods           bool
	OmitNodeImages bool
}

// ErrNoPoolAPI comes with a state that holds only the nodes.
var ErrNoPoolAPI = errors.New("the cluster has no NodePool API: is OpenYurt installed?")

// Read lists nodes, pools, records and, if asked, yurthub's pods.
// A pool is read after its nodes, so that one created meanwhile makes no orphan.
func Read(ctx context.Context, cluster *live.Cluster, scope Scope) (state live.State, err error) {
	nodes := live.Listing{Resource: corev1.SchemeGroupVersion.WithResource("nodes")}
	if scope.OmitNodeImages {
		nodes.Trim = func(u *unstructured.Unstructured) { unstructured.RemoveNestedField(u.Object, "status", "images") }
	}
	version, err := storedVersion(ctx, cluster)
	if err != nil {
		return state, err
	}
	pools := schema.GroupVersionResource{Group: names.PoolGroup, Version: version, Resource: names.PoolResource}
	add := func(kind schema.GroupKind, l live.Listing) error {
		objects, err := cluster.List(ctx, l)
		if err == nil {
			state.Objects = append(state.Objects, objects...)
			state.Listed = append(state.Listed, kind)
		}
		return err
	}
	if err := add(names.NodeGroupKind, nodes); err != nil {
		return state, err
	}
	if version == "" {
		return state, ErrNoPoolAPI
	}
	if err := add(names.PoolGroupKind, live.Listing{Resource: pools}); err != nil {
		return state, err
	}
	// Before yurtgate is installed there is no such resource.
	err = add(names.RecordGroupKind, live.Listing{Resource: v1alpha1.GroupVersion.WithResource("nodepoolmemberships")})
	if err != nil && !apierrors.IsNotFound(err) {
		return state, err
	}
	if !scope.Pods {
		return state, nil
	}
	err = add(names.PodGroupKind, live.Listing{Resource: corev1.SchemeGroupVersion.WithResource("pods"), Selector: membership.YurthubSelector})
	return state, err
}

func storedVersion(ctx context.Context, cluster *live.Cluster) (string, error) {
	reader, err := cluster.Reader()
	if err != nil {
		return "", err
	}
	version, err := poolapi.StoredVersion(ctx, reader)
	if apierrors.IsForbidden(err) {
		// An auditor need not be allowed to read CRDs. As OpenYurt ships it, the CRD stores the version that it prefers.
		return cluster.PreferredVersion(names.PoolGroupKind)
	}
	return version, err
}
