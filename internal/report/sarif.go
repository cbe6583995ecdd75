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
		rule.Name = r.RuleID(rule.Key())
		i := slices.IndexFunc(driver.Rules, func(known *sarif.ReportingDescriptor) bool { return *known.ID == rule.Name })
		if i < 0 {
			i = len(driver.Rules)
			driver.Rules = append(driver.Rules, sarifRule(rule))
		}
		return i
	}
	for _, source := range r.Summary.Sources {
		for _, rule := range source.Rules {
			ruleIndex(rule)
		}
	}
	findings := forCodeScanning(r)
	run := sarif.NewRun().WithTool(sarif.NewTool().WithDriver(driver)).AddInvocation(sarifInvocation(r, len(findings)))
	repeats := map[string]int{}
	for _, finding := range findings {
		id := r.RuleID(finding.RuleKey())
		fingerprint := finding.Fingerprint()
		rule := outcome.Rule{Name: finding.Rule, Kind: finding.RuleKind, Action: finding.Action}
		result := sarifResult(finding).WithRuleID(id).WithRuleIndex(ruleIndex(rule))
		// GitHub reads only this key, in the form of a hash and its count.
		repeats[id+fingerprint]++
		result.PartialFingerprints = map[string]string{
			"yurtgate/v1": fingerprint, "primaryLocationLineHash": fmt.Sprintf("%s:%d", fingerprint[:16], repeats[id+fingerprint]),
		}
		run.Results = append(run.Results, result)
	}
	log := sarif.NewReport()
	log.Runs = append(log.Runs, run)
	return encodeJSON(w, log)
}

// sarifResults is how many results of a run GitHub shows. It refuses a run of five times as many.
const sarifResults = 5000

// forCodeScanning returns as many findings as GitHub shows. If there are too many, it drops the exempted first, then the known.
func forCodeScanning(r *outcome.Report) []outcome.Finding {
	if len(r.Findings)+len(r.Exempted) <= sarifResults {
		return slices.Concat(r.Findings, r.Exempted)
	}
	isKnown := func(f outcome.Finding) bool { return f.Status == outcome.Known }
	fresh := slices.DeleteFunc(slices.Clone(r.Findings), isKnown)
	known := slices.DeleteFunc(slices.Clone(r.Findings), func(f outcome.Finding) bool { return !isKnown(f) })
	return slices.Concat(fresh, known, r.Exempted)[:sarifResults]
}

func sarifRule(rule outcome.Rule) *sarif.ReportingDescriptor {
	text := func(s string) *sarif.MultiformatMessageString { return sarif.NewMultiformatMessageString().WithText(s) }
	title := cmp.Or(rule.Title, rule.Name)
	return sarif.NewReportingDescriptor().WithID(rule.Name).
		WithShortDescription(text(title)).
		WithHelp(text(cmp.Or(rule.WayOut, title))).
		WithDefaultConfiguration(sarif.NewReportingConfiguration().WithLevel(sarifLevels[outcome.Rank(rule.Action)]))
}

func sarifInvocation(r *outcome.Report, written int) *sarif.Invocation {
	o := newOverview(r)
	invocation := sarif.NewInvocation().WithExecutionSuccessful(len(o.Unread) == 0)
	notify := func(level, what string, notes []note) {
		for _, note := range notes {
			message := sarifMessage(fmt.Sprintf("%s: %s: %s", what, note.Subject, note.Text))
			invocation.AddToolExecutionNotification(sarif.NewNotification().WithLevel(level).WithMessage(message))
		}
	}
	notify(sarif.LevelError, "unread", o.Unread)
	notify(sarif.LevelWarning, "cluster", o.Unenforced)
	total := len(r.Findings) + len(r.Exempted)
	if written < total {
		text := fmt.Sprintf("GitHub shows %d results of a run, and closes the alerts of any others; -o json holds them all", sarifResults)
		notify(sarif.LevelWarning, "left out", []note{{fmt.Sprintf("%d of %d findings", total-written, total), text}})
	}
	notify(sarif.LevelWarning, "lifted", o.Lifted)
	notify(sarif.LevelNote, "not checked", o.NotChecked)
	notify(sarif.LevelNote, "narrowed", o.Narrowed)
	notify(sarif.LevelNote, "not evaluated", o.Gaps)
	unchecked := o.UncheckedNotes()
	notify(sarif.LevelWarning, "in the baseline and not checked, though its alert will close", unchecked[:min(len(unchecked), sarifResults)])
	for _, source := range r.Summary.Sources {
		if text := skippedText(source); text != "" {
			notify(sarif.LevelNote, "skipped", []note{{source.Name(), text}})
		}
	}
	return invocation
}

func sarifResult(f outcome.Finding) *sarif.Result {
	result := sarif.NewResult().WithLevel(sarifLevels[outcome.Rank(f.Action)]).
		WithMessage(sarifMessage(
			outcome.JoinPresent(" ", f.Explanation(), labelled("Way out:", f.WayOut), labelled("Command:", f.Command), labelled("Root:", f.Root))))
	if state, ok := sarifStates[f.Status]; ok {
		result.BaselineState = &state
	}
	if f.Status == outcome.Exempted {
		suppress(result, f)
	}

	location := sarif.NewLocation().AddLogicalLocation(
		sarif.NewLogicalLocation().WithKind("resource").WithName(f.Name).WithFullyQualifiedName(outcome.JoinPresent("/", f.Cluster, f.Object())))
	// Code scanning refuses a result with no file, so an object in a cluster gets its path as one.
	artifact := sarif.NewArtifactLocation().WithURI(fileURI(cmp.Or(f.File, outcome.JoinPresent("/", "clusters", f.Cluster, f.Object()))))
	location.PhysicalLocation = sarif.NewPhysicalLocation().WithArtifactLocation(artifact)
	if f.Line > 0 {
		location.PhysicalLocation.Region = sarif.NewRegion().WithStartLine(f.Line)
	}
	return result.AddLocation(location)
}

// suppress also lowers the level and rewords the message, so that a reader that ignores suppressions fails nothing.
func suppress(result *sarif.Result, f outcome.Finding) {
	result.WithLevel(sarif.LevelNote).WithMessage(sarifMessage(fmt.Sprintf("%s It is %s.", f.Explanation(), excuse(f))))
	for _, e := range f.Exemptions {
		result.AddSuppression(sarif.NewSuppression().WithKind("external").WithStatus("accepted").WithJustification(exemptionText(e)))
	}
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
		uri.Scheme = "file"
		uri.Path = "/" + strings.TrimPrefix(uri.Path, "/")
	}
	return uri.String()
}
