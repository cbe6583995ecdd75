package policy

// Level says how much of the default rules a cluster enforces.
type Level string

// The levels.
const (
	// Whole means that every default rule and every webhook is as a deny install has it, or stricter.
	Whole Level = "whole"
	// Lowered means that some of them are weaker.
	Lowered Level = "lowered"
	// Off means that no default rule denies, or that none of our webhooks is in use.
	Off Level = "off"
	// Unknown means that it was not recorded, or that a part could not be read.
	Unknown Level = "unknown"
)

// Enforcement is how a cluster was set up to enforce the rules at one moment.
type Enforcement struct {
	Level Level `json:"level"`
	// Reasons say why the level is not Whole.
	Reasons []string `json:"reasons,omitempty"`
	// Webhooks gives each of ours as on, lifted, missing or altered. It is nil if they could not be read.
	Webhooks map[string]string `json:"webhooks,omitempty"`
	// BreakGlass names the webhooks and the rules that it has switched off.
	BreakGlass []string `json:"breakGlass,omitempty"`
	// Rules are the installed ones, whatever the audit judged by. It is nil if they could not be read.
	Rules []EnforcedRule `json:"rules,omitzero"`
}

// EnforcedRule is an installed constraint. Its Action is that at admission, and empty if it takes no part there.
type EnforcedRule struct {
	Name   string `json:"name"`
	Kind   string `json:"kind"`
	Action Action `json:"action"`
}

// Doctor marks its dry runs with a field manager, or a deletion with a grace period.
// rego/lib/finding.rego then starts a message with ProbePrefix.
const (
	ProbeManager     = "yurtgate-doctor"
	ProbeGracePeriod = 7357
	ProbePrefix      = "Doctor's probe: "
)
