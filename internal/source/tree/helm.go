package tree

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/source/input"
)

const (
	helmProgram = "helm"
	chartFile   = "Chart.yaml"
	lockFile    = "Chart.lock"
	// DefaultReleaseName is what Helm calls a release that was given no name.
	DefaultReleaseName = "release-name"
	maxSubchartDepth   = 16
)

var (
	errNoHelm    = errors.New("it needs Helm, and helm is not on the PATH")
	chartFolders = []string{"templates", "crds", "charts"}
	// sourceComment opens each document of a render. Its path begins with the chart's name.
	sourceComment = regexp.MustCompile(`(?m)^---\r?\n# Source: [^/\n]+/(.*?)\r?\n`)
)

// chart is what matters here of a Chart.yaml.
type chart struct {
	Type         string       `json:"type"`
	Dependencies []dependency `json:"dependencies"`
}

type dependency struct {
	Name       string `json:"name"`
	Alias      string `json:"alias"`
	Version    string `json:"version"`
	Repository string `json:"repository"`
}

func readChart(folder string) (c chart) {
	_ = yaml.Unmarshal([]byte(location{disk: filepath.Join(folder, chartFile)}.text()), &c) // Helm reports a fault.
	return c
}

// folder is where a dependency lies beside its parent, or "" if it comes from a repository.
func (d dependency) folder() string {
	if folder, ok := strings.CutPrefix(d.Repository, "file://"); ok && !filepath.IsAbs(folder) {
		return folder
	}
	return ""
}

func (c chart) localFolders() (folders []string) {
	for _, d := range c.Dependencies {
		if d.folder() != "" {
			folders = append(folders, d.folder())
		}
	}
	return folders
}

func (t *Tree) helm(ctx context.Context, f *folder) (root Root) {
	staged := f.real
	root.sources = chartSources(f.location)
	if len(readChart(f.real).localFolders()) > 0 {
		if staged, root.Err = os.MkdirTemp("", "yurtgate-chart-"); root.Err != nil {
			return root
		}
		defer os.RemoveAll(staged)
		if root.sources, root.Err = stage(f.location, staged, 0); root.Err != nil {
			return root
		}
	}
	args := []string{"template", "--include-crds", "--skip-tests"}
	if t.reader.Namespace != "" {
		args = append(args, "--namespace="+t.reader.Namespace)
	}
	for _, version := range t.reader.APIVersions {
		args = append(args, "--api-versions="+version)
	}
	for i, values := range t.revision.Values {
		if values.Disk != "" {
			disk := absolute(values.Disk)
			// Helm splits this flag at commas, unless it is quoted as in CSV.
			args = append(args, `--values="`+strings.ReplaceAll(disk, `"`, `""`)+`"`)
			root.sources = append(root.sources, location{Name: values.Name, disk: disk, real: realPath(disk), key: key{-1 - i, "."}})
		}
	}
	var complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, helmProgram, append(args, "--", cmp.Or(t.reader.ReleaseName, DefaultReleaseName), staged)...)
	cmd.Stderr = &complaint
	render, err := cmd.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		root.Err = errNoHelm
	case err != nil:
		_, cause, _ := strings.Cut(complaint.String(), "Error: ")
		cause, _, _ = strings.Cut(strings.ReplaceAll(cause, staged, f.real), "\n\nUse --debug")
		root.Err = f.withNames("helm: " + cmp.Or(strings.TrimSpace(cause), err.Error()))
	default:
		root.Err = t.readRender(&root, f.location, render)
	}
	return root
}

// stage links a chart into a folder, with its local dependencies as they are now. That takes the
// place of "helm dependency build", which would write to the user's folder, or leave an old archive there.
func stage(l location, into string, depth int) ([]location, error) {
	if depth > maxSubchartDepth {
		return nil, errors.New("its dependencies refer to each other")
	}
	sources, subcharts := chartSources(l), filepath.Join(into, "charts")
	if err := os.MkdirAll(subcharts, 0o700); err != nil {
		return sources, err
	}
	var replaced []string
	for _, d := range readChart(l.real).Dependencies {
		if d.folder() == "" || slices.Contains(replaced, d.Name) || !filepath.IsLocal(d.Name) {
			continue
		}
		replaced = append(replaced, d.Name)
		more, err := stage(l.at(realPath(filepath.Join(l.real, d.folder()))), filepath.Join(subcharts, d.Name), depth+1)
		if sources = append(sources, more...); err != nil {
			return sources, err
		}
	}
	isReplaced := func(entry string) bool {
		return slices.ContainsFunc(replaced, func(name string) bool {
			archive, _ := filepath.Match(name+"-[0-9v]*.tgz", entry)
			return archive || entry == name
		})
	}
	if own := filepath.Join(l.real, "charts"); exists(own) {
		if err := linkEntries(own, subcharts, isReplaced); err != nil {
			return sources, err
		}
	}
	if err := linkEntries(l.real, into, func(entry string) bool { return entry == "charts" || entry == ".git" }); err != nil {
		return sources, l.withNames(err.Error())
	}
	return sources, nil
}

func linkEntries(from, into string, leave func(string) bool) error {
	entries, err := os.ReadDir(from)
	for _, entry := range entries {
		if !leave(entry.Name()) {
			err = errors.Join(err, os.Symlink(filepath.Join(from, entry.Name()), filepath.Join(into, entry.Name())))
		}
	}
	return err
}

// chartSources lists the files of a chart that Helm reads without being told to.
func chartSources(l location) (sources []location) {
	for _, name := range append([]string{chartFile, lockFile, "values.schema.json", "values.yaml"}, chartFolders...) {
		_ = filepath.WalkDir(realPath(filepath.Join(l.real, name)), func(file string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				sources = append(sources, l.at(realPath(file)))
			}
			return nil // Helm reports what it cannot read.
		})
	}
	return sources
}

// readRender reads the documents of each template together, and places them in it.
func (t *Tree) readRender(root *Root, l location, render []byte) error {
	var templates []string
	documents := map[string][]byte{}
	comments := sourceComment.FindAllSubmatchIndex(render, -1)
	if len(comments) == 0 && len(bytes.TrimSpace(render)) > 0 {
		comments = [][]int{{0, 0, 0, 0}}
	}
	for i, comment := range comments {
		template, end := string(render[comment[2]:comment[3]]), len(render)
		if i+1 < len(comments) {
			end = comments[i+1][0]
		}
		if documents[template] == nil {
			templates = append(templates, template)
		}
		documents[template] = append(documents[template], render[comment[0]:end]...)
	}
	root.silent = slices.DeleteFunc(slices.Clone(root.sources), func(source location) bool {
		return !slices.Contains(split(source.rel), "templates")
	})
	for _, template := range templates {
		source := templateFile(l, template)
		root.silent = slices.DeleteFunc(root.silent, func(file location) bool { return file.real == source.real })
		contents, err := t.reader.Scan(source.Name, bytes.NewReader(documents[template]))
		if err != nil {
			return err
		}
		text := source.text()
		setLines(contents, func(object input.Object) int { return lineInTemplate(text, object.Kind, object.Name) })
		root.Add(contents)
	}
	return nil
}

// templateFile follows a render's path into local dependencies. For a template in an archive it gives the chart's own file.
func templateFile(l location, template string) location {
	for _, d := range readChart(l.real).Dependencies {
		if rest, ok := strings.CutPrefix(template, "charts/"+cmp.Or(d.Alias, d.Name)+"/"); ok {
			if folder := filepath.Join(l.real, cmp.Or(d.folder(), filepath.Join("charts", d.Name))); exists(folder) {
				return templateFile(l.at(realPath(folder)), rest)
			}
		}
	}
	if file := l.join(template); isFile(file.disk) {
		return file
	}
	return l.join(chartFile)
}

// takesValues reports whether a file has a key at its top that one of the tree's charts reads.
func (t *Tree) takesValues(file *File) bool {
	var values map[string]json.RawMessage
	if yaml.Unmarshal([]byte(file.text()), &values) != nil {
		return false
	}
	for _, f := range t.folders {
		if !f.chart || f.built == nil {
			continue
		}
		for _, source := range f.built.sources {
			text := "\n" + source.text()
			for key := range values {
				if strings.Contains(text, ".Values."+key) || filepath.Base(source.disk) == "values.yaml" && strings.Contains(text, "\n"+key+":") {
					return true
				}
			}
		}
	}
	return false
}
