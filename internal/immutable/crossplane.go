package immutable

import (
	"fmt"
	"slices"
	"strings"
)

// forProvider holds a managed resource's parameters. Its provider copies into the optional ones what the cloud has chosen.
var forProvider = Path{{Key: "spec"}, {Key: "forProvider"}}

// allowForCrossplane turns a bare +immutable into setOnce where Crossplane,
// which has a marker of that name, fills the field in after creation.
func (t *Target) allowForCrossplane(field Field) Field {
	parent := field.Path[:len(field.Path)-1]
	key := field.Path[len(field.Path)-1].Key
	isResolved := slices.ContainsFunc(nodesAt(t.CRD, parent), func(node *Schema) bool { return isReference(node, key) })
	isLate := field.Path.HasPrefix(forProvider) && mayLack(t.CRD, field.Path, len(forProvider)) ||
		isResolved && mayLack(t.CRD, field.Path, len(parent))
	if field.Mode == "" && isLate {
		field.Mode = SetOnce
		t.Notes = append(t.Notes, Note{
			Path: field.Path,
			Text: "it may be set once, since Crossplane fills it in after creation; +immutable:mode=fixed forbids that",
		})
	}
	for _, node := range nodesAt(t.CRD, field.Path) {
		Walk(node.DeepCopy(), Place{Path: field.Path}, func(_ *Schema, at Place) {
			if last := at.Path[len(at.Path)-1].Key; at.Parent != nil && strings.Contains(last, "Ref") && isReference(at.Parent, last) {
				t.Notes = append(t.Notes, Note{Path: field.Path, Text: fmt.Sprintf(
					"Crossplane cannot fill in %s while this is guarded as a whole; mark the fields inside it instead", at.Path)})
			}
		})
	}
	return field
}

// isReference reports whether a key is the x or the xRef of Crossplane's x, xRef and xSelector. For a list, they are xs and xRefs.
func isReference(parent *Schema, key string) bool {
	has := func(key string) bool {
		_, ok := parent.Properties[key]
		return ok
	}
	for _, suffix := range []string{"", "s", "Ref", "Refs"} {
		if x, ok := strings.CutSuffix(key, suffix); ok && has(x+"Selector") && (has(x+"Ref") || has(x+"Refs")) {
			return true
		}
	}
	return false
}
