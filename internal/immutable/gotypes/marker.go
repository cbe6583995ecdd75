package gotypes

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-tools/pkg/crd"
	crdmarkers "sigs.k8s.io/controller-tools/pkg/crd/markers"
	"sigs.k8s.io/controller-tools/pkg/loader"
	"sigs.k8s.io/controller-tools/pkg/markers"

	"github.com/yurtgate/yurtgate/internal/immutable"
)

const markerName = "immutable"

// marker is +immutable. It travels to the finished schema as a stand-in validation rule, so that
// controller-tools resolves JSON names, pointers, inlined structs and lists for it.
type marker struct {
	options string
}

// standIn is the stand-in's Rule. Its Message holds the options, and its FieldPath the keys of the marked struct.
const standIn = "+" + markerName

// ParseMarker gets "+immutable:a=b,c=d" as controller-tools splits it: anonymousName is "immutable:a", and rest is "b,c=d".
func (m *marker) ParseMarker(_, anonymousName, rest string) error {
	if first, hasOptions := strings.CutPrefix(anonymousName, markerName+":"); hasOptions {
		m.options = first + "=" + rest
	} else if rest != "" {
		return fmt.Errorf("write +%s or +%[1]s:option=value", markerName)
	}
	_, err := immutable.ParseOptions(m.options)
	return err
}

func (m marker) ApplyToSchema(_ *crdmarkers.SchemaContext, schema *apiextensionsv1.JSONSchemaProps) error {
	schema.XValidations = append(schema.XValidations, apiextensionsv1.ValidationRule{Rule: standIn, Message: m.options})
	return nil
}

func newRegistry() (*markers.Registry, error) {
	registry := &markers.Registry{}
	return registry, cmp.Or(
		crdmarkers.Register(registry),
		registry.Define(markerName, markers.DescribesField, marker{}),
		registry.Define(markerName, markers.DescribesType, marker{}),
	)
}

// reportNearMisses finds comments such as "+immutable:setOnce", which controller-tools would pass over.
func reportNearMisses(pkg *loader.Package, registry *markers.Registry) {
	for _, file := range pkg.Syntax {
		for _, group := range file.Comments {
			for _, comment := range group.List {
				text := strings.TrimSpace(strings.TrimPrefix(comment.Text, "//"))
				if strings.HasPrefix(strings.ToLower(text), standIn) && registry.Lookup(text, markers.DescribesField) == nil {
					pkg.AddError(loader.ErrFromNode(fmt.Errorf("%q is not a marker: write +%s or +%[2]s:option=value", text, markerName), comment))
				}
			}
		}
	}
}

// recordOwnKeys notes in each stand-in on a struct which keys that struct has.
// Once a struct is inlined, its marker would otherwise freeze its neighbours too.
func recordOwnKeys(parser *crd.Parser) {
	flattener := &crd.Flattener{Parser: parser}
	for ident, schema := range parser.Schemata {
		for _, node := range append([]immutable.Schema{schema}, schema.AllOf...) {
			for i, rule := range node.XValidations {
				if rule.Rule == standIn {
					flattener.FlattenType(ident) // FlattenSchema alone does not set the flattener up.
					flat := crd.FlattenEmbedded(flattener.FlattenSchema(node, ident.Package), ident.Package)
					node.XValidations[i].FieldPath = strings.Join(slices.Sorted(maps.Keys(flat.Properties)), "\n")
				}
			}
		}
	}
}

// takeMarkers moves the stand-ins out of a CRD's schemas, and into the source's fields.
func takeMarkers(definition *apiextensionsv1.CustomResourceDefinition) immutable.Source {
	source := immutable.Source{CRD: definition}
	for _, version := range definition.Spec.Versions {
		immutable.Walk(version.Schema.OpenAPIV3Schema, immutable.Place{}, func(node *immutable.Schema, at immutable.Place) {
			node.XValidations = slices.DeleteFunc(slices.Clone(node.XValidations), func(rule apiextensionsv1.ValidationRule) bool {
				if rule.Rule == standIn && version.Served {
					addMarked(&source, node, at, rule)
				}
				return rule.Rule == standIn
			})
		})
	}
	return source
}

func addMarked(source *immutable.Source, node *immutable.Schema, at immutable.Place, rule apiextensionsv1.ValidationRule) {
	options, _ := immutable.ParseOptions(rule.Message) // ParseMarker has checked them.
	paths := []immutable.Path{at.Path}
	if keys := strings.Split(rule.FieldPath, "\n"); rule.FieldPath != "" && (len(keys) < len(node.Properties) || len(at.Path) == 0) {
		paths = nil
		for _, key := range keys {
			// A marker on the kind itself means what its author owns.
			if len(at.Path) > 0 || !slices.Contains([]string{"apiVersion", "kind", "metadata", "status"}, key) {
				paths = append(paths, at.Path.Child(key))
			}
		}
	}
	for _, path := range paths {
		if at.Unreachable != "" {
			source.Notes = append(source.Notes, immutable.Note{Path: path, Text: at.Unreachable, Unguarded: true})
		} else if len(path) > 0 {
			source.Marked = append(source.Marked, immutable.Field{Path: path, Options: options})
		}
	}
}
