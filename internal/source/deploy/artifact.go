package deploy

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/sourceignore"
	"github.com/fluxcd/pkg/sourceignore/gitignore"
	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/yurtgate/yurtgate/internal/source/build"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

const (
	fluxSourceGroup = "source.toolkit.fluxcd.io"
	// bootstrap names the GitRepository that "flux bootstrap" makes of the repository it runs on.
	bootstrap = "flux-system"
)

// reference is how one of Flux's objects names another.
type reference struct {
	Kind      string `json:"kind"`
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	Optional  bool   `json:"optional"`
}

func (r reference) id(group, namespace string) input.ID {
	return input.ID{GroupKind: schema.GroupKind{Group: group, Kind: r.Kind}, Namespace: cmp.Or(r.Namespace, namespace), Name: r.Name}
}

type fluxSource struct {
	Spec struct {
		URL            string         `json:"url"`
		Ref            jsontext.Value `json:"ref"`
		Suspend        bool           `json:"suspend"`
		Ignore         string         `json:"ignore"`
		SparseCheckout []string       `json:"sparseCheckout"`
		Include        []struct {
			Repository reference `json:"repository"`
			ToPath     string    `json:"toPath"`
		} `json:"include"`
	} `json:"spec"`
}

// artifact is the files that a source of Flux hands on: this repository less what is ignored, or copies from it.
type artifact struct {
	*declarer
	top    string
	source fluxSource
	// ignore holds the source's own patterns.
	ignore []gitignore.Pattern
	// copies has the file that each one below top stands for. It is nil for the repository itself.
	copies map[string]string
}

// artifact is nil for a source that is not this repository, which is then a gap. rel is the path that is wanted of it.
func (d *declarer) artifact(ref reference, rel string) (*artifact, error) {
	id := ref.id(fluxSourceGroup, d.Declaration.Namespace)
	if id.Kind == "ExternalArtifact" {
		if a, err := d.generated(id); a != nil || err != nil || d.isOpaque {
			return a, err
		}
	}
	a, err := d.repository(id, rel)
	if a == nil {
		d.isOpaque = true
	}
	return a, err
}

func (d *declarer) repository(id input.ID, rel string) (*artifact, error) {
	files := d.revision.files
	a := &artifact{declarer: d, top: files.Top}
	isGit := id.Kind == "GitRepository"
	object, isKnown := d.find(id)
	if isKnown {
		if err := decode(object, &a.source); err != nil {
			return nil, err
		}
	}
	spec := a.source.Spec
	if !d.isOurs(id, spec.URL) {
		address := ""
		// A source that nothing here declares may be any, and an artifact may have been pushed from here.
		mayBeCopy := (id.Kind == "OCIRepository" || id.Kind == "Bucket") && (id.Name == bootstrap || d.inRepository(rel) != files.Top)
		if isGit && spec.URL != "" {
			address = spec.URL
		} else if isGit || mayBeCopy {
			address = cmp.Or(append(slices.Clip(files.Sources), id.Name)...)
		}
		g := d.otherSource(cmp.Or(spec.URL, path.Join(id.Kind, id.Namespace, id.Name), "no source"), address, rel)
		g.isBlind = g.isBlind || d.includesOurs(a.source, id.Namespace)
		d.gaps = append(d.gaps, g)
		return nil, nil
	}
	if isKnown {
		d.pins = append(d.pins, repositoryName(spec.URL)+string(spec.Ref))
	}
	if spec.Suspend {
		d.pause = cmp.Or(d.pause, "once "+id.String()+" is resumed")
	}
	if len(spec.Ignore) > maxIgnoreBytes {
		return nil, object.Fault(errTooManyPatterns)
	}
	a.ignore = sourceignore.ReadPatterns(strings.NewReader(spec.Ignore), build.Split(files.Top))
	for _, include := range spec.Include {
		wanted := d.inRepository(rel)
		into := d.inRepository(cmp.Or(include.ToPath, include.Repository.Name))
		if build.Within(wanted, into) || build.Within(into, wanted) {
			d.gaps = append(d.gaps, d.gap("as far as it comes from the included "+include.Repository.Name, "a run in that source"))
		}
	}
	return a, nil
}

func (d *declarer) isOurs(id input.ID, address string) bool {
	sources := d.revision.files.Sources
	isBootstrap := id.Kind == "GitRepository" && id.Name == bootstrap && cmp.Or(id.Namespace, bootstrap) == bootstrap
	return isBootstrap || slices.Contains(sources, path.Join(id.Kind, id.Namespace, id.Name)) || isAmong(sources, address)
}

// includesOurs reports whether another source has files of this repository copied into it.
func (d *declarer) includesOurs(source fluxSource, namespace string) bool {
	for _, include := range source.Spec.Include {
		var included fluxSource
		id := reference{Kind: "GitRepository", Name: include.Repository.Name}.id(fluxSourceGroup, namespace)
		if object, ok := d.find(id); ok {
			_ = decode(object, &included) // One that does not decode has no URL.
		}
		if d.isOurs(id, included.Spec.URL) {
			return true
		}
	}
	return false
}

// ignores is safe to call while units are built.
func (a *artifact) ignores(file string) bool {
	return a.copies == nil && build.Within(a.top, file) && a.filtersOut(file) && a.revision.files.IsFile(file)
}

func (a *artifact) filtersOut(file string) bool {
	isCheckedOut := func(folder string) bool { return build.Within(under(a.top, folder), file) }
	if sparse := a.source.Spec.SparseCheckout; len(sparse) > 0 && !slices.ContainsFunc(sparse, isCheckedOut) {
		return true
	}
	// Any pattern of the user's takes the place of Flux's own.
	if patterns := slices.Concat(a.revision.ignores.in(filepath.Dir(file)), a.ignore); len(patterns) > 0 {
		return sourceignore.NewMatcher(patterns).Match(build.Split(file), false)
	}
	return isIgnoredByDefault(strings.TrimPrefix(file, a.top))
}

// files returns those at any depth below a folder. Flux leaves links out of a source.
func (a *artifact) files(folder string) (files []string, err error) {
	if a.copies != nil {
		return slices.DeleteFunc(slices.Sorted(maps.Keys(a.copies)), func(file string) bool { return !build.Within(folder, file) }), nil
	}
	entries, err := a.revision.files.List(folder)
	for _, entry := range entries {
		if !entry.IsLink() && !a.ignores(entry.Path) {
			files = append(files, entry.Path)
		}
	}
	return files, cmp.Or(err, a.ctx.Err())
}

// linkedDefinition returns a folder's kustomization even if it is a link, which files leaves out. It is "" if there is none.
func (a *artifact) linkedDefinition(folder string) string {
	if file := a.revision.files.KustomizationIn(folder); a.copies == nil && !a.ignores(file) {
		return file
	}
	return ""
}

func (a *artifact) has(path string) bool {
	files, _ := a.files(path)
	return len(files) > 0
}

// original returns the path in the repository that one in the artifact stands for. A folder's is that of its first file.
func (a *artifact) original(path string) string {
	if a.copies == nil {
		return path
	}
	files, _ := a.files(path)
	if len(files) == 0 {
		return ""
	}
	original := a.copies[files[0]]
	for range build.Split(strings.TrimPrefix(files[0], path)) {
		original = filepath.Dir(original)
	}
	return original
}

// spec starts the build of a path, which becomes the unit's folder.
func (a *artifact) spec(rel string) (build.Spec, error) {
	spec := build.Spec{Folder: under(a.top, rel), Capabilities: a.revision.reader.Capabilities}
	a.folder = a.original(spec.Folder)
	a.names = append(a.names, a.folder)
	if a.copies == nil {
		return spec, a.checkFolder(a.folder)
	}
	spec.Copies, spec.CopiesTop = a.copies, a.top
	if a.folder == "" {
		return spec, missingPath(rel)
	}
	return spec, nil
}
