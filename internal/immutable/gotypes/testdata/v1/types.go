// +groupName=example.com
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

type Machine struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec MachineSpec `json:"spec"`
}

type MachineSpec struct {
	// +immutable
	Placement `json:",inline"`
	Identity  `json:",inline"`

	// +immutable
	ImageName string `json:"image"`
	// +k8s:immutable
	Arch string `json:"arch"`
	// +k8s:immutable
	ProviderID *string `json:"providerID,omitempty"`
	// +immutable:mode=appendOnly,compare=set
	Keys []string `json:"keys,omitempty"`

	Root *Disk `json:"root,omitempty"`
	// +listType=map
	// +listMapKey=name
	Disks  []Disk `json:"disks,omitempty"`
	Spares []Disk `json:"spares,omitempty"`

	Owner *Identity `json:"owner,omitempty"`
	Note  string    `json:"note,omitempty"`
}

type Placement struct {
	Zone string `json:"zone"`
}

// +immutable:mode=setOnce
type Identity struct {
	Serial string `json:"serial,omitempty"`
}

type Disk struct {
	Name string `json:"name"`
	// +immutable:compare=quantity,default=10Gi
	Size string `json:"size,omitempty"`
}

// +immutable
type Snapshot struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   Placement `json:"spec"`
	Status Placement `json:"status"`
}
