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
}

// Note names what the output does not do as asked.
type Note struct {
	Path Path
	Text string
	// Unguarded is true if the output does not guard the field at all.
	Unguarded bool
}

func (n Note) String() string {
	if n.Unguarded {
		return fmt.Sprintf("%s is not guarded: %s", n.Path, n.Text)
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
	ruled, notes := fieldsFromRules(source.CRD)
	target.Notes = append(target.Notes, notes...)

	byPath := map[string]Field{}
	for _, fields := range [][]Field{extra, annotated, source.Marked, ruled} {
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
			if lacking = append(lacking, version.Name); miss == nil || version.Storage {
				miss = err
			}
			continue
		}
		if err := checkFit(node, field.Options); err != nil {
			return fmt.Errorf("%s in %s: %w", field.Path, version.Name, err)
		}
		if found = true; IsUnordered(node) {
			field.Compare = cmp.Or(field.Compare, Set)
		}
	}
	if !found {
		return fmt.Errorf("no served version has %s: %w", field.Path, cmp.Or(miss, errNoSchema))
	}
	if len(lacking) > 0 {
		t.Notes = append(t.Notes, Note{Path: field.Path, Text: "a write through " + strings.Join(lacking, " or ") + " is not checked, since that version has no such field"})
	}
	t.Fields = append(t.Fields, field)
	return nil
}

var errNoSchema = errors.New("none has a schema")

// ServedVersions gives the versions that clients can write through. They share their schemas with the CRD.
func ServedVersions(crd *apiextensionsv1.CustomResourceDefinition) []apiextensionsv1.CustomResourceDefinitionVersion {
	return slices.DeleteFunc(slices.Clone(crd.Spec.Versions), func(v apiextensionsv1.CustomResourceDefinitionVersion) bool {
		return !v.Served || v.Schema == nil || v.Schema.OpenAPIV3Schema == nil
	})
}
