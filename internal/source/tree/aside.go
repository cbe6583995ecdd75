package tree

import (
	"context"
	"slices"
	"strings"
)

// Aside is a file that differs between two revisions, and that no root takes in.
type Aside struct {
	*File
	// IsIgnored is true if .sourceignore leaves it out. IsPart is true in a component that no kustomization
	// includes, though Flux may. MayBeValues is true of what a chart of the tree may be deployed with.
	IsIgnored, IsPart, MayBeValues bool
}

// ChangedAside returns such files of either revision.
func ChangedAside(ctx context.Context, before, after *Tree) (changed []Aside) {
	seen := map[key]bool{}
	for _, pair := range [][2]*Tree{{after, before}, {before, after}} {
		t, others := pair[0], pair[1].filesByKey()
		for i, file := range slices.Concat(t.files, t.ignored) {
			aside := Aside{File: file, IsIgnored: i >= len(t.files), IsPart: file.owner != nil && file.owner.isPart}
			isLooseManifest := file.owner == nil && !aside.IsIgnored && len(file.Objects) > 0
			if t.used[file.real] || isLooseManifest || seen[file.key] || others[file.key] != nil && others[file.key].text() == file.text() {
				continue
			}
			if aside.IsIgnored {
				_ = t.scanFile(ctx, file) // What cannot be read holds nothing to name.
			} else if len(file.Objects) == 0 && t.HasChart() && !slices.Contains(split(file.rel), "templates") {
				aside.MayBeValues = strings.Contains(strings.ToLower(file.rel), "values") || t.takesValues(file)
			}
			// The faults of a loose file are its root's.
			if file.owner != nil || aside.IsIgnored || aside.MayBeValues {
				seen[file.key], changed = true, append(changed, aside)
			}
		}
	}
	return changed
}
