// Package gitrev lays a Git revision beside the work tree, and changes neither that nor the index.
package gitrev

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/yurtgate/yurtgate/internal/source/tree"
)

// Change is some paths at a revision and in the work tree. Files are named as the paths were given.
type Change struct {
	Before, After tree.Revision
	scratch       string
}

// Open checks the revision out. A path or a values file may be missing on one side. The caller closes the change.
func Open(ctx context.Context, revision string, paths, values []string) (_ *Change, err error) {
	top, err := git(ctx, nearestFolder(paths[0]), nil, "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, err
	}
	c := &Change{}
	if c.scratch, err = os.MkdirTemp("", "yurtgate-base-"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			c.Close()
		}
	}()
	base, err := export(ctx, filepath.FromSlash(top), revision, c.scratch)
	if err != nil {
		return nil, err
	}
	c.Before.Versioned, c.After.Versioned = base.versioned, base.versioned

	for _, path := range paths {
		before, after, err := base.locate(path)
		if err != nil {
			return nil, err
		}
		c.Before.Paths, c.After.Paths = append(c.Before.Paths, before), append(c.After.Paths, after)
	}
	for _, file := range values {
		before, after, err := base.locate(file)
		if errors.Is(err, errOutside) {
			before = tree.Path{Name: file, Disk: file}
			after = before
		} else if err != nil {
			return nil, err
		}
		c.Before.Values, c.After.Values = append(c.Before.Values, before), append(c.After.Values, after)
	}
	return c, nil
}

// Close removes the checkout.
func (c *Change) Close() {
	_ = os.RemoveAll(c.scratch) // At worst a temporary folder stays.
}

func (c *checkout) locate(path string) (before, after tree.Path, err error) {
	inRepository, err := relativeTo(c.top, path)
	if err != nil {
		return before, after, err
	}
	under := func(folder string) tree.Path {
		if disk := filepath.Join(folder, inRepository); exists(disk) {
			return tree.Path{Name: path, Disk: disk}
		}
		return tree.Path{Name: path}
	}
	if before, after = under(c.folder), under(c.top); before.Disk == "" && after.Disk == "" {
		err = fmt.Errorf("%s is neither in the work tree nor at %s", path, c.revision)
	}
	return before, after, err
}

var errOutside = errors.New("outside the repository")

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func nearestFolder(path string) string {
	for filepath.Dir(path) != path {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			break
		}
		path = filepath.Dir(path)
	}
	return path
}

// relativeTo resolves links on the way into the repository, as Git did for top.
// One inside it stays as written, since it may point elsewhere at the revision.
func relativeTo(top, path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	found := ""
	for entry := absolute; ; entry = filepath.Dir(entry) {
		resolved, _ := filepath.EvalSymlinks(entry)
		if inside, err := filepath.Rel(top, resolved); err == nil && filepath.IsLocal(inside) {
			rest, _ := filepath.Rel(entry, absolute)
			found = filepath.Join(inside, rest)
		}
		if entry == filepath.Dir(entry) {
			break
		}
	}
	if found == "" {
		return "", fmt.Errorf("%s is %w %s", path, errOutside, top)
	}
	return found, nil
}
