package report

import (
	"encoding/xml"
	"io"
	"slices"
	"strconv"

	"github.com/jstemmer/go-junit-report/v2/junit"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
)

func writeJUnit(w io.Writer, r *outcome.Report, _ Options) error {
	suites := junit.Testsuites{Name: "yurtgate " + Printable(r.Summary.Command)}
	for i, source := range r.Summary.Sources {
		suite := junit.Testsuite{Name: Printable(source.Name()), ID: i, Time: "0"}
		suite.SetTimestamp(source.Time.UTC())
		suite.AddProperty("packVersion", Printable(r.Summary.PackVersion))
		for _, testcase := range junitCases(r, source) {
			testcase.Classname = Printable(testcase.Classname)
			testcase.Name = Printable(testcase.Name)
			suite.AddTestcase(testcase)
		}
		suites.AddSuite(suite)
	}
	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	return suites.WriteXML(w)
}

func junitCases(r *outcome.Report, source outcome.Source) []junit.Testcase {
	var cases []junit.Testcase
	if source.Unread != "" {
		unread := &junit.Result{Type: "unread", Message: Printable(source.Unread)}
		cases = append(cases, junit.Testcase{Classname: "yurtgate", Name: "read " + source.Name(), Error: unread})
	}
	if text := enforcementText(source); text != "" {
		cases = append(cases, junit.Testcase{Classname: "yurtgate", Name: "enforcement", Skipped: &junit.Result{Message: Printable(text)}})
	}
	// CI servers merge test cases of one name, so an object's further findings are numbered.
	seen := map[string]int{}
	for _, finding := range slices.Concat(r.FindingsOf(source), r.ExemptedOf(source)) {
		testcase := junitFinding(finding, wayOutOf(r, finding))
		testcase.Classname = r.RuleID(finding.RuleKey())
		key := testcase.Classname + " " + testcase.Name
		if seen[key]++; seen[key] > 1 {
			testcase.Name += " (" + strconv.Itoa(seen[key]) + ")"
		}
		cases = append(cases, testcase)
	}
	for _, gap := range source.NotEvaluated {
		skipped := &junit.Result{Message: "not evaluated: needs " + Printable(gap.Needs)}
		cases = append(cases, junit.Testcase{Classname: gapSubject(gap), Name: gap.Check, Skipped: skipped})
	}
	if text := skippedText(source); text != "" {
		cases = append(cases, junit.Testcase{Classname: "input", Name: "other items", Skipped: &junit.Result{Message: Printable(text)}})
	}
	for _, old := range r.Unchecked {
		if old.Cluster == source.Cluster {
			skipped := &junit.Result{Message: "in the baseline, and not checked: " + Printable(old.Reason)}
			cases = append(cases, junit.Testcase{Classname: r.RuleID(old.RuleKey()), Name: old.Object() + " (baseline)", Skipped: skipped})
		}
	}
	for _, rule := range source.UncheckedRules() {
		skipped := &junit.Result{Message: Printable(uncheckedText(rule))}
		cases = append(cases, junit.Testcase{Classname: r.RuleID(rule.Key()), Name: "every object", Skipped: skipped})
	}
	for _, rule := range r.PassedRules(source) {
		passed := junit.Testcase{Classname: r.RuleID(rule.Key()), Name: "every object"}
		if rule.Match != nil {
			passed.Name = narrowedText(rule)
		}
		cases = append(cases, passed)
	}
	return cases
}

func junitFinding(f outcome.Finding, wayOut string) junit.Testcase {
	testcase := junit.Testcase{Name: f.Object()}
	if f.Status == outcome.Exempted {
		testcase.Skipped = &junit.Result{Message: Printable(excuse(f)), Data: Printable(f.Explanation())}
		return testcase
	}
	if f.Status == outcome.Known {
		testcase.Skipped = &junit.Result{Message: "known from the baseline: " + Printable(f.Message)}
		return testcase
	}
	testcase.Failure = &junit.Result{
		Type:    Printable(string(f.Action)),
		Message: Printable(f.Message),
		Data: outcome.JoinPresent("\n", Printable(f.Place()), Printable(f.Explanation()),
			labelled("Way out:", Printable(wayOut)), labelled("Command:", Printable(f.Command))),
	}
	return testcase
}
