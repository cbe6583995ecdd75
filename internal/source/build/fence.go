package build

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yurtgate/yurtgate/internal/source/input"
)

const (
	gitFolder = ".git"
	maxLinks  = 40
)

// refusal is the fault of files that ask for what they may not have.
type refusal string

func (r refusal) Error() string { return string(r) }

func refusef(format string, args ...any) error {
	return refusal(fmt.Sprintf(format, args...))
}

// IsRefusal reports whether an error comes from confinement, and not from what a file holds.
func IsRefusal(err error) bool {
	_, ok := errors.AsType[refusal](err)
	return ok
}

// RepositoryOf returns the top of the Git work tree that an absolute path lies in.
func RepositoryOf(path string) (top string, ok bool) {
	for top = path; ; top = filepath.Dir(top) {
		if _, err := os.Lstat(filepath.Join(top, gitFolder)); err == nil {
			return top, true
		}
		if top == filepath.Dir(top) {
			return "", false
		}
	}
}

// Resolve returns a clean path without its links. It need not exist. A link in a Git work tree may not lead out of bounds.
func (t *Tree) Resolve(path string) (string, error) {
	return t.follow(path, 0)
}

// ResolveFrom also holds the path itself to the bounds of the folder whose files ask for it.
func (t *Tree) ResolveFrom(folder, path string) (string, error) {
	resolved, err := t.Resolve(filepath.Clean(path))
	if err == nil && !t.mayRead(folder, resolved) {
		return resolved, outOfBounds(t.Name(path))
	}
	return resolved, err
}

func outOfBounds(subject string) error {
	return refusef("%s is outside the repository's files: if you trust what it holds, name its folder with --allow-read", subject)
}

// follow resolves the links in a path by itself. The system would resolve a link in a Checkout from the wrong folder.
func (t *Tree) follow(path string, links int) (string, error) {
	if path == filepath.Dir(path) {
		return path, nil
	}
	folder, err := t.followFolder(filepath.Dir(path), links)
	resolved := filepath.Join(folder, filepath.Base(path))
	if err != nil {
		return resolved, err
	}
	if target, err := os.Readlink(t.disk(resolved)); err == nil {
		if links >= maxLinks {
			return resolved, errors.New("too many links")
		}
		link := resolved
		if resolved, err = t.followTarget(folder, target, links+1); err != nil {
			return resolved, err
		}
		if !t.mayRead(folder, resolved) {
			return resolved, outOfBounds("the target of the link " + t.Name(link))
		}
	}
	return resolved, nil
}

// followFolder remembers its answers, which all the files below share.
func (t *Tree) followFolder(folder string, links int) (string, error) {
	if known, ok := t.folders.Load(folder); ok {
		return known.(string), nil
	}
	resolved, err := t.follow(folder, links)
	if err == nil {
		t.folders.Store(folder, resolved)
	}
	return resolved, err
}

// followTarget goes name by name, as the system does: ".." after a link is the parent of where that led.
func (t *Tree) followTarget(resolved, target string, links int) (_ string, err error) {
	volume := filepath.VolumeName(target)
	if filepath.IsAbs(target) {
		resolved = volume + string(filepath.Separator)
		target = target[len(volume):]
	}
	for _, name := range Split(target) {
		if resolved, err = t.followFolder(filepath.Join(resolved, name), links); err != nil {
			break
		}
	}
	return resolved, err
}

// mayRead reports whether the files of a folder may have a real path read. Outside Git they may read anything.
func (t *Tree) mayRead(folder, resolved string) bool {
	// A submodule or a copy lies within the bounds of the repository that was named.
	bounds, isBound := RepositoryOf(t.Top)
	if !isBound || !Within(bounds, folder) {
		bounds, isBound = RepositoryOf(folder)
	}
	if !isBound {
		return true
	}
	// A repository's own folder holds the token that a CI job checked it out with.
	isGits := func(name string) bool { return strings.EqualFold(name, gitFolder) }
	return slices.ContainsFunc(append([]string{bounds}, t.Readable...), func(readable string) bool {
		return Within(readable, resolved) && !slices.ContainsFunc(Split(resolved[len(readable):]), isGits)
	})
}

// Vouch refuses a path if a link at or below it leads out of bounds. It is for files that are then read without a Tree.
func (t *Tree) Vouch(path string) error {
	seen := map[string]bool{}
	for queue := []string{path}; len(queue) > 0; queue = queue[1:] {
		resolved, err := t.Resolve(queue[0])
		if err != nil {
			return err
		}
		if seen[resolved] {
			continue
		}
		seen[resolved] = true
		entries, _ := t.Entries(resolved) // It may be a file, and its reader comes to any other fault.
		for _, entry := range entries {
			if entry.IsLink() || entry.Type.IsDir() {
				queue = append(queue, entry.Path)
			} else if !entry.Type.IsRegular() {
				return input.InFile(t.Name(entry.Path), errIrregular)
			}
		}
	}
	return nil
}

// Split returns the names in a path.
func Split(path string) []string {
	return strings.FieldsFunc(filepath.ToSlash(path), func(r rune) bool { return r == '/' })
}
