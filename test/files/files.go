// Package files lays out the folders that tests read.
package files

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Folder maps paths to contents.
type Folder map[string]string

// Removed stands for a file or a folder that is deleted.
const Removed = "\x00removed"

const linkMark = "\x00link "

// Link stands for a symbolic link.
func Link(target string) string {
	return linkMark + target
}

// With returns the folder with more files laid over it.
func (f Folder) With(more Folder) Folder {
	both := Folder{}
	maps.Copy(both, f)
	maps.Copy(both, more)
	return both
}

// WriteTo makes the deletions first.
func (f Folder) WriteTo(t testing.TB, top string) {
	t.Helper()
	for name, text := range f {
		if text == Removed || strings.HasPrefix(text, linkMark) {
			require.NoError(t, os.RemoveAll(filepath.Join(top, name)))
		}
	}
	for name, text := range f {
		path := filepath.Join(top, name)
		if text == Removed {
			continue
		}
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o750))
		if target, isLink := strings.CutPrefix(text, linkMark); isLink {
			require.NoError(t, os.Symlink(target, path))
		} else {
			require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		}
	}
}

// Temporary writes some folders over each other into a new one, and returns its real path.
func Temporary(t testing.TB, folders ...Folder) string {
	t.Helper()
	top, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	for _, f := range folders {
		f.WriteTo(t, top)
	}
	return top
}
