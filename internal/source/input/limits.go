package input

import (
	"errors"
	"fmt"
	"io"
)

// The limits on one file or stream. docs/reference/input.md states them.
const (
	MaxFileBytes = 4 << 30
	maxObjects   = 1_000_000
	// maxObjectBytes bounds what is held as one piece: a document, or one item of a list.
	maxObjectBytes = 16 << 20
	maxDepth       = 256
	maxAliasBytes  = 32 << 20
	// maxYAMLValues bounds the memory of one piece: the parser takes some hundred bytes for a value of two.
	maxYAMLValues = 1_000_000
)

// ErrFileTooLarge is the fault of a file past MaxFileBytes.
var ErrFileTooLarge = limitf("larger than the limit of %d GiB for one file", MaxFileBytes>>30)

var (
	errTooManyObjects = limitf("more than the limit of %d objects in one file", maxObjects)
	errObjectTooLarge = limitf("larger than the limit of %d MiB for one document or list item", maxObjectBytes>>20)
	errTooDeep        = limitf("nested deeper than the limit of %d levels", maxDepth)
	errAliasesTooBig  = limitf("aliases expand past the limit of %d MiB", maxAliasBytes>>20)
	errTooManyValues  = limitf("more than the limit of %d values in one YAML document or list item: save it as block YAML or JSON",
		maxYAMLValues)
)

// limitError ends a read whatever the text's kind, where other faults spoil only their part of it.
type limitError struct{ error }

func limitf(format string, limit int) error {
	return limitError{fmt.Errorf(format, limit)}
}

func isLimit(err error) bool {
	_, ok := errors.AsType[limitError](err)
	return ok
}

// cappedReader fails past its limit, where io.LimitReader would fake a clean end.
type cappedReader struct {
	io.Reader
	left int64
}

func (r *cappedReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.left -= int64(n)
	if r.left < 0 {
		return 0, ErrFileTooLarge
	}
	return n, err
}

// tooDeep reports whether a valid JSON value passes maxDepth.
func tooDeep(json []byte) bool {
	depth := 0
	quoted := false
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
