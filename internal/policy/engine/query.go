package engine

import (
	"context"
	"fmt"
	"sync"

	"github.com/open-policy-agent/frameworks/constraint/pkg/client/drivers/rego/schema"
	"github.com/open-policy-agent/frameworks/constraint/pkg/core/templates"
	"github.com/open-policy-agent/frameworks/constraint/pkg/types"
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/metrics"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/storage"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// query is one shipped template, compiled when it is first needed: a check of pools never pays for the node rules.
type query struct {
	prepared func() (rego.PreparedEvalQuery, error)
}

func newQuery(ctx context.Context, template *templates.ConstraintTemplate, store storage.Store) *query {
	return &query{prepared: sync.OnceValues(func() (rego.PreparedEvalQuery, error) { return prepare(ctx, template, store) })}
}

func prepare(ctx context.Context, template *templates.ConstraintTemplate, store storage.Store) (prepared rego.PreparedEvalQuery, err error) {
	source, err := schema.GetSource(template.Spec.Targets[0].Code[0])
	if err != nil {
		return prepared, err
	}
	rule, err := ast.ParseModule("rule.rego", source.Rego)
	if err != nil {
		return prepared, err
	}
	options := []func(*rego.Rego){
		rego.ParsedModule(rule),
		rego.Query(fmt.Sprintf("msg := %s.violation[v].msg; details := v.details", rule.Package.Path)),
		rego.Store(store),
	}
	for i, lib := range source.Libs {
		options = append(options, rego.Module(fmt.Sprintf("lib%d.rego", i), lib))
	}
	return rego.New(options...).PrepareForEval(ctx)
}

func (q *query) run(ctx context.Context, constraint *unstructured.Unstructured, parameters, review ast.Value) ([]*types.Result, error) {
	prepared, err := q.prepared()
	if err != nil {
		return nil, err
	}
	input := ast.NewObject(
		ast.Item(ast.InternedTerm("parameters"), ast.NewTerm(parameters)),
		ast.Item(ast.InternedTerm("review"), ast.NewTerm(review)),
	)
	rows, err := prepared.Eval(ctx, rego.EvalParsedInput(input), rego.EvalMetrics(metrics.NoOp()))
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
