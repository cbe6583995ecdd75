package immutable

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/agnivade/levenshtein"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

var (
	anything  = Schema{XPreserveUnknownFields: new(true)}
	stringMap = Schema{Type: "object", AdditionalProperties: &apiextensionsv1.JSONSchemaPropsOrBool{Schema: &Schema{Type: "string"}}}
	// objectMeta holds what users can edit in the metadata, which CRD schemas leave out.
	objectMeta = Schema{Type: "object", Properties: map[string]Schema{
		"labels": stringMap, "annotations": stringMap, "finalizers": anything, "ownerReferences": anything,
	}}
)

// Resolve gives the schema of the field at a path. Below a node that keeps unknown fields, it has no type.
func Resolve(root *Schema, path Path) (*Schema, error) {
	whole := *root
	whole.Properties = map[string]Schema{}
	maps.Copy(whole.Properties, root.Properties)
	whole.Properties["metadata"] = objectMeta

	node := &whole
	for i, step := range path {
		child := Property(node, step.Key)
		if child == nil {
			return nil, missingField(&whole, node, path, i)
		}
		node = child
		if step.PairBy == "" || node.Type == "" && KeepsUnknownFields(node) {
			continue
		}
		list := path[:i].Child(step.Key)
		node = ItemsOf(node)
		if node == nil {
			return nil, fmt.Errorf("%s is not a list", list)
		}
		if Property(node, step.PairBy) == nil {
			return nil, fmt.Errorf("the items of %s have no key %q; they have %q", list, step.PairBy, slices.Sorted(maps.Keys(node.Properties)))
		}
	}
	return node, nil
}

// Property gives the schema under a key of an object or a map, or nil.
func Property(node *Schema, key string) *Schema {
	if child, ok := node.Properties[key]; ok {
		return &child
	}
	if ValuesOf(node) == nil && KeepsUnknownFields(node) {
		return &anything
	}
	return ValuesOf(node)
}

// missingField explains why parent, reached by path[:failed], lacks the next key.
func missingField(root, parent *Schema, path Path, failed int) error {
	if ItemsOf(parent) != nil {
		key := append(slices.Clone(parent.XListMapKeys), "key")[0]
		return fmt.Errorf("%s is a list; write %s", path[:failed], slices.Concat(path[:failed].pairedBy(key), path[failed:]))
	}
	var nearest Path
	best := 0
	consider := func(_ *Schema, at Place) {
		if len(at.Path) == 0 || at.Unreachable != "" {
			return
		}
		// The last key weighs most, so that a field is found under another parent too.
		distance := levenshtein.ComputeDistance(path.String(), at.Path.String()) +
			2*levenshtein.ComputeDistance(path[len(path)-1].Key, at.Path[len(at.Path)-1].Key)
		if nearest == nil || distance < best {
			nearest = at.Path
			best = distance
		}
	}
	Walk(parent.DeepCopy(), Place{Path: path[:failed]}, consider)
	Walk(root.DeepCopy(), Place{}, consider)
	return fmt.Errorf("the nearest field is %s", nearest)
}

// checkFit refuses options that would mean nothing for a field's type.
func checkFit(node *Schema, options Options) error {
	if node.Type == "" {
		return nil
	}
	compared := node
	if options.Mode == AppendOnly {
		compared = ItemsOf(node)
	}
	switch {
	case compared == nil:
		return fmt.Errorf("mode appendOnly needs a list, and its type is %s", node.Type)
	case options.Compare == Set && node.Type != "array":
		return fmt.Errorf("compare set needs a list, and its type is %s", node.Type)
	case options.Compare == Quantity && slices.Contains([]string{"array", "object", "boolean"}, compared.Type):
		return fmt.Errorf("compare quantity needs a string or a number, and its type is %s", compared.Type)
	case options.HasDefault() && !hasType(options.Default, node.Type):
		return fmt.Errorf("the default %s is not of its type, %s", options.Default, node.Type)
	}
	return nil
}

func hasType(value json.RawMessage, schemaType string) bool {
	into := map[string]any{
		"string": new(string), "boolean": new(bool), "integer": new(int64), "number": new(float64),
		"array": new([]any), "object": new(map[string]any),
	}
	return json.Unmarshal(value, into[schemaType]) == nil
}
