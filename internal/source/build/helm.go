package build

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/yurtgate/yurtgate/internal/source/sandbox"
)

var (
	errNoHelm = errors.New("it needs Helm, and helm is not on the PATH")
	// plainWord is a release, a namespace or a version: no flag, no template and no list.
	plainWord = regexp.MustCompile(`^\w[\w./+-]*$`)
	// sourceComment opens each document of a render. Its path begins with the chart's name.
	sourceComment = regexp.MustCompile(`(?m)^---\r?\n# Source: [^/\n]+/(.*?)\r?\n`)
	crdsFolder    = regexp.MustCompile(`^(charts/[^/]+/)*crds/`)
)

// render has Helm render a copy of a chart, so that Helm reads no file that we have not.
func (j *job) render(folder string, chart Chart, capabilities Capabilities) ([]document, error) {
	flags, err := chart.flags(capabilities)
	if err != nil {
		return nil, j.note(err)
	}
	s, err := j.stage(folder, chart.Without)
	if err = cmp.Or(j.refused, err); err != nil {
		return nil, err
	}
	values, err := j.valueFlags(chart)
	if err != nil {
		return nil, err
	}
	render, err := j.helm(slices.Concat([]string{"template"}, flags, values, []string{"--", cmp.Or(chart.Release, DefaultRelease), s.copy})...)
	if _, isLimit := errors.AsType[sandbox.LimitError](err); isLimit {
		return nil, err
	} else if err != nil {
		return nil, errors.New(strings.ReplaceAll(err.Error(), s.copy, folder))
	}
	documents := s.documentsOf(render)
	for _, template := range s.templates {
		if !slices.ContainsFunc(documents, func(d document) bool { return d.File == template }) {
			j.Silent = append(j.Silent, template)
		}
	}
	for _, text := range chart.PostRenderers {
		isCRD := func(d document) bool { return d.IsChartCRD }
		crds := slices.DeleteFunc(slices.Clone(documents), func(d document) bool { return !isCRD(d) })
		others := append([]document{}, slices.DeleteFunc(documents, isCRD)...)
		file := filepath.Join(os.TempDir(), konfig.DefaultKustomizationFileName())
		if others, err = j.kustomize(Kustomization{File: file, Text: text}, others); err != nil {
			return nil, fmt.Errorf("a post-renderer: %w", err)
		}
		documents = slices.Concat(crds, others)
	}
	return documents, nil
}

// flags gives each value in one argument with its flag, so that none can be taken for another flag.
func (c Chart) flags(capabilities Capabilities) ([]string, error) {
	// A schema's $ref would make Helm read any file or URL.
	flags := []string{"--skip-schema-validation", fmt.Sprint("--is-upgrade=", c.IsUpgrade)}
	words := [][2]string{{"", c.Release}, {"--namespace", c.Namespace}, {"--kube-version", capabilities.KubeVersion}}
	for _, version := range capabilities.APIVersions {
		words = append(words, [2]string{"--api-versions", version})
	}
	for _, word := range words {
		switch flag, value := word[0], word[1]; {
		case value == "":
		case !plainWord.MatchString(value):
			return nil, refusef("%q is not a plain word, as Helm's %s must be", value, cmp.Or(flag, "release name"))
		case flag != "":
			flags = append(flags, flag+"="+value)
		}
	}
	return append(flags,
		fmt.Sprint("--include-crds=", !c.SkipCRDs), fmt.Sprint("--no-hooks=", c.SkipHooks), fmt.Sprint("--skip-tests=", !c.KeepTests)), nil
}

// valueFlags names only copies: Helm would take a file's own name for a URL or a list.
func (j *job) valueFlags(chart Chart) (flags []string, err error) {
	copyOf := func(values Values) (string, error) {
		if values.File != "" {
			if values.Text, err = j.use(values.File); err != nil {
				return "", err
			}
		}
		file, err := os.CreateTemp("", "")
		if err != nil {
			return "", err
		}
		_, err = file.Write(values.Text)
		return filepath.Base(file.Name()), errors.Join(err, file.Close())
	}
	for _, values := range chart.Values {
		file, err := copyOf(values)
		if err != nil {
			return nil, err
		}
		flags = append(flags, "--values="+file)
	}
	for _, setting := range chart.Settings {
		flag, err := setting.flag(copyOf)
		if err != nil {
			return nil, j.note(err)
		}
		flags = append(flags, flag)
	}
	return flags, nil
}

func (s Setting) flag(copyOf func(Values) (string, error)) (string, error) {
	switch {
	case s.File != "" && strings.ContainsAny(s.Key, "=,"):
		// It would add a pair of its own, whose file Helm would read.
		return "", refusef("%q is not a plain key for a file's text", s.Key)
	case s.File != "":
		file, err := copyOf(Values{File: s.File})
		return "--set-file=" + s.Key + "=" + file, err
	case s.IsLiteral:
		return "--set-literal=" + s.Key + "=" + s.Value, nil
	case s.IsString:
		return "--set-string=" + s.Key + "=" + s.Value, nil
	}
	return "--set=" + s.Key + "=" + s.Value, nil
}

// helm runs with no plugin, no cluster and none of the user's Helm settings.
func (j *job) helm(args ...string) ([]byte, error) {
	home := filepath.Join(os.TempDir(), "helm")
	cmd := exec.Command("helm", args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "HELM_") })
	cmd.Env = append(cmd.Env, "KUBECONFIG="+os.DevNull, "HELM_CONFIG_HOME="+home, "HELM_CACHE_HOME="+home, "HELM_DATA_HOME="+home)
	cmd.Dir = os.TempDir()
	output, complaint, err := sandbox.Output(cmd)
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errNoHelm
	}
	if _, failed := errors.AsType[*exec.ExitError](err); !failed {
		return output, j.note(err)
	}
	if _, cause, ok := strings.Cut(complaint, "Error: "); ok {
		complaint = cause
	}
	complaint, _, _ = strings.Cut(complaint, "\n\nUse --debug")
	return nil, fmt.Errorf("helm: %s", cmp.Or(strings.TrimSpace(complaint), err.Error()))
}

// documentsOf keeps the documents of each template together.
func (s *staging) documentsOf(render []byte) (documents []document) {
	comments := sourceComment.FindAllSubmatchIndex(render, -1)
	if len(comments) == 0 && len(bytes.TrimSpace(render)) > 0 {
		comments = [][]int{{0, 0, 0, 0}}
	}
	at := map[string]int{}
	for i, comment := range comments {
		template := string(render[comment[2]:comment[3]])
		end := len(render)
		if i+1 < len(comments) {
			end = comments[i+1][0]
		}
		if _, isKnown := at[template]; !isKnown {
			at[template] = len(documents)
			documents = append(documents, document{
				File:       cmp.Or(s.originals[template], s.definition),
				IsTemplate: true,
				IsChartCRD: crdsFolder.MatchString(template),
			})
		}
		d := &documents[at[template]]
		d.Text = append(d.Text, render[comment[0]:end]...)
	}
	return documents
}
