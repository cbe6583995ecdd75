package appset

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gobwas/glob"
	"sigs.k8s.io/yaml"
)

type gitPath struct {
	Path    string
	Exclude bool
}

func (e *expander) git(g generator) (sets []parameters, err error) {
	if !slices.Contains(e.Ours, g.RepoURL) {
		return nil, unfollowed("git")
	}
	e.Revisions = append(e.Revisions, g.Revision)
	entries, err := e.Tree.List(e.Tree.Top)
	if err != nil {
		return nil, err
	}
	files := []string{}
	folders := map[string]bool{}
	for _, entry := range entries {
		rel, _ := filepath.Rel(e.Tree.Top, entry.Path) // It was listed there.
		files = append(files, filepath.ToSlash(rel))
		// Git has no folder without a file, and Argo CD passes over hidden ones.
		for folder := path.Dir(filepath.ToSlash(rel)); folder != "."; folder = path.Dir(folder) {
			if !strings.Contains("/"+folder, "/.") {
				folders[folder] = true
			}
		}
	}
	for _, folder := range chosen(g.Directories, slices.Sorted(maps.Keys(folders)), matchesFolder) {
		p, err := e.withValues(g, e.pathParameters(g, folder, ""))
		if err != nil {
			return nil, err
		}
		sets = append(sets, from(filepath.Join(e.Tree.Top, folder), p))
	}
	for _, file := range chosen(g.Files, files, matchesFile) {
		found, err := e.readParameters(filepath.Join(e.Tree.Top, file))
		if err != nil {
			return nil, err
		}
		for _, p := range found {
			maps.Copy(p, e.pathParameters(g, path.Dir(file), path.Base(file)))
			if p, err = e.withValues(g, p); err != nil {
				return nil, err
			}
			sets = append(sets, from(filepath.Join(e.Tree.Top, file), p))
		}
	}
	return sets, nil
}

// chosen lets an exclusion win, wherever it stands.
func chosen(patterns []gitPath, paths []string, matches func(pattern, path string) bool) []string {
	return slices.DeleteFunc(paths, func(path string) bool {
		fits := func(excludes bool) bool {
			return slices.ContainsFunc(patterns, func(p gitPath) bool { return p.Exclude == excludes && matches(p.Path, path) })
		}
		return !fits(false) || fits(true)
	})
}

func matchesFolder(pattern, folder string) bool {
	ok, _ := path.Match(pattern, folder) // Argo CD passes over a bad pattern.
	return ok
}

// matchesFile is as git ls-files, where * crosses a slash and a folder stands for all that it holds.
func matchesFile(pattern, file string) bool {
	pattern = path.Clean(pattern)
	compiled, err := glob.Compile(pattern)
	return err == nil && compiled.Match(file) || strings.HasPrefix(file, pattern+"/")
}

// readParameters takes a file for one set of them, or a list of sets.
func (e *expander) readParameters(file string) (sets []parameters, err error) {
	e.Reads = append(e.Reads, file)
	text, err := e.Tree.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var single parameters
	if yaml.Unmarshal(text, &single) == nil {
		sets = []parameters{single}
	} else if err := yaml.Unmarshal(text, &sets); err != nil {
		return nil, fmt.Errorf("%s: %w", e.Tree.Name(file), err)
	}
	for i, p := range sets {
		sets[i] = parameters{}
		maps.Copy(sets[i], e.styled(p))
	}
	return sets, nil
}

func (e *expander) pathParameters(g generator, folder, file string) parameters {
	about := parameters{"basename": path.Base(folder), "basenameNormalized": normalize(path.Base(folder))}
	if file != "" {
		about["filename"] = file
		about["filenameNormalized"] = normalize(file)
	}
	p := parameters{"path": about}
	if g.PathParamPrefix != "" {
		p = parameters{g.PathParamPrefix: p}
	}
	segments := strings.Split(folder, "/")
	if e.Spec.GoTemplate {
		about["path"] = folder
		about["segments"] = untypedList(segments)
		return p
	}
	p = e.styled(p)
	key := strings.TrimPrefix(g.PathParamPrefix+".path", ".")
	p[key] = folder
	for i, segment := range segments {
		p[fmt.Sprintf("%s[%d]", key, i)] = segment
	}
	return p
}

func untypedList(values []string) (list []any) {
	for _, value := range values {
		list = append(list, value)
	}
	return list
}
