package tree

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/yurtgate/yurtgate/internal/source/input"
)

var manifestExtensions = []string{".yaml", ".yml", ".json"}

// walker finds the files and the buildable folders of a tree, each once.
type walker struct {
	*Tree
	seen map[string]bool
	// links wait until all that is no link has been seen, so that a file keeps its own name.
	links []visit
}

// visit is an entry, and what it inherits from the folders above it.
type visit struct {
	location
	top    location
	ignore ignoreRules
	owner  *folder
	// inChart is true below a chart's templates and subcharts, which are Helm's to read.
	inChart bool
}

func (t *Tree) walk(ctx context.Context) error {
	w := &walker{Tree: t, seen: map[string]bool{}}
	for i, path := range t.revision.Paths {
		if err := w.path(ctx, i, path); err != nil {
			return err
		}
	}
	for i := 0; i < len(w.links); i++ {
		if err := w.entry(ctx, w.links[i]); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) path(ctx context.Context, index int, path Path) error {
	start := location{Name: path.Name, disk: absolute(path.Disk), key: key{index, "."}}
	switch {
	case path.Disk == "":
		return nil
	case path.Name == "-":
		w.files = append(w.files, &File{location: location{Name: input.StdinName, key: start.key}})
		return nil
	case slices.Contains(append(konfig.RecognizedKustomizationFileNames(), chartFile), filepath.Base(path.Name)) && exists(start.disk):
		start.Name, start.disk = filepath.Dir(start.Name), filepath.Dir(start.disk)
	}
	start.real = realPath(start.disk)
	if _, err := os.Stat(start.disk); err != nil {
		return input.InFile(path.Name, err)
	}
	ignore, err := newIgnoreRules(w.reader.Exclude, start, w.revision.IgnoresNamed)
	if err != nil {
		return err
	}
	return w.entry(ctx, visit{location: start, top: start, ignore: ignore})
}

func (w *walker) entry(ctx context.Context, v visit) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	named := v.rel == "."
	info, err := os.Stat(v.disk)
	isFolder := err == nil && info.IsDir()
	switch {
	case named:
	case isFolder && strings.HasPrefix(filepath.Base(v.disk), "."):
		return nil
	case !isFolder && !slices.Contains(manifestExtensions, strings.ToLower(filepath.Ext(v.disk))):
		return nil
	}
	if leave, err := w.leaveOut(v, isFolder); leave || err != nil {
		return err
	}
	if isFolder {
		return w.folder(ctx, v)
	}
	if errors.Is(err, fs.ErrNotExist) {
		w.Excluded = append(w.Excluded, input.Skip{Object: input.Object{File: v.Name}, Reason: "a link that leads nowhere"})
		return nil
	}
	if err == nil && !named && !info.Mode().IsRegular() {
		err = errors.New("not a regular file")
	}
	// A file that is named outright is read whatever lies above it.
	if named || !w.seen[v.real] {
		w.seen[v.real] = true
		file := &File{location: v.location, owner: v.owner}
		if err != nil {
			file.err = input.InFile(v.Name, err)
		}
		w.files = append(w.files, file)
	}
	return nil
}

func (w *walker) leaveOut(v visit, isFolder bool) (bool, error) {
	reason := v.ignore.reason(v.location, isFolder)
	if v.rel != "." && slices.ContainsFunc(w.revision.State, func(state string) bool { return absolute(state) == absolute(v.Name) }) {
		reason = "given as --state"
	}
	if reason == "" && w.revision.Versioned != nil {
		if versioned, err := w.revision.Versioned(v.disk); err != nil {
			return true, err
		} else if !versioned {
			reason = "ignored by Git"
		}
	}
	if reason == ignoredByFlux {
		w.ignored = append(w.ignored, &File{location: v.location})
	}
	if reason != "" {
		w.Excluded = append(w.Excluded, input.Skip{Object: input.Object{File: v.Name}, Reason: reason})
	}
	return reason != "", nil
}

func (w *walker) folder(ctx context.Context, v visit) error {
	again := w.seen[v.real]
	w.seen[v.real] = true
	var err error
	if v.ignore, err = v.ignore.entering(v.disk); err != nil {
		return err
	}
	// A link to a root is a root of its own, since it may lead to another in the next revision.
	f := &folder{location: v.location, top: v.top, kustomization: kustomizationIn(v.disk) != "", chart: exists(filepath.Join(v.disk, chartFile))}
	isKnown := slices.ContainsFunc(w.folders, func(known *folder) bool { return known.disk == v.disk })
	if (f.kustomization || f.chart) && !v.inChart && !isKnown {
		definition := v
		definition.location = v.join(filepath.Base(f.definition()))
		if leave, err := w.leaveOut(definition, false); err != nil {
			return err
		} else if !leave {
			w.folders = append(w.folders, f)
			w.files = append(w.files, &File{location: definition.location, owner: f})
		}
		v.owner = f
	}
	if again {
		return nil
	}
	entries, err := os.ReadDir(v.disk)
	if err != nil {
		return input.InFile(v.Name, err)
	}
	definition := f.definition()
	for _, entry := range entries {
		child := v
		child.location = v.join(entry.Name())
		child.inChart = v.inChart || f.chart && slices.Contains(chartFolders, entry.Name())
		if v.owner == f && child.disk == definition {
			continue
		} else if entry.Type()&fs.ModeSymlink != 0 {
			w.links = append(w.links, child)
		} else if err := w.entry(ctx, child); err != nil {
			return err
		}
	}
	return nil
}
