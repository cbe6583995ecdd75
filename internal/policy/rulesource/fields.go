package rulesource

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	admissionv1 "k8s.io/api/admission/v1"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
)

// recordFields holds the names that each function of the record library can look up.
var recordFields = map[string][]string{
	"data.lib.record.field": jsonNames[v1alpha1.MembershipSpec](),
	"data.lib.record.fact":  jsonNames[v1alpha1.PoolFacts](),
}

// reviewFields are those of an admission request, and the ones that Gatekeeper adds.
var reviewFields = append(jsonNames[admissionv1.AdmissionRequest](), "namespaceObject", "_unstable")

func jsonNames[T any]() (names []string) {
	for field := range reflect.TypeFor[T]().Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "-" {
			names = append(names, name)
		}
	}
	return names
}

// checkRecordFields finds a look-up of a field that no record has. In the compiled module every call stands on its own.
func checkRecordFields(file string, compiled *ast.Module) (err error) {
	ast.WalkExprs(compiled, func(call *ast.Expr) bool {
		if !call.IsCall() || len(call.Operands()) < 2 {
			return false
		}
		known := recordFields[call.Operator().String()]
		name, isLiteral := call.Operand(1).Value.(ast.String)
		if err == nil && known != nil && isLiteral && !slices.Contains(known, string(name)) {
			function := strings.TrimPrefix(call.Operator().String(), "data.lib.")
			err = faultf(file, call.Location.Row, "%s knows no %s, so this would never hold: use one of %s",
				function, name, strings.Join(known, ", "))
		}
		return false
	})
	return err
}

// checkInputFields finds a read of something that Gatekeeper never puts in the input.
func (r *Rule) checkInputFields(module *Module) (err error) {
	// The compact form adds to the input what this library reads.
	if module == r.Imports["finding"] || replacesInput(r.Modules()) {
		return nil
	}
	known := map[string][]string{"input": {"review", "parameters"}, "input.review": reviewFields}
	// A library may serve rules with different parameters.
	if module == r.Module {
		known["input.parameters"] = slices.Sorted(maps.Keys(r.Parameters()))
	}
	ast.WalkTerms(module.Syntax, func(term *ast.Term) bool {
		path := pathRead(term)
		for i := 1; i < len(path) && err == nil; i++ {
			fields, isKnown := known[path[:i].String()]
			name, isLiteral := path[i].Value.(ast.String)
			if isKnown && isLiteral && !slices.Contains(fields, string(name)) {
				err = faultf(module.File, term.Location.Row, "Gatekeeper gives a rule no %s, so this would never hold: %s has only [%s]",
					path[:i+1], path[:i], strings.Join(fields, ", "))
			}
		}
		return false
	})
	return err
}

// pathRead returns the reference that a term is, or the one that it reads through object.get.
func pathRead(term *ast.Term) ast.Ref {
	call, _ := term.Value.(ast.Call)
	if len(call) != 4 || call[0].String() != ast.ObjectGet.Name {
		path, _ := term.Value.(ast.Ref)
		return path
	}
	path := pathRead(call[1])
	keys, isPath := call[2].Value.(*ast.Array)
	if !isPath {
		keys = ast.NewArray(call[2])
	}
	keys.Foreach(func(key *ast.Term) { path = path.Append(key) })
	return path
}

func replacesInput(modules []*Module) (found bool) {
	for _, module := range modules {
		ast.WalkWiths(module.Syntax, func(with *ast.With) bool {
			target, _ := with.Target.Value.(ast.Ref)
			found = found || target.HasPrefix(ast.InputRootRef)
			return found
		})
	}
	return found
}
