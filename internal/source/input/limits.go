package input

import (
	"fmt"
	"io"
)

// The limits on one file or stream. docs/input.md states them.
const (
	maxFileBytes = 4 << 30
	maxObjects   = 1_000_000
	// maxObjectBytes bounds what is held as one piece: a document, or one item of a list.
	maxObjectBytes = 16 << 20
	maxDepth       = 256
	maxAliasBytes  = 32 << 20
)

var (
	errFileTooLarge   = fmt.Errorf("larger than the limit of %d GiB for one file", maxFileBytes>>30)
	errTooManyObjects = fmt.Errorf("more than the limit of %d objects in one file", maxObjects)
	errObjectTooLarge = fmt.Errorf("larger than the limit of %d MiB for one document or list item", maxObjectBytes>>20)
	errTooDeep        = fmt.Errorf("nested deeper than the limit of %d levels", maxDepth)
	errAliasesTooBig  = fmt.Errorf("aliases expand past the limit of %d MiB", maxAliasBytes>>20)
)

// cappedReader fails past its limit, where io.LimitReader would fake a clean end.
type cappedReader struct {
	io.Reader
	left int64
}

func (r *cappedReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if r.left -= int64(n); r.left < 0 {
		return 0, errFileTooLarge
	}
	return n, err
}

// tooDeep reports whether a valid JSON value passes maxDepth.
func tooDeep(json []byte) bool {
	depth, quoted := 0, false
	for i := 0; i < len(json) && depth <= maxDepth; i++ {
		switch c := json[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		}
	}
	return depth > maxDepth
}
