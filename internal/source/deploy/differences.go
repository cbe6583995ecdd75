package deploy

import (
	"path/filepath"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/yurtgate/yurtgate/internal/source/input"
)

// isChanged reports whether anything that goes into a unit differs.
func (c *comparison) isChanged(b, a *Unit) bool {
	return c.isRedeclared(b, a) || len(b.Sources) != len(a.Sources) || (b.Err == nil) != (a.Err == nil) ||
		!slices.EqualFunc(b.Objects, a.Objects, input.Object.Equal) || c.differs(b, b.Inputs) || c.differs(a, a.Inputs)
}

// isRedeclared reports whether a unit is new or gone, or the objects and files differ that say how it is built.
func (c *comparison) isRedeclared(b, a *Unit) bool {
	return b == nil || a == nil || !a.isPlain() && !isAlike(b.Declaration, a.Declaration) ||
		!slices.EqualFunc(b.basis, a.basis, isAlike) || c.differs(b, b.reads) || c.differs(a, a.reads)
}

// isAlike reports whether two objects are equal but for the fields that only say when Flux acts.
func isAlike(before, after input.Object) bool {
	const timing = `{"spec":{"interval":null,"retryInterval":null,"timeout":null,"wait":null,"healthChecks":null,"dependsOn":null}}`
	if before.Equal(after) {
		return true
	}
	before.JSON, _ = jsonpatch.MergePatch(before.JSON, []byte(timing)) // All are JSON objects.
	after.JSON, _ = jsonpatch.MergePatch(after.JSON, []byte(timing))
	return before.Equal(after)
}

// differs reports whether any of some paths in a unit's revision has other content in the other revision. It ignores documentation.
func (c *comparison) differs(u *Unit, paths []string) bool {
	own, other := c.before, c.after
	if u.revision == c.after {
		own, other = c.after, c.before
	}
	return slices.ContainsFunc(paths, func(path string) bool {
		return !isDocumentation(path) && !own.files.Same(path, other.files.Tree)
	})
}

func isDocumentation(path string) bool {
	return slices.Contains([]string{".md", ".rst", ".adoc"}, strings.ToLower(filepath.Ext(path)))
}
