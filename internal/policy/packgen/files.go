package packgen

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// generatedFolders hold nothing that is written by hand.
var generatedFolders = []string{"templates", "docs/rules", "test/suites"}

// Files maps a path in the checkout to its content.
type Files map[string][]byte

// Drift lists how a checkout differs from the files: what is changed, missing or extra.
func (f Files) Drift(root fs.FS) ([]string, error) {
	var drift []string
	for name, want := range f {
		switch have, err := fs.ReadFile(root, name); {
		case errors.Is(err, fs.ErrNotExist):
			drift = append(drift, "missing "+name)
		case err != nil:
			return nil, err
		case !bytes.Equal(have, want):
			drift = append(drift, "changed "+name)
		}
	}
	for _, folder := range generatedFolders {
		err := fs.WalkDir(root, folder, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && f[name] == nil {
				drift = append(drift, "extra "+name)
			}
			return err
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	slices.Sort(drift)
	return drift, nil
}

// Write replaces the generated files of a checkout.
func (f Files) Write(root string) error {
	for _, folder := range generatedFolders {
		if err := os.RemoveAll(filepath.Join(root, folder)); err != nil {
			return err
		}
	}
	for name, text := range f {
		file := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(file, text, 0o644); err != nil {
			return err
		}
	}
	return nil
}
