package reporttest

import (
	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/policy"
)

// Month is an audit with the period of the 30 days before it, in which something of every kind happened.
func Month() *outcome.Report {
	const days = 30
	var history outcome.History
	for ago := 1; ago <= days; ago++ {
		if ago != 18 && ago != 19 {
			history = append(history, auditOfDay(ago))
		}
	}
	r := auditOfDay(0)
	r.Trace(history)
	r.Review(history, r.Time().AddDate(0, 0, -days))
	return r
}

func auditOfDay(ago int) *outcome.Report {
	findings := 5
	if ago == 12 {
		findings++
	}
	r := Fleet(findings)
	source := &r.Summary.Sources[0]
	source.Time = source.Time.AddDate(0, 0, -ago)
	enforcement := &policy.Enforcement{Level: policy.Whole, Rules: []policy.EnforcedRule{{Name: "node-role", Action: policy.Deny}}}
	source.Enforcement = enforcement
	switch {
	case ago >= 28:
		source.Enforcement, r.Exempted = nil, nil
	case ago == 20:
		source.Unread = "connection refused"
	case ago == 12:
		enforcement.Level = policy.Off
		enforcement.Reasons = []string{"break-glass has switched off nodes.yurtgate.io"}
	case ago == 10 || ago == 11:
		enforcement.Level = policy.Lowered
		enforcement.Reasons = []string{"node-role is lowered to dryrun"}
		enforcement.Rules[0].Action = policy.Dryrun
	case ago < 7:
		WithExempted(r)
	}
	return r
}

// WithExempted has an entry hide the first finding.
func WithExempted(r *outcome.Report) *outcome.Report {
	f := r.Findings[0]
	entry := policy.Exemption{Node: f.Name, Reason: "site merger", Ticket: "OPS-7", Approver: "policy-team"}
	f.Status = outcome.Exempted
	f.Exemptions = []policy.Exemption{entry}
	r.Findings = r.Findings[1:]
	r.Exempted = append(r.Exempted, f)
	rule := &r.Summary.Sources[0].Rules[0]
	rule.Exemptions = append(rule.Exemptions, outcome.Exemption{Exemption: entry, Hides: 1, Marks: []outcome.Mark{outcome.NeverExpires}})
	return r
}
