// Package build turns one folder into objects: a kustomization, a chart or some plain files.
// The files are not trusted. They are read only through a Tree, and built in a sandbox.
package build

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/yurtgate/yurtgate/internal/source/input"
)

// Path is a path as the user wrote it, and as an absolute one.
type Path struct {
	Name, Abs string
}

// Tree is the files of one revision. Its methods take absolute paths, as they would be with that revision checked out at Top.
type Tree struct {
	// Top is the top of the repository, or of a copy of one. It has no links in it.
	Top string
	// Paths are those that the user named. Files take their names from them.
	Paths []Path
	// Readable holds what may be read from inside a Git work tree, besides that tree.
	Readable []string

	// Checkout, if set, is where the files below Top really lie, except for those that are Lent by the work tree.
	Checkout string
	Lent     map[string]bool
	// Ignored holds what Git ignores. It is no part of a change, though a build may read it.
	Ignored map[string]bool
	// Withheld says why some paths cannot be read in this revision.
	Withheld map[string]string

	folders, stats, digests, listings, outlines sync.Map
}

// maxTextBytes bounds a file that is read whole outside the sandbox, such as a kustomization.
const maxTextBytes = 16 << 20

var errIrregular = errors.New("not a regular file")

// Name is what the user would call a path.
func (t *Tree) Name(path string) string {
	named := t.Paths[max(t.PathOf(path), 0)]
	rel, err := filepath.Rel(named.Abs, path)
	if err != nil {
		return path
	}
	return filepath.Join(named.Name, rel)
}

// PathNamed undoes Name.
func (t *Tree) PathNamed(name string) string {
	for _, named := range t.Paths {
		if rel, err := filepath.Rel(named.Name, name); err == nil && t.Name(filepath.Join(named.Abs, rel)) == name {
			return filepath.Join(named.Abs, rel)
		}
	}
	return ""
}

// PathOf returns the number of the first of Paths that holds a path, or -1.
func (t *Tree) PathOf(path string) int {
	return slices.IndexFunc(t.Paths, func(named Path) bool { return Within(named.Abs, path) })
}

// Counterpart returns where a path lies in another revision.
func (t *Tree) Counterpart(path string, other *Tree) string {
	from := t.Top
	to := other.Top
	if i := t.PathOf(path); i >= 0 && i < len(other.Paths) {
		from = t.Paths[i].Abs
		to = other.Paths[i].Abs
	}
	if from == to || !Within(from, path) {
		return path
	}
	return filepath.Join(to, strings.TrimPrefix(path, from))
}

// Within reports whether a clean path is a folder, or lies below it.
func Within(folder, path string) bool {
	rest, ok := strings.CutPrefix(path, folder)
	return ok && folder != "" && (rest == "" || os.IsPathSeparator(rest[0]) || os.IsPathSeparator(folder[len(folder)-1]))
}

// Holds reports whether a set has a path, or a folder above it.
func Holds(set map[string]bool, path string) bool {
	_, ok := nearest(set, path)
	return ok
}

func nearest[V any](set map[string]V, path string) (value V, ok bool) {
	for len(set) > 0 {
		value, ok = set[path]
		if ok || path == filepath.Dir(path) {
			break
		}
		path = filepath.Dir(path)
	}
	return value, ok
}

func (t *Tree) disk(path string) string {
	if t.Checkout == "" || !Within(t.Top, path) || Holds(t.Lent, path) {
		return path
	}
	return filepath.Join(t.Checkout, strings.TrimPrefix(path, t.Top))
}

// located is where to read a path, and what lies there.
type located struct {
	disk string
	info fs.FileInfo
	err  error
}

func (t *Tree) locate(path string) (found located) {
	if known, ok := t.stats.Load(path); ok {
		return known.(located)
	}
	resolved, err := t.Resolve(path)
	if reason := t.WhyWithheld(resolved); reason != "" {
		return located{err: refusal(reason)}
	} else if err != nil {
		return located{err: err}
	}
	// The system has links that only it can follow, such as a pipe's below /dev/fd.
	found.disk = t.disk(resolved)
	if t.Checkout == "" && Within("/dev", path) {
		found.disk = path
	}
	// What is absent may yet be fetched.
	found.info, found.err = os.Stat(found.disk)
	if found.err == nil {
		t.stats.Store(path, found)
	}
	return found
}

// WhyWithheld is "" for a path that this revision can tell of.
func (t *Tree) WhyWithheld(path string) string {
	reason, _ := nearest(t.Withheld, path)
	return reason
}

// Stat follows links.
func (t *Tree) Stat(path string) (fs.FileInfo, error) {
	found := t.locate(path)
	return found.info, found.err
}

// IsFile reports whether a path leads to a regular file.
func (t *Tree) IsFile(path string) bool {
	info, err := t.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// IsFolder reports whether a path leads to a folder.
func (t *Tree) IsFolder(path string) bool {
	info, err := t.Stat(path)
	return err == nil && info.IsDir()
}

// LeadsToFolder is IsFolder for a path that may not be read.
func (t *Tree) LeadsToFolder(path string) bool {
	resolved, _ := t.Resolve(path)
	info, err := os.Stat(t.disk(resolved))
	return err == nil && info.IsDir()
}

// Open refuses all but a regular file, unless the user named the path: a pipe could block for ever.
func (t *Tree) Open(path string) (io.ReadCloser, error) {
	found := t.locate(path)
	switch {
	case found.err != nil:
		return nil, found.err
	case found.info.Size() > input.MaxFileBytes:
		return nil, input.ErrFileTooLarge
	case !found.info.Mode().IsRegular() && !slices.ContainsFunc(t.Paths, func(named Path) bool { return named.Abs == path }):
		return nil, errIrregular
	}
	return os.Open(found.disk)
}

// ReadFile reads a small regular file whole.
func (t *Tree) ReadFile(path string) ([]byte, error) {
	return t.readFile(path, maxTextBytes)
}

// ReadYAML is ReadFile for what is decoded outside the sandbox.
func (t *Tree) ReadYAML(path string) ([]byte, error) {
	text, err := t.ReadFile(path)
	if err == nil {
		err = input.CheckLimits(t.Name(path), text)
	}
	if err != nil {
		return nil, err
	}
	return text, nil
}

func (t *Tree) readFile(path string, limit int64) (text []byte, err error) {
	switch found := t.locate(path); {
	case found.err != nil:
		err = found.err
	case !found.info.Mode().IsRegular():
		err = errIrregular
	case found.info.Size() > limit:
		err = fmt.Errorf("larger than the limit of %d MiB for such a file", limit>>20)
	default:
		text, err = os.ReadFile(found.disk)
	}
	if err != nil {
		return nil, input.InFile(t.Name(path), err)
	}
	return text, nil
}

// Text is empty for a file that cannot be read.
func (t *Tree) Text(path string) string {
	text, _ := t.ReadFile(path)
	return string(text)
}

// Entry is a file, a folder or a link.
type Entry struct {
	Path string
	Type fs.FileMode
}

// IsLink reports whether the entry is a symbolic link.
func (e Entry) IsLink() bool {
	return e.Type&fs.ModeSymlink != 0
}

// Entries returns what a folder holds, sorted, and never a repository's own .git.
func (t *Tree) Entries(folder string) ([]Entry, error) {
	place := t.locate(folder)
	if place.err != nil {
		return nil, place.err
	}
	found, err := os.ReadDir(place.disk)
	types := map[string]fs.FileMode{}
	for _, entry := range found {
		types[entry.Name()] = entry.Type()
	}
	resolved, _ := t.Resolve(folder)
	for lent := range t.Lent {
		if !Within(resolved, lent) || filepath.Dir(lent) != resolved {
			continue
		}
		if info, err := os.Lstat(lent); err == nil {
			types[filepath.Base(lent)] = info.Mode().Type()
		}
	}
	delete(types, gitFolder)
	entries := make([]Entry, 0, len(types))
	for _, name := range slices.Sorted(maps.Keys(types)) {
		entries = append(entries, Entry{filepath.Join(folder, name), types[name]})
	}
	return entries, err
}

// List returns the files and links at any depth below a folder, without what Git ignores.
func (t *Tree) List(folder string) (files []Entry, err error) {
	if known, ok := t.listings.Load(folder); ok {
		return known.([]Entry), nil
	}
	entries, err := t.Entries(folder)
	if err != nil {
		return nil, input.InFile(t.Name(folder), err)
	}
	for _, entry := range entries {
		switch {
		case t.Ignored[entry.Path]:
		case entry.Type.IsDir():
			below, belowErr := t.List(entry.Path)
			files = append(files, below...)
			err = errors.Join(err, belowErr)
		default:
			files = append(files, entry)
		}
	}
	if err == nil {
		t.listings.Store(folder, slices.Clip(files))
	}
	return files, err
}
