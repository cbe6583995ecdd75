package input

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// StdinName is the File of objects read from standard input.
const StdinName = "<stdin>"

// buffers are reused, since a repository has thousands of files that are far smaller than one.
var buffers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, sniffBytes) }}

// Reader reads streams of YAML or JSON. Every error is an *Error.
type Reader struct {
	// OmitNodeImages drops status.images, which is most of a Node, from Object.JSON.
	OmitNodeImages bool
}

// Scan returns all that a stream holds, broken parts included. It fails only
// where the stream cannot be read, or passes a limit.
func (r Reader) Scan(name string, content io.Reader) (Contents, error) {
	capped := &cappedReader{Reader: content, left: MaxFileBytes}
	text := buffers.Get().(*bufio.Reader)
	defer buffers.Put(text)
	text.Reset(transform.NewReader(capped, unicode.BOMOverride(transform.Nop)))
	found := &collector{file: name, omitNodeImages: r.OmitNodeImages}

	start, err := text.Peek(sniffBytes)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
	case opensJSON(start) && (strings.EqualFold(filepath.Ext(name), ".json") || startsAsJSON(start)):
		err = readJSONThenYAML(text, found)
	default:
		err = readYAML(text, 1, found)
	}
	if err != nil {
		return Contents{}, InFile(name, err)
	}
	return found.finish(), nil
}

// CheckLimits holds YAML that another library will decode to the limits of a manifest. A small text without aliases passes none.
func CheckLimits(name string, text []byte) error {
	if len(text) < 64<<10 && !bytes.ContainsRune(text, '*') {
		return nil
	}
	_, err := Reader{}.Scan(name, bytes.NewReader(text))
	return err
}

// Parse reads a stream that must hold nothing but valid objects.
func (r Reader) Parse(name string, content io.Reader) ([]Object, error) {
	found, err := r.Scan(name, content)
	if len(found.Flaws) > 0 {
		return nil, found.Flaws[0].Error
	}
	return found.Objects, err
}
