package input

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

var manifestExtensions = []string{".yaml", ".yml", ".json"}

// hostFS opens paths as the user wrote them, absolute and relative ones alike, which os.DirFS refuses.
type hostFS struct{}

func (hostFS) Open(name string) (fs.File, error)     { return os.Open(name) }
func (hostFS) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

// walker gathers the objects under some paths, reading no path twice.
type walker struct {
	reader  Reader
	fsys    fs.FS
	join    func(...string) string
	seen    map[string]bool
	objects []Object
}

func newWalker(reader Reader, fsys fs.FS, join func(...string) string) *walker {
	return &walker{reader: reader, fsys: fsys, join: join, seen: map[string]bool{}}
}

func (w *walker) stdin(string) error {
	if w.reader.Stdin == nil {
		return inFile(StdinName, errors.New("standard input is not available here"))
	}
	return w.add(StdinName, w.reader.Stdin, false)
}

func (w *walker) root(name string) error {
	info, err := fs.Stat(w.fsys, name)
	switch {
	case err != nil:
		return inFile(name, err)
	case info.IsDir():
		return w.folder(name, []fs.FileInfo{info})
	default:
		return w.file(name, info, false)
	}
}

// folder follows symbolic links, except those that lead back to one of the ancestors.
func (w *walker) folder(name string, ancestors []fs.FileInfo) error {
	entries, err := fs.ReadDir(w.fsys, name)
	if err != nil {
		return inFile(name, err)
	}
	for _, entry := range entries {
		child := w.join(name, entry.Name())
		isManifest := slices.Contains(manifestExtensions, strings.ToLower(path.Ext(entry.Name())))
		if !isManifest && entry.Type().IsRegular() {
			continue
		}
		info, err := fs.Stat(w.fsys, child)
		switch {
		case err != nil && (isManifest || entry.IsDir()):
			return inFile(child, err)
		case err != nil:
			continue // A dangling link that is not named like a manifest.
		case info.IsDir():
			isLoop := slices.ContainsFunc(ancestors, func(a fs.FileInfo) bool { return os.SameFile(a, info) })
			if !isLoop && !strings.HasPrefix(entry.Name(), ".") {
				err = w.folder(child, append(ancestors, info))
			}
		case isManifest && !info.Mode().IsRegular():
			err = inFile(child, errors.New("not a regular file"))
		case isManifest:
			err = w.file(child, info, true)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) file(name string, info fs.FileInfo, inFolder bool) error {
	if w.seen[w.join(name)] {
		return nil
	}
	if info.Size() > maxFileBytes {
		return inFile(name, errFileTooLarge)
	}
	file, err := w.fsys.Open(name)
	if err != nil {
		return inFile(name, err)
	}
	defer file.Close()
	before := len(w.objects)
	err = w.add(name, file, inFolder)
	// A file that a folder skipped is read again, and refused, if it is also named outright.
	w.seen[w.join(name)] = len(w.objects) > before
	return err
}

func (w *walker) add(name string, content io.Reader, inFolder bool) error {
	objects, err := w.reader.parse(name, content, inFolder)
	w.objects = append(w.objects, objects...)
	return err
}
