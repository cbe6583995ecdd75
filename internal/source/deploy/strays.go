package deploy

import (
	"slices"

	"github.com/yurtgate/yurtgate/internal/source/input"
)

// strays are the cluster's objects that a unit has deployed, and that are not among some of its manifests. They are
// known by its deployer's marks, and for a unit that does not build, by the manifests that it lists.
func (c *comparison) strays(u *Unit, manifests []input.Object) (strays []input.Object) {
	if c.Cluster == nil {
		return nil
	}
	add := func(stored, place input.Object) {
		isKnown := func(manifest input.Object) bool { return manifest.ID() == stored.ID() }
		if !slices.ContainsFunc(manifests, isKnown) && !slices.ContainsFunc(strays, isKnown) {
			// All else of it may be another writer's.
			stray := stored.Identity()
			stray.File, stray.Line = place.File, place.Line
			strays = append(strays, stray)
		}
	}
	for _, manifest := range c.Kinds.Only(u.listedByBroken()) {
		if stored, ok := c.stored(manifest); ok {
			add(stored, manifest)
		}
	}
	for _, kind := range c.Kinds {
		for _, stored := range c.Cluster.List(c.ctx, kind) {
			if u.owns(metadataOf(stored)) {
				add(stored, u.Declaration)
			}
		}
	}
	return strays
}

func (u *Unit) listedByBroken() (objects []input.Object) {
	files := u.revision.files
	for _, spec := range u.specs {
		if u.Err == nil || spec.Kustomization == nil {
			continue
		}
		for _, path := range files.Includes(spec) {
			if files.IsFile(path) {
				objects = append(objects, u.revision.reader.Builder.File(files.Tree, path).Objects...)
			}
		}
	}
	return objects
}

// newlyPruned returns the strays that a unit has spared so far, and spares no longer.
func (c *comparison) newlyPruned(b, a *Unit, strays []input.Object) []input.Object {
	return slices.DeleteFunc(strays, func(stray input.Object) bool {
		prunes := func(u *Unit) bool {
			action := u.prune(c.subjectOf(u, &stray, nil))
			return action.Verb == Delete && action.When == ""
		}
		return prunes(b) || !prunes(a)
	})
}
