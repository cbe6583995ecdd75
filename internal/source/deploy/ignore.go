package deploy

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/fluxcd/pkg/sourceignore"
	"github.com/fluxcd/pkg/sourceignore/gitignore"

	"github.com/yurtgate/yurtgate/internal/source/build"
)

const (
	ignoreFile     = sourceignore.IgnoreFile
	maxIgnoreBytes = 64 << 10
)

var errTooManyPatterns = fmt.Errorf("larger than the limit of %d KiB for a list of patterns to ignore", maxIgnoreBytes>>10)

// ignores reads the .sourceignore files of a revision as they are needed.
type ignores struct {
	tree     *build.Tree
	mutex    sync.Mutex
	byFolder map[string][]gitignore.Pattern
	// fault is that of the first one that could not be read.
	fault error
}

func newIgnores(tree *build.Tree) *ignores {
	return &ignores{tree: tree, byFolder: map[string][]gitignore.Pattern{}}
}

// in returns the patterns that are in force in a folder. Their domains are absolute paths.
func (i *ignores) in(folder string) []gitignore.Pattern {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	return i.load(folder)
}

func (i *ignores) load(folder string) []gitignore.Pattern {
	patterns, isKnown := i.byFolder[folder]
	if isKnown || !i.tree.IsFolder(folder) {
		return patterns
	}
	if above := filepath.Dir(folder); above != folder && build.Within(i.tree.Top, above) {
		patterns = i.load(above)
	}
	text, err := i.tree.ReadFile(filepath.Join(folder, ignoreFile))
	if len(text) > maxIgnoreBytes {
		text = nil
		err = fmt.Errorf("%s: %w", i.tree.Name(filepath.Join(folder, ignoreFile)), errTooManyPatterns)
	}
	if i.fault == nil && !errors.Is(err, fs.ErrNotExist) {
		i.fault = err
	}
	i.byFolder[folder] = slices.Concat(patterns, sourceignore.ReadPatterns(bytes.NewReader(text), build.Split(folder)))
	return i.byFolder[folder]
}

func (i *ignores) leavesOut(path string) bool {
	if path == "" || path == i.tree.Top {
		return false
	}
	patterns := i.in(filepath.Dir(path))
	return len(patterns) > 0 && gitignore.NewMatcher(patterns).Match(build.Split(path), i.tree.IsFolder(path))
}

var (
	defaultIgnores = sourceignore.NewMatcher(sourceignore.DefaultPatterns(nil))
	// defaultVerdicts spares each file some thirty patterns, for each unit and revision that comes to it.
	defaultVerdicts sync.Map
)

// isIgnoredByDefault takes a path from the top of a source.
func isIgnoredByDefault(rel string) bool {
	verdict, isKnown := defaultVerdicts.Load(rel)
	if !isKnown {
		verdict = defaultIgnores.Match(build.Split(rel), false)
		defaultVerdicts.Store(rel, verdict)
	}
	return verdict.(bool)
}

// exclusion names the pattern of --exclude that matches a path, or is "".
func (r *Revision) exclusion(path string, isFolder bool) string {
	for _, pattern := range r.reader.Exclude {
		if r.excludes(pattern, path, isFolder) {
			return "excluded by --exclude " + pattern
		}
	}
	return ""
}

// excludes reports whether a pattern of --exclude matches a path.
// A pattern with a slash is relative to the path that the user gave, or to the working directory.
func (r *Revision) excludes(pattern, path string, isFolder bool) bool {
	pattern = filepath.ToSlash(pattern)
	if rest, ok := strings.CutPrefix(pattern, "./"); ok {
		pattern = "/" + rest
	}
	matches := func(name string) bool {
		return name != "." && gitignore.ParsePattern(pattern, nil).Match(build.Split(name), isFolder) == gitignore.Exclude
	}
	name := filepath.Clean(r.files.Name(path))
	rel := "."
	if i := r.files.PathOf(path); i >= 0 {
		rel, _ = filepath.Rel(r.files.Paths[i].Abs, path) // It lies there.
	} else if build.Within(r.files.Top, path) {
		rel, _ = filepath.Rel(r.files.Top, path)
	}
	if strings.Contains(strings.TrimSuffix(pattern, "/"), "/") {
		return matches(rel) || matches(name)
	}
	return matches(rel) || matches(filepath.Base(name))
}

// isLeftOut is true of what the user has kept out of every listing.
func (r *Revision) isLeftOut(path string) bool {
	return slices.Contains(r.files.State, path) || r.exclusion(path, false) != ""
}
