// Package v1alpha1 is the API of a made-up infrastructure provider, built on Cluster API's own types.
//
// +groupName=infrastructure.cluster.x-k8s.io
package v1alpha1

import (
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
)

// EdgeCluster is the infrastructure of one cluster.
type EdgeCluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec EdgeClusterSpec `json:"spec,omitzero,omitempty"`
}

// EdgeClusterSpec says where a cluster runs.
type EdgeClusterSpec struct {
	// +immutable:default=main
	Site string `json:"site,omitempty"`

	// The provider fills this in once the load balancer is up.
	// +immutable:mode=setOnce,emptyIsAbsent=true
	ControlPlaneEndpoint clusterv1.APIEndpoint `json:"controlPlaneEndpoint,omitzero,omitempty"`
}

// EdgeMachineTemplate is what machines are made from.
//
// +kubebuilder:metadata:annotations="yurtgate.io/cluster-api-dry-run=true"
type EdgeMachineTemplate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec EdgeMachineTemplateSpec `json:"spec"`
}

// EdgeMachineTemplateSpec holds the template.
type EdgeMachineTemplateSpec struct {
	Template EdgeMachineTemplateResource `json:"template"`
}

// EdgeMachineTemplateResource is a machine's metadata, which may change, and its spec, which may not.
type EdgeMachineTemplateResource struct {
	ObjectMeta clusterv1.ObjectMeta `json:"metadata,omitzero,omitempty"`

	// +immutable
	Spec EdgeMachineSpec `json:"spec"`
}

// EdgeMachineSpec describes one machine.
type EdgeMachineSpec struct {
	Image    string             `json:"image"`
	DiskSize *resource.Quantity `json:"diskSize,omitempty"`
}
