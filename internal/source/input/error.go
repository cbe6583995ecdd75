package input

import (
	"errors"
	"fmt"
	"io/fs"
)

// Error is a fault in the input, and where it is.
type Error struct {
	File string
	// Line is 0 when the fault is the file's as a whole.
	Line  int
	Cause error
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.File, e.Cause)
	}
	return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Cause)
}

func (e *Error) Unwrap() error { return e.Cause }

// atLine and faultf leave the file for InFile to fill in.
func atLine(line int, cause error) error {
	return &Error{Line: line, Cause: cause}
}

func faultf(line int, format string, args ...any) error {
	return atLine(line, fmt.Errorf(format, args...))
}

// InFile places a fault in a file.
func InFile(name string, err error) *Error {
	if located, ok := errors.AsType[*Error](err); ok {
		return &Error{File: name, Line: located.Line, Cause: located.Cause}
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return &Error{File: name, Cause: err}
}
