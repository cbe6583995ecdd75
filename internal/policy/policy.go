// Package policy holds the words that rules are described in. Its subpackages load, build, test and evaluate them.
package policy

// Action is what Gatekeeper does about a violation.
type Action string

// The actions, from strongest to weakest.
const (
	Deny   Action = "deny"
	Warn   Action = "warn"
	Dryrun Action = "dryrun"
)

// Actions lists them in that order.
var Actions = []Action{Deny, Warn, Dryrun}

// Exemption is an entry of a constraint's exemptions parameter.
type Exemption struct {
	Pool    string `json:"pool,omitempty"`
	Node    string `json:"node,omitempty"`
	User    string `json:"user,omitempty"`
	Group   string `json:"group,omitempty"`
	Reason  string `json:"reason"`
	Expires string `json:"expires,omitempty"`
	Expired bool   `json:"expired"`
}

// Annotations of a ConstraintTemplate. Reports read ours on a constraint too, where they win.
const (
	TitleAnnotation    = "metadata.gatekeeper.sh/title"
	SyncDataAnnotation = "metadata.gatekeeper.sh/requires-sync-data"
	SeverityAnnotation = "yurtgate.io/severity"
	WayOutAnnotation   = "yurtgate.io/way-out"
)
