package deploy

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/source/build"
)

type argoCapabilities struct {
	KubeVersion string   `json:"kubeVersion"`
	APIVersions []string `json:"apiVersions"`
}

func (c argoCapabilities) over(cluster build.Capabilities) build.Capabilities {
	cluster.KubeVersion = cmp.Or(c.KubeVersion, cluster.KubeVersion)
	if len(c.APIVersions) > 0 {
		cluster.APIVersions = c.APIVersions
	}
	return cluster
}

type argoHelm struct {
	argoCapabilities
	ReleaseName             string         `json:"releaseName"`
	Namespace               string         `json:"namespace"`
	ValueFiles              []string       `json:"valueFiles"`
	IgnoreMissingValueFiles bool           `json:"ignoreMissingValueFiles"`
	Values                  string         `json:"values"`
	ValuesObject            jsontext.Value `json:"valuesObject"`
	SkipCRDs                bool           `json:"skipCrds"`
	Parameters              []struct {
		Name        string `json:"name"`
		Value       string `json:"value"`
		ForceString bool   `json:"forceString"`
	} `json:"parameters"`
	FileParameters []struct {
		Name string `json:"name"`
		Path string `json:"path"`
	} `json:"fileParameters"`
}

var bareComma = regexp.MustCompile(`\\?,`)

func (s *sourceReader) helm(spec *build.Spec) error {
	h := s.Helm
	chart := &build.Chart{Release: cmp.Or(h.ReleaseName, s.app.id.Name), Namespace: cmp.Or(h.Namespace, s.namespace), SkipCRDs: h.SkipCRDs}
	spec.Chart = chart
	spec.Capabilities = h.over(spec.Capabilities)
	for _, name := range h.ValueFiles {
		files, err := s.valueFiles(name)
		if err != nil {
			return err
		}
		for _, file := range files {
			if !h.IgnoreMissingValueFiles || s.revision.files.IsFile(file) {
				chart.Values = append(chart.Values, build.Values{File: file})
			}
		}
	}
	if h.ValuesObject.Kind() == '{' {
		chart.Values = append(chart.Values, build.Values{Text: h.ValuesObject})
	} else if h.Values != "" {
		chart.Values = append(chart.Values, build.Values{Text: []byte(h.Values)})
	}
	for _, p := range h.Parameters {
		// A comma is part of the value, unless braces make that a list.
		value := s.expand(p.Value)
		if !strings.HasPrefix(value, "{") || !strings.HasSuffix(value, "}") {
			value = bareComma.ReplaceAllString(value, `\,`)
		}
		chart.Settings = append(chart.Settings, build.Setting{Key: p.Name, Value: value, IsString: p.ForceString})
	}
	for _, p := range h.FileParameters {
		files, err := s.valueFiles(p.Path)
		if err != nil {
			return err
		}
		for _, file := range files {
			chart.Settings = append(chart.Settings, build.Setting{Key: p.Name, File: file})
		}
	}
	return nil
}

// watchValueFiles notes the values files that a chart from another source takes from this repository, so a change to one is seen.
func (s *sourceReader) watchValueFiles() {
	for _, name := range s.Helm.ValueFiles {
		if ref, _, _ := strings.Cut(name, "/"); isAmong(s.revision.files.Sources, s.refs[ref].RepoURL) {
			_, _ = s.valueFiles(name) // The unit is a gap as it is.
		}
	}
}

// valueFiles returns the files that a name or a pattern stands for. One from elsewhere is a gap.
func (s *sourceReader) valueFiles(name string) (files []string, err error) {
	first, rest, _ := strings.Cut(name, "/")
	ref, isRef := s.refs[first]
	var path string
	switch {
	case isRef && isAmong(s.revision.files.Sources, ref.RepoURL):
		path = s.inRepository(s.expand(rest))
	case isRef, strings.Contains(name, "://"):
		s.gaps = append(s.gaps, s.gap("as far as it depends on the values in "+build.WithoutCredentials(name), "those values in this repository"))
		return nil, nil
	case first == "":
		path = s.inRepository(s.expand(name))
	default:
		path = filepath.Join(s.at, s.expand(name))
	}
	if _, err := s.revision.files.ResolveFrom(s.at, path); err != nil {
		return nil, err
	}
	files = []string{path}
	if top := s.revision.files.Top; strings.ContainsAny(name, "*?[") && build.Within(top, path) {
		choice := globs{Folder: top, Include: filepath.ToSlash(path[len(top)+1:]), ByNames: true}
		entries, _ := s.revision.files.List(top) // What cannot be listed matches nothing.
		for _, entry := range entries {
			choice.Files = append(choice.Files, entry.Path)
		}
		files, err = s.choose(choice)
		if len(files) == 0 && !s.Helm.IgnoreMissingValueFiles {
			err = cmp.Or(err, fmt.Errorf("no file matches %s", name))
		}
	}
	s.names = append(s.names, files...)
	s.reads = append(s.reads, files...)
	return files, err
}

type argoKustomize struct {
	argoCapabilities
	NamePrefix                string            `json:"namePrefix"`
	NameSuffix                string            `json:"nameSuffix"`
	Namespace                 string            `json:"namespace"`
	Images                    []string          `json:"images"`
	CommonLabels              map[string]string `json:"commonLabels"`
	LabelWithoutSelector      bool              `json:"labelWithoutSelector"`
	LabelIncludeTemplates     bool              `json:"labelIncludeTemplates"`
	CommonAnnotations         map[string]string `json:"commonAnnotations"`
	CommonAnnotationsEnvsubst bool              `json:"commonAnnotationsEnvsubst"`
	Patches                   []jsontext.Value  `json:"patches"`
	Components                []string          `json:"components"`
	IgnoreMissingComponents   bool              `json:"ignoreMissingComponents"`
	Replicas                  []struct {
		Name  string             `json:"name"`
		Count intstr.IntOrString `json:"count"`
	} `json:"replicas"`
}

// kustomize does to the kustomization what Argo CD's calls of "kustomize edit" would.
func (s *sourceReader) kustomize(spec *build.Spec, file string) error {
	o := s.Kustomize
	spec.Kustomization = &build.Kustomization{File: file}
	spec.Capabilities = o.over(spec.Capabilities)
	if file == "" {
		return errors.New("its path has no kustomization")
	} else if !isSet(o) {
		return nil
	}
	var k types.Kustomization
	text, err := s.revision.files.ReadYAML(file)
	s.reads = append(s.reads, file)
	if err != nil {
		return err
	}
	if err := k.Unmarshal(text); err != nil {
		return err
	}
	k.NamePrefix = cmp.Or(o.NamePrefix, k.NamePrefix)
	k.NameSuffix = cmp.Or(o.NameSuffix, k.NameSuffix)
	k.Namespace = cmp.Or(o.Namespace, k.Namespace)
	for _, image := range o.Images {
		k.Images = append(k.Images, imageOf(s.expand(image)))
	}
	for _, replica := range o.Replicas {
		k.Replicas = append(k.Replicas, types.Replica{Name: replica.Name, Count: int64(replica.Count.IntValue())})
	}
	if len(o.CommonLabels) > 0 {
		k.Labels = append(k.Labels, types.Label{
			Pairs: s.expandAll(o.CommonLabels, true), IncludeSelectors: !o.LabelWithoutSelector, IncludeTemplates: o.LabelIncludeTemplates,
		})
	}
	k.CommonAnnotations = s.expandAll(k.CommonAnnotations, false)
	maps.Copy(k.CommonAnnotations, s.expandAll(o.CommonAnnotations, o.CommonAnnotationsEnvsubst))
	for _, text := range o.Patches {
		var patch types.Patch
		if err := yaml.Unmarshal(text, &patch); err != nil {
			return err
		}
		k.Patches = append(k.Patches, patch)
	}
	for _, component := range o.Components {
		folder := filepath.Join(s.at, component)
		s.names = append(s.names, folder)
		s.reads = append(s.reads, folder)
		if (!o.IgnoreMissingComponents || s.revision.files.IsFolder(folder)) && !slices.Contains(k.Components, component) {
			k.Components = append(k.Components, component)
		}
	}
	spec.Kustomization.Text, err = yaml.Marshal(k)
	return err
}

func (s *sourceReader) expandAll(values map[string]string, expands bool) map[string]string {
	expanded := map[string]string{}
	for key, value := range values {
		expanded[key] = value
		if expands {
			expanded[key] = s.expand(value)
		}
	}
	return expanded
}

var imageSetting = regexp.MustCompile(`^(?:([^=]*)=)?(.*?)(?::([^:/@]+))?(?:@(.+))?$`)

// imageOf reads [NAME=]IMAGE[:TAG][@DIGEST].
func imageOf(setting string) types.Image {
	match := imageSetting.FindStringSubmatch(setting)
	if match == nil {
		return types.Image{Name: setting}
	}
	return types.Image{Name: cmp.Or(match[1], match[2]), NewName: match[2], NewTag: match[3], Digest: match[4]}
}
