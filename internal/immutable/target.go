package immutable

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// Source is a CRD, with the fields that markers in its Go types named.
type Source struct {
	CRD    *apiextensionsv1.CustomResourceDefinition
	Marked []Field
	Notes  []Note
}

// Target is a kind and the fields to guard in it, checked against its schemas.
type Target struct {
	CRD              *apiextensionsv1.CustomResourceDefinition
	Fields           []Field
	ClusterAPIDryRun bool
	Notes            []Note

	// ruled holds the fields as the CRD's own rules guard them.
	ruled []Field
}

// Note names what the output does not do as asked.
type Note struct {
	Path Path
	Text string
	// Unguarded is true if the output leaves a way to change the field.
	Unguarded bool
}

func (n Note) String() string {
	switch {
	case n.Unguarded:
		return fmt.Sprintf("%s is not guarded: %s", n.Path, n.Text)
	case len(n.Path) == 0:
		return n.Text
	}
	return fmt.Sprintf("%s: %s", n.Path, n.Text)
}

// NewTarget gathers a kind's fields. For one path, extra wins over the CRD's
// annotation, that over markers, and those over rules that the schema already has.
func NewTarget(source Source, extra []Field) (Target, error) {
	target := Target{CRD: source.CRD, Notes: source.Notes}
	annotated, err := target.readAnnotations()
	if err != nil {
		return Target{}, err
	}
	ruled, notes, err := fieldsFromRules(source.CRD)
	if err != nil {
		return Target{}, err
	}
	target.Notes = slices.Concat(target.Notes, notes)
	for _, field := range ruled {
		target.ruled = append(target.ruled, withSchemaOrder(source.CRD, field))
	}
	marked := slices.Clone(source.Marked)
	for i, field := range marked {
		if !slices.ContainsFunc(slices.Concat(extra, annotated), func(other Field) bool { return slices.Equal(other.Path, field.Path) }) {
			marked[i] = target.allowForCrossplane(field)
		}
	}

	byPath := map[string]Field{}
	for _, fields := range [][]Field{extra, annotated, marked, ruled} {
		stronger := maps.Clone(byPath)
		for _, field := range fields {
			path := field.Path.String()
			if _, decided := stronger[path]; decided {
				continue
			}
			if other, seen := byPath[path]; seen && !reflect.DeepEqual(other, field) {
				return Target{}, fmt.Errorf("%s is guarded twice with different options, and one constraint serves every API version", path)
			}
			byPath[path] = field
		}
	}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		if err := target.add(byPath[path]); err != nil {
			return Target{}, err
		}
	}
	return target, nil
}

func (t *Target) add(field Field) error {
	var lacking []string
	var miss error
	found := false
	for _, version := range ServedVersions(t.CRD) {
		node, err := Resolve(version.Schema.OpenAPIV3Schema, field.Path)
		if err != nil {
			lacking = append(lacking, version.Name)
			if miss == nil || version.Storage {
				miss = err
			}
			continue
		}
		if err := checkFit(node, field.Options); err != nil {
			return fmt.Errorf("%s in %s: %w", field.Path, version.Name, err)
		}
		found = true
	}
	if !found {
		return fmt.Errorf("no served version has %s: %w", field.Path, cmp.Or(miss, errNoSchema))
	}
	if len(lacking) > 0 {
		t.Notes = append(t.Notes, Note{
			Path:      field.Path,
			Text:      "a write through " + strings.Join(lacking, " or ") + " is not checked, since that version has no such field",
			Unguarded: true,
		})
	}
	t.noteOverruled(field)
	t.Fields = append(t.Fields, withSchemaOrder(t.CRD, field))
	return nil
}

// withSchemaOrder lets the order of a list count only where it does to Kubernetes.
func withSchemaOrder(crd *apiextensionsv1.CustomResourceDefinition, field Field) Field {
	if slices.ContainsFunc(nodesAt(crd, field.Path), IsUnordered) {
		field.Compare = cmp.Or(field.Compare, Set)
	}
	return field
}

// noteOverruled notes a field whose options have no effect, because a parent that was added earlier is guarded as a whole.
func (t *Target) noteOverruled(field Field) {
	for _, parent := range t.Fields {
		isLooser := field.Mode != "" && field.Mode != Fixed || field.Compare != "" && field.Compare != Exact || field.HasDefault() ||
			field.EmptyIsAbsent && !parent.EmptyIsAbsent
		if isLooser && field.Path.HasPrefix(parent.Path) {
			t.Notes = append(t.Notes, Note{
				Path: field.Path,
				Text: fmt.Sprintf("%s is guarded as a whole, which overrules these options once that is set", parent.Path),
			})
		}
	}
}

// IsAsRuled reports whether a field has just the options that the CRD's own rules gave it.
func (t Target) IsAsRuled(field Field) bool {
	return slices.ContainsFunc(t.ruled, func(ruled Field) bool { return reflect.DeepEqual(ruled, field) })
}

// nodesAt gives a field's schema in each served version that has it.
func nodesAt(crd *apiextensionsv1.CustomResourceDefinition, path Path) (nodes []*Schema) {
	for _, version := range ServedVersions(crd) {
		if node, err := Resolve(version.Schema.OpenAPIV3Schema, path); err == nil {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// mayLack reports whether a stored object can be without some step of a path, from a number of steps on.
func mayLack(crd *apiextensionsv1.CustomResourceDefinition, path Path, from int) bool {
	for i := max(from, path.item()); i < len(path); i++ {
		if slices.ContainsFunc(nodesAt(crd, path[:i]), func(parent *Schema) bool {
			return !slices.Contains(parent.Required, path[i].Key) && parent.Properties[path[i].Key].Default == nil
		}) {
			return true
		}
	}
	return false
}

var errNoSchema = errors.New("none has a schema")

// ServedVersions gives the versions that clients can write through. They share their schemas with the CRD.
func ServedVersions(crd *apiextensionsv1.CustomResourceDefinition) []apiextensionsv1.CustomResourceDefinitionVersion {
	return slices.DeleteFunc(slices.Clone(crd.Spec.Versions), func(v apiextensionsv1.CustomResourceDefinitionVersion) bool {
		return !v.Served || v.Schema == nil || v.Schema.OpenAPIV3Schema == nil
	})
}
