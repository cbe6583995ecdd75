package tree

import (
	"cmp"
	"context"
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

	deployed := map[input.ID]bool{}
	for _, root := range after.Roots() {
		for _, object := range root.Objects {
			deployed[object.ID()] = true
		}
	}
	looseBefore, looseAfter := before.loose(), after.loose()
	var changes []Change
	for _, k := range keys {
		c := Change{Before: before.rootAt(ctx, k, &looseBefore), After: after.rootAt(ctx, k, &looseAfter)}
		if f := after.folderAt(k); f != nil && !f.isRoot {
			c.After = c.stillDeployed(deployed)
		}
		changes = append(changes, c)
	}
	changes = append(changes, Change{Before: looseRoot(looseBefore), After: looseRoot(looseAfter)})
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

// stillDeployed is what remains of a root that has become another's base: the objects that some root still has.
func (c Change) stillDeployed(deployed map[input.ID]bool) *Root {
	rest := &Root{Name: c.After.Name, sources: c.After.sources, top: c.After.top}
	rest.Objects = slices.Clone(c.After.Objects)
	if c.After.Err != nil {
		// A base need not build alone.
		rest.Objects = slices.Clone(c.Before.Objects)
	}
	rest.Objects = slices.DeleteFunc(rest.Objects, func(object input.Object) bool { return !deployed[object.ID()] })
	return rest
}

// ChangedAside returns the files that differ between two revisions and that no root takes in:
// those that no kustomization lists, and values that no chart was rendered with.
func ChangedAside(before, after *Tree) (changed []*File) {
	seen := map[key]bool{}
	for _, pair := range [][2]*Tree{{after, before}, {before, after}} {
		t, others := pair[0], map[key]*File{}
		for _, file := range pair[1].files {
			others[file.key] = file
		}
		for _, file := range t.files {
			if t.used[file.real] || file.owner == nil && !file.MayBeValues || seen[file.key] {
				continue
			}
			if other := others[file.key]; other == nil || other.text() != file.text() {
				seen[file.key], changed = true, append(changed, file)
			}
		}
	}
	return changed
}

// Dropped returns the names that a file of the earlier revision mentions and no longer does.
// Where that revision is broken, they are all that tells of a deletion.
func (c Change) Dropped() map[string]Place {
	dropped := map[string]Place{}
	for _, source := range c.Before.sources {
		then, now := source.text(), c.After.textAt(source.key)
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
