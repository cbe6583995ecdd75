package immutable

import (
	"slices"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/traits"
	apiservercel "k8s.io/apiserver/pkg/cel"
)

// clause is a part of a transition rule that must hold on its own, as each side of && must.
type clause struct {
	// at is where its rule stands, and subject the one field that it is about: at itself, or below.
	at, subject Path
	// program is nil unless the clause is so plain that a few samples of its subject tell all that it does.
	program cel.Program
}

var celParser = sync.OnceValues(func() (*cel.Env, error) { return cel.NewEnv(cel.OptionalTypes()) })

// plainCalls cannot tell one value from another, but by its equality or its size.
var plainCalls = []string{
	operators.LogicalAnd, operators.LogicalOr, operators.LogicalNot, operators.Conditional, operators.Equals, operators.NotEquals,
	operators.Greater, overloads.Size, "hasValue", "orValue", "value",
}

// clausesOf returns the clauses of a rule that speak of oldSelf. A rule that does not parse is one clause, and not plain.
func clausesOf(rule string, at Path) ([]clause, error) {
	env, err := celParser()
	if err != nil {
		return nil, err
	}
	parsed, issues := env.Parse(rule)
	if issues.Err() != nil {
		return []clause{{at: at, subject: at}}, nil //nolint:nilerr // A later Kubernetes may have more syntax.
	}
	var clauses []clause
	for _, part := range conjuncts(parsed.NativeRep().Expr()) {
		if !mentionsOldSelf(part) {
			continue
		}
		c := clause{at: at, subject: at}
		if c.read(part) {
			if c.program, err = env.PlanProgram(ast.NewAST(part, parsed.NativeRep().SourceInfo())); err != nil {
				return nil, err
			}
		} else {
			c.subject = at
		}
		clauses = append(clauses, c)
	}
	return clauses, nil
}

func conjuncts(e ast.Expr) []ast.Expr {
	if call := e.AsCall(); call.FunctionName() == operators.LogicalAnd {
		return slices.Concat(conjuncts(call.Args()[0]), conjuncts(call.Args()[1]))
	}
	return []ast.Expr{e}
}

func mentionsOldSelf(e ast.Expr) (found bool) {
	ast.PreOrderVisit(e, ast.NewExprVisitor(func(e ast.Expr) { found = found || e.AsIdent() == "oldSelf" }))
	return found
}

// read finds the subject. It is false unless the expression has only plain calls, zero values, one field and that field's ancestors.
func (c *clause) read(e ast.Expr) bool {
	if path, ok := selected(e, c.at); ok {
		if path.HasPrefix(c.subject) {
			c.subject = path
		}
		return c.subject.HasPrefix(path)
	}
	switch call := e.AsCall(); e.Kind() {
	case ast.LiteralKind:
		zeroer, ok := e.AsLiteral().(traits.Zeroer)
		return e.AsLiteral() == types.True || ok && zeroer.IsZeroValue()
	case ast.ListKind:
		return e.AsList().Size() == 0
	case ast.CallKind:
		return slices.Contains(plainCalls, call.FunctionName()) && (!call.IsMemberFunction() || c.read(call.Target())) &&
			!slices.ContainsFunc(call.Args(), func(arg ast.Expr) bool { return !c.read(arg) })
	default:
		return false
	}
}

// selected gives the path of self.a.b, has(oldSelf.a.b) or self.?a.?b.
func selected(e ast.Expr, at Path) (Path, bool) {
	var operand ast.Expr
	var name string
	switch call := e.AsCall(); {
	case e.Kind() == ast.IdentKind:
		return at, e.AsIdent() == "self" || e.AsIdent() == "oldSelf"
	case e.Kind() == ast.SelectKind:
		operand = e.AsSelect().Operand()
		name = e.AsSelect().FieldName()
	case call.FunctionName() == operators.OptSelect:
		operand = call.Args()[0]
		name = string(call.Args()[1].AsLiteral().(types.String))
	default:
		return nil, false
	}
	parent, ok := selected(operand, at)
	key, isKey := apiservercel.Unescape(name)
	return parent.Child(key), ok && isKey
}

// sample is a state of a field: its value, or how many steps of its path are there.
type sample struct {
	value any
	depth int
}

// below gives the sample as CEL sees it from a node on the field's path, or nil if it has no such node.
func (s sample) below(field Path, node int) any {
	switch {
	case s.depth < node:
		return nil
	case node == len(field):
		return s.value
	case node == s.depth:
		return map[string]any{}
	}
	// A keyword may be written with or without its escape.
	child := s.below(field, node+1)
	escaped, _ := apiservercel.Escape(field[node].Key)
	return map[string]any{field[node].Key: child, escaped: child}
}

// admits runs the clause as the API server does: only where both objects have its node, and an error is a refusal.
func (c clause) admits(field Path, old, now sample) bool {
	oldSelf, self := old.below(field, len(c.at)), now.below(field, len(c.at))
	if oldSelf == nil || self == nil {
		return true
	}
	verdict, _, _ := c.program.Eval(map[string]any{"oldSelf": oldSelf, "self": self})
	return verdict == types.True
}
