package outcome

import (
	"fmt"
	"slices"

	"github.com/yurtgate/yurtgate/internal/policy"
)

// Threshold is the weakest action that fails a run.
type Threshold string

// Never is the threshold that no finding reaches.
const Never Threshold = "never"

// ParseThreshold reads the value of --fail-on.
func ParseThreshold(text string) (Threshold, error) {
	if threshold := Threshold(text); threshold == Never || slices.Contains(policy.Actions, policy.Action(text)) {
		return threshold, nil
	}
	return "", fmt.Errorf("unknown threshold %q: use deny, warn, dryrun or never", text)
}

// Blocks reports whether a finding is at or above the threshold. One that the baseline knows does not count.
func (t Threshold) Blocks(f Finding) bool {
	return t != Never && f.Status != Known && Rank(f.Action) <= Rank(policy.Action(t))
}

// Fails reports whether some finding blocks.
func (r *Report) Fails(threshold Threshold) bool {
	return slices.ContainsFunc(r.Findings, threshold.Blocks)
}
