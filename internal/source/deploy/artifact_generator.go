package deploy

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/yurtgate/yurtgate/internal/source/input"
)

// copiesFolder is where a generated artifact is taken to lie. Nothing is written there.
const copiesFolder = ".artifact"

type artifactGenerator struct {
	Spec struct {
		Sources []struct {
			Alias string `json:"alias"`
			reference
		} `json:"sources"`
		PathPattern string `json:"pathPattern"`
		Artifacts   []struct {
			Name string     `json:"name"`
			Copy []copyStep `json:"copy"`
		} `json:"artifacts"`
	} `json:"spec"`
}

type copyStep struct {
	From     string   `json:"from"`
	To       string   `json:"to"`
	Exclude  []string `json:"exclude"`
	Strategy string   `json:"strategy"`
}

// generated is the artifact that an ArtifactGenerator of the repository makes, or nil.
func (d *declarer) generated(id input.ID) (*artifact, error) {
	for _, candidate := range d.revision.ofKind(generatorKind) {
		var g artifactGenerator
		object, ok := d.revision.nearest(candidate, d.Unit)
		if !ok || candidate.Namespace != id.Namespace || decode(object, &g) != nil {
			continue
		}
		for _, made := range g.Spec.Artifacts {
			if made.Name == id.Name {
				d.basis = append(d.basis, object)
				return d.copyAll(g, made.Copy, id.Namespace)
			}
		}
	}
	g := d.gap("since no ArtifactGenerator names "+id.String()+" outright", needsRender)
	g.isBlind = !slices.Contains(d.revision.files.Sources, path.Join(id.Kind, id.Namespace, id.Name))
	if g.isBlind {
		d.cannotFollow(g)
	}
	return nil, nil
}

func (d *declarer) copyAll(g artifactGenerator, steps []copyStep, namespace string) (*artifact, error) {
	made := &artifact{declarer: d, top: filepath.Join(d.revision.files.Top, copiesFolder), copies: map[string]string{}}
	for _, step := range steps {
		alias, pattern, _ := strings.Cut(strings.TrimPrefix(step.From, "@"), "/")
		var from *artifact
		var err error
		for _, source := range g.Spec.Sources {
			if source.Alias == alias {
				from, err = d.repository(source.id(fluxSourceGroup, namespace), pattern)
			}
		}
		switch {
		case err != nil:
			return nil, err
		case from == nil || cmp.Or(step.Strategy, "Overwrite") != "Overwrite":
			unfollowed := d.gap("since its ArtifactGenerator does more than copy files of this repository", needsRender)
			unfollowed.isBlind = true
			d.cannotFollow(unfollowed)
			return nil, nil
		}
		if err := made.copy(from, pattern, step); err != nil {
			return nil, err
		}
	}
	return made, nil
}

// copy works as cp does. A pattern copies what lies below its fixed part, and a folder is copied with its name.
func (a *artifact) copy(from *artifact, pattern string, step copyStep) error {
	to := under(a.top, strings.TrimPrefix(step.To, "@artifact"))
	fixed := pattern
	isPattern := strings.ContainsAny(pattern, "*?[{")
	if isPattern {
		fixed, pattern = doublestar.SplitPattern(pattern)
	}
	start := under(from.top, fixed)
	switch isFile := a.revision.files.IsFile(start); {
	case isFile && strings.HasSuffix(step.To, "/"):
		a.copies[filepath.Join(to, filepath.Base(start))] = start
		return nil
	case isFile:
		a.copies[to] = start
		return nil
	case !isPattern && start != from.top:
		to = filepath.Join(to, filepath.Base(start))
		pattern = "**"
	case !isPattern:
		pattern = "**"
	}
	if err := a.checkFolder(start); err != nil {
		return err
	}
	files, err := from.files(start)
	if err != nil {
		return err
	}
	choice := globs{Folder: start, Files: files, Include: pattern, ByNames: true}
	for _, exclude := range step.Exclude {
		choice.Exclude = append(choice.Exclude, exclude, strings.TrimPrefix(exclude, strings.Trim(fixed, "/")+"/"))
		if !strings.Contains(exclude, "/") {
			choice.Exclude = append(choice.Exclude, "**/"+exclude)
		}
	}
	files, err = a.choose(choice)
	for _, file := range files {
		a.copies[filepath.Join(to, strings.TrimPrefix(file, start))] = file
	}
	return err
}
