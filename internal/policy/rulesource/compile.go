package rulesource

import (
	"errors"
	"slices"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
)

const reference = "yurtgate's docs/libraries.md lists what a rule may use"

var (
	libraryRoot   = ast.MustParseRef("data.lib")
	inventoryRoot = ast.MustParseRef("data.inventory")
)

// Capabilities are those of OPA 1.3.0, which Gatekeeper 3.19 runs, without the network.
var Capabilities = sync.OnceValue(func() *ast.Capabilities {
	capabilities, err := ast.LoadCapabilitiesVersion("v1.3.0")
	if err != nil {
		panic(err) // OPA embeds them.
	}
	capabilities.Builtins = slices.DeleteFunc(capabilities.Builtins, func(b *ast.Builtin) bool {
		return b.Name == ast.HTTPSend.Name || b.Name == ast.NetLookupIPAddr.Name
	})
	return capabilities
})

// link adds the libraries that a module imports to a rule, and theirs in turn.
func (p *Project) link(r *Rule, importer *Module) error {
	for _, imported := range importer.Syntax.Imports {
		path, _ := imported.Path.Value.(ast.Ref)
		if len(path) > 0 && path[0].Equal(ast.FutureRootDocument) {
			continue
		}
		if len(path) <= len(libraryRoot) || !path.HasPrefix(libraryRoot) {
			return faultf(importer.File, imported.Location.Row, "Gatekeeper lets a rule import only data.lib.NAME: remove the import of %s",
				imported.Path)
		}
		name, _ := path[len(libraryRoot)].Value.(ast.String)
		library := p.Libraries[string(name)]
		if library == nil || name == TestBuilders || library.IsBuiltIn && !importer.IsBuiltIn && len(library.Exports()) == 0 {
			return faultf(importer.File, imported.Location.Row, "there is no library %s to import: write rego/lib/%s.rego; %s",
				string(name), string(name), reference)
		}
		if r.Imports[string(name)] == nil {
			r.Imports[string(name)] = library
			if err := p.link(r, library); err != nil {
				return err
			}
		}
	}
	return nil
}

// Compile puts modules together as Gatekeeper's oldest OPA would. Its errors name their files.
func Compile(modules []*Module) (*ast.Compiler, error) {
	byFile := map[string]*ast.Module{}
	for _, module := range modules {
		byFile[module.File] = module.Syntax
	}
	compiler := ast.NewCompiler().WithCapabilities(Capabilities())
	compiler.Compile(byFile)
	if compiler.Failed() {
		return nil, located(compiler.Errors)
	}
	return compiler, nil
}

// compile also finds what compiles, but makes a rule that silently never fires.
func (r *Rule) compile() error {
	own := slices.DeleteFunc(r.Modules(), func(m *Module) bool { return m.IsBuiltIn })
	var faults []error
	for _, module := range own {
		faults = append(faults, module.checkData())
	}
	if err := errors.Join(faults...); err != nil {
		return err
	}
	compiler, err := Compile(r.Modules())
	if err != nil {
		return err
	}
	violations := compiler.GetRulesExact(r.Syntax.Package.Path.Append(ast.StringTerm("violation")))
	if len(violations) == 0 || violations[0].Head.RuleKind() != ast.MultiValue {
		return faultf(r.File, r.Syntax.Package.Location.Row, "the package must define `violation contains ...`")
	}
	for _, module := range own {
		faults = append(faults, r.checkLibraryUse(compiler, module),
			checkRecordFields(module.File, compiler.Modules[module.File]), r.checkInputFields(module))
	}
	return errors.Join(faults...)
}

// eachReference visits what a module's rules read from data, and stops at the first error.
func eachReference(module *ast.Module, visit func(ref ast.Ref, line int) error) (err error) {
	for _, rule := range module.Rules {
		line := rule.Location.Row
		ast.WalkTerms(rule, func(term *ast.Term) bool {
			if term.Location != nil {
				line = term.Location.Row
			}
			if ref, ok := term.Value.(ast.Ref); ok && err == nil && ref.HasPrefix(ast.DefaultRootRef) {
				err = visit(ref, line)
			}
			return false
		})
	}
	return err
}

func (m *Module) checkData() error {
	return eachReference(m.Syntax, func(ref ast.Ref, line int) error {
		switch {
		case ref.HasPrefix(libraryRoot):
			return faultf(m.File, line, "import the library in place of writing %s: Gatekeeper does not find it everywhere by its full path", ref)
		case !ref.HasPrefix(inventoryRoot):
			return faultf(m.File, line, "Gatekeeper lets a rule read only data.inventory, not %s", ref)
		case len(m.Custom.Syncs) == 0:
			return faultf(m.File, line,
				"name the kinds that this reads from data.inventory in METADATA's custom.syncs, or Gatekeeper will not have them")
		}
		return nil
	})
}

func (r *Rule) checkLibraryUse(compiler *ast.Compiler, module *Module) error {
	return eachReference(compiler.Modules[module.File], func(ref ast.Ref, line int) error {
		if !ref.HasPrefix(libraryRoot) {
			return nil
		}
		used := compiler.GetRulesDynamicWithOpts(ref, ast.RulesOptions{})
		if len(used) == 0 {
			return faultf(module.File, line, "%s is not defined; %s", ref, reference)
		}
		name, _ := ref[len(libraryRoot)].Value.(ast.String)
		library := r.Imports[string(name)]
		for _, rule := range used {
			if library.IsBuiltIn && !slices.ContainsFunc(library.Exports(), func(e Export) bool { return e.Name == rule.Head.Ref()[0].String() }) {
				return faultf(module.File, line, "%s is internal to yurtgate and may change; %s", ref, reference)
			}
		}
		return nil
	})
}
