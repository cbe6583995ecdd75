package deploy

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/gobwas/glob"

	"github.com/yurtgate/yurtgate/internal/source/sandbox"
)

// globTask runs apart, since both libraries can be made to backtrack without end.
var globTask = sandbox.Define("globs", globs.match)

// globs choose among files by their paths from a folder.
type globs struct {
	Folder  string
	Files   []string
	Include string
	Exclude []string
	// ByNames keeps a single * within one name. Otherwise it crosses a slash.
	ByNames bool
}

type matches struct {
	Files []string
	Fault string
}

func (d *declarer) choose(g globs) ([]string, error) {
	if (g.Include == "" || g.Include == "**") && len(g.Exclude) == 0 {
		return g.Files, nil
	}
	found, err := globTask.Run(d.ctx, d.revision.reader.Builder.Box, g)
	if found.Fault != "" {
		err = errors.New(found.Fault)
	}
	return found.Files, err
}

func (g globs) match() (found matches) {
	for _, file := range g.Files {
		rel, _ := filepath.Rel(g.Folder, file) // It was listed there.
		fits := func(pattern string) bool {
			if g.ByNames {
				return doublestar.MatchUnvalidated(pattern, filepath.ToSlash(rel))
			}
			compiled, err := glob.Compile(pattern)
			if err != nil {
				found.Fault = "the pattern " + pattern + ": " + err.Error()
			}
			return err == nil && compiled.Match(filepath.ToSlash(rel))
		}
		if (g.Include == "" || fits(g.Include)) && !slices.ContainsFunc(g.Exclude, fits) {
			found.Files = append(found.Files, file)
		}
	}
	return found
}
