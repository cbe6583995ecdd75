package tree

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/yurtgate/yurtgate/internal/source/input"
)

// Change is one root in two revisions. A root that one of them lacks is empty there.
type Change struct {
	Before, After *Root
}

// Name is the root's folder, or "" for the loose files.
func (c Change) Name() string {
	return cmp.Or(c.After.Name, c.Before.Name)
}

// Pair matches the roots of two revisions by their place, the loose files first. A folder that is a
// root in only one revision is compared with whatever it is in the other: a base, loose files, or nothing.
func Pair(ctx context.Context, before, after *Tree) []Change {
	var keys []key
	for _, f := range slices.Concat(after.folders, before.folders) {
		if f.isRoot && !slices.Contains(keys, f.key) {
			keys = append(keys, f.key)
		}
	}
	// The innermost folder has the first claim to a loose file.
	slices.SortFunc(keys, func(a, b key) int { return cmp.Or(b.path-a.path, cmp.Compare(b.rel, a.rel)) })

	looseBefore, looseAfter := before.loose(), after.loose()
	var changes []Change
	for _, k := range keys {
		c := Change{Before: before.rootAt(ctx, k, &looseBefore)}
		if f := after.folderAt(k); f != nil && !f.isRoot {
			c.After = &Root{Name: f.Name, Contents: input.Contents{Objects: after.carriedOver(c.Before.Objects, realPath(f.definition()))}}
		} else {
			c.After = after.rootAt(ctx, k, &looseAfter)
		}
		changes = append(changes, c)
	}

	// A file that a build has let go of, such as an old patch, is not deployed anew.
	earlier, later := before.filesByKey(), after.filesByKey()
	looseAfter = slices.DeleteFunc(looseAfter, func(file *File) bool {
		was := earlier[file.key]
		return was != nil && was.owner == nil && was.rel != "." && before.used[was.real] && was.text() == file.text()
	})
	loose := Change{Before: looseRoot(looseBefore), After: looseRoot(looseAfter)}
	for _, file := range looseBefore {
		if now := later[file.key]; now != nil && after.used[now.real] && now.rel != "." {
			loose.After.Objects = append(loose.After.Objects, after.carriedOver(file.Objects, now.real)...)
		}
	}
	changes = append(changes, loose)
	slices.Reverse(changes)
	return changes
}

func (t *Tree) folderAt(k key) *folder {
	if i := slices.IndexFunc(t.folders, func(f *folder) bool { return f.key == k }); i >= 0 {
		return t.folders[i]
	}
	return nil
}

// rootAt builds the folder at a key, or else takes the files there out of loose.
func (t *Tree) rootAt(ctx context.Context, k key, loose *[]*File) *Root {
	if f := t.folderAt(k); f != nil {
		return t.build(ctx, f)
	}
	inside := slices.DeleteFunc(slices.Clone(*loose), func(file *File) bool { return !k.holds(file.key) })
	*loose = slices.DeleteFunc(*loose, func(file *File) bool { return k.holds(file.key) })
	return looseRoot(inside)
}

// carriedOver returns what has become of some objects in the roots that now read their file, or their kustomization.
func (t *Tree) carriedOver(objects []input.Object, file string) (kept []input.Object) {
	wanted := sets.New[input.ID]()
	for _, object := range objects {
		wanted.Insert(object.ID())
	}
	for _, root := range t.Roots()[1:] {
		if !slices.ContainsFunc(root.sources, func(source location) bool { return source.real == file }) {
			continue
		}
		for _, object := range root.Objects {
			if wanted.Has(object.ID()) {
				wanted.Delete(object.ID())
				kept = append(kept, object)
			}
		}
	}
	return kept
}

func (t *Tree) filesByKey() map[key]*File {
	files := map[key]*File{}
	for _, file := range slices.Concat(t.files, t.ignored) {
		files[file.key] = file
	}
	return files
}

// BorrowsDependencies reports whether a chart's dependencies have changed, though both revisions were
// rendered with the same fetched ones. That happens where Git ignores them.
func (c Change) BorrowsDependencies() bool {
	then, differ, shared := c.Before.byKey(), false, false
	for _, now := range c.After.sources {
		switch was := then[now.key]; filepath.Base(now.disk) {
		case chartFile:
			fetched := func(l location) []dependency {
				return slices.DeleteFunc(readChart(filepath.Dir(l.disk)).Dependencies, func(d dependency) bool { return d.folder() != "" })
			}
			differ = differ || was.disk != "" && !slices.Equal(fetched(was), fetched(now))
		case lockFile:
			differ = differ || was.disk != "" && was.text() != now.text()
		}
		isShared := func(source location) bool { return source.real == now.real }
		shared = shared || slices.Contains(split(now.rel), "charts") && slices.ContainsFunc(c.Before.sources, isShared)
	}
	return differ && shared
}

// Dropped returns the names that a file of the earlier revision mentions and no longer does.
// Where that revision is broken, they are all that tells of a deletion.
func (c Change) Dropped() map[string]Place {
	dropped := map[string]Place{}
	later := c.After.byKey()
	for _, source := range c.Before.sources {
		then, now := source.text(), later[source.key].text()
		if then == now {
			continue
		}
		kept := sets.New(namesIn(now)...)
		for i, line := range strings.Split(then, "\n") {
			for _, name := range namesIn(line) {
				if _, known := dropped[name]; !known && !kept.Has(name) {
					dropped[name] = Place{source.Name, i + 1}
				}
			}
		}
	}
	return dropped
}
