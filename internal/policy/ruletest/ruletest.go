// Package ruletest runs a project's Rego unit tests and its cases, and measures which lines they reach.
package ruletest

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/cover"

	"github.com/yurtgate/yurtgate/internal/policy/rulesource"
)

// Result is how one test ended.
type Result struct {
	Name string
	File string
	Line int
	// Failure is empty unless the test failed.
	Failure string
	Skipped bool
}

// Suite is the tests of one rule, or of the project's libraries.
type Suite struct {
	Name     string
	Results  []Result
	Coverage []Coverage
}

// Coverage tells which lines of a file the tests reached.
type Coverage struct {
	File    string
	Percent float64
	// Missed lists lines and ranges of lines, such as "12" and "20-23".
	Missed []string
}

// Count returns how many tests passed, failed and were skipped.
func Count(suites ...Suite) (passed, failed, skipped int) {
	for _, suite := range suites {
		for _, result := range suite.Results {
			switch {
			case result.Failure != "":
				failed++
			case result.Skipped:
				skipped++
			default:
				passed++
			}
		}
	}
	return passed, failed, skipped
}

// runner holds what the tests of one run share.
type runner struct {
	project *rulesource.Project
	cover   *cover.Cover
}

// Run tests the rules with these ids, or all of them and the libraries.
func Run(ctx context.Context, p *rulesource.Project, ids ...string) (suites []Suite, err error) {
	for _, id := range ids {
		if !slices.ContainsFunc(p.Rules, func(r *rulesource.Rule) bool { return r.ID == id }) {
			return nil, fmt.Errorf("there is no rule %s in %s", id, p.Path("rego"))
		}
	}
	run := runner{project: p, cover: cover.New()}
	for _, rule := range p.Rules {
		if len(ids) > 0 && !slices.Contains(ids, rule.ID) {
			continue
		}
		units, err := run.unitTests(ctx, rule.ID, rule.Module)
		if err != nil {
			return nil, err
		}
		cases, err := run.cases(ctx, rule)
		if err != nil {
			return nil, err
		}
		suites = append(suites, Suite{Name: rule.ID, Results: slices.Concat(units, cases), Coverage: run.coverage(rule.Module)})
	}
	own := slices.DeleteFunc(run.libraries(), func(m *rulesource.Module) bool {
		return m.IsBuiltIn || strings.HasSuffix(m.File, "_test.rego")
	})
	if len(ids) > 0 {
		return suites, nil
	}
	units, err := run.unitTests(ctx, "lib")
	if len(units)+len(own) == 0 {
		return suites, err
	}
	return append(suites, Suite{Name: "lib", Results: units, Coverage: run.coverage(own...)}), err
}

func (run runner) libraries() (libraries []*rulesource.Module) {
	for _, name := range slices.Sorted(maps.Keys(run.project.Libraries)) {
		library := run.project.Libraries[name]
		if isOurUnitTest := library.IsBuiltIn && strings.HasSuffix(name, "_test") && name != rulesource.TestBuilders; !isOurUnitTest {
			libraries = append(libraries, library)
		}
	}
	return libraries
}

func (run runner) coverage(modules ...*rulesource.Module) (files []Coverage) {
	for _, module := range modules {
		report := run.cover.Report(map[string]*ast.Module{module.File: module.Syntax}).Files[module.File]
		file := Coverage{File: module.File, Percent: report.Coverage}
		for _, lines := range report.NotCovered {
			text := fmt.Sprint(lines.Start.Row)
			if lines.End.Row > lines.Start.Row {
				text += fmt.Sprint("-", lines.End.Row)
			}
			file.Missed = append(file.Missed, text)
		}
		files = append(files, file)
	}
	return files
}
