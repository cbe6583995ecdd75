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
	"github.com/open-policy-agent/opa/v1/topdown"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// query is one shipped template, compiled when it is first needed: a check of pools never pays for the node rules.
type query struct {
	prepared func() (rego.PreparedEvalQuery, error)
}

func newQuery(ctx context.Context, template *templates.ConstraintTemplate, store storage.Store) *query {
	return &query{prepared: sync.OnceValues(func() (rego.PreparedEvalQuery, error) { return prepare(ctx, template, store) })}
}

const ruleFile = "rule.rego"

// compiled holds the shipped templates by kind. Their code never differs, and a run builds an engine for each root.
var compiled = struct {
	sync.Mutex
	byKind map[string]*ast.Compiler
}{byKind: map[string]*ast.Compiler{}}

func compile(template *templates.ConstraintTemplate) (*ast.Compiler, error) {
	compiled.Lock()
	defer compiled.Unlock()
	kind := template.Spec.CRD.Spec.Names.Kind
	if compiler := compiled.byKind[kind]; compiler != nil {
		return compiler, nil
	}
	source, err := schema.GetSource(template.Spec.Targets[0].Code[0])
	if err != nil {
		return nil, err
	}
	modules := map[string]string{ruleFile: source.Rego}
	for i, lib := range source.Libs {
		modules[fmt.Sprintf("lib%d.rego", i)] = lib
	}
	compiled.byKind[kind], err = ast.CompileModules(modules)
	return compiled.byKind[kind], err
}

func prepare(
	ctx context.Context, template *templates.ConstraintTemplate, store storage.Store,
) (prepared rego.PreparedEvalQuery, err error) {
	compiler, err := compile(template)
	if err != nil {
		return prepared, err
	}
	text := fmt.Sprintf("msg := %s.violation[v].msg; details := v.details", compiler.Modules[ruleFile].Package.Path)
	return rego.New(rego.Compiler(compiler), rego.Query(text), rego.Store(store)).PrepareForEval(ctx)
}

// evaluation is one input. All shipped templates have the same libraries, so what one has derived from it holds for the next.
type evaluation []rego.EvalOption

func newEvaluation(parameters, review ast.Value, cancel topdown.Cancel) evaluation {
	input := ast.NewObject(
		ast.Item(ast.InternedTerm("parameters"), ast.NewTerm(parameters)),
		ast.Item(ast.InternedTerm("review"), ast.NewTerm(review)),
	)
	return evaluation{
		rego.EvalParsedInput(input), rego.EvalVirtualCache(topdown.NewVirtualCache()),
		rego.EvalExternalCancel(cancel), rego.EvalMetrics(metrics.NoOp()),
	}
}

func (q *query) run(ctx context.Context, constraint *unstructured.Unstructured, on evaluation) ([]*types.Result, error) {
	prepared, err := q.prepared()
	if err != nil {
		return nil, err
	}
	rows, err := prepared.Eval(ctx, on...)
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
