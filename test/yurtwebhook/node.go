package yurtwebhook

import (
	"cmp"
	"context"
	"errors"
	"strings"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/poolapi"
)

const (
	// ReleaseLabel on a Node, such as "1.6", has it treated as that release would. The default is 1.7.
	ReleaseLabel = "test.yurtgate.io/openyurt"
	// ConversionUser is the service account of OpenYurt's conversion controller.
	ConversionUser = "system:serviceaccount:kube-system:yurt-manager-yurt-node-conversion-controller"
)

func admitNode(ctx context.Context, cluster client.Reader, r *review[metav1.PartialObjectMetadata]) error {
	if err := labelMember(ctx, cluster, r.now.Labels); err != nil || r.Operation != admissionv1.Update {
		return err
	}
	was, now := r.was.Labels, r.now.Labels
	release := cmp.Or(was[ReleaseLabel], "1.7")
	altered := func(key string) bool { return was[key] != "" && was[key] != now[key] }
	mayChangeRole := r.UserInfo.Username == ConversionUser || strings.HasPrefix(r.UserInfo.Username, "system:node:")
	switch {
	case altered(names.PoolLabel) && release != "1.7":
		return errors.New(names.PoolLabel + " can not be changed")
	case altered(names.PoolLabel) && now[names.PoolLabel] != "":
		return errors.New(names.PoolLabel + " can only be added or removed")
	case altered(names.HostNetworkKey):
		return errors.New(names.HostNetworkKey + " can not be changed")
	case altered(names.PoolTypeLabel) && release == "1.4":
		return errors.New(names.PoolTypeLabel + " can not be changed")
	case was[names.EdgeWorkerLabel] != now[names.EdgeWorkerLabel] && release == "1.7" && !mayChangeRole:
		return errors.New(names.EdgeWorkerLabel + " can only be modified by the conversion controller or a node")
	}
	return nil
}

// labelMember fails for a node whose pool does not exist, whatever the request changes.
func labelMember(ctx context.Context, cluster client.Reader, labels map[string]string) error {
	name := cmp.Or(labels[names.PoolLabel], labels[names.DesiredPoolLabel])
	if name == "" {
		return nil
	}
	stored := poolapi.New(poolVersion)
	if err := cluster.Get(ctx, client.ObjectKey{Name: name}, stored); err != nil {
		return err
	}
	labels[names.PoolLabel] = name
	if hostNetwork, _, _ := unstructured.NestedBool(stored.Object, "spec", "hostNetwork"); hostNetwork {
		labels[names.HostNetworkKey] = "true"
	}
	if labels[ReleaseLabel] == "1.4" {
		poolType, _, _ := unstructured.NestedString(stored.Object, "spec", "type")
		labels[names.PoolTypeLabel] = strings.ToLower(cmp.Or(poolType, edge))
	}
	return nil
}
