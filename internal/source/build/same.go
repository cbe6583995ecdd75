package build

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"
)

// Same reports whether a build would find the same at a path in another revision.
// A path that ends in a separator stands for the names in that folder.
func (t *Tree) Same(path string, other *Tree) bool {
	if t == other {
		return true
	}
	clean := filepath.Clean(path)
	return t.digest(clean, clean != path) == other.digest(t.Counterpart(clean, other), clean != path)
}

func (t *Tree) digest(path string, withNames bool) string {
	key := path
	if withNames {
		key += string(filepath.Separator)
	}
	if known, ok := t.digests.Load(key); ok {
		return known.(string)
	}
	sum := sha256.New()
	if resolved, _ := t.Resolve(path); resolved != path {
		fmt.Fprint(sum, strings.TrimPrefix(resolved, t.Top))
	}
	info, err := t.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		fmt.Fprint(sum, "absent")
	case err != nil:
		fmt.Fprint(sum, "unreadable")
	case info.Mode().IsRegular():
		if file, err := t.Open(path); err == nil {
			_, err = io.CopyN(sum, file, info.Size())
			fmt.Fprint(sum, errors.Join(err, file.Close()))
		}
	case !info.IsDir():
		// Nothing tells whether two pipes hold the same.
		fmt.Fprintf(sum, "%p", t)
	case withNames:
		entries, _ := t.Entries(path)
		for _, entry := range entries {
			fmt.Fprintln(sum, filepath.Base(entry.Path))
		}
	}
	digest := string(sum.Sum(nil))
	t.digests.Store(key, digest)
	return digest
}
