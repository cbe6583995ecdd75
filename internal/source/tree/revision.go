package tree

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Path is a path as the user wrote it, and where one revision of it lies. Disk is empty where that revision lacks it.
type Path struct {
	Name, Disk string
}

// Revision says where to read.
type Revision struct {
	Paths []Path
	// Values are the files that every chart is rendered with.
	Values []Path
	// State names the snapshots that the command was given. One that lies under a path is no manifest.
	State []string
	// IgnoresNamed lets .sourceignore leave out a path that was named. In a change, Flux would prune what that holds.
	IgnoresNamed bool
	// Versioned, if set, says whether a file or folder is in Git's keeping, or why it cannot be compared.
	Versioned func(disk string) (bool, error)
}

// OnDisk is the revision that some paths and values files are now.
func OnDisk(paths, values []string) Revision {
	here := func(names []string) (paths []Path) {
		for _, name := range names {
			paths = append(paths, Path{Name: name, Disk: name})
		}
		return paths
	}
	return Revision{Paths: here(paths), Values: here(values)}
}

// Beside is one of two copies of a repository. A values file that was named in the other copy is taken from this one.
func Beside(paths, otherPaths, values []string) Revision {
	// Paths are paired in their order, unless both copies have the same names.
	byName := func(paths []string) []string {
		return slices.SortedStableFunc(slices.Values(paths), func(a, b string) int { return cmp.Compare(filepath.Base(a), filepath.Base(b)) })
	}
	if slices.EqualFunc(byName(paths), byName(otherPaths), func(a, b string) bool { return filepath.Base(a) == filepath.Base(b) }) {
		paths, otherPaths = byName(paths), byName(otherPaths)
	}
	revision := OnDisk(paths, values)
	for i, file := range values {
		if own, ok := counterpart(file, otherPaths, paths); ok {
			if revision.Values[i] = (Path{Name: own, Disk: own}); !exists(own) {
				revision.Values[i].Disk = ""
			}
		}
	}
	return revision
}

// counterpart carries a file from one copy to the other. Each copy's top is what is left of its path without the end that both share.
func counterpart(file string, from, to []string) (string, bool) {
	for i := range min(len(from), len(to)) {
		source, target := filepath.Clean(from[i]), filepath.Clean(to[i])
		for source != target && filepath.Base(source) == filepath.Base(target) {
			source, target = filepath.Dir(source), filepath.Dir(target)
		}
		inside, ok := within(source, file)
		// One copy may lie in the other, and the nearer one holds the file.
		if own, isOwn := within(target, file); ok && exists(file) && (!isOwn || len(inside) < len(own)) {
			return filepath.Join(target, inside), true
		}
	}
	return "", false
}

func within(folder, file string) (inside string, ok bool) {
	inside, err := filepath.Rel(absolute(folder), absolute(file))
	return inside, err == nil && filepath.IsLocal(inside)
}

// location is a file or a folder of a revision.
type location struct {
	// Name is what the user would call it.
	Name string
	// disk is absolute, and real has no links in it either.
	disk, real string
	key
}

// key is the same for a location in both revisions: the number of its path, and the way from there.
type key struct {
	path int
	rel  string
}

func (l location) join(rel string) location {
	disk := filepath.Join(l.disk, rel)
	return location{Name: filepath.Join(l.Name, rel), disk: disk, real: realPath(disk), key: key{l.path, filepath.Join(l.rel, rel)}}
}

// at names a file that a build of this folder came to, by its real path.
func (l location) at(path string) location {
	rel, err := filepath.Rel(l.real, path)
	if err != nil {
		return location{Name: path, disk: path, real: path}
	}
	return location{Name: filepath.Join(l.Name, rel), disk: path, real: path, key: key{l.path, filepath.Join(l.rel, rel)}}
}

func (k key) holds(other key) bool {
	return k.path == other.path && (k.rel == "." || strings.HasPrefix(other.rel, k.rel+string(filepath.Separator)))
}

// text is empty for a file that cannot be read again, such as a pipe.
func (l location) text() string {
	const largest = 16 << 20
	if info, err := os.Stat(l.disk); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return ""
	}
	text, _ := os.ReadFile(l.disk)
	return string(text)
}

func absolute(path string) string {
	if resolved, err := filepath.Abs(path); err == nil {
		return resolved
	}
	return path
}

func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// repositoryOf returns the top of the Git work tree that an absolute path lies in.
func repositoryOf(path string) (top string, ok bool) {
	for top = path; !exists(filepath.Join(top, ".git")); top = filepath.Dir(top) {
		if top == filepath.Dir(top) {
			return "", false
		}
	}
	return top, true
}
