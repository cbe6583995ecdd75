// Package gotypes reads Go API types and their +immutable markers, through controller-tools.
package gotypes

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-tools/pkg/crd"
	"sigs.k8s.io/controller-tools/pkg/loader"
	"sigs.k8s.io/controller-tools/pkg/markers"

	"github.com/yurtgate/yurtgate/internal/immutable"
)

// Load gives a source for each kind in the packages, which are patterns as the go command takes them.
func Load(patterns ...string) ([]immutable.Source, error) {
	roots, err := loader.LoadRoots(patterns...)
	if err != nil {
		return nil, fmt.Errorf("loading Go packages: %w", err)
	}
	registry, err := newRegistry()
	if err != nil {
		return nil, err
	}
	parser := &crd.Parser{
		Collector:           &markers.Collector{Registry: registry},
		Checker:             &loader.TypeChecker{NodeFilters: []loader.NodeFilter{crd.Generator{}.CheckFilter()}},
		AllowDangerousTypes: true,
	}
	crd.AddKnownTypes(parser)
	for _, root := range roots {
		parser.NeedPackage(root)
		reportNearMisses(root, registry)
	}
	// controller-tools cannot go on with a package whose markers it failed to read.
	if err := loadErrors(roots); err != nil {
		return nil, err
	}
	var kinds []schema.GroupKind
	if metav1 := crd.FindMetav1(roots); metav1 != nil {
		kinds = crd.FindKubeKinds(parser, metav1)
	}
	if len(kinds) == 0 {
		return nil, fmt.Errorf("no type in %s embeds both TypeMeta and ObjectMeta", strings.Join(patterns, " "))
	}
	sources := sourcesOf(parser, kinds)
	return sources, loadErrors(roots)
}

func sourcesOf(parser *crd.Parser, kinds []schema.GroupKind) []immutable.Source {
	for pkg, version := range maps.Clone(parser.GroupVersions) {
		for _, kind := range kinds {
			if ident := (crd.TypeIdent{Package: pkg, Name: kind.Kind}); kind.Group == version.Group && parser.Types[ident] != nil {
				parser.NeedSchemaFor(ident)
			}
		}
	}
	recordOwnKeys(parser)

	var sources []immutable.Source
	for _, kind := range kinds {
		parser.NeedCRDFor(kind, nil)
		if definition, ok := parser.CustomResourceDefinitions[kind]; ok {
			crd.FixTopLevelMetadata(definition)
			sources = append(sources, takeMarkers(definition.DeepCopy()))
		}
	}
	return sources
}

// loadErrors passes over type errors, as controller-gen does: it checks only the types that it needs.
func loadErrors(roots []*loader.Package) error {
	var raw []*packages.Package
	for _, root := range roots {
		raw = append(raw, root.Package)
	}
	var errs []error
	packages.Visit(raw, nil, func(pkg *packages.Package) {
		for _, err := range pkg.Errors {
			if err.Kind != packages.TypeError {
				errs = append(errs, err)
			}
		}
	})
	slices.SortFunc(errs, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
	return errors.Join(errs...)
}
