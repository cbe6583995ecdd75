package deploy

import (
	"cmp"
	"slices"

	"github.com/yurtgate/yurtgate/internal/source/build"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// comparePlain pairs plain units by their place. A folder that is a root in only one revision is compared
// with whatever it is in the other: a base, a deployer object's, loose files, or nothing.
func (c *comparison) comparePlain() {
	var folders []string
	for _, u := range c.after.plain {
		folders = append(folders, u.folder)
	}
	for _, u := range c.before.plain {
		folders = append(folders, c.later(u.folder))
	}
	folders = slices.Compact(slices.Sorted(slices.Values(folders)))

	looseBefore := slices.Clone(c.before.looseEntries)
	looseAfter := slices.Clone(c.after.looseEntries)
	var roots []*Rollout
	// The innermost folder has the first claim to a loose file.
	for _, folder := range slices.Backward(folders) {
		b, a := c.before.plainAt(c.earlier(folder)), c.after.plainAt(folder)
		switch {
		case b == nil:
			b = c.becameRoot(a, &looseBefore)
		case a == nil && c.after.survey.folderAt(folder) != nil:
			a = c.standIn(c.after, c.carriedOver(b, b.Objects, b.origin))
		case a == nil:
			a = c.after.looseUnit(takeWithin(folder, &looseAfter))
			a.build(c.ctx)
			a.Objects = append(a.Objects, c.carriedOver(b, b.Objects, "")...)
		}
		rollout := c.rollout(b, a)
		rollout.Root = cmp.Or(a.Root, b.Root)
		roots = append(roots, rollout)
	}

	// A file that a unit has let go of, such as an old patch, is not deployed anew.
	wasLetGo := map[string]bool{}
	for _, file := range c.before.survey.files {
		wasLetGo[file.path] = file.isInside && file.owner == nil && !file.isNamed
	}
	for _, file := range c.before.looseEntries {
		wasLetGo[file.path] = false
	}
	looseAfter = slices.DeleteFunc(looseAfter, func(file *entry) bool {
		return wasLetGo[c.earlier(file.path)] && c.after.files.Same(file.path, c.before.files.Tree)
	})
	b, a := c.before.looseUnit(looseBefore), c.after.looseUnit(looseAfter)
	buildAll(c.ctx, []*Unit{b, a})
	for _, file := range looseBefore {
		if !slices.Contains(a.specs[0].Files, c.later(file.path)) {
			a.Objects = append(a.Objects, c.carriedOver(b, c.before.scan(file).Objects, file.real)...)
		}
	}
	for _, rollout := range slices.Backward(append(roots, c.rollout(b, a))) {
		c.add(rollout)
		c.noteIncluders(rollout)
	}
}

func (c *comparison) later(path string) string {
	return c.before.files.Counterpart(path, c.after.files.Tree)
}

func (c *comparison) earlier(path string) string {
	return c.after.files.Counterpart(path, c.before.files.Tree)
}

func (r *Revision) plainAt(folder string) *Unit {
	if i := slices.IndexFunc(r.plain, func(u *Unit) bool { return u.folder == folder }); i >= 0 {
		return r.plain[i]
	}
	return nil
}

func takeWithin(folder string, files *[]*entry) []*entry {
	isWithin := func(file *entry) bool { return build.Within(folder, file.path) }
	taken := slices.DeleteFunc(slices.Clone(*files), func(file *entry) bool { return !isWithin(file) })
	*files = slices.DeleteFunc(*files, isWithin)
	return taken
}

// becameRoot returns the earlier unit to compare a new root with. If its folder was already a kustomization or a chart,
// the result holds only the objects that remain: the unit that deployed the folder sends the deletions.
func (c *comparison) becameRoot(a *Unit, loose *[]*entry) *Unit {
	f := c.before.survey.folderAt(c.earlier(a.folder))
	if f == nil {
		b := c.before.looseUnit(takeWithin(c.earlier(a.folder), loose))
		b.build(c.ctx)
		return b
	}
	b := c.before.plainRoot(f)
	b.build(c.ctx)
	b.Objects = slices.DeleteFunc(b.Objects, func(object input.Object) bool {
		return !slices.ContainsFunc(a.Objects, func(now input.Object) bool { return now.ID() == object.ID() })
	})
	return b
}

// standIn is a plain unit of objects that other units deploy now.
func (c *comparison) standIn(r *Revision, objects []input.Object) *Unit {
	u := r.looseUnit(nil)
	u.Objects = objects
	u.isBuilt = true
	return u
}

// carriedOver returns what has become of some of a plain unit's objects in the units that now read their file, or deploy its folder.
func (c *comparison) carriedOver(b *Unit, objects []input.Object, file string) (kept []input.Object) {
	for _, heir := range c.after.Units[1:] {
		if !slices.Contains(heir.Sources, c.later(file)) && (heir.isPlain() || b.folder == "" || !build.Within(heir.folder, c.later(b.folder))) {
			continue
		}
		for _, object := range heir.Objects {
			isIt := func(other input.Object) bool { return other.ID() == object.ID() }
			if slices.ContainsFunc(objects, isIt) && !slices.ContainsFunc(kept, isIt) {
				kept = append(kept, object)
			}
		}
	}
	return kept
}
