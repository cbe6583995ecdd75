package tree

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/yurtgate/yurtgate/internal/source/input"
)

// File is a YAML or JSON file that the walk came upon.
type File struct {
	location
	input.Contents
	err error
	// owner is the nearest kustomization or chart above it. Without one the file is loose.
	owner *folder
}

// scanFile leaves a fault in the file, unless the fault is that of naming it.
func (t *Tree) scanFile(ctx context.Context, file *File) error {
	if file.err != nil {
		return nil //nolint:nilerr // It may be a fault that the change repairs.
	}
	file.Contents, file.err = untilInterrupted(ctx, func() (input.Contents, error) {
		content, err := t.open(file)
		if err != nil {
			return input.Contents{}, input.InFile(file.Name, err)
		}
		defer content.Close()
		return t.reader.Scan(file.Name, content)
	})
	if len(file.Objects)+len(file.Listed) > 0 || t.used[file.real] {
		return nil
	}
	// It was named as manifests, and an empty side of a change would hide deletions.
	if file.rel == "." && len(file.Flaws) > 0 && file.Flaws[0].IsForeign() {
		return file.Flaws[0].Error
	}
	return nil
}

func (t *Tree) open(file *File) (io.ReadCloser, error) {
	if file.disk == "" {
		if t.reader.Stdin == nil {
			return nil, errors.New("standard input is not available here")
		}
		return io.NopCloser(t.reader.Stdin), nil
	}
	if info, err := os.Stat(file.disk); err == nil && info.Size() > input.MaxFileBytes {
		return nil, input.ErrFileTooLarge
	}
	return os.Open(file.disk)
}

// untilInterrupted gives up on work that cannot be told to stop, such as a read from a silent pipe.
func untilInterrupted[T any](ctx context.Context, work func() (T, error)) (none T, err error) {
	if err := ctx.Err(); err != nil {
		return none, err
	}
	var result T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
