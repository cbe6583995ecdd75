package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/policy"
)

var markTexts = map[outcome.Mark]string{
	outcome.NamesNothing: "names nothing that exists",
	outcome.NeverExpires: "never expires",
	outcome.ExpiresSoon:  fmt.Sprintf("expires within %d days", outcome.SoonDays),
}

// entry is an exemption of one rule in one source.
type entry struct {
	note
	Cluster, Pool string
	Marks         []string
}

func newEntry(subject, cluster, whyUncounted string, e outcome.Exemption) entry {
	hides := "hides " + counted(e.Hides, "finding")
	if whyUncounted != "" && !e.Expired {
		hides = "what it hides is unknown: " + whyUncounted
	}
	listed := entry{note: note{subject, exemptionText(e.Exemption) + "; " + hides}, Cluster: cluster, Pool: e.Pool}
	for _, mark := range e.Marks {
		listed.Marks = append(listed.Marks, markTexts[mark])
	}
	return listed
}

func (o overview) exemptionNotes() (notes []note) {
	for _, e := range o.Exemptions {
		notes = append(notes, note{e.Subject, outcome.JoinPresent("; ", e.Text, strings.Join(e.Marks, "; "))})
	}
	return notes
}

func exemptionText(e policy.Exemption) string {
	state := cmp.Or(labelled("active until", e.Expires), "active")
	if e.Expired {
		state = "expired " + e.Expires
	}
	facts := outcome.JoinPresent(", ", state, labelled("ticket", e.Ticket), labelled("approved by", e.Approver))
	return fmt.Sprintf("%s: %s (%s)", selectorText(e), e.Reason, facts)
}

func selectorText(e policy.Exemption) string {
	return outcome.JoinPresent(", ", labelled("pool", e.Pool), labelled("node", e.Node), labelled("user", e.User), labelled("group", e.Group))
}

// ofEntries joins what each entry of an exempted finding says.
func ofEntries(f outcome.Finding, text func(policy.Exemption) string) string {
	var texts []string
	for _, e := range f.Exemptions {
		texts = append(texts, text(e))
	}
	return outcome.JoinPresent("; ", texts...)
}

// excuse says by which entries a finding is exempted, and whether its request needs them.
func excuse(f outcome.Finding) string {
	return outcome.JoinPresent("; ", "exempted for "+ofEntries(f, exemptionText), f.Reason)
}

// exemptionTally is empty unless something is exempted.
func (o overview) exemptionTally() (tally string) {
	if len(o.Exempted) > 0 {
		tally = fmt.Sprintf(" %s exempted.", counted(len(o.Exempted), "finding"))
	}
	switch o.passedByExemption {
	case 0:
		return tally
	case 1:
		return tally + " 1 request passes only by an exemption."
	}
	return fmt.Sprintf("%s %d requests pass only by an exemption.", tally, o.passedByExemption)
}
