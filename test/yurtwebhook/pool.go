package yurtwebhook

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

const (
	poolVersion = "v1beta2"
	edge, cloud = "Edge", "Cloud"
	random      = "random"
)

// pool is what the webhook reads and writes of a NodePool.
type pool struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              poolSpec `json:"spec,omitzero"`
}

type poolSpec struct {
	Type              string                        `json:"type,omitempty"`
	Annotations       map[string]string             `json:"annotations,omitempty"`
	HostNetwork       bool                          `json:"hostNetwork,omitempty"`
	InterConnectivity bool                          `json:"interConnectivity,omitempty"`
	Strategy          string                        `json:"leaderElectionStrategy,omitempty"`
	LeaderReplicas    int                           `json:"leaderReplicas,omitempty"`
	PoolScopeMetadata []metav1.GroupVersionResource `json:"poolScopeMetadata,omitempty"`
}

func admitPool(ctx context.Context, cluster client.Reader, r *review[pool]) error {
	isCurrent := r.RequestKind.Version == poolVersion
	switch r.Operation {
	case admissionv1.Delete:
		return refuseOccupied(ctx, cluster, r.was.Name)
	case admissionv1.Create:
		r.now.setDefaults(isCurrent)
		r.was = r.now
	}
	was, now := r.was.Spec, r.now.Spec
	// A pool that a test stored past this webhook lacks the defaults, and is judged as if it had them.
	if was.Type == "" {
		was.Type, now.Type = edge, cmp.Or(now.Type, edge)
	}
	// The real conversion from an older version sets these on both objects.
	if was.Strategy == "" || !isCurrent {
		now.Strategy = cmp.Or(now.Strategy, random)
	}
	switch {
	case len(validation.ValidateAnnotations(now.Annotations, field.NewPath("spec"))) > 0:
		return errors.New("invalid annotations")
	case now.Type != edge && now.Type != cloud:
		return errors.New("pool type should be Edge or Cloud")
	case now.Type == cloud && now.HostNetwork:
		return errors.New("a Cloud pool does not support hostNetwork")
	case now.Strategy != random && now.Strategy != "mark":
		return errors.New("leaderElectionStrategy should be Random or Mark")
	case now.Type != was.Type:
		return errors.New("pool type can't be changed")
	case isCurrent && now.HostNetwork != was.HostNetwork:
		return errors.New("pool hostNetwork can't be changed")
	case isCurrent && now.InterConnectivity != was.InterConnectivity:
		return errors.New("pool interConnectivity can't be changed")
	}
	return nil
}

func (p *pool) setDefaults(isCurrent bool) {
	p.Spec.Type = cmp.Or(p.Spec.Type, edge)
	metav1.SetMetaDataLabel(&p.ObjectMeta, names.PoolTypeLabel, strings.ToLower(p.Spec.Type))
	if !isCurrent {
		return
	}
	p.Spec.Strategy, p.Spec.LeaderReplicas = cmp.Or(p.Spec.Strategy, random), max(p.Spec.LeaderReplicas, 1)
	for _, shared := range []metav1.GroupVersionResource{
		{Version: "v1", Resource: "services"}, {Group: "discovery.k8s.io", Version: "v1", Resource: "endpointslices"},
	} {
		if !slices.Contains(p.Spec.PoolScopeMetadata, shared) {
			p.Spec.PoolScopeMetadata = append(p.Spec.PoolScopeMetadata, shared)
		}
	}
}

func refuseOccupied(ctx context.Context, cluster client.Reader, name string) error {
	var members corev1.NodeList
	if err := cluster.List(ctx, &members, client.MatchingLabels{names.PoolLabel: name}); err != nil || len(members.Items) == 0 {
		return err
	}
	return errors.New("cannot remove nonempty pool")
}
