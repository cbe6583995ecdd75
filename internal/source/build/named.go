package build

import (
	"os"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// NewTree is the files on disk around some paths. readable names more that may be read from inside a Git work tree.
func NewTree(paths, readable []string) (*Tree, error) {
	t := &Tree{}
	for _, name := range readable {
		abs, err := filepath.Abs(name)
		if err == nil {
			abs, err = filepath.EvalSymlinks(abs)
		}
		if err != nil {
			return nil, err
		}
		t.Readable = append(t.Readable, abs)
	}
	for _, name := range paths {
		path, err := Locate(name)
		if err != nil {
			return nil, err
		}
		if isDefinition(filepath.Base(name)) && t.IsFile(path.Abs) {
			path = Path{filepath.Dir(path.Name), filepath.Dir(path.Abs)}
		}
		t.Paths = append(t.Paths, path)
	}
	t.Top = topOf(t.Paths)
	for _, path := range t.Paths {
		t.Allow(path.Abs)
	}
	return t, nil
}

// isDefinition is true of a file that stands for its folder.
func isDefinition(name string) bool {
	return name == ChartFile || slices.Contains(konfig.RecognizedKustomizationFileNames(), name)
}

// Allow lets builds read a path that the user named. If that is a link out of its repository, the target stays forbidden.
func (t *Tree) Allow(path string) {
	if resolved, err := t.Resolve(path); err == nil && path != "" {
		t.Readable = append(t.Readable, resolved)
	}
}

// Locate resolves the links on a path's way into a repository. Those inside it stay, since they are the revision's.
func Locate(name string) (Path, error) {
	if name == Stdin {
		return Path{Name: name}, nil
	}
	abs, err := filepath.Abs(name)
	if err != nil || Within("/dev", abs) {
		return Path{name, abs}, err
	}
	located := filepath.VolumeName(abs) + string(filepath.Separator)
	for _, step := range Split(abs[len(located):]) {
		_, isInside := RepositoryOf(located)
		located = filepath.Join(located, step)
		if resolved, err := filepath.EvalSymlinks(located); err == nil && !isInside {
			located = resolved
		}
	}
	return Path{name, located}, nil
}

// topOf is the first repository that a path lies in. Outside Git it is the nearest folder that holds them all.
func topOf(paths []Path) (top string) {
	paths = slices.DeleteFunc(slices.Clone(paths), func(path Path) bool { return path.Abs == "" })
	for _, path := range paths {
		if repository, ok := repositoryAbove(path.Abs); ok {
			return repository
		}
	}
	for _, path := range paths {
		folder := path.Abs
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			folder = filepath.Dir(folder)
		}
		if top == "" {
			top = folder
		}
		for !Within(top, folder) && top != filepath.Dir(top) {
			top = filepath.Dir(top)
		}
	}
	return top
}

// repositoryAbove passes over a repository that only a link leads to: a change could have made that link.
func repositoryAbove(path string) (string, bool) {
	top, ok := RepositoryOf(path)
	if resolved, err := filepath.EvalSymlinks(top); ok && (err != nil || resolved != top) {
		return repositoryAbove(filepath.Dir(top))
	}
	return top, ok
}

// SeparateTops finds the tops of two copies of a repository that are not each a work tree, by removing the ending
// that their first paths share. So old/deploy and new/deploy have the tops old and new.
func SeparateTops(before, after *Tree) {
	isWorkTree := func(t *Tree) bool {
		top, ok := RepositoryOf(t.Top)
		return ok && top == t.Top
	}
	first := before.Paths[0].Abs
	second := after.Paths[0].Abs
	if before.Top != after.Top && isWorkTree(before) && isWorkTree(after) || first == "" || second == "" || first == second {
		return
	}
	for filepath.Base(first) == filepath.Base(second) && first != filepath.Dir(first) {
		first, second = filepath.Dir(first), filepath.Dir(second)
	}
	// Two files, or two folders among several paths, are no copies of a repository.
	holdsAll := func(t *Tree, top string) bool {
		resolved, _ := t.Resolve(top)
		return resolved == top && t.IsFolder(top) && !slices.ContainsFunc(t.Paths, func(path Path) bool { return !Within(top, path.Abs) })
	}
	if holdsAll(before, first) && holdsAll(after, second) {
		before.Top, after.Top = first, second
	}
}
