package deploy

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/source/build"
)

const skipMarker = "+argocd:skip-file-rendering"

type argoSource struct {
	RepoURL        string `json:"repoURL"`
	Path           string `json:"path"`
	TargetRevision string `json:"targetRevision"`
	Chart          string `json:"chart"`
	Ref            string `json:"ref"`

	Helm      argoHelm       `json:"helm"`
	Kustomize argoKustomize  `json:"kustomize"`
	Directory argoDirectory  `json:"directory"`
	Plugin    jsontext.Value `json:"plugin"`
}

type argoDirectory struct {
	Recurse bool   `json:"recurse"`
	Include string `json:"include"`
	Exclude string `json:"exclude"`
	Jsonnet struct {
		Libs []string `json:"libs"`
	} `json:"jsonnet"`
}

// sourceReader turns one source of an Application into a spec.
type sourceReader struct {
	*declarer
	argoSource
	app *application
	// refs holds the sources that have a ref, by that name.
	refs map[string]argoSource
	// at is the source's folder.
	at string
}

func (d *declarer) argoSources(a *application, texts []jsontext.Value) error {
	sources := make([]argoSource, len(texts))
	refs := map[string]argoSource{}
	for i, text := range texts {
		if err := json.Unmarshal(text, &sources[i]); err != nil {
			return d.Declaration.Fault(err)
		}
		refs["$"+sources[i].Ref] = sources[i]
	}
	for i, source := range sources {
		s := &sourceReader{declarer: d, argoSource: source, app: a, refs: refs, at: d.inRepository(source.Path)}
		isOurs := isAmong(d.revision.files.Sources, source.RepoURL)
		if isOurs {
			d.pins = append(d.pins, cmp.Or(source.TargetRevision, "HEAD"))
		}
		switch {
		case source.Ref != "" && source.Path == "" && source.Chart == "":
		case source.Chart != "":
			d.gaps = append(d.gaps, d.otherSource(source.RepoURL, "", ""))
			s.watchValueFiles()
		case !isOurs:
			d.gaps = append(d.gaps, d.otherSource(source.RepoURL, source.RepoURL, source.Path))
			s.watchValueFiles()
		default:
			if err := s.read(texts[i]); err != nil {
				return err
			}
		}
	}
	d.isOpaque = len(d.specs) == 0
	return nil
}

func (s *sourceReader) read(text jsontext.Value) error {
	files := s.revision.files
	s.folder = cmp.Or(s.folder, s.at)
	s.names = append(s.names, s.at)
	if err := s.checkFolder(s.at); err != nil {
		return err
	}
	if err := s.override(text); err != nil {
		return err
	}
	spec := build.Spec{Folder: s.at, Capabilities: s.revision.reader.Capabilities}
	isHelm, isKustomize, isDirectory := isSet(s.Helm), isSet(s.Kustomize), isSet(s.Directory)
	definition := files.KustomizationIn(s.at)
	var err error
	switch isTold := isHelm || isKustomize || isDirectory; {
	case s.Plugin.Kind() == '{':
		g := s.gap("since a plugin builds it", needsRender)
		g.on = files.Reach(build.Spec{Folder: s.at, Kustomization: &build.Kustomization{}})
		g.isBlind = true
		s.gaps = append(s.gaps, g)
		return nil
	case isKustomize || !isTold && definition != "":
		err = s.kustomize(&spec, definition)
	case isHelm || !isTold && files.IsFile(filepath.Join(s.at, build.ChartFile)):
		err = s.helm(&spec)
	default:
		spec.Files, err = s.directory()
	}
	s.specs = append(s.specs, spec)
	return err
}

func isSet[T any](options T) bool {
	return !reflect.ValueOf(options).IsZero()
}

// override applies the files that a folder may hold for every Application, and then for this one. They cannot move the source.
func (s *sourceReader) override(text jsontext.Value) error {
	for _, name := range []string{".argocd-source.yaml", ".argocd-source-" + filepath.Base(s.app.id.Name) + ".yaml"} {
		file := filepath.Join(s.at, name)
		s.reads = append(s.reads, file)
		patch, err := s.revision.files.ReadYAML(file)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		patch, err = yaml.YAMLToJSON(patch)
		if err == nil && jsontext.Value(patch).Kind() != 'n' {
			text, err = jsonpatch.MergePatch(text, patch)
		}
		var merged argoSource
		if err = cmp.Or(err, json.Unmarshal(text, &merged)); err != nil {
			return fmt.Errorf("%s: %w", s.revision.files.Name(file), err)
		}
		s.Helm = merged.Helm
		s.Kustomize = merged.Kustomize
		s.Directory = merged.Directory
		s.Plugin = merged.Plugin
	}
	return nil
}

// expand fills in the build environment, as far as it is the same for every commit.
func (s *sourceReader) expand(text string) string {
	return os.Expand(text, func(name string) string {
		return map[string]string{
			"$": "$", "ARGOCD_APP_NAME": s.app.id.Name, "ARGOCD_APP_NAMESPACE": s.namespace, "ARGOCD_APP_PROJECT_NAME": s.app.Spec.Project,
			"ARGOCD_APP_SOURCE_PATH": s.Path, "ARGOCD_APP_SOURCE_REPO_URL": s.RepoURL, "ARGOCD_APP_SOURCE_TARGET_REVISION": s.TargetRevision,
			"ARGOCD_APP_REVISION": strings.Repeat("a", 40), "ARGOCD_APP_REVISION_SHORT": "aaaaaaa", "ARGOCD_APP_REVISION_SHORT_8": "aaaaaaaa",
			"KUBE_VERSION": strings.TrimPrefix(s.revision.reader.Capabilities.KubeVersion, "v"),
		}[name]
	})
}

func (s *sourceReader) directory() (manifests []string, err error) {
	files := s.revision.files
	entries, err := files.Entries(s.at)
	if s.Directory.Recurse {
		entries, err = files.List(s.at)
	}
	if err != nil {
		return nil, err
	}
	choice := globs{Folder: s.at, Include: s.Directory.Include}
	if s.Directory.Exclude != "" {
		choice.Exclude = []string{s.Directory.Exclude}
	}
	for _, entry := range entries {
		_, err := files.Stat(entry.Path)
		isFile := build.IsRefusal(err) || files.IsFile(entry.Path)
		isSource := slices.Contains([]string{".yaml", ".yml", ".json", ".jsonnet"}, filepath.Ext(entry.Path))
		if isFile && isSource && !files.Ignored[entry.Path] && !s.revision.isLeftOut(entry.Path) {
			choice.Files = append(choice.Files, entry.Path)
		}
	}
	chosen, err := s.choose(choice)
	for _, file := range chosen {
		switch {
		case strings.Contains(files.Text(file), skipMarker):
			s.reads = append(s.reads, file)
		case filepath.Ext(file) == ".jsonnet":
			g := s.gap("as far as the Jsonnet in "+files.Name(file)+" makes it", needsRender)
			g.on = s.imports(file)
			s.gaps = append(s.gaps, g)
		default:
			manifests = append(manifests, file)
		}
	}
	return manifests, err
}

var jsonnetImport = regexp.MustCompile(`\bimport(?:str|bin)?\s*@?["']([^"'\n]+)["']`)

// imports returns a Jsonnet file and all that it may import. The language allows only literal names there.
func (s *sourceReader) imports(file string) []string {
	folders := []string{s.at}
	for _, lib := range s.Directory.Jsonnet.Libs {
		folders = append(folders, s.inRepository(lib))
	}
	found := []string{file}
	seen := map[string]bool{file: true}
	for i := 0; i < len(found); i++ {
		for _, match := range jsonnetImport.FindAllStringSubmatch(s.revision.files.Text(found[i]), -1) {
			for _, folder := range append([]string{filepath.Dir(found[i])}, folders...) {
				if path, err := s.revision.files.ResolveFrom(s.at, filepath.Join(folder, match[1])); err == nil && !seen[path] {
					seen[path] = true
					found = append(found, path)
				}
			}
		}
	}
	return found
}
