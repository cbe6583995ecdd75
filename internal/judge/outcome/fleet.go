package outcome

import (
	"time"

	"github.com/yurtgate/yurtgate/internal/policy"
)

// Fleet is the JSON document that `status -o json` prints. Its summary and findings are an audit's.
type Fleet struct {
	Summary Summary `json:"summary"`
	// Only names the pool that the pools, findings and events are limited to.
	Only string `json:"only,omitempty"`
	// Pools ends with one without a name if some nodes are in no pool.
	Pools     []Pool    `json:"pools"`
	Findings  []Finding `json:"findings"`
	Exempted  []Finding `json:"exempted"`
	Admission Admission `json:"admission"`
}

// Pool is a NodePool, or a name that nodes carry although no NodePool has it.
type Pool struct {
	Name        string `json:"name"`
	Type        string `json:"type,omitempty"`
	Missing     bool   `json:"missing,omitempty"`
	Terminating bool   `json:"terminating,omitempty"`
	// Members is nil where the input held no Nodes.
	Members []Member `json:"members"`
	// Findings counts those of the pool and of its members.
	Findings map[policy.Action]int `json:"findings"`
}

// Member is a node of a pool.
type Member struct {
	Name string `json:"name"`
	// Ready is True, False or Unknown.
	Ready    string `json:"ready"`
	Cordoned bool   `json:"cordoned,omitempty"`
	// Operation is a conversion or a revert that has begun and not ended.
	Operation  string                `json:"operation,omitempty"`
	Attributes AttributeState        `json:"attributes,omitempty"`
	Findings   map[policy.Action]int `json:"findings"`
}

// AttributeState is empty for a node that has what its pool sets.
type AttributeState string

// Why a node may lack its pool's labels, annotations or taints.
const (
	AttributesWaiting    AttributeState = "waiting"
	AttributesUnreadable AttributeState = "unreadable"
)

// Admission sums up Gatekeeper's admission events.
type Admission struct {
	// Unread is why nothing is known of them.
	Unread string `json:"unread,omitempty"`
	// Since is the time of the oldest, of any constraint. It is zero if there is none.
	Since  time.Time        `json:"since,omitzero"`
	Events []AdmissionEvent `json:"events"`
}

// AdmissionEvent is all that one rule held against one user's requests for one object.
type AdmissionEvent struct {
	Rule   string        `json:"rule"`
	Action policy.Action `json:"action"`
	// User is empty where Kubernetes has combined events and dropped their users.
	User      string `json:"user"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
	// Count is that of verdicts. A request gets one for each webhook that sends it to Gatekeeper.
	Count int `json:"count"`
	// Repeats is the part of Count that may be other users': an event keeps only the first to get its message.
	Repeats int `json:"repeats"`
	// Last and Message are those of the latest request.
	Last    time.Time `json:"last"`
	Message string    `json:"message"`
}
