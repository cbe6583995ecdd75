package tree

import (
	"context"
	"path"
	"path/filepath"
	"slices"

	"github.com/yurtgate/yurtgate/internal/source/gitops"
)

// followDeployers makes a root of each folder that Flux or Argo CD is pointed at, whatever lies above it or refers to it.
func (t *Tree) followDeployers(ctx context.Context) {
	var targets []string
	for _, root := range t.Roots() {
		for _, object := range root.Objects {
			if gitops.Deployers.Has(object.ID().GroupKind) {
				targets = append(targets, gitops.Folders(object)...)
			}
		}
	}
	if len(targets) == 0 {
		return
	}
	known := map[string]bool{}
	isTarget := func(disk string) bool {
		if _, ok := known[disk]; !ok {
			known[disk] = slices.ContainsFunc(targets, func(target string) bool { return pointsAt(target, disk) })
		}
		return known[disk]
	}
	for _, f := range t.folders {
		if !f.isRoot && !f.isPart && isTarget(f.disk) {
			f.isRoot = true
			t.build(ctx, f)
		}
	}

	plain := map[key]*folder{}
	for _, file := range slices.Concat(t.loose(), t.Unused()) {
		for above := file.join(".."); filepath.IsLocal(above.rel) && above.rel != "." && (file.owner == nil || above.disk != file.owner.disk); above = above.join("..") {
			if !isTarget(above.disk) {
				continue
			}
			if plain[above.key] == nil {
				plain[above.key] = &folder{location: above, isRoot: true, built: &Root{Name: above.Name}}
				t.folders = append(t.folders, plain[above.key])
			}
			file.owner, t.used[file.real] = plain[above.key], true
			file.owner.built.addFile(file)
			break
		}
	}
}

// pointsAt reports whether a deployer's path, which may hold wildcards, means a folder. The path starts at the top of a
// repository. If that is not this one, it may be a copy's that lies further down, so the folder need only end in it.
func pointsAt(target, disk string) bool {
	pattern, names := split(path.Clean("/"+target)), split(disk)
	if len(pattern) == 0 || len(pattern) > len(names) {
		return false
	}
	if matches, _ := path.Match(path.Join(pattern...), path.Join(names[len(names)-len(pattern):]...)); !matches {
		return false
	}
	top, inRepository := repositoryOf(disk)
	here, _ := filepath.Glob(filepath.Join(top, filepath.Join(pattern...)))
	return !inRepository || len(here) == 0 || slices.Contains(here, disk)
}
