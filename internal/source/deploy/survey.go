package deploy

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yurtgate/yurtgate/internal/source/build"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

var manifestExtensions = []string{".yaml", ".yml", ".json"}

func isManifest(path string) bool {
	return slices.Contains(manifestExtensions, strings.ToLower(filepath.Ext(path)))
}

// survey is the manifests and the buildable folders of a revision, each once.
type survey struct {
	folders []*entry
	files   []*entry
	// ignored holds the files that .sourceignore leaves out.
	ignored  []*entry
	excluded []input.Skip
}

// entry is a file, or a folder that holds a kustomization, a chart or both.
type entry struct {
	// path is "" for standard input.
	path, real string
	// isNamed is true of a path of the user's, and isInside of all that lies under one.
	isNamed, isInside bool
	// owner is the nearest kustomization or chart above a file. Without one the file is loose.
	owner *entry
	// definition is the real path of the file that makes a folder buildable.
	definition string
	isChart    bool
}

type walker struct {
	*Revision
	seen map[string]bool
	// links wait until all that is no link has been seen, so that a file keeps its own name.
	links []visit
}

// visit is an entry, and what it inherits from the folders above it.
type visit struct {
	entry
	// inChart is true below a chart's templates and subcharts, which are Helm's to read.
	inChart, heedsIgnores bool
}

// walk surveys the user's paths. The function that it returns adds the rest of the repository.
func (r *Revision) walk(ctx context.Context, ignoresNamed bool) (outside func() error, err error) {
	w := &walker{Revision: r, seen: map[string]bool{}}
	var starts []visit
	for _, path := range r.files.Paths {
		start := visit{entry: entry{path: path.Abs, isNamed: true, isInside: true}}
		start.heedsIgnores = ignoresNamed || !r.ignores.leavesOut(path.Abs)
		if path.Abs == "" {
			r.survey.files = append(r.survey.files, &start.entry)
		} else {
			starts = append(starts, start)
		}
	}
	outside = func() error { return w.all(ctx, visit{entry: entry{path: r.files.Top}, heedsIgnores: true}) }
	return outside, w.all(ctx, starts...)
}

func (w *walker) all(ctx context.Context, starts ...visit) error {
	for w.links = starts; len(w.links) > 0; {
		next := w.links[0]
		w.links = w.links[1:]
		if err := w.visit(ctx, next); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) visit(ctx context.Context, v visit) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	v.real, _ = w.files.Resolve(v.path) // Stat gives the same fault.
	info, err := w.files.Stat(v.path)
	isFolder := err == nil && info.IsDir()
	// What may not be read must not pass for absent. Its name tells nothing if it is a folder.
	mayBeFolder := isFolder || build.IsRefusal(err) && w.files.LeadsToFolder(v.path)
	switch {
	case v.isNamed && errors.Is(err, fs.ErrNotExist):
		return nil
	case v.isNamed, v.path == w.files.Top:
	case !v.isInside && (err != nil || w.files.PathOf(v.path) >= 0):
		return nil //nolint:nilerr // The user did not ask about it, and a unit that needs it reports the fault.
	case mayBeFolder && strings.HasPrefix(filepath.Base(v.path), "."), !mayBeFolder && !isManifest(v.path):
		return nil
	}
	switch {
	case w.leavesOut(v, mayBeFolder):
	case isFolder:
		return w.folder(ctx, v)
	case errors.Is(err, fs.ErrNotExist):
		w.skip(v, "a link that leads nowhere")
	case v.isNamed || !w.seen[v.real]:
		// A file that is named outright is read whatever lies above it.
		w.seen[v.real] = true
		w.survey.files = append(w.survey.files, &v.entry)
	}
	return nil
}

func (w *walker) skip(v visit, reason string) {
	if v.isInside {
		w.survey.excluded = append(w.survey.excluded, input.Skip{Object: input.Object{File: w.files.Name(v.path)}, Reason: reason})
	}
}

func (w *walker) leavesOut(v visit, isFolder bool) bool {
	reason := w.exclusion(v.path, isFolder)
	switch {
	case !v.isNamed && slices.Contains(w.files.State, v.path):
		reason = "given as --state"
	case reason != "":
	case !isFolder && v.heedsIgnores && w.ignores.leavesOut(v.path):
		// Flux goes by files alone, so a later pattern can bring one back from an ignored folder.
		reason = "ignored by " + ignoreFile
		if v.isInside {
			w.survey.ignored = append(w.survey.ignored, &v.entry)
		}
	case (w.files.OnlyVersioned || !v.isInside) && build.Holds(w.files.Ignored, v.path):
		reason = "ignored by Git"
	}
	if reason != "" {
		w.skip(v, reason)
	}
	return reason != ""
}

func (w *walker) folder(ctx context.Context, v visit) error {
	again := w.seen[v.real]
	w.seen[v.real] = true
	entries, err := w.files.Entries(v.path)
	if err != nil && v.isInside {
		return input.InFile(w.files.Name(v.path), err)
	}
	// A link to a root is a root of its own, since it may lead to another in the next revision.
	f := &entry{path: v.path, real: v.real, isNamed: v.isNamed, isInside: v.isInside}
	definition := w.files.KustomizationIn(v.real)
	if chart := filepath.Join(v.real, build.ChartFile); w.files.IsFile(chart) {
		f.isChart = true
		definition = cmp.Or(definition, chart)
	}
	if definition != "" && !v.inChart && w.survey.folderAt(v.path) == nil {
		f.definition, _ = w.files.Resolve(definition) // It is a file.
		file := v
		file.entry = entry{path: filepath.Join(v.path, filepath.Base(definition)), real: f.definition, isInside: v.isInside, owner: f}
		w.seen[f.definition] = true
		if !w.leavesOut(file, false) {
			w.survey.folders = append(w.survey.folders, f)
			w.survey.files = append(w.survey.files, &file.entry)
		}
		v.owner = f
	}
	if again {
		return nil
	}
	for _, found := range entries {
		child := v
		child.path = found.Path
		child.isNamed = false
		child.inChart = v.inChart || f.isChart && slices.Contains(build.ChartFolders, filepath.Base(found.Path))
		switch {
		case v.owner == f && filepath.Base(found.Path) == filepath.Base(definition):
		case found.IsLink():
			w.links = append(w.links, child)
		case found.Type.IsRegular() && !isManifest(found.Path):
		default:
			if err := w.visit(ctx, child); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *survey) folderAt(path string) *entry {
	if i := slices.IndexFunc(s.folders, func(f *entry) bool { return f.path == path }); i >= 0 {
		return s.folders[i]
	}
	return nil
}
