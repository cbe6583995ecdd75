package immutable

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// Schema is a node of a CRD's schema.
type Schema = apiextensionsv1.JSONSchemaProps

// Place is where a node is in a schema.
type Place struct {
	Path Path
	// Parent is the object that has the node as a property, if any.
	Parent *Schema
	// Unreachable says why no constraint can follow Path. Path is then only good for messages.
	Unreachable string
}

// Walk visits a schema and everything below it, in the order of their paths. Visit may change the node.
func Walk(node *Schema, at Place, visit func(*Schema, Place)) {
	visit(node, at)
	for _, key := range slices.Sorted(maps.Keys(node.Properties)) {
		child := node.Properties[key]
		place := Place{Path: at.Path.Child(key), Parent: node, Unreachable: at.Unreachable}
		if key == "" || strings.ContainsAny(key, `"\`) {
			place.Unreachable = fmt.Sprintf("a path cannot spell the key %q", key)
		}
		Walk(&child, place, visit)
		node.Properties[key] = child
	}
	if values := ValuesOf(node); values != nil {
		reason := fmt.Sprintf("%s is a map, and a path names one key at a time", at.Path)
		Walk(values, Place{Path: at.Path.Child("*"), Unreachable: cmp.Or(at.Unreachable, reason)}, visit)
	}
	if items := ItemsOf(node); items != nil && len(at.Path) > 0 {
		Walk(items, itemsPlace(node, at), visit)
	}
}

func itemsPlace(list *Schema, at Place) Place {
	var reason string
	switch keys := list.XListMapKeys; {
	case len(keys) != 1 || !plainKey.MatchString(keys[0]):
		reason = fmt.Sprintf("the items of %s cannot be paired: it needs listType=map with exactly one listMapKey", at.Path)
	case at.Path.keyedLists() == maxKeyedLists:
		reason = fmt.Sprintf("it is inside more than %d keyed lists", maxKeyedLists)
	default:
		return Place{Path: at.Path.pairedBy(keys[0]), Unreachable: at.Unreachable}
	}
	return Place{Path: at.Path, Unreachable: cmp.Or(at.Unreachable, reason)}
}

// ItemsOf is nil for what is not a list.
func ItemsOf(node *Schema) *Schema {
	if node.Items == nil {
		return nil
	}
	return node.Items.Schema
}

// ValuesOf is nil for what is no map.
func ValuesOf(node *Schema) *Schema {
	if node.AdditionalProperties == nil {
		return nil
	}
	return node.AdditionalProperties.Schema
}

// IsUnordered reports whether Kubernetes ignores the order of a list.
func IsUnordered(node *Schema) bool {
	return node.XListType != nil && *node.XListType != "atomic"
}

// KeepsUnknownFields reports whether a node may hold what its schema does not describe.
func KeepsUnknownFields(node *Schema) bool {
	return node.XPreserveUnknownFields != nil && *node.XPreserveUnknownFields
}
