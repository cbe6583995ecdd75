// Package immutabletest has a CRD that uses every option, and makes random edits of its objects.
package immutabletest

import (
	"bytes"
	_ "embed" // For the CRD.
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/yurtgate/yurtgate/internal/immutable"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

//go:embed widget.yaml
var widgetCRD []byte

// Widget is the kind Widget in an API group.
func Widget(t testing.TB, group string) immutable.Source {
	objects, err := input.Reader{}.Parse("widget.yaml", bytes.NewReader(widgetCRD))
	require.NoError(t, err)
	sources, err := immutable.SourcesIn(objects)
	require.NoError(t, err)
	sources[0].CRD.Name = "widgets." + group
	sources[0].CRD.Spec.Group = group
	return sources[0]
}

// Editor makes valid specs. Its values are few, so that edits often meet a default or another spelling.
type Editor struct {
	random *rand.Rand
	spec   immutable.Schema
}

// NewEditor gives the same edits for the same seed.
func NewEditor(source immutable.Source, seed uint64) Editor {
	return Editor{rand.New(rand.NewPCG(seed, seed)), source.CRD.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"]}
}

// Spec is a random spec.
func (e Editor) Spec() any {
	return e.value(&e.spec)
}

// Edit gives a copy of spec with one part set, removed or reordered.
func (e Editor) Edit(spec any) any {
	return e.edit(&e.spec, runtime.DeepCopyJSONValue(spec))
}

func pick[T any](e Editor, choices ...T) T {
	return choices[e.random.IntN(len(choices))]
}

func keysOf(node *immutable.Schema) []string {
	if immutable.ValuesOf(node) != nil {
		return []string{"a", "example.com/owner"}
	}
	return slices.Sorted(maps.Keys(node.Properties))
}

func (e Editor) value(node *immutable.Schema) any {
	switch {
	case node.Nullable && e.random.IntN(3) == 0:
		return nil
	case node.XIntOrString:
		return pick[any](e, "1Ki", "1024", int64(1024), int64(0), "1k", "", "a")
	case node.Description == "quantity":
		return pick(e, "1Ki", "1024", "1.024k", "a")
	case node.Type == "string":
		return pick(e, "", "a", "b")
	case node.Type == "boolean":
		return pick(e, false, true)
	case node.Type == "integer":
		return pick[int64](e, 0, 1)
	case node.Type == "number":
		return pick[any](e, int64(0), int64(1), 1.5)
	case node.Type == "array":
		list := []any{}
		for range e.random.IntN(4) {
			list = e.appendItem(node, list)
		}
		return list
	}
	object := map[string]any{}
	for _, key := range keysOf(node) {
		if slices.Contains(node.Required, key) || e.random.IntN(3) > 0 {
			object[key] = e.value(immutable.Property(node, key))
		}
	}
	return object
}

// appendItem adds nothing where the new item would make the list invalid.
func (e Editor) appendItem(node *immutable.Schema, list []any) []any {
	identity := func(item any) any {
		if len(node.XListMapKeys) > 0 {
			return item.(map[string]any)[node.XListMapKeys[0]]
		}
		return item
	}
	item := e.value(immutable.ItemsOf(node))
	repeats := slices.ContainsFunc(list, func(other any) bool { return identity(other) == identity(item) })
	if len(list) >= 8 || repeats && immutable.IsUnordered(node) {
		return list
	}
	return append(list, item)
}

func (e Editor) edit(node *immutable.Schema, value any) any {
	switch value := value.(type) {
	case []any:
		return e.editList(node, value)
	case map[string]any:
		key := e.keyToEdit(node)
		switch child := immutable.Property(node, key); e.random.IntN(6) {
		case 0:
			delete(value, key)
		case 1:
			value[key] = e.value(child)
		default:
			value[key] = e.edit(child, value[key])
		}
		return value
	default:
		return e.value(node)
	}
}

// keyToEdit favours keyed lists, whose fields would otherwise hardly be reached.
func (e Editor) keyToEdit(node *immutable.Schema) string {
	keys := slices.DeleteFunc(keysOf(node), func(key string) bool { return slices.Contains(node.Required, key) })
	for _, key := range keys {
		if len(node.Properties[key].XListMapKeys) > 0 && e.random.IntN(4) == 0 {
			return key
		}
	}
	return pick(e, keys...)
}

func (e Editor) editList(node *immutable.Schema, list []any) []any {
	choice := e.random.IntN(7)
	if len(list) == 0 || choice == 0 {
		return e.appendItem(node, list)
	}
	switch i := e.random.IntN(len(list)); {
	case choice == 1:
		return slices.Delete(list, i, i+1)
	case choice == 2, immutable.IsUnordered(node) && len(node.XListMapKeys) == 0:
		slices.Reverse(list)
	default:
		list[i] = e.edit(immutable.ItemsOf(node), list[i])
	}
	return list
}
