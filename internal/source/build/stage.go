package build

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/sourceignore"
	"github.com/fluxcd/pkg/sourceignore/gitignore"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/source/input"
)

const (
	// ChartFile makes a folder a chart.
	ChartFile  = "Chart.yaml"
	valuesFile = "values.yaml"
	lockFile   = "Chart.lock"
	subcharts  = "charts"
	maxDepth   = 64
)

// ChartFolders are Helm's to read, whatever they hold.
var ChartFolders = []string{"templates", "crds", subcharts}

// ChartInfo is what matters here of a Chart.yaml.
type ChartInfo struct {
	Name         string       `json:"name"`
	Version      string       `json:"version"`
	Type         string       `json:"type"`
	Dependencies []dependency `json:"dependencies"`
}

type dependency struct {
	Name       string `json:"name"`
	Alias      string `json:"alias"`
	Version    string `json:"version"`
	Repository string `json:"repository"`
}

// ChartIn is empty for a folder that has no chart.
func (t *Tree) ChartIn(folder string) ChartInfo {
	return readChart(func(name string) []byte {
		text, _ := t.ReadYAML(filepath.Join(folder, name))
		return text
	})
}

func readChart(read func(name string) []byte) (c ChartInfo) {
	// Helm reports a fault. Charts of Helm 2 list their dependencies apart.
	if text := read(ChartFile); len(text) > 0 {
		_ = yaml.Unmarshal(text, &c)
		_ = yaml.Unmarshal(read("requirements.yaml"), &c)
	}
	return c
}

// folder is where a dependency lies, as seen from its parent, or "" if it comes from a repository.
func (d dependency) folder() string {
	if folder, ok := strings.CutPrefix(d.Repository, "file://"); ok {
		return folder
	}
	return ""
}

// staging is a copy of a chart that holds only regular files, with its local dependencies as they are now.
// That takes the place of "helm dependency build", which would write to the user's folder.
type staging struct {
	*job
	copy, definition string
	without          []string
	// originals has the real path of each file, by the name that a render gives it.
	originals map[string]string
	templates []string
}

// place is a file or a folder of a chart that is being copied. Nothing written in the chart's files can shape the path to.
type place struct {
	from, to string
	// inChart is its path within its chart, and rendered are the names that Helm gives that chart in a render.
	inChart  string
	rendered []string
	// ignore is the .helmignore of the outermost chart that Helm would package, and ignoredAt is this place's path in that.
	ignore    gitignore.Matcher
	ignoredAt string
	depth     int
}

func (p place) child(name string) place {
	p.from = filepath.Join(p.from, name)
	p.to = filepath.Join(p.to, name)
	p.inChart = path.Join(p.inChart, name)
	p.depth++
	return p
}

func (p place) ignores(inChart string, isFolder bool) bool {
	return inChart != "" && p.ignore.Match(Split(path.Join(p.ignoredAt, inChart)), isFolder)
}

func (j *job) stage(folder string, without []string) (s *staging, err error) {
	s = &staging{job: j, without: without, originals: map[string]string{}}
	if s.copy, err = os.MkdirTemp("", ""); err != nil {
		return nil, err
	}
	resolved, isFolder, err := j.resolve(folder)
	if err != nil {
		return nil, err
	}
	if !isFolder {
		s.copy = filepath.Join(s.copy, "chart.tgz")
		s.definition = resolved
		return s, s.copyFile(place{from: folder, to: s.copy, inChart: ChartFile})
	}
	err = s.copyChart(place{from: resolved, to: s.copy, rendered: []string{""}})
	s.definition = s.originals[ChartFile]
	return s, err
}

func (s *staging) chartIn(folder string) ChartInfo {
	return readChart(func(name string) []byte {
		path := filepath.Join(folder, name)
		if text, _, _ := s.read(path); s.isWithinLimits(path, text) {
			return text
		}
		return nil
	})
}

func (s *staging) copyChart(p place) (err error) {
	if p.from, _, err = s.resolve(p.from); err != nil {
		return err
	}
	p.inChart = ""
	if p.ignore == nil {
		p.ignore = s.ignoreIn(p.from)
	}
	if err := s.copyAll(p); err != nil {
		return err
	}
	return s.copyDependencies(p, s.chartIn(p.from).Dependencies)
}

// ignoreIn reads a chart's .helmignore and keeps it out of the copy, where Helm would apply it to the local dependencies too.
// A file with a "!" is left to Helm, which reads that sign differently from Git.
func (s *staging) ignoreIn(folder string) gitignore.Matcher {
	file := filepath.Join(folder, ".helmignore")
	patterns, _, _ := s.read(file)
	if bytes.ContainsRune(patterns, '!') {
		return gitignore.NewMatcher(nil)
	}
	s.without = append(slices.Clip(s.without), file)
	return gitignore.NewMatcher(sourceignore.ReadPatterns(bytes.NewReader(patterns), nil))
}

func (s *staging) copyAll(p place) error {
	if p.depth > maxDepth {
		return errors.New("its folders or dependencies lead back to each other")
	}
	if p.inChart == subcharts || slices.Contains(s.without, p.from) {
		return nil
	}
	if p.ignores(p.inChart, false) {
		return nil
	}
	resolved, isFolder, err := s.resolve(p.from)
	switch {
	case err != nil:
		return err
	case !isFolder:
		return s.copyFile(p)
	case p.ignores(p.inChart, true):
		return nil
	}
	p.from = resolved
	entries, err := s.entries(resolved)
	for _, entry := range entries {
		if err == nil {
			err = s.copyAll(p.child(filepath.Base(entry)))
		}
	}
	return err
}

func (s *staging) copyFile(p place) error {
	text, resolved, err := s.read(p.from)
	if err != nil {
		return err
	}
	if isFetched(resolved) {
		return write(p.to, text)
	}
	for _, chart := range p.rendered {
		s.originals[path.Join(chart, p.inChart)] = resolved
	}
	first := Split(p.inChart)[0]
	chartFiles := []string{ChartFile, lockFile, valuesFile, "values.schema.json", "requirements.yaml"}
	if slices.Contains(ChartFolders, first) || slices.Contains(chartFiles, first) {
		s.Sources = append(s.Sources, resolved)
	}
	if first == "templates" {
		s.templates = append(s.templates, resolved)
	}
	if p.inChart == lockFile {
		s.Dependencies += string(text)
	}
	return write(p.to, text)
}

func write(file string, text []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, text, 0o600))
}

// copyDependencies fills a chart's charts folder. Helm knows a subchart by the name in its Chart.yaml, and not by its folder's.
func (s *staging) copyDependencies(p place, dependencies []dependency) error {
	found := map[string]bool{}
	next := func(name, from string) place {
		found[name] = true
		sub := place{from: from, to: filepath.Join(p.to, subcharts, rand.Text()), depth: p.depth + 1}
		for _, d := range append(slices.Clip(dependencies), dependency{Name: name}) {
			if d.Name == name && len(p.rendered) > 0 {
				sub.rendered = append(sub.rendered, path.Join(p.rendered[0], subcharts, cmp.Or(d.Alias, d.Name)))
			}
		}
		return sub
	}
	for _, d := range dependencies {
		if d.folder() == "" {
			s.Dependencies += fmt.Sprintln(d)
		} else if !found[d.Name] {
			if err := s.copyChart(next(d.Name, below(p.from, d.folder()))); err != nil {
				return err
			}
		}
	}
	local := maps.Clone(found)

	var vendored []string
	folder, _, err := s.resolve(filepath.Join(p.from, subcharts))
	if err == nil {
		vendored, err = s.entries(folder)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range vendored {
		base := filepath.Base(entry)
		isHidden := strings.ContainsAny(base[:1], "._")
		if isHidden || slices.Contains(s.without, entry) || p.ignores(path.Join(subcharts, base), filepath.Ext(base) != ".tgz") {
			continue
		}
		name, isArchive := s.vendoredName(entry)
		if name != "" && !local[name] {
			sub := next(name, entry)
			sub.to = filepath.Join(p.to, subcharts, base)
			sub.inChart = subcharts
			sub.ignore = p.ignore
			sub.ignoredAt = path.Join(p.ignoredAt, subcharts, base)
			if isArchive {
				err = s.copyFile(sub)
			} else {
				err = s.copyChart(sub)
			}
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) || s.refused != nil {
			return cmp.Or(s.refused, err)
		}
	}

	// An empty chart stands in for one that is not at hand, so that the rest can be judged.
	for _, d := range dependencies {
		if found[d.Name] || d.Repository == "" {
			continue
		}
		s.LacksCharts = true
		s.leaveOut(input.Gap{
			Subject: fmt.Sprintf("the dependency %s of the chart %s", d.Name, s.Tree.Name(p.from)),
			Needs:   "to be fetched first, with helm dependency build",
		})
		empty, _ := yaml.Marshal(map[string]string{"apiVersion": "v2", "name": d.Name, "version": "0.0.0"}) // These are strings.
		if err := write(filepath.Join(next(d.Name, "").to, ChartFile), empty); err != nil {
			return err
		}
	}
	return nil
}

// vendoredName is empty for what is no chart.
func (s *staging) vendoredName(path string) (name string, isArchive bool) {
	if filepath.Ext(path) != ".tgz" {
		return s.chartIn(path).Name, false
	}
	archive, _, _ := s.read(path)
	return readChart(func(name string) []byte { return inArchive(archive, name) }).Name, true
}
