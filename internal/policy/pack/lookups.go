package pack

import (
	"slices"

	regoschema "github.com/open-policy-agent/frameworks/constraint/pkg/client/drivers/rego/schema"
	"github.com/open-policy-agent/opa/v1/ast"
)

var inventory = ast.MustParseRef("data.inventory")

// ReadsOtherObjects reports whether the template may read any object of data.inventory. A shipped one reads only records and PoolReferrers.
func (t *Template) ReadsOtherObjects() bool {
	return len(t.lookups()) > 0
}

// LookedUpKinds returns the kinds that the template's references to data.inventory spell out.
func (t *Template) LookedUpKinds() (kinds []string) {
	// The references are cluster[version][kind] and namespace[name][version][kind].
	kindAt := map[string]int{`"cluster"`: 2, `"namespace"`: 3}
	for _, ref := range t.lookups() {
		if len(ref) == 0 {
			continue
		}
		if at, ok := kindAt[ref[0].String()]; ok && at < len(ref) {
			if kind, ok := ref[at].Value.(ast.String); ok {
				kinds = append(kinds, string(kind))
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(kinds)))
}

// findLookups returns what follows data.inventory in each reference to it. Gatekeeper allows no other way to spell one.
func (t *Template) findLookups() (refs []ast.Ref) {
	if t.Shipped || len(t.Spec.Targets) == 0 {
		return nil
	}
	for _, code := range t.Spec.Targets[0].Code {
		// The engine reports what does not parse.
		source, err := regoschema.GetSource(code)
		if code.Engine != regoschema.Name || err != nil {
			continue
		}
		options := ast.ParserOptions{RegoVersion: ast.RegoV0}
		if source.Version == "v1" {
			options.RegoVersion = ast.RegoV1
		}
		for _, text := range append([]string{source.Rego}, source.Libs...) {
			if module, err := ast.ParseModuleWithOpts("", text, options); err == nil && module != nil {
				ast.WalkRefs(module, func(ref ast.Ref) bool {
					if ref.HasPrefix(inventory) {
						refs = append(refs, ref[len(inventory):])
					}
					return false
				})
			}
		}
	}
	return refs
}
