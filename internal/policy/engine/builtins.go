package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"
)

// networkBuiltins do not compile in a template.
var networkBuiltins = []string{ast.HTTPSend.Name, ast.NetLookupIPAddr.Name}

// OPA keeps its built-ins in one table, so this holds for every evaluation in the program: a rule's unit tests too.
func init() {
	for _, name := range networkBuiltins {
		topdown.RegisterBuiltinFunc(name, func(topdown.BuiltinContext, []*ast.Term, func(*ast.Term) error) error {
			return topdown.Halt{Err: errors.New(name + " is switched off: a rule may not reach the network")}
		})
	}
	for declared, schemaAt := range map[*ast.Builtin]int{ast.JSONSchemaVerify: 0, ast.JSONMatchSchema: 1} {
		name := declared.Name
		builtin := topdown.GetBuiltin(declared.Name)
		declared.CanSkipBctx = false
		topdown.RegisterBuiltinFunc(name, func(ctx topdown.BuiltinContext, operands []*ast.Term, iter func(*ast.Term) error) error {
			if !isSelfContained(operands[schemaAt].Value) {
				err := fmt.Errorf("%s was given a schema that could refer outside itself: each $ref must start with #, and there must be no $id then",
					name)
				// The framework would pass it off as a violation.
				if t, ok := ctx.Context.Value(traceKey{}).(*trace); ok {
					t.refusal.Store(&err)
				}
				return topdown.Halt{Err: err}
			}
			return builtin(ctx, operands, iter)
		})
	}
}

// isSelfContained reports whether each $ref of a JSON schema is a fragment of the schema itself.
// Beside an id, a fragment is one of the document that the id names.
func isSelfContained(schema ast.Value) bool {
	if text, ok := schema.(ast.String); ok {
		var err error
		if schema, err = ast.ValueFromReader(strings.NewReader(string(text))); err != nil {
			// The built-in reports that by itself.
			return !json.Valid([]byte(text))
		}
	}
	hasRef, hasOtherRef, hasID := false, false, false
	ast.WalkTerms(ast.NewTerm(schema), func(term *ast.Term) bool {
		if object, ok := term.Value.(ast.Object); ok {
			ref, isRef := stringAt(object, "$ref")
			_, isID := stringAt(object, "$id")
			_, isOldID := stringAt(object, "id")
			hasRef = hasRef || isRef
			hasID = hasID || isID || isOldID
			hasOtherRef = hasOtherRef || isRef && !strings.HasPrefix(ref, "#")
		}
		return false
	})
	return !hasOtherRef && (!hasRef || !hasID)
}

func stringAt(object ast.Object, key string) (string, bool) {
	if term := object.Get(ast.StringTerm(key)); term != nil {
		text, ok := term.Value.(ast.String)
		return string(text), ok
	}
	return "", false
}
