package policy

import (
	"strings"
	"time"
)

// Exemption is an entry of a constraint's exemptions parameter.
type Exemption struct {
	Pool     string `json:"pool,omitempty"`
	Node     string `json:"node,omitempty"`
	User     string `json:"user,omitempty"`
	Group    string `json:"group,omitempty"`
	Reason   string `json:"reason"`
	Ticket   string `json:"ticket,omitempty"`
	Approver string `json:"approver,omitempty"`
	Expires  string `json:"expires,omitempty"`
	Expired  bool   `json:"expired"`
}

// NeedsARequest is true of an entry that names who asks, which an audit does not know.
func (e Exemption) NeedsARequest() bool {
	return e.User != "" || e.Group != ""
}

// End is when the entry expires. As in the Rego, a date that cannot be read lies in the past.
func (e Exemption) End() (end time.Time, hasEnd bool) {
	end, _ = time.Parse(time.RFC3339, strings.ToUpper(e.Expires))
	return end, e.Expires != ""
}
