package build

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/yurtgate/yurtgate/internal/source/input"
	"github.com/yurtgate/yurtgate/internal/source/sandbox"
)

// Builder builds each spec once, and again in another revision only if one of its inputs differs. It is safe for concurrent use.
type Builder struct {
	Box     *sandbox.Box
	Network Network
	Reader  input.Reader
	// Stdin is what the path "" reads.
	Stdin io.Reader

	results sync.Map
}

// result is a spec's outputs in the revisions that it was built in.
type result struct {
	mutex   sync.Mutex
	outputs map[*Tree]*Output
}

// Build turns a spec into objects. Any error is in the output.
func (b *Builder) Build(ctx context.Context, t *Tree, spec Spec) *Output {
	if spec.Kustomization == nil && spec.Chart == nil {
		all := &Output{}
		for _, file := range spec.Files {
			all.Add(b.File(t, file))
		}
		return all
	}
	key, _ := json.Marshal(spec) // It holds only texts and lists of them.
	return b.once(t, string(key), func() *Output { return b.inSandbox(ctx, t, spec) })
}

// Add appends what another build gave.
func (o *Output) Add(more *Output) {
	o.Contents.Add(more.Contents)
	o.Err = cmp.Or(o.Err, more.Err)
	o.LacksCharts = o.LacksCharts || more.LacksCharts
	o.Gaps = append(o.Gaps, more.Gaps...)
	o.Inputs = append(o.Inputs, more.Inputs...)
	o.Sources = append(o.Sources, more.Sources...)
	o.Silent = append(o.Silent, more.Silent...)
	o.ChartCRDs = append(o.ChartCRDs, more.ChartCRDs...)
	o.Dependencies += more.Dependencies
}

func (b *Builder) once(t *Tree, key string, build func() *Output) *Output {
	entry, _ := b.results.LoadOrStore(key, &result{outputs: map[*Tree]*Output{}})
	r := entry.(*result)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for other, output := range r.outputs {
		differs := func(path string) bool { return !other.Same(path, t) }
		if other == t || slices.Equal(other.Paths, t.Paths) && !slices.ContainsFunc(output.Inputs, differs) {
			return output
		}
	}
	r.outputs[t] = build()
	return r.outputs[t]
}

// File reads one file of manifests.
func (b *Builder) File(t *Tree, path string) *Output {
	return b.once(t, path, func() *Output {
		output := &Output{}
		name := input.StdinName
		if path != "" {
			resolved, _ := t.Resolve(path) // Open reports a fault.
			output.Inputs = []string{path}
			output.Sources = []string{resolved}
			name = t.Name(path)
		}
		output.Contents, output.Err = b.scan(t, path, name)
		return output
	})
}

func (b *Builder) scan(t *Tree, path, name string) (input.Contents, error) {
	if path == "" {
		return b.Reader.Scan(name, b.Stdin)
	}
	content, err := t.Open(path)
	if err != nil {
		return input.Contents{}, input.InFile(name, err)
	}
	defer content.Close()
	return b.Reader.Scan(name, content)
}

func (b *Builder) inSandbox(ctx context.Context, t *Tree, spec Spec) *Output {
	done, err := buildTask.Run(ctx, b.Box, order{Tree: t, Spec: spec, Network: b.Network})
	output := &Output{
		Err: err, Gaps: done.Gaps, LacksCharts: done.LacksCharts,
		Inputs: done.Inputs, Sources: done.Sources, Silent: done.Silent, Dependencies: done.Dependencies,
	}
	if done.Fault != "" {
		output.Err = errors.New(t.withNames(done.Fault))
	}
	if output.Err != nil {
		// The build stopped early, so anything that it refers to may be one of its files.
		reach := t.Reach(spec)
		output.Inputs = append(output.Inputs, reach...)
		output.Sources = append(output.Sources, reach...)
		return output
	}
	ctx, cancel := b.Box.WithTimeLimit(ctx)
	defer cancel()
	for _, d := range done.Documents {
		b.addDocument(ctx, t, d, output)
	}
	if ctx.Err() != nil {
		output.Contents = input.Contents{}
		output.Err = context.Cause(ctx)
	}
	return output
}

// addDocument gives up when the context ends: this is outside the sandbox, and a render can be large.
func (b *Builder) addDocument(ctx context.Context, t *Tree, d document, output *Output) {
	if ctx.Err() != nil {
		return
	}
	contents, err := b.Reader.Scan(t.Name(d.File), bytes.NewReader(d.Text))
	output.Err = cmp.Or(output.Err, err)
	lineOf := b.linesOf(t, d)
	for i := 0; i < len(contents.Objects) && ctx.Err() == nil; i++ {
		object := &contents.Objects[i]
		object.Line = lineOf(*object)
		object.Unset = d.Unset
		if d.IsChartCRD {
			output.ChartCRDs = append(output.ChartCRDs, object.ID())
		}
	}
	firstLine := sync.OnceValue(func() int { return lineOf(input.Object{}) })
	for _, flaw := range contents.Flaws {
		flaw.Line = firstLine()
	}
	output.Contents.Add(contents)
}

// linesOf returns a function that finds an object's line in its source file. A line of the render would be of no use to the user.
func (b *Builder) linesOf(t *Tree, d document) func(input.Object) int {
	if d.IsTemplate {
		text := t.Text(d.File)
		return func(object input.Object) int { return lineInTemplate(text, object.Kind, object.Name) }
	}
	manifests := b.File(t, d.File).Objects
	return func(object input.Object) int { return lineOfManifest(manifests, object.Kind, object.Name) }
}

// withNames words a tool's complaint by the paths that the user knows.
func (t *Tree) withNames(complaint string) string {
	top := t.Name(t.Top)
	separator := string(filepath.Separator)
	if t.Top == filepath.Dir(t.Top) {
		return complaint
	}
	return strings.NewReplacer(t.Top+separator, strings.TrimPrefix(top+separator, "."+separator), t.Top, top).Replace(complaint)
}
