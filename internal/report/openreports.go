package report

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	openreports "github.com/openreports/reports-api/apis/openreports.io/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/policy"
)

const (
	// openReportBytes is far below etcd's 1.5 MiB, because `kubectl apply` copies
	// the object into an annotation, and annotations may hold only 256 KiB.
	openReportBytes     = 200 << 10
	openReportTextBytes = 2 << 10
	openReportSource    = "yurtgate"
)

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

func writeOpenReports(w io.Writer, r *outcome.Report, _ Options) error {
	for _, source := range r.Summary.Sources {
		parts, err := clusterReports(reportSetName(r.Summary.Command, source), r, source)
		if err != nil {
			return err
		}
		for _, part := range parts {
			document, err := yaml.Marshal(part)
			if err != nil {
				return err
			}
			if _, err := fmt.Fprintf(w, "---\n%s", document); err != nil {
				return err
			}
		}
	}
	return nil
}

// Published gives the report of one cluster as that cluster keeps it: under the same names, whatever its context is called.
func Published(r *outcome.Report) ([]openreports.ClusterReport, error) {
	return clusterReports("cluster", r, r.Summary.Sources[0])
}

func clusterReports(set string, r *outcome.Report, source outcome.Source) ([]openreports.ClusterReport, error) {
	parts, err := splitResults(openResults(r, source))
	reports := make([]openreports.ClusterReport, len(parts))
	for i, results := range parts {
		reports[i] = clusterReport(set, i+1, results)
		reports[i].Annotations = map[string]string{
			"yurtgate.io/audited-at": source.Time.UTC().Format(time.RFC3339), "yurtgate.io/part": fmt.Sprintf("%d/%d", i+1, len(parts)),
		}
	}
	return reports, err
}

// reportSetName is a label value. Its hash keeps apart contexts that differ only in what was cut.
func reportSetName(command string, source outcome.Source) string {
	if source.Cluster == "" {
		return command
	}
	slug := notInName.ReplaceAllString(strings.ToLower(source.Cluster), "-")
	hash := sha256.Sum256([]byte(source.Cluster))
	return outcome.JoinPresent("-", command, strings.Trim(slug[:min(len(slug), 30)], "-"), fmt.Sprintf("%x", hash[:4]))
}

func clusterReport(set string, part int, results []openreports.ReportResult) openreports.ClusterReport {
	counts := map[openreports.Result]int{}
	for _, result := range results {
		counts[result.Result]++
	}
	return openreports.ClusterReport{
		TypeMeta: metav1.TypeMeta{APIVersion: "openreports.io/v1alpha1", Kind: "ClusterReport"},
		ObjectMeta: metav1.ObjectMeta{
			Name:   fmt.Sprintf("yurtgate-%s-%d", set, part),
			Labels: map[string]string{"app.kubernetes.io/managed-by": openReportSource, "yurtgate.io/report": set},
		},
		Source: openReportSource,
		Summary: openreports.ReportSummary{
			Pass: counts["pass"], Fail: counts["fail"], Warn: counts["warn"], Error: counts["error"], Skip: counts["skip"],
		},
		Results: results,
	}
}

// splitResults always gives one part, so that an earlier report is overwritten.
func splitResults(results []openreports.ReportResult) ([][]openreports.ReportResult, error) {
	var parts [][]openreports.ReportResult
	start, size := 0, 0
	for i, result := range results {
		encoded, err := json.Marshal(result)
		if err != nil {
			return nil, err
		}
		size += len(encoded) + 1
		if size > openReportBytes && i > start {
			parts = append(parts, results[start:i])
			start = i
			size = len(encoded) + 1
		}
	}
	return append(parts, results[start:]), nil
}

func openResults(r *outcome.Report, source outcome.Source) []openreports.ReportResult {
	var results []openreports.ReportResult
	add := func(verdict openreports.Result, rule, message string) *openreports.ReportResult {
		results = append(results, openreports.ReportResult{
			Source: openReportSource, Policy: openText(rule), Result: verdict, Description: openText(message),
			Timestamp: metav1.Timestamp{Seconds: source.Time.Unix()},
		})
		return &results[len(results)-1]
	}
	if source.Unread != "" {
		add("error", "unread", source.Name()+": "+source.Unread)
	}
	if text := enforcementText(source); text != "" {
		add("warn", "enforcement", text)
	}
	for _, finding := range r.FindingsOf(source) {
		describeFinding(add("warn", r.RuleID(finding.RuleKey()), finding.Message), finding)
	}
	for _, finding := range r.ExemptedOf(source) {
		result := add("skip", r.RuleID(finding.RuleKey()), finding.Message)
		describeFinding(result, finding)
		result.Properties["exemption"] = openText(excuse(finding))
	}
	for _, gap := range source.NotEvaluated {
		add("skip", gapSubject(gap), "not evaluated: "+gapText(gap))
	}
	if text := skippedText(source); text != "" {
		add("skip", "input", text)
	}
	for _, old := range r.Unchecked {
		if old.Cluster == source.Cluster {
			add("skip", r.RuleID(old.RuleKey()), old.Object()+" is in the baseline, and was not checked: "+old.Reason)
		}
	}
	for _, rule := range source.UncheckedRules() {
		add("skip", r.RuleID(rule.Key()), uncheckedText(rule))
	}
	for _, rule := range r.PassedRules(source) {
		if rule.Match != nil {
			rule.Title = outcome.JoinPresent(": ", rule.Title, narrowedText(rule))
		}
		add("pass", r.RuleID(rule.Key()), rule.Title)
	}
	return results
}

func describeFinding(result *openreports.ReportResult, f outcome.Finding) {
	if f.Action == policy.Deny && f.Status != outcome.Exempted {
		result.Result = "fail"
		result.Scored = true
	}
	if slices.Contains(outcome.Severities, f.Severity) {
		result.Severity = openreports.ResultSeverity(f.Severity)
	}
	result.Rule = openText(f.Cause())
	result.Subjects = []corev1.ObjectReference{{
		APIVersion: openText(f.APIVersion), Kind: openText(f.Kind), Namespace: openText(f.Namespace), Name: openText(f.Name),
	}}
	result.Properties = map[string]string{}
	for key, value := range map[string]string{
		"action": string(f.Action), "pool": f.Pool, "place": f.Place(), "status": string(f.Status), "wayOut": f.WayOut, "command": f.Command,
	} {
		if value != "" {
			result.Properties[key] = openText(value)
		}
	}
}

func openText(text string) string {
	return clip(Printable(text), openReportTextBytes)
}
