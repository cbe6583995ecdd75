package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/yurtgate/yurtgate/internal/openyurt/snapshot"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// fileReader reads all the paths of one command line.
type fileReader struct {
	input.Reader
	stdinUsed bool
}

func newFileReader(cmd *cobra.Command) *fileReader {
	return &fileReader{Reader: input.Reader{Stdin: cmd.InOrStdin()}}
}

func (r *fileReader) read(path string) ([]input.Object, error) {
	if path == "-" {
		if r.stdinUsed {
			return nil, errors.New("standard input (-) can be read only once")
		}
		r.stdinUsed = true
	}
	return r.Read(path)
}

// readAll accepts paths that hold nothing, as one side of a change may.
func (r *fileReader) readAll(paths []string) (all []input.Object, err error) {
	for _, path := range paths {
		objects, err := r.read(path)
		if err != nil {
			return nil, err
		}
		all = append(all, objects...)
	}
	return all, nil
}

// readStored reads exports. An empty one is an export that failed, not an empty cluster.
func (r *fileReader) readStored(paths []string) (all []input.Object, err error) {
	for _, path := range paths {
		objects, err := r.read(path)
		if err != nil {
			return nil, err
		}
		if len(objects) == 0 {
			return nil, errNoObjects(path)
		}
		all = append(all, objects...)
	}
	return input.Distinct(all)
}

// readState returns nil without paths.
func (r *fileReader) readState(p *pack.Pack, paths []string) (*snapshot.Snapshot, error) {
	objects, err := r.readStored(paths)
	if err != nil || len(paths) == 0 {
		return nil, err
	}
	return snapshot.New(p.PoolLabel, objects)
}

func errNoObjects(paths ...string) error {
	return fmt.Errorf("%s: no Kubernetes objects to read", strings.Join(displayPaths(paths), ", "))
}

func displayPaths(paths ...[]string) []string {
	all := slices.Concat(paths...)
	if i := slices.Index(all, "-"); i >= 0 {
		all[i] = input.StdinName
	}
	return all
}
