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
