package build

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yurtgate/yurtgate/internal/source/input"
	"github.com/yurtgate/yurtgate/internal/source/sandbox"
)

var buildTask = sandbox.Define("build", runJob)

// A build may read so much. What it reads again counts again, which ends a diamond of bases early.
const (
	maxKustomizations = 5_000
	maxReads          = 50_000
	maxReadBytes      = 512 << 20
)

// order is what a worker is sent, and product what it answers.
type order struct {
	Tree    *Tree
	Spec    Spec
	Network Network
}

type product struct {
	Documents               []document
	Fault                   string
	Gaps                    []input.Gap
	LacksCharts             bool
	Inputs, Sources, Silent []string
	Dependencies            string
}

// document is some built YAML or JSON, and the file that it came from.
type document struct {
	File                   string
	Text                   []byte
	IsTemplate, IsChartCRD bool
	Unset                  []string
}

// job is one build, inside a worker. Every file that it uses comes through resolve.
type job struct {
	order
	product
	// bounds is the real folder whose repository the build may read.
	bounds       string
	inputs       map[string]bool
	reads, bytes int
	// refused is the first refusal. Kustomize would swallow it, or bury it in prose.
	refused error
	// secrets are pairs of a text that no error may quote, and what takes its place.
	secrets []string
}

func runJob(o order) product {
	j := &job{order: o, inputs: map[string]bool{}}
	j.Tree.Readable = append(j.Tree.Readable, os.TempDir())
	defer emptyTemporaryFolder()
	err := j.run()
	if j.refused != nil {
		err = j.refused
		j.Gaps = nil
	}
	if err != nil {
		j.Documents = nil
		j.Fault = j.withoutSecrets(err.Error())
	}
	j.Inputs = slices.Sorted(maps.Keys(j.inputs))
	return j.product
}

func (j *job) run() (err error) {
	defer func() {
		// Kustomize panics on some malformed patches.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	if j.bounds, err = j.Tree.Resolve(j.Spec.Folder); err != nil {
		return err
	}
	j.guardHTTP()
	if j.Spec.Chart != nil {
		j.Documents, err = j.render(j.Spec.Folder, *j.Spec.Chart, j.Spec.Capabilities)
	} else {
		j.Documents, err = j.kustomize(*j.Spec.Kustomization, nil)
	}
	if err == nil && j.Spec.Variables != nil {
		err = j.Spec.Variables.substitute(j.Documents)
	}
	size := 0
	for _, d := range j.Documents {
		size += len(d.Text)
	}
	if size > sandbox.MaxOutputBytes {
		return j.note(sandbox.ErrTooMuchOutput)
	}
	return err
}

func emptyTemporaryFolder() {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		_ = os.RemoveAll(filepath.Join(os.TempDir(), entry.Name())) // The run's end takes what is left.
	}
}

// note remembers an error that must end the build, and returns it.
func (j *job) note(err error) error {
	if _, isLimit := errors.AsType[sandbox.LimitError](err); isLimit || IsRefusal(err) {
		j.refused = cmp.Or(j.refused, err)
	}
	return err
}

func (j *job) leaveOut(gap input.Gap) {
	if !slices.Contains(j.Gaps, gap) {
		j.Gaps = append(j.Gaps, gap)
	}
}

// isFetched is true of what lies in the worker's own folder, such as a remote base.
func isFetched(path string) bool {
	return Within(os.TempDir(), path)
}

// resolve returns the real path behind one that the build asks for, and whether that is a folder.
func (j *job) resolve(path string) (resolved string, isFolder bool, err error) {
	path = filepath.Clean(path)
	if Within(j.Spec.CopiesTop, path) {
		original, isCopy := j.Spec.Copies[path]
		if !isCopy && len(j.copiesIn(path)) > 0 {
			return path, true, nil
		} else if !isCopy {
			return "", false, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
		}
		path = original
	}
	if !isFetched(path) {
		j.inputs[path] = true
	}
	if resolved, err = j.Tree.ResolveFrom(j.bounds, path); err != nil {
		return "", false, j.note(err)
	}
	info, err := j.Tree.Stat(resolved)
	if err != nil {
		return "", false, j.note(input.InFile(j.Tree.Name(path), err))
	}
	return resolved, info.IsDir(), nil
}

func (j *job) exists(path string) bool {
	_, _, err := j.resolve(path)
	return err == nil
}

func (j *job) read(path string) (text []byte, resolved string, err error) {
	if resolved, _, err = j.resolve(path); err != nil {
		return nil, "", err
	}
	text, err = j.Tree.readFile(resolved, sandbox.MaxOutputBytes)
	j.reads++
	j.bytes += len(text)
	if j.reads > maxReads || j.bytes > maxReadBytes {
		const limit = "it passed the limit of %d files or %d MiB that one build may read"
		return nil, "", j.note(sandbox.LimitError(fmt.Sprintf(limit, maxReads, maxReadBytes>>20)))
	}
	return text, resolved, err
}

// isWithinLimits refuses a definition whose aliases would unfold until the memory ran out.
func (j *job) isWithinLimits(path string, text []byte) bool {
	err := input.CheckLimits(j.Tree.Name(path), text)
	j.refused = cmp.Or(j.refused, err)
	return err == nil
}

// use reads a file that shapes the result.
func (j *job) use(path string) ([]byte, error) {
	text, resolved, err := j.read(path)
	if err == nil && !isFetched(resolved) {
		j.Sources = append(j.Sources, resolved)
	}
	return text, err
}

// entries returns the paths in a folder that resolve gave.
func (j *job) entries(folder string) (paths []string, err error) {
	if Within(j.Spec.CopiesTop, folder) {
		return j.copiesIn(folder), nil
	}
	if !isFetched(folder) {
		j.inputs[folder+string(filepath.Separator)] = true
	}
	entries, err := j.Tree.Entries(folder)
	for _, entry := range entries {
		paths = append(paths, entry.Path)
	}
	return paths, j.note(err)
}

func (j *job) copiesIn(folder string) (paths []string) {
	for path := range j.Spec.Copies {
		if path != folder && Within(folder, path) {
			paths = append(paths, filepath.Join(folder, Split(strings.TrimPrefix(path, folder))[0]))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}
