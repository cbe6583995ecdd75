// Package tree reads the paths of a command line as a deployer would: it builds
// kustomizations, renders charts, and takes the remaining files as they are.
package tree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/yurtgate/yurtgate/internal/source/input"
)

// Reader holds what is the same for every path of a command line.
type Reader struct {
	input.Reader
	// Stdin is what the path "-" reads.
	Stdin io.Reader
	// Exclude holds patterns as in .gitignore.
	Exclude []string
	// APIVersions are those that charts find in .Capabilities, besides Kubernetes' own.
	APIVersions []string
	// ReleaseName is what charts are rendered as. Helm's default is DefaultReleaseName.
	ReleaseName string
	// Namespace, if set, is the one that they are rendered for.
	Namespace string
}

// Tree is all that lies under the paths of one revision.
type Tree struct {
	// Excluded lists what a pattern or an ignore file kept from being read.
	Excluded []input.Skip

	reader   Reader
	revision Revision
	folders  []*folder
	files    []*File
	// ignored holds the files that Flux leaves out.
	ignored []*File
	fatal   error
	// used holds the real path of every file that a build has read.
	used map[string]bool
}

// Root is what one deployer applies: a kustomization, a chart, or the loose files.
type Root struct {
	// Name is the folder, and empty for the loose files.
	Name string
	input.Contents
	// Err is why the root could not be read or built.
	Err error
	// Unbuilt is the fault of a kustomization that lies in a chart's folder, for which the chart stands in.
	Unbuilt error

	// sources are the files that it was made from, and top the path that it was found under.
	sources []location
	top     location
	isBuilt bool
	// silent are the templates among the sources that rendered nothing.
	silent []location
}

// folder holds a kustomization, a chart or both, or else plain manifests that a deployer is pointed at.
type folder struct {
	location
	top                  location
	kustomization, chart bool
	isRoot, isPart       bool
	built                *Root
}

// Read walks a revision and builds its roots. Faults of their content are left in them.
func (r Reader) Read(ctx context.Context, revision Revision) (*Tree, error) {
	t := &Tree{reader: r, revision: revision, used: map[string]bool{}}
	if err := t.walk(ctx); err != nil {
		return nil, err
	}
	t.buildRoots(ctx)
	for _, file := range t.files {
		if file.owner != nil && t.used[file.real] {
			continue
		}
		if err := t.scanFile(ctx, file); err != nil {
			return nil, err
		}
	}
	t.followDeployers(ctx)
	return t, cmp.Or(ctx.Err(), t.fatal)
}

// buildRoots builds the folders that no other refers to, and then any that those builds never came to.
func (t *Tree) buildRoots(ctx context.Context) {
	referred := sets.New[string]()
	for _, f := range t.folders {
		var references []string
		references, f.isPart = f.references()
		referred.Insert(references...)
	}
	for _, f := range t.folders {
		if f.isRoot = f.rel == "." || !referred.Has(f.real) && !f.isPart; f.isRoot {
			t.build(ctx, f)
		}
	}
	for _, f := range t.folders {
		if !f.isRoot && !f.isPart && !t.used[realPath(f.definition())] {
			f.isRoot = true
			t.build(ctx, f)
		}
	}
}

func (t *Tree) build(ctx context.Context, f *folder) *Root {
	if f.built != nil {
		return f.built
	}
	var root Root
	if f.kustomization {
		root = t.kustomize(ctx, f)
	}
	if f.chart && (!f.kustomization || root.Err != nil) {
		// Such a kustomization is commonly a step after Helm, and does not build without Helm's output.
		unbuilt := root.Err
		root = t.helm(ctx, f)
		root.Unbuilt = unbuilt
	}
	if root.Name, root.top, root.isBuilt = f.Name, f.top, true; root.Err != nil {
		root.Err = f.fault(root.Err)
		// The build stopped early, so anything that it refers to or that lies there may be one of its files.
		references, _ := f.references()
		for _, path := range references {
			root.sources = append(root.sources, f.at(path))
		}
		for _, file := range t.files {
			if file.owner == f {
				root.sources = append(root.sources, file.location)
			}
		}
	}
	for _, source := range root.sources {
		t.used[source.real] = t.used[source.real] || !slices.Contains(root.silent, source)
	}
	f.built = &root
	return f.built
}

func (f *folder) fault(cause error) error {
	return fmt.Errorf("%s does not build: %w\nIf it deploys nothing that the rules judge, leave it out with --exclude %s",
		f.Name, cause, filepath.ToSlash(f.Name))
}

// Roots returns the loose files as one root, and then the others.
func (t *Tree) Roots() []*Root {
	roots := []*Root{looseRoot(t.loose())}
	for _, f := range t.folders {
		if f.isRoot {
			roots = append(roots, f.built)
		}
	}
	return roots
}

// Whole returns the contents of all roots together.
func (t *Tree) Whole() (whole input.Contents, err error) {
	for _, root := range t.Roots() {
		whole.Add(root.Contents)
		err = errors.Join(err, root.Err)
	}
	return whole, err
}

// Under returns what one of the revision's paths holds, by its number.
func (t *Tree) Under(path int) (found input.Contents) {
	// Where paths overlap, a file belongs to the first that came to it.
	isUnder := func(l location) bool {
		_, inside := within(t.revision.Paths[path].Disk, l.disk)
		return l.path == path || inside && l.disk != ""
	}
	for _, file := range t.loose() {
		if isUnder(file.location) {
			found.Add(file.Contents)
		}
	}
	for _, f := range t.folders {
		if f.isRoot && isUnder(f.location) {
			found.Add(f.built.Contents)
		}
	}
	return found
}

// HasChart reports whether a chart lies in the tree.
func (t *Tree) HasChart() bool {
	return slices.ContainsFunc(t.folders, func(f *folder) bool { return f.chart && f.isRoot })
}

// Unused returns the files in the folders of kustomizations and charts that none of them reads.
func (t *Tree) Unused() []*File {
	return slices.DeleteFunc(slices.Clone(t.files), func(file *File) bool { return file.owner == nil || t.used[file.real] })
}

// loose leaves out what a build reads from outside its folder, such as a patch, unless that was named outright.
func (t *Tree) loose() []*File {
	return slices.DeleteFunc(slices.Clone(t.files), func(file *File) bool { return file.owner != nil || t.used[file.real] && file.rel != "." })
}

func looseRoot(files []*File) *Root {
	root := &Root{}
	for _, file := range files {
		root.addFile(file)
	}
	return root
}

func (r *Root) addFile(file *File) {
	r.Add(file.Contents)
	r.Err = cmp.Or(r.Err, file.err)
	r.sources = append(r.sources, file.location)
}
