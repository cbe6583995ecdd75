// Package reporttest builds reports for the tests of the output formats.
package reporttest

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/report"
)

// Hostile is text that some format would run, were it not escaped.
const Hostile = "=1+1 </script><img src=x onerror=\"document.title='ran'\"> ]]> [a](b) @team | `c` \x1b[2J\u009b\u202e\r\n# d"

var rules = []outcome.Rule{
	{
		Name:     "node-pool-fixed",
		Action:   policy.Deny,
		Severity: "critical",
		Title:    "A node keeps its pool",
		WayOut:   "Drain and delete the Node, then join it again.",
	},
	{
		Name:     "node-role",
		Action:   policy.Deny,
		Severity: "high",
		Title:    "A node's role fits its pool",
		WayOut:   "Set the edge worker label to match the pool's type.",
	},
	{
		Name:     "pool-type-label",
		Action:   policy.Warn,
		Severity: "low",
		Title:    "The type label is true",
		WayOut:   "Set the label to the pool's type, in lower case.",
	},
	{
		Name:     "node-yurthub",
		Action:   policy.Dryrun,
		Severity: "medium",
		Title:    "Members run yurthub",
		WayOut:   "Read the conversion Job's log, then convert the node again.",
	},
}

// Fleet is a sorted audit of the cluster "east", with as many findings as asked for.
func Fleet(findings int) *outcome.Report {
	source := outcome.Source{
		Cluster: "east",
		Time:    time.Date(2026, time.January, 5, 8, 0, 0, 0, time.UTC),
		Objects: map[string]int{"Node": findings + 10, "NodePool": 500},
		Rules:   append([]outcome.Rule{{Name: "pool-spec", Action: policy.Deny, Severity: "high"}}, rules...),
	}
	for i := range source.Rules {
		source.Rules[i].Status = outcome.Checked
		source.Rules[i].Matched = findings + 10
	}
	for i := range 500 {
		source.Pools = append(source.Pools, fmt.Sprintf("site-%03d", i))
	}
	r := &outcome.Report{Summary: outcome.Summary{
		Format:      outcome.Format,
		Command:     "audit",
		PackVersion: "0.1.0",
		Sources:     []outcome.Source{source},
	}}
	random := rand.New(rand.NewPCG(1, 1))
	for i := range findings {
		rule := rules[i%len(rules)]
		name := fmt.Sprintf("node-%05d", i)
		r.Findings = append(r.Findings, outcome.Finding{
			Rule: rule.Name, Action: rule.Action, Severity: rule.Severity, Cluster: "east",
			APIVersion: "v1", Kind: "Node", Name: name, Pool: source.Pools[random.IntN(1+random.IntN(1+random.IntN(500)))],
			Message: fmt.Sprintf("Node %q breaks %s.", name, rule.Name), Details: []byte(`{"cause":"example"}`),
		})
	}
	r.Sort()
	return r
}

// WithCaveats adds an unread cluster, a check that was not evaluated, and two exemptions.
func WithCaveats(r *outcome.Report) *outcome.Report {
	east := &r.Summary.Sources[0]
	east.NotEvaluated = []outcome.Gap{{Rule: "node-yurthub", Check: "working mode", Needs: "yurthub pods"}}
	east.Rules[0].Exemptions = []outcome.Exemption{
		{Exemption: policy.Exemption{Node: "node-7", Reason: "site merger", Expires: "2027-01-01T00:00:00Z"}},
		{Exemption: policy.Exemption{Pool: "site-001", User: "ops", Reason: "trial", Expires: "2025-01-01T00:00:00Z", Expired: true}},
	}
	r.Summary.Sources = append(r.Summary.Sources, outcome.Source{Cluster: "west", Time: east.Time, Unread: "connection refused"})
	r.Sort()
	return r
}

// WithHostileText adds two sources and a finding with Hostile wherever a user's text can be.
func WithHostileText(r *outcome.Report) *outcome.Report {
	const text = Hostile
	entry := policy.Exemption{Node: text, Reason: text, Ticket: text, Approver: text}
	rule := outcome.Rule{Name: text, Status: outcome.Checked, Action: policy.Deny, Title: text, WayOut: text}
	rule.Exemptions = []outcome.Exemption{{Exemption: entry, Hides: 1}}
	r.Summary.Sources = append(r.Summary.Sources,
		outcome.Source{Inputs: []string{text}, Unread: text},
		outcome.Source{
			Cluster:      text,
			Objects:      map[string]int{text: 1},
			Rules:        []outcome.Rule{rule},
			NotEvaluated: []outcome.Gap{{Rule: text, Check: text, Needs: text}},
		},
	)
	r.Findings = append(r.Findings, outcome.Finding{
		Rule: text, Action: policy.Deny, Severity: text, Cluster: text, APIVersion: text, Kind: text,
		Namespace: text, Name: text, Pool: text, Message: text, Details: []byte("null"), File: text, Line: 1,
		Root: text, WayOut: text,
	})
	hidden := r.Findings[len(r.Findings)-1]
	hidden.Status = outcome.Exempted
	hidden.Exemptions = []policy.Exemption{entry}
	r.Exempted = append(r.Exempted, hidden)
	r.Effects = append(r.Effects, outcome.Effect{Kind: text, Name: text, Pool: text, Root: text, Message: text, Summary: text})
	r.Sort()
	return r
}

// Render gives the report in a format.
func Render(t testing.TB, r *outcome.Report, format string) string {
	t.Helper()
	write, err := report.WriterFor(format)
	require.NoError(t, err)
	var out bytes.Buffer
	require.NoError(t, write(&out, r, report.Options{}))
	return out.String()
}
