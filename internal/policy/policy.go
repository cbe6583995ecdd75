// Package policy holds the words that rules are described in. Its subpackages load, build, test and evaluate them.
package policy

import "strings"

// KindPrefix starts the kind of every constraint that yurtgate ships.
const KindPrefix = "Yurtgate"

// KindOf turns the prefix Yurtgate and the id pool-occupied into YurtgatePoolOccupied.
func KindOf(prefix, id string) string {
	for word := range strings.FieldsFuncSeq(id, func(r rune) bool { return r == '-' }) {
		prefix += strings.ToUpper(word[:1]) + word[1:]
	}
	return prefix
}

// OptionalRules is the folder of the pack's rules that are off by default. Each has a component there, with its constraint.
const OptionalRules = "deploy/components/rules"

// LiftedName is what break-glass has a constraint match, so that it matches nothing.
const LiftedName = "break-glass"

// Severities lists how much a rule can matter, from most to least.
var Severities = []string{"critical", "high", "medium", "low", "info"}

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

// Cause is how to clear the findings whose details.cause is one of some ids.
type Cause struct {
	IDs    []string `json:"ids"`
	WayOut string   `json:"wayOut"`
	// Command clears such a finding of a stored object, and loses nothing. It may hold <name> and <details.KEY>.
	Command string `json:"command,omitempty"`
}

// Needs is what a rule depends on, beyond the request.
type Needs struct {
	// Each of these names the check that comes to nothing without some data, so that a report can say that it was not made.
	Records string `json:"records,omitempty"`
	Pods    string `json:"pods,omitempty"`
	Members string `json:"members,omitempty"`
	State   string `json:"state,omitempty"`
	// Pools names the check of an audit that would take unknown pools for missing ones.
	Pools string `json:"pools,omitempty"`
	// OnlyWithState is true if the rule would take an unknown state for an empty one.
	OnlyWithState bool `json:"onlyWithState,omitempty"`
	// SyncsGuardPools is true if the rule looks other objects up only to refuse a pool's deletion.
	// It then runs with whichever of them are known, and only a deletion misses the rest.
	SyncsGuardPools bool `json:"syncsGuardPools,omitempty"`

	// JobToDeny and JobToAudit are the controller's jobs that must run while the rule denies, or is audited.
	JobToDeny  string `json:"jobToDeny,omitempty"`
	JobToAudit string `json:"jobToAudit,omitempty"`
	// UnguardedJob says what can go wrong if JobToDeny runs while the rule does not deny.
	UnguardedJob string `json:"unguardedJob,omitempty"`
	// Refuses is the forbidden request by which doctor proves the rule.
	Refuses string `json:"refuses,omitempty"`
}

// InstalledActionAnnotation is on a default constraint whose file is weaker than a deny install
// makes it, because it must not deny without a job of the controller. The command line judges as that install.
const InstalledActionAnnotation = "yurtgate.io/installed-action"

// Annotations of a ConstraintTemplate. Reports read ours on a constraint too, where they win.
const (
	TitleAnnotation    = "metadata.gatekeeper.sh/title"
	SyncDataAnnotation = "metadata.gatekeeper.sh/requires-sync-data"
	// RuleAnnotation holds the id of a rule that `yurtgate rule build` wrote.
	RuleAnnotation     = "yurtgate.io/rule"
	SeverityAnnotation = "yurtgate.io/severity"
	// AdmissionOnlyAnnotation is "true" on a template that can find nothing in a stored object.
	AdmissionOnlyAnnotation = "yurtgate.io/admission-only"
	// AuditOnlyAnnotation is "true" on a template that refuses no request.
	AuditOnlyAnnotation = "yurtgate.io/audit-only"
	// NeedsAnnotation holds Needs as JSON.
	NeedsAnnotation = "yurtgate.io/needs"
	// CausesAnnotation holds a JSON list of Cause.
	CausesAnnotation = "yurtgate.io/causes"
	WayOutAnnotation = "yurtgate.io/way-out"
)
