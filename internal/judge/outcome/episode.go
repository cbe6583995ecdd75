package outcome

import (
	"cmp"
	"slices"
	"time"
)

// Open is the status of an episode whose finding the last audit still has.
const Open Status = "open"

// Episode is a finding from the audit that first had it to the one that showed it gone. One that comes back is another.
// Its Status is Open, Fixed, Exempted, or Unchecked if no later audit could tell.
type Episode struct {
	Finding
	// Opened is zero if it was open before the period, or in the first audit that there is.
	Opened time.Time `json:"opened,omitzero"`
	// Closed is zero unless it was fixed or exempted.
	Closed time.Time `json:"closed,omitzero"`

	lastSeen audit
}

// episodesOf follows the findings through one cluster's audits, and keeps those that had not closed by some time.
func episodesOf(audits []audit, since time.Time) []Episode {
	var open, closed []Episode
	for i, a := range audits {
		fresh := newLedger(a.FindingsOf(a.source))
		hidden := newLedger(a.ExemptedOf(a.source))
		var stillOpen []Episode
		for _, e := range open {
			e.follow(a, fresh, hidden)
			if e.Closed.IsZero() {
				stillOpen = append(stillOpen, e)
			} else if !e.Closed.Before(since) {
				closed = append(closed, e)
			}
		}
		open = stillOpen
		for _, findings := range fresh {
			for _, f := range findings {
				e := Episode{}
				e.seen(f, a)
				if i > 0 && !a.source.Time.Before(since) {
					e.Opened = a.source.Time
				}
				open = append(open, e)
			}
		}
	}
	episodes := slices.Concat(closed, open)
	slices.SortFunc(episodes, func(a, b Episode) int {
		return cmp.Or(a.Opened.Compare(b.Opened), compareFindings(a.Finding, b.Finding), a.Closed.Compare(b.Closed))
	})
	return episodes
}

func (e *Episode) seen(f Finding, a audit) {
	e.Finding = f
	e.lastSeen = a
	e.Status = Open
	// What was right to run then may do harm now.
	e.Command = ""
}

// follow takes the episode's finding out of an audit's open or exempted ones, or else asks what became of it.
func (e *Episode) follow(a audit, fresh, hidden ledger) {
	var found Finding
	isThis := func(f Finding) bool {
		found = f
		return f.Is(e.Finding)
	}
	switch {
	case fresh.take(e.Finding, isThis):
		e.seen(found, a)
	case hidden.take(e.Finding, isThis):
		e.seen(found, a)
		e.Status = Exempted
	case a.source.Evidence.Sightings != nil:
		e.Status, e.Reason = a.fateOf(e.Finding, e.lastSeen.Report)
	default:
		e.Status, e.Reason = a.storedFateOf(e.Finding, e.lastSeen.source)
	}
	if e.Status == Fixed || e.Status == Exempted {
		e.Closed = a.source.Time
	}
}

// storedFateOf is fateOf for a stored audit, which does not say which objects it saw. So its rule must have seen them all.
func (a audit) storedFateOf(old Finding, before Source) (Status, string) {
	now := a.source
	rule := now.Rule(old.RuleKey())
	reason := cmp.Or(now.whyNotRun(old.RuleKey(), before), now.mayHaveMissed(old, before, a.Summary.Command))
	switch {
	case reason != "":
		return Unchecked, reason
	case old.Root != "" && !slices.Contains(now.Roots, old.Root):
		return Unchecked, "its root was not built"
	case !rule.sawEverything():
		return Unchecked, "its rule matches only some objects"
	case a.mayHide(old):
		return Unchecked, "an exemption may hide it, which an earlier release did not record"
	}
	return Fixed, Repaired + ", or " + Gone
}
