package report

import (
	"cmp"
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/policy"
)

var csvColumns = []string{
	"status", "rule", "action", "severity", "cluster", "apiVersion", "kind",
	"namespace", "name", "pool", "message", "file", "line", "wayOut", "root", "command",
	"ruleKind", "reason", "exemption", "ticket", "approver", "expires",
}

func writeCSV(w io.Writer, r *outcome.Report, _ Options) error {
	rows := [][]string{csvColumns}
	for _, source := range r.Summary.Sources {
		if source.Unread != "" {
			unread := outcome.Finding{Status: "unread", Cluster: source.Cluster, File: strings.Join(source.Inputs, ", "), Message: source.Unread}
			rows = append(rows, csvRow(unread, ""))
		}
		if text := enforcementText(source); text != "" {
			rows = append(rows, csvRow(outcome.Finding{Status: "enforcement", Cluster: source.Cluster, Reason: text}, ""))
		}
	}
	for _, finding := range slices.Concat(r.Findings, r.Exempted, r.Fixed, r.Unchecked) {
		rows = append(rows, csvRow(finding, wayOutOf(r, finding)))
	}
	for _, source := range r.Summary.Sources {
		for _, rule := range source.UncheckedRules() {
			unchecked := outcome.Finding{
				Status:   outcome.Status(rule.Status),
				Rule:     rule.Name,
				RuleKind: rule.Kind,
				Cluster:  source.Cluster,
				Reason:   rule.Reason,
			}
			rows = append(rows, csvRow(unchecked, ""))
		}
		for _, rule := range source.Rules {
			if rule.Match != nil && rule.Status == outcome.Checked {
				narrowed := outcome.Finding{
					Status:   "narrowed",
					Rule:     rule.Name,
					RuleKind: rule.Kind,
					Cluster:  source.Cluster,
					Reason:   narrowedText(rule),
				}
				rows = append(rows, csvRow(narrowed, ""))
			}
		}
		if text := skippedText(source); text != "" {
			rows = append(rows, csvRow(outcome.Finding{Status: "skipped", Cluster: source.Cluster, Reason: text}, ""))
		}
		for _, gap := range source.NotEvaluated {
			rows = append(rows, csvRow(outcome.Finding{
				Status:  outcome.Status(outcome.NotEvaluated),
				Rule:    gap.Rule,
				Cluster: source.Cluster,
				Reason:  gapText(gap),
			}, ""))
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func csvRow(f outcome.Finding, wayOut string) []string {
	var line string
	if f.Line > 0 {
		line = strconv.Itoa(f.Line)
	}
	row := []string{
		cmp.Or(string(f.Status), "open"), f.Rule, string(f.Action), f.Severity, f.Cluster,
		f.APIVersion, f.Kind, f.Namespace, f.Name, f.Pool, f.Message, f.File, line, wayOut, f.Root, f.Command,
		f.RuleKind, f.Reason,
		ofEntries(f, func(e policy.Exemption) string { return selectorText(e) + ": " + e.Reason }),
		ofEntries(f, func(e policy.Exemption) string { return e.Ticket }),
		ofEntries(f, func(e policy.Exemption) string { return e.Approver }),
		ofEntries(f, func(e policy.Exemption) string { return cmp.Or(e.Expires, "never") }),
	}
	for i, cell := range row {
		row[i] = csvText(cell)
	}
	return row
}

// csvText keeps a spreadsheet from running a cell as a formula. Where the list
// separator is a semicolon, a cell also starts after each of those.
func csvText(cell string) string {
	parts := strings.Split(Printable(cell), ";")
	for i, part := range parts {
		if strings.IndexAny(strings.TrimLeft(part, ` "`), "=+-@＝＋－＠") == 0 {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}
