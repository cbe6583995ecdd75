// Package v1alpha1 defines NodePoolMembership, the record that carries a pool's
// membership into Gatekeeper's data cache.
// +kubebuilder:object:generate=true
// +groupName=yurtgate.io
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

//go:generate go tool controller-gen object crd paths=. output:crd:dir=../../deploy/base/crd

// Kind is the kind of a record.
const Kind = "NodePoolMembership"

// GroupVersion is the API that serves the records.
var GroupVersion = schema.GroupVersion{Group: "yurtgate.io", Version: "v1alpha1"}

// AddToScheme registers the record types.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &NodePoolMembership{}, &NodePoolMembershipList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
