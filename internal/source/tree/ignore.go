package tree

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/sourceignore"
	"github.com/fluxcd/pkg/sourceignore/gitignore"
)

const ignoredByFlux = "ignored by " + sourceignore.IgnoreFile

// ignoreRules are the patterns in force in a folder.
type ignoreRules struct {
	exclude []string
	// flux holds those of the .sourceignore files above, whose domains are absolute paths.
	flux []gitignore.Pattern
}

// newIgnoreRules reads the .sourceignore files between a path and the top of its repository.
func newIgnoreRules(exclude []string, start location, ignoresNamed bool) (ignoreRules, error) {
	rules := ignoreRules{exclude: exclude}
	var above []string
	top, inRepository := repositoryOf(start.disk)
	for folder := start.disk; inRepository && folder != top; {
		folder = filepath.Dir(folder)
		above = append(above, folder)
	}
	for _, folder := range slices.Backward(above) {
		var err error
		if rules, err = rules.entering(folder); err != nil {
			return rules, err
		}
	}
	if !ignoresNamed && gitignore.NewMatcher(rules.flux).Match(split(start.disk), !isFile(start.disk)) {
		rules.flux = nil
	}
	return rules, nil
}

func (r ignoreRules) entering(folder string) (ignoreRules, error) {
	patterns, err := sourceignore.ReadIgnoreFile(filepath.Join(folder, sourceignore.IgnoreFile), split(folder))
	r.flux = slices.Concat(r.flux, patterns)
	return r, err
}

// reason is empty for what is to be read.
func (r ignoreRules) reason(l location, isFolder bool) string {
	for _, pattern := range r.exclude {
		if excludes(pattern, l, isFolder) {
			return "excluded by --exclude " + pattern
		}
	}
	// Flux goes by files alone, so a later pattern can bring one back from an ignored folder.
	if !isFolder && gitignore.NewMatcher(r.flux).Match(split(l.disk), false) {
		return ignoredByFlux
	}
	return ""
}

// excludes takes a pattern with a slash from the path that was given, or from the working directory.
func excludes(pattern string, l location, isFolder bool) bool {
	pattern = filepath.ToSlash(pattern)
	if rest, ok := strings.CutPrefix(pattern, "./"); ok {
		pattern = "/" + rest
	}
	matches := func(path string) bool {
		return gitignore.ParsePattern(pattern, nil).Match(split(filepath.Clean(path)), isFolder) == gitignore.Exclude
	}
	switch {
	case strings.Contains(strings.TrimSuffix(pattern, "/"), "/"):
		return l.rel != "." && matches(l.rel) || matches(l.Name)
	case filepath.Clean(l.Name) == ".":
		return false
	default:
		return matches(filepath.Base(l.Name))
	}
}

func split(path string) []string {
	return strings.FieldsFunc(filepath.ToSlash(path), func(r rune) bool { return r == '/' })
}

// IsIgnored reports whether .sourceignore leaves out one of the paths themselves.
func (r Revision) IsIgnored() bool {
	return slices.ContainsFunc(r.Paths, func(path Path) bool {
		rules, err := newIgnoreRules(nil, location{disk: absolute(path.Disk)}, true)
		return path.Disk != "" && err == nil && gitignore.NewMatcher(rules.flux).Match(split(absolute(path.Disk)), !isFile(path.Disk))
	})
}
