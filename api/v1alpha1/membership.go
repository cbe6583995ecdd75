package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// The values of spec.format.
const (
	// Format marks the record of a pool, as this release reads and writes it.
	Format = 1
	// FormatHistory marks what remains of a deleted pool's record while Node
	// objects that were in the pool still exist. To the rules it is a missing record.
	FormatHistory = -1
)

// NodePoolMembership is what the rules know about the NodePool of the same name.
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:printcolumn:name="Type",type=string,JSONPath=".spec.pool.type"
// +kubebuilder:printcolumn:name="Nodes",type=integer,JSONPath=".spec.count"
// +kubebuilder:printcolumn:name="Guarded",type=boolean,JSONPath=".spec.guarded"
// +kubebuilder:printcolumn:name="Terminating",type=boolean,JSONPath=".spec.pool.terminating"
// +kubebuilder:printcolumn:name="Format",type=integer,JSONPath=".spec.format"
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
type NodePoolMembership struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec MembershipSpec `json:"spec"`
}

// MembershipSpec is laid out so that a rule reads single leaves by key.
// It is atomic, or managedFields would repeat every member.
// +structType=atomic
type MembershipSpec struct {
	// Format versions this layout, and is 1. A record of any other format counts as missing. It is -1 in what
	// remains of a deleted pool's record while former members exist.
	Format int `json:"format"`
	// Pool holds the pool's stored facts, among them the fields that a write through an older version would lose.
	Pool PoolFacts `json:"pool"`
	// Guarded is true once a deletion cannot skip the finalizer, or where no
	// finalizer is in use. Until then the pool's deletion is refused.
	Guarded bool `json:"guarded"`
	// GuardedVersion limits Guarded to one resourceVersion of the pool. After any later write,
	// the pool may have been without its finalizer for a moment.
	GuardedVersion string `json:"guardedVersion,omitempty"`
	// Closed limits how long a terminating pool refuses joins. Without it there is no limit.
	Closed *Closure `json:"closed,omitempty"`
	// FinalizerExpected is true while the controller keeps a finalizer on pools. One that
	// lacks it is then not guarded, even if the controller has stopped and cannot say so.
	FinalizerExpected bool `json:"finalizerExpected,omitempty"`
	// Count is the number of nodes in the pool. The rules do not trust a record whose count is negative.
	Count int `json:"count"`
	// Sample names the first three members in sorted order, for messages.
	Sample []string `json:"sample,omitempty"`
	// Members is keyed by node name.
	Members map[string]Member `json:"members,omitempty"`
	// Departed maps the names of Node objects that were members, and still exist, to their UIDs.
	Departed map[string]string `json:"departed,omitempty"`
	// CountOnly is true if the spec would pass 1 MiB, which takes 2,500 nodes or more. Members then has only those
	// that were in another pool. The pool's deletion is still refused, but a move out of it may go unnoticed.
	CountOnly bool `json:"countOnly,omitempty"`
	// YurthubObserved is true when yurthub's pods were looked for, so that a
	// member without a working mode is known to have no pod.
	YurthubObserved bool `json:"yurthubObserved,omitempty"`

	// Deprecated: Unpublished was never stored, and nothing reads it.
	Unpublished bool `json:"-"`
}

// Closure is the time for which joins are refused. The controller keeps extending it, so a
// record that nobody maintains cannot keep nodes out of a later pool of the same name.
type Closure struct {
	// Since starts afresh after a gap, and when the pool gains its first node or loses its last.
	Since metav1.MicroTime `json:"since"`
	// Until is when joins are admitted again, unless the controller extends it.
	Until metav1.MicroTime `json:"until"`
}

// PoolFacts are a NodePool's fields as its stored API version holds them.
type PoolFacts struct {
	// UID is the pool's. If a pool that is being deleted has another, the record is stale and the deletion is refused.
	UID string `json:"uid,omitempty"`
	// StoredVersion is the version alone, such as v1beta2.
	StoredVersion string `json:"storedVersion"`
	// Type is spec.type, or Edge where that is absent.
	Type string `json:"type"`
	// Terminating is true while the pool is being deleted.
	Terminating bool `json:"terminating,omitempty"`
	// Labels are the pool's own, from its metadata. A controller before 0.3.0 leaves them out.
	Labels map[string]string `json:"labels,omitempty"`
	// Claims are the keys that the pool sets on its nodes, sorted: "label tier", "taint gpu:NoSchedule".
	Claims []string `json:"claims,omitempty"`
	// ClaimBytes is how much of a node's annotations the pool takes: its own, and OpenYurt's list of all that it sets.
	ClaimBytes int `json:"claimBytes,omitempty"`

	HostNetwork             bool              `json:"hostNetwork,omitempty"`
	InterConnectivity       bool              `json:"interConnectivity,omitempty"`
	EnableLeaderElection    bool              `json:"enableLeaderElection,omitempty"`
	LeaderElectionStrategy  string            `json:"leaderElectionStrategy,omitempty"`
	LeaderReplicas          int32             `json:"leaderReplicas,omitempty"`
	LeaderNodeLabelSelector map[string]string `json:"leaderNodeLabelSelector,omitempty"`
	PoolScopeMetadata       []ScopedResource  `json:"poolScopeMetadata,omitempty"`
}

// ScopedResource is an item of a NodePool's spec.poolScopeMetadata.
type ScopedResource struct {
	Group    string `json:"group,omitempty"`
	Version  string `json:"version,omitempty"`
	Resource string `json:"resource,omitempty"`
}

// Member is one node of a pool.
type Member struct {
	// UID is the Node's.
	UID string `json:"uid,omitempty"`
	// SeenIn names another pool that this very Node object has been in. Only registering the node again clears it.
	SeenIn string `json:"seenIn,omitempty"`
	// Yurthub is the working mode of the node's yurthub pod, or empty if it has none.
	Yurthub string `json:"yurthub,omitempty"`
}

// NodePoolMembershipList is a list of records.
// +kubebuilder:object:root=true
type NodePoolMembershipList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []NodePoolMembership `json:"items"`
}
