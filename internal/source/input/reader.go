package input

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// StdinName is the File of objects read from standard input.
const StdinName = "<stdin>"

// Reader reads objects from files, folders and streams. Input that holds no
// object is not an error of the reader's. Every other fault is an *Error.
type Reader struct {
	// Stdin is what the path "-" reads.
	Stdin io.Reader
	// OmitNodeImages drops status.images, which is most of a Node, from Object.JSON.
	OmitNodeImages bool
}

// Read reads each path in turn: a file of any name, a folder with its subfolders, or "-".
func (r Reader) Read(paths ...string) ([]Object, error) {
	walk := newWalker(r, hostFS{}, filepath.Join)
	for _, name := range paths {
		read := walk.root
		if name == "-" {
			read = walk.stdin
		}
		if err := read(name); err != nil {
			return nil, err
		}
	}
	return walk.objects, nil
}

// ReadFS is Read on a file system other than the host's.
func (r Reader) ReadFS(fsys fs.FS, paths ...string) ([]Object, error) {
	walk := newWalker(r, fsys, path.Join)
	for _, name := range paths {
		if err := walk.root(path.Clean(name)); err != nil {
			return nil, err
		}
	}
	return walk.objects, nil
}

// Parse reads one stream, which must hold nothing but Kubernetes objects.
func (r Reader) Parse(name string, content io.Reader) ([]Object, error) {
	return r.parse(name, content, false)
}

func (r Reader) parse(name string, content io.Reader, inFolder bool) ([]Object, error) {
	capped := &cappedReader{Reader: content, left: maxFileBytes}
	text := bufio.NewReaderSize(transform.NewReader(capped, unicode.BOMOverride(transform.Nop)), sniffBytes)
	found := &collector{file: name, inFolder: inFolder, omitNodeImages: r.OmitNodeImages}

	start, err := text.Peek(sniffBytes)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
	case opensObject(start) && (strings.EqualFold(filepath.Ext(name), ".json") || startsAsJSON(start)):
		err = readJSONThenYAML(text, found)
	default:
		err = readYAML(text, 1, found)
	}
	if err == nil {
		err = found.finish()
	}
	if err != nil {
		return nil, inFile(name, err)
	}
	return found.objects, nil
}
