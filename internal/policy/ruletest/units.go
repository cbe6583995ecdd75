package ruletest

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/tester"
	"github.com/open-policy-agent/opa/v1/topdown"

	"github.com/yurtgate/yurtgate/internal/policy/rulesource"
)

// unitTestTime ends a test that never would, and leaves room for a busy machine.
const unitTestTime = time.Minute

// unitTests runs the tests in one folder of rego/, beside the libraries and the modules under test.
func (run runner) unitTests(ctx context.Context, folder string, subjects ...*rulesource.Module) ([]Result, error) {
	modules := append(run.libraries(), subjects...)
	for _, test := range run.project.Tests {
		if filepath.Base(filepath.Dir(test.File)) == folder {
			modules = append(modules, test)
		}
	}
	if _, err := rulesource.Compile(modules); err != nil {
		return nil, err
	}
	results, err := runUnits(ctx, tester.NewRunner().SetCoverageQueryTracer(run.cover), modules)
	if err != nil || !slices.ContainsFunc(results, func(r Result) bool { return r.Failure != "" }) {
		return results, err
	}
	// OPA traces or measures coverage, not both, and only a trace shows the values that differed.
	return runUnits(ctx, tester.NewRunner().EnableTracing(true), modules)
}

func runUnits(ctx context.Context, opa *tester.Runner, modules []*rulesource.Module) (results []Result, err error) {
	byFile := map[string]*ast.Module{}
	for _, module := range modules {
		byFile[module.File] = module.Syntax
	}
	outcomes, err := opa.SetModules(byFile).SetTimeout(unitTestTime).CapturePrintOutput(true).RunTests(ctx, nil)
	if err != nil {
		return nil, err
	}
	for {
		outcome, err := nextOutcome(outcomes)
		if err != nil {
			return nil, err
		} else if outcome == nil {
			break
		}
		result := Result{Name: outcome.Name, File: outcome.Location.File, Line: outcome.Location.Row, Skipped: outcome.Skip}
		if outcome.Error != nil {
			result.Failure = outcome.Error.Error()
		} else if outcome.Fail {
			result.Failure = strings.TrimRight(cmp.Or(lastFailure(outcome), "It is not true.\n")+string(outcome.Output), "\n")
		}
		results = append(results, result)
	}
	slices.SortFunc(results, func(a, b Result) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
	return results, ctx.Err()
}

// nextOutcome is nil after the last. OPA's own limit does not stop a test that is stuck in a built-in.
func nextOutcome(outcomes <-chan *tester.Result) (*tester.Result, error) {
	select {
	case outcome := <-outcomes:
		return outcome, nil
	case <-time.After(unitTestTime + 5*time.Second):
		return nil, fmt.Errorf("a unit test passed the limit of %s, and is stuck in a built-in function", unitTestTime)
	}
}

// lastFailure shows the expression at which a test stopped, with the values of its terms.
func lastFailure(outcome *tester.Result) string {
	var text strings.Builder
	for _, event := range slices.Backward(outcome.Trace) {
		if event.Op == topdown.FailOp && event.QueryID != 0 && event.Location != nil && event.Location.File == outcome.Location.File {
			_ = topdown.PrettyEvent(&text, event, topdown.PrettyEventOpts{PrettyVars: true}) // A Builder takes everything.
			text.WriteString("\n")
			break
		}
	}
	return text.String()
}
