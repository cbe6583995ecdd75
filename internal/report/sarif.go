package report

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
)

var (
	sarifLevels = []string{sarif.LevelError, sarif.LevelWarning, sarif.LevelNote}
	sarifStates = map[outcome.Status]string{outcome.New: "new", outcome.Known: "unchanged"}
)

// writeSARIF leaves fixed findings out: code scanning closes an alert when its result is gone.
func writeSARIF(w io.Writer, r *outcome.Report, _ Options) error {
	driver := sarif.NewToolComponent().WithName("yurtgate").WithVersion(r.Summary.PackVersion)
	ruleIndex := func(rule outcome.Rule) int {
		i := slices.IndexFunc(driver.Rules, func(known *sarif.ReportingDescriptor) bool { return *known.ID == rule.Name })
		if i < 0 {
			i, driver.Rules = len(driver.Rules), append(driver.Rules, sarifRule(rule))
		}
		return i
	}
	for _, source := range r.Summary.Sources {
		for _, rule := range source.Rules {
			ruleIndex(rule)
		}
	}
	run := sarif.NewRun().WithTool(sarif.NewTool().WithDriver(driver)).AddInvocation(sarifInvocation(r))
	for _, finding := range r.Findings {
		run.Results = append(run.Results, sarifResult(finding).WithRuleIndex(ruleIndex(outcome.Rule{Name: finding.Rule, Action: finding.Action})))
	}
	log := sarif.NewReport()
	log.Runs = append(log.Runs, run)
	return encodeJSON(w, log)
}

func sarifRule(rule outcome.Rule) *sarif.ReportingDescriptor {
	text := func(s string) *sarif.MultiformatMessageString { return sarif.NewMultiformatMessageString().WithText(s) }
	title := cmp.Or(rule.Title, rule.Name)
	return sarif.NewReportingDescriptor().WithID(rule.Name).
		WithShortDescription(text(title)).
		WithHelp(text(cmp.Or(rule.WayOut, title))).
		WithDefaultConfiguration(sarif.NewReportingConfiguration().WithLevel(sarifLevels[outcome.Rank(rule.Action)]))
}

func sarifInvocation(r *outcome.Report) *sarif.Invocation {
	o := newOverview(r)
	invocation := sarif.NewInvocation().WithExecutionSuccessful(len(o.Unread) == 0)
	notify := func(level, what string, notes []note) {
		for _, note := range notes {
			message := sarifMessage(fmt.Sprintf("%s: %s: %s", what, note.Subject, note.Text))
			invocation.AddToolExecutionNotification(sarif.NewNotification().WithLevel(level).WithMessage(message))
		}
	}
	notify(sarif.LevelError, "unread", o.Unread)
	notify(sarif.LevelNote, "not evaluated", o.Gaps)
	return invocation
}

func sarifResult(f outcome.Finding) *sarif.Result {
	result := sarif.NewResult().WithRuleID(f.Rule).WithLevel(sarifLevels[outcome.Rank(f.Action)]).
		WithMessage(sarifMessage(joinPresent(" ", f.Message, labelled("Way out:", f.WayOut), labelled("Command:", f.Command), labelled("Root:", f.Root))))
	result.PartialFingerprints = map[string]string{"yurtgate/v1": f.Fingerprint()}
	if state, ok := sarifStates[f.Status]; ok {
		result.BaselineState = &state
	}

	location := sarif.NewLocation().AddLogicalLocation(
		sarif.NewLogicalLocation().WithKind("resource").WithName(f.Name).WithFullyQualifiedName(joinPresent("/", f.Cluster, f.Object())))
	// Code scanning refuses a result with no file, so an object in a cluster gets its path as one.
	artifact := sarif.NewArtifactLocation().WithURI(fileURI(cmp.Or(f.File, joinPresent("/", "clusters", f.Cluster, f.Object()))))
	location.PhysicalLocation = sarif.NewPhysicalLocation().WithArtifactLocation(artifact)
	if f.Line > 0 {
		location.PhysicalLocation.Region = sarif.NewRegion().WithStartLine(f.Line)
	}
	return result.AddLocation(location)
}

// sarifMessage keeps text from being read as SARIF's [text](target) link.
func sarifMessage(text string) *sarif.Message {
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return sarif.NewMessage().WithText(text)
}

func fileURI(path string) string {
	uri := url.URL{Path: filepath.ToSlash(filepath.Clean(path))}
	if filepath.IsAbs(path) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return uri.String()
}
