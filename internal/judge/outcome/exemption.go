package outcome

import (
	"time"

	"github.com/yurtgate/yurtgate/internal/policy"
)

// Exemption is an entry of a rule, and what it came to in one run.
type Exemption struct {
	policy.Exemption
	// Hides counts the exempted findings that it covers.
	Hides int    `json:"hides"`
	Marks []Mark `json:"marks,omitempty"`
}

// WhyUncounted says why a run cannot tell what one of the rule's entries hides, or is "".
func (r Rule) WhyUncounted(entry policy.Exemption, command string) string {
	switch {
	case command != "check" && (entry.NeedsARequest() || r.Status == AdmissionOnly):
		return "it applies to requests, which an audit does not see"
	case r.Status == Lifted || r.Status == NotEvaluated:
		return "its rule is " + string(r.Status)
	}
	return ""
}

// Mark is a reason to look at an entry again.
type Mark string

// The marks.
const (
	NamesNothing Mark = "names-nothing"
	NeverExpires Mark = "never-expires"
	ExpiresSoon  Mark = "expires-soon"
)

// SoonDays is how far ahead an expiry is marked.
const SoonDays = 14

// lifetimeYears is past any real deadline: people write the year 9999 for "never".
const lifetimeYears = 100

// ExpiryMarks says how an entry's end stands at a time.
func ExpiryMarks(entry policy.Exemption, now time.Time) []Mark {
	end, hasEnd := entry.End()
	switch {
	case !hasEnd || end.After(now.AddDate(lifetimeYears, 0, 0)):
		return []Mark{NeverExpires}
	case !entry.Expired && !end.After(now.AddDate(0, 0, SoonDays)):
		return []Mark{ExpiresSoon}
	}
	return nil
}
