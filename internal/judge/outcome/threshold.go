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

// Fails reports whether a finding is at or above the threshold. One that the baseline knows does not count.
func (r *Report) Fails(threshold Threshold) bool {
	return threshold != Never && slices.ContainsFunc(r.Findings, func(f Finding) bool {
		return f.Status != Known && Rank(f.Action) <= Rank(policy.Action(threshold))
	})
}
