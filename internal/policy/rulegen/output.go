package rulegen

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/yurtgate/yurtgate/internal/policy/rulesource"
)

// Output is a set of generated files. Each says so in its first line, and only a file that does is ever replaced or removed.
type Output struct {
	project *rulesource.Project
	files   map[string][]byte
	// folders are searched for files that were generated once, and no longer are.
	folders []string
}

// NewOutput starts an empty set.
func NewOutput(p *rulesource.Project, folders ...string) *Output {
	return &Output{project: p, files: map[string][]byte{}, folders: folders}
}

// mark is the text by which a generated file is known. The pack has its own, so that a user's build leaves a copy of it alone.
func (o *Output) mark() string {
	if o.project.IsPack() {
		return "by `make generate`. Do not edit."
	}
	return "by `yurtgate rule build`. Do not edit."
}

func (o *Output) isGenerated(text []byte) bool {
	firstLine, _, _ := bytes.Cut(text, []byte("\n"))
	return bytes.Contains(firstLine, []byte(o.mark()))
}

// Add puts a file in the set, by its slash-separated name in the project.
func (o *Output) Add(name, source string, text []byte) {
	format := "# Generated from %s %s\n%s"
	switch path.Ext(name) {
	case ".md":
		format = "<!-- Generated from %s %s -->\n\n%s"
	case ".json":
		format = `{"$comment": "Generated from %s %s",%s`
		text = bytes.TrimPrefix(text, []byte("{"))
	}
	o.files[name] = fmt.Appendf(nil, format, source, o.mark(), text)
}

// Difference is how a file on disk differs from the set.
type Difference struct {
	// State is missing, changed or extra.
	State string
	Name  string
}

// Drift lists the files that Write would touch. A file in their place that was not generated is an error.
func (o *Output) Drift() (drift []Difference, err error) {
	names := slices.Collect(maps.Keys(o.files))
	for _, folder := range o.folders {
		err := fs.WalkDir(os.DirFS(o.project.Dir), folder, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				names = append(names, name)
			}
			return err
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		have, err := o.project.Read(name)
		want := o.files[name]
		isGenerated := o.isGenerated(have)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			drift = append(drift, Difference{"missing", name})
		case err != nil:
			return nil, err
		case want == nil && isGenerated:
			drift = append(drift, Difference{"extra", name})
		case want != nil && !isGenerated:
			return nil, fmt.Errorf(
				"%s was not written by this command, which would replace it: move it away, or give your rules a folder of their own",
				o.project.Path(name))
		case want != nil && !bytes.Equal(have, want):
			drift = append(drift, Difference{"changed", name})
		}
	}
	return drift, nil
}

// Write brings the files on disk up to date, and returns how they differed.
func (o *Output) Write() ([]Difference, error) {
	drift, err := o.Drift()
	if err != nil {
		return nil, err
	}
	for _, change := range drift {
		file := o.project.Path(change.Name)
		if text := o.files[change.Name]; text != nil {
			err = errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, text, 0o644))
		} else {
			err = os.Remove(file)
		}
		if err != nil {
			return nil, err
		}
	}
	return drift, nil
}
