package engine

import (
	"context"
	"fmt"

	"github.com/open-policy-agent/frameworks/constraint/pkg/client/drivers/rego/schema"
	"github.com/open-policy-agent/frameworks/constraint/pkg/core/templates"
	"github.com/open-policy-agent/frameworks/constraint/pkg/types"
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/metrics"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/storage"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// query is one shipped template, compiled once.
type query struct {
	prepared rego.PreparedEvalQuery
}

func prepare(ctx context.Context, template *templates.ConstraintTemplate, store storage.Store) (*query, error) {
	source, err := schema.GetSource(template.Spec.Targets[0].Code[0])
	if err != nil {
		return nil, err
	}
	rule, err := ast.ParseModule("rule.rego", source.Rego)
	if err != nil {
		return nil, err
	}
	options := []func(*rego.Rego){
		rego.ParsedModule(rule),
		rego.Query(fmt.Sprintf("msg := %s.violation[v].msg; details := v.details", rule.Package.Path)),
		rego.Store(store),
	}
	for i, lib := range source.Libs {
		options = append(options, rego.Module(fmt.Sprintf("lib%d.rego", i), lib))
	}
	prepared, err := rego.New(options...).PrepareForEval(ctx)
	return &query{prepared: prepared}, err
}

func (q *query) run(ctx context.Context, constraint *unstructured.Unstructured, parameters, review ast.Value) ([]*types.Result, error) {
	input := ast.NewObject(
		ast.Item(ast.InternedTerm("parameters"), ast.NewTerm(parameters)),
		ast.Item(ast.InternedTerm("review"), ast.NewTerm(review)),
	)
	rows, err := q.prepared.Eval(ctx, rego.EvalParsedInput(input), rego.EvalMetrics(metrics.NoOp()))
	results := make([]*types.Result, len(rows))
	for i, row := range rows {
		results[i] = &types.Result{
			Msg:        fmt.Sprint(row.Bindings["msg"]),
			Metadata:   map[string]any{"details": row.Bindings["details"]},
			Constraint: constraint,
		}
	}
	return results, err
}
