package build

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"
)

// KustomizationIn returns the path of a folder's kustomization, or "". A file of that name with a Flux Kustomization does not count.
func (t *Tree) KustomizationIn(folder string) string {
	return t.outline(folder).kustomization
}

// IsPart is true of a component or a library chart, which is never deployed alone.
func (t *Tree) IsPart(folder string) bool {
	return t.outline(folder).isPart
}

// outline is what a folder's definition says, without a build.
type outline struct {
	kustomization string
	isPart        bool
	includes      []string
}

func (t *Tree) outline(folder string) (o outline) {
	if known, ok := t.outlines.Load(folder); ok {
		return known.(outline)
	}
	var k types.Kustomization
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if file := filepath.Join(folder, name); o.kustomization == "" && t.IsFile(file) {
			var head types.TypeMeta
			// The build reports a fault.
			text, _ := t.ReadYAML(file)
			if k.Unmarshal(text) == nil || yaml.Unmarshal(text, &head) != nil || !strings.Contains(head.APIVersion, "fluxcd.io/") {
				o.kustomization = file
			}
		}
	}
	k.FixKustomization()
	targets := slices.Concat(k.Resources, k.Components, k.Generators, k.Transformers, k.Validators)
	for _, chart := range k.HelmCharts {
		targets = append(targets, inflation{HelmGlobals: *cmp.Or(k.HelmGlobals, &types.HelmGlobals{}), HelmChart: chart}.home(folder))
	}
	chart := t.ChartIn(folder)
	for _, d := range chart.Dependencies {
		targets = append(targets, d.folder())
	}
	for _, target := range targets {
		if resolved, err := t.ResolveFrom(folder, below(folder, target)); err == nil && resolved != folder {
			o.includes = append(o.includes, resolved)
		}
	}
	o.isPart = k.Kind == types.ComponentKind || chart.Type == "library"
	t.outlines.Store(folder, o)
	return o
}

// References returns the real paths that the kustomization or chart in a real folder includes, however indirectly.
func (t *Tree) References(folder string) []string {
	found := []string{folder}
	seen := map[string]bool{folder: true}
	for i := 0; i < len(found); i++ {
		if !t.IsFolder(found[i]) {
			continue
		}
		for _, path := range t.outline(found[i]).includes {
			if !seen[path] {
				seen[path] = true
				found = append(found, path)
			}
		}
	}
	return found[1:]
}

// Includes returns a build's folder, and the files and folders that its definitions list.
func (t *Tree) Includes(spec Spec) []string {
	resolved, _ := t.Resolve(spec.Folder) // A path that is refused lists nothing.
	starts := []string{resolved}
	var k types.Kustomization
	if spec.Kustomization != nil && spec.Kustomization.Text != nil && k.Unmarshal(spec.Kustomization.Text) == nil {
		for _, target := range slices.Concat(k.Resources, k.Components) {
			if path, err := t.ResolveFrom(resolved, below(resolved, target)); err == nil {
				starts = append(starts, cmp.Or(spec.Copies[path], path))
			}
		}
	}
	for _, start := range slices.Clone(starts) {
		starts = append(starts, t.References(start)...)
	}
	return starts
}

// Reach returns the files that a build may come to, as far as that can be told without it.
func (t *Tree) Reach(spec Spec) (files []string) {
	if spec.Kustomization == nil && spec.Chart == nil {
		return spec.Files
	}
	if spec.Copies != nil {
		return slices.Sorted(maps.Values(spec.Copies))
	}
	starts := t.Includes(spec)
	for _, path := range starts {
		entries, _ := t.List(path)
		for _, entry := range entries {
			files = append(files, entry.Path)
		}
	}
	for _, values := range cmp.Or(spec.Chart, &Chart{}).Values {
		if path, err := t.ResolveFrom(starts[0], values.File); err == nil && values.File != "" {
			files = append(files, path)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(append(files, starts...))))
}
