package ruletest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/policy/fixture"
	"github.com/yurtgate/yurtgate/internal/policy/rulegen"
	"github.com/yurtgate/yurtgate/internal/policy/rulesource"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

func (run runner) cases(ctx context.Context, rule *rulesource.Rule) (results []Result, err error) {
	trace, err := run.tracerOf(rule)
	if err != nil {
		return nil, err
	}
	var refused, admitted, exempt bool
	for _, c := range rule.Cases {
		found, err := Judge(ctx, run.project, rule, c)
		if err != nil {
			return nil, err
		}
		result := Result{Name: c.Name, File: rule.CasesFile, Line: c.Line, Failure: difference(c.Violations, found)}
		refused = refused || len(c.Violations) > 0
		admitted = admitted || len(c.Violations) == 0
		if result.Failure == "" && len(found) == 0 && hasExemptions(c) {
			needed, err := run.needsItsExemption(ctx, rule, c)
			if err != nil {
				return nil, err
			}
			exempt = exempt || needed
		}
		if err := trace(ctx, c); err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	completeness := Result{Name: "the cases show the rule at work", File: rule.CasesFile, Line: 1}
	switch {
	case !refused:
		completeness.Failure = "Add a case with a violation: without one, a rule that never fires would pass."
	case !admitted:
		completeness.Failure = "Add a case without a violation: without one, a rule that refuses everything would pass."
	case !exempt && rule.Imports["exemption"] != nil:
		completeness.Failure = "Add a case that passes only because of an entry in parameters.exemptions."
	}
	return append(results, completeness), nil
}

// Judge runs one case through the rule's template in Gatekeeper's framework, so that the constraint's match and schema count too.
func Judge(ctx context.Context, p *rulesource.Project, rule *rulesource.Rule, c fixture.Case) (found []fixture.Violation, err error) {
	constraint, err := rulegen.ObjectAt(rule.CasesFile, c.Line, c.Constraint)
	if err != nil {
		return nil, err
	}
	e, err := rulegen.Load(ctx, p, rule, constraint)
	if err != nil {
		return nil, err
	}
	records := make([]v1alpha1.NodePoolMembership, len(c.Records))
	for i, text := range c.Records {
		if err := json.Unmarshal(text, &records[i]); err != nil {
			return nil, err
		}
	}
	if err := e.PutRecords(ctx, records); err != nil {
		return nil, err
	}
	for _, text := range c.Inventory {
		object, err := rulegen.ObjectAt(rule.CasesFile, c.Line, text)
		if err == nil {
			err = checkSynced(rule, object)
		}
		if err == nil {
			err = e.Put(ctx, object)
		}
		if err != nil {
			return nil, err
		}
	}
	violations, err := e.Review(ctx, c.Review())
	if err != nil {
		return nil, &input.Error{File: rule.CasesFile, Line: c.Line, Cause: err}
	}
	for _, violation := range violations {
		found = append(found, fixture.Violation{Message: violation.Message, Details: violation.Details})
	}
	return found, nil
}

// checkSynced keeps a case from passing on data that Gatekeeper would not have.
func checkSynced(rule *rulesource.Rule, object input.Object) error {
	for _, kind := range rule.Syncs() {
		if kind.String() == object.GVK().String() {
			return nil
		}
	}
	if object.APIVersion == "v1" && object.Kind == "Namespace" {
		return nil
	}
	//nolint:staticcheck // It starts with a name.
	return object.Fault(fmt.Errorf("Gatekeeper would not have it, since custom.syncs in %s does not list its kind in %s",
		rule.File, object.APIVersion))
}

func hasExemptions(c fixture.Case) bool {
	var constraint struct {
		Spec struct {
			Parameters struct{ Exemptions []json.RawMessage }
		}
	}
	return json.Unmarshal(c.Constraint, &constraint) == nil && len(constraint.Spec.Parameters.Exemptions) > 0
}

func (run runner) needsItsExemption(ctx context.Context, rule *rulesource.Rule, c fixture.Case) (needed bool, err error) {
	if c.Constraint, err = jsonpatch.MergePatch(c.Constraint, []byte(`{"spec":{"parameters":{"exemptions":null}}}`)); err != nil {
		return false, err
	}
	found, err := Judge(ctx, run.project, rule, c)
	return len(found) > 0, err
}

// difference is empty if both hold the same violations, in any order.
func difference(want, found []fixture.Violation) string {
	var lines []string
	// Those with details choose first, since the others are content with any.
	want = slices.SortedStableFunc(slices.Values(want), func(a, b fixture.Violation) int {
		return cmp.Compare(len(b.Details), len(a.Details))
	})
	found = slices.Clone(found)
	for _, w := range want {
		i := slices.IndexFunc(found, func(f fixture.Violation) bool {
			return f.Message == w.Message && (w.Details == nil || jsonpatch.Equal(f.Details, w.Details))
		})
		if i >= 0 {
			found = slices.Delete(found, i, i+1)
		} else {
			lines = append(lines, spell("- expected", w))
		}
	}
	for _, f := range found {
		lines = append(lines, spell("+ found   ", f))
	}
	return strings.Join(lines, "\n")
}

func spell(sign string, v fixture.Violation) string {
	if v.Details == nil {
		return sign + " " + v.Message
	}
	return fmt.Sprintf("%s %s\n%s %s", sign, v.Message, strings.Repeat(" ", len(sign)), v.Details)
}
