package engine

import (
	"context"
	"fmt"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"

	"github.com/yurtgate/yurtgate"
	"github.com/yurtgate/yurtgate/internal/policy"
)

// exemptionLibrary answers the questions below, so that they get the answers that a rule would get.
var exemptionLibrary = sync.OnceValues(func() (*ast.Compiler, error) {
	modules := map[string]string{}
	for _, name := range []string{"exemption", "keys", "node", "request"} {
		text, err := yurtgate.Libraries.ReadFile("rego/lib/" + name + ".rego")
		if err != nil {
			return nil, err
		}
		modules[name] = string(text)
	}
	return ast.CompileModules(modules)
})

// Unmatched returns the values of an exemption's pool or node that fit none of some names.
func Unmatched(ctx context.Context, patterns, names []string) ([]string, error) {
	const query = `names := {name | some name in input.names}
		some found in input.patterns
		not data.lib.exemption._fits_any(found, names)`
	return askLibrary(ctx, query, map[string][]string{"patterns": patterns, "names": append([]string{}, names...)})
}

// ExemptsEveryone reports whether some entries let any user do anything to every object of one of some kinds.
func ExemptsEveryone(ctx context.Context, entries []policy.Exemption, kinds []string) (bool, error) {
	if len(entries) == 0 {
		return false, nil
	}
	// Nothing can have this name, so only an entry that takes any name fits it.
	const query = `some found in input.kinds
		stranger := "§"
		review := {
			"operation": "CREATE", "kind": {"kind": found}, "object": {"metadata": {"name": stranger}},
			"userInfo": {"username": stranger, "groups": ["system:authenticated"]},
		}
		data.lib.exemption.applies_in(stranger) with input.review as review`
	exempt, err := askLibrary(ctx, query, map[string]any{"kinds": kinds, "parameters": map[string]any{"exemptions": entries}})
	return len(exempt) > 0, err
}

// askLibrary returns each value of a query's variable "found".
func askLibrary(ctx context.Context, query string, input any) (found []string, err error) {
	library, err := exemptionLibrary()
	if err != nil {
		return nil, err
	}
	rows, err := rego.New(rego.Compiler(library), rego.Query(query), rego.Input(input)).Eval(ctx)
	for _, row := range rows {
		found = append(found, fmt.Sprint(row.Bindings["found"]))
	}
	return found, err
}
