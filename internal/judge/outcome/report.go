// Package outcome holds what an audit or a check found, in the shape that `-o json` prints and a baseline is stored in.
package outcome

import (
	"encoding/json"
	"time"

	"github.com/yurtgate/yurtgate/internal/policy"
)

// Format is the value of summary.format that this release writes.
const Format = 1

// Report is the JSON document that `-o json` prints and `--baseline` reads.
type Report struct {
	Summary  Summary   `json:"summary"`
	Findings []Finding `json:"findings"`
	// Exempted holds what only an exemption keeps from being a finding. It is nil in a report of 0.1.0 or 0.2.0.
	Exempted []Finding `json:"exempted"`
	// Fixed holds the baseline's findings that this run looked for and did not find.
	Fixed []Finding `json:"fixed,omitempty"`
	// Unchecked holds those that it could not look for.
	Unchecked []Finding `json:"unchecked,omitempty"`
	// Effects is nil unless a change was judged.
	Effects []Effect `json:"effects,omitzero"`
}

// Summary is the evidence of what was judged, and by which rules.
type Summary struct {
	Format int `json:"format"`
	// Command is audit or check.
	Command     string   `json:"command"`
	PackVersion string   `json:"packVersion"`
	Sources     []Source `json:"sources"`
	// Baseline is set by Compare.
	Baseline *Comparison `json:"baseline,omitempty"`
	// Trend is set by Trace.
	Trend *Trend `json:"trend,omitempty"`
	// Period is set by Review.
	Period *Period `json:"period,omitempty"`
}

// Comparison counts the findings by how they stand against a baseline.
type Comparison struct {
	New   int `json:"new"`
	Known int `json:"known"`
	Fixed int `json:"fixed"`
	// Exempted counts the baseline's findings that an exemption hides now.
	Exempted int `json:"exempted"`
	// Unchecked counts the baseline's findings that this run could not look for.
	Unchecked int `json:"unchecked"`
}

// Status is how a finding stands against a baseline.
type Status string

// The statuses. Without a baseline an open finding has none.
const (
	New       Status = "new"
	Known     Status = "known"
	Fixed     Status = "fixed"
	Unchecked Status = "unchecked"
	Exempted  Status = "exempted"
)

// Source is one cluster, or one set of input files.
type Source struct {
	// Cluster is the kubeconfig context, and empty for files.
	Cluster string    `json:"cluster,omitempty"`
	Inputs  []string  `json:"inputs,omitempty"`
	Time    time.Time `json:"time"`
	// Unread is why the source could not be read. Nothing is known about it then.
	Unread string `json:"unread,omitempty"`
	// Objects counts what was judged, by kind.
	Objects map[string]int `json:"objects"`
	// Pools names every NodePool that was read, sorted.
	Pools []string `json:"pools,omitempty"`
	// Policy says where the rules came from: embedded or installed, then the paths of --policy.
	Policy []string `json:"policy,omitempty"`
	Rules  []Rule   `json:"rules"`
	// Enforcement is set by an audit of a cluster.
	Enforcement *policy.Enforcement `json:"enforcement,omitempty"`
	// PassedByExemption counts the requests that would be refused but for an exemption.
	PassedByExemption int `json:"passedByExemption,omitempty"`
	// NotEvaluated names the checks that the input held no data for.
	NotEvaluated []Gap `json:"notEvaluated,omitempty"`
	// Roots names the folders that were built.
	Roots   []string  `json:"roots,omitempty"`
	Skipped []Skipped `json:"skipped,omitempty"`
	// Evidence is for Compare, and too large to store.
	Evidence Evidence `json:"-"`
}

// Skipped is an object, a file or a folder of the input that no rule has seen.
type Skipped struct {
	File       string `json:"file"`
	Line       int    `json:"line,omitempty"`
	Root       string `json:"root,omitempty"`
	APIVersion string `json:"apiVersion,omitempty"`
	Kind       string `json:"kind,omitempty"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name,omitempty"`
	Reason     string `json:"reason"`
}

// Gap is a check that could not be made.
type Gap struct {
	// Rule is empty where no rule has seen the thing that Check names.
	Rule  string `json:"rule"`
	Check string `json:"check"`
	// Needs is the data that was missing.
	Needs string `json:"needs"`
}

// Finding is one violation of one rule by one object.
type Finding struct {
	Rule     string        `json:"rule"`
	RuleKind string        `json:"ruleKind,omitempty"`
	Action   policy.Action `json:"action"`
	// Severity is critical, high, medium, low or info.
	Severity   string `json:"severity"`
	Cluster    string `json:"cluster"`
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace"`
	Name       string `json:"name"`
	Pool       string `json:"pool"`
	Message    string `json:"message"`
	// Details is whatever the template returned, so it has no one shape.
	Details json.RawMessage `json:"details"`
	File    string          `json:"file"`
	Line    int             `json:"line"`
	// WayOut says how to clear this finding. Command does so, where one is safe and the object is a stored one.
	WayOut  string `json:"wayOut,omitempty"`
	Command string `json:"command,omitempty"`
	// Root is the folder that the object was built from, and Unit the Flux or Argo CD object that deploys it.
	Root string `json:"root,omitempty"`
	Unit string `json:"unit,omitempty"`
	// Because says why a deployer would delete the object, where that is not plain from the change.
	Because string `json:"because,omitempty"`
	Status  Status `json:"status,omitempty"`
	// Reason says why a finding of the baseline is fixed or unchecked, or that a request needs its exemption.
	Reason string `json:"reason,omitempty"`
	// Exemptions are the entries that hide an exempted finding. Each would do so alone.
	Exemptions []policy.Exemption `json:"exemptions,omitempty"`
}

// Effect is something that an admitted change would do to one stored object. It is no verdict.
type Effect struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
	Pool      string `json:"pool"`
	Root      string `json:"root,omitempty"`
	Message   string `json:"message"`
	// Summary leaves out what is particular to the object, so that like effects share it.
	Summary string `json:"summary"`
	// Disruptive marks one that evicts pods, or takes from a node what it needs.
	Disruptive bool          `json:"disruptive"`
	Details    EffectDetails `json:"details"`
}

// EffectDetails is an effect for machines.
type EffectDetails struct {
	// Change is gain, lose, change, take-over or return for an attribute, violate or harsher for a rule,
	// select, deselect or reselect for a YurtAppSet, and keep.
	Change string `json:"change"`
	// Attribute is label, annotation or taint. A taint's Key ends in its effect, as in "gpu:NoSchedule".
	Attribute string `json:"attribute,omitempty"`
	Key       string `json:"key,omitempty"`
	Rule      string `json:"rule,omitempty"`
	// From and To are the attribute's values, or the rule's actions. They are nil for none.
	From *string `json:"from,omitempty"`
	To   *string `json:"to,omitempty"`
}
