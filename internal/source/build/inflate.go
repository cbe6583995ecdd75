package build

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/kio"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/yaml"
)

var (
	chartName    = regexp.MustCompile(`^\w[\w.-]*(/\w[\w.-]*)*$`)
	chartVersion = regexp.MustCompile(`^([\w^~<>=*][\w.+^~<>=*|, -]*)?$`)
)

// inflation is a chart that a kustomization asks for. Its configHome, debug and the like are never passed on.
type inflation struct {
	Kind              string `json:"kind"`
	types.HelmGlobals `json:",inline"`
	types.HelmChart   `json:",inline"`
}

// inflateAll renders a kustomization's charts, and takes them out of it.
func (k *kustomizer) inflateAll(folder string, definition *types.Kustomization, namespace string) (documents []document, err error) {
	var charts []inflation
	for _, chart := range definition.HelmCharts {
		chart.Namespace = cmp.Or(chart.Namespace, namespace)
		charts = append(charts, inflation{HelmGlobals: *cmp.Or(definition.HelmGlobals, &types.HelmGlobals{}), HelmChart: chart})
	}
	var others []string
	for _, generator := range definition.Generators {
		text := []byte(generator)
		if file := filepath.Join(folder, generator); protocolOf(generator) == "" && !isInline(generator) {
			text, _ = k.use(file) // It may be a folder, and Kustomize comes to any fault.
		}
		if chart := (inflation{}); yaml.Unmarshal(text, &chart) == nil && chart.Kind == "HelmChartInflationGenerator" && isOneDocument(text) {
			charts = append(charts, chart)
		} else {
			others = append(others, generator)
		}
	}
	definition.HelmCharts, definition.HelmGlobals, definition.Generators = nil, nil, others
	for _, chart := range charts {
		rendered, err := k.inflate(folder, chart)
		if err != nil {
			return nil, fmt.Errorf("the chart %q: %w", chart.Name, err)
		}
		documents = append(documents, rendered...)
	}
	return documents, nil
}

func isOneDocument(text []byte) bool {
	nodes, err := kio.FromBytes(text)
	return err == nil && len(nodes) == 1
}

// home is where Kustomize looks for a chart before it fetches it.
func (c inflation) home(folder string) string {
	home := below(folder, cmp.Or(c.ChartHome, types.HelmDefaultHome))
	if c.Repo != "" && c.Version != "" {
		home = filepath.Join(home, c.Name+"-"+c.Version)
	}
	return filepath.Join(home, c.Name)
}

func below(folder, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(folder, path)
}

func (k *kustomizer) inflate(folder string, c inflation) (documents []document, err error) {
	chart := Chart{
		Release: cmp.Or(c.ReleaseName, c.NameTemplate), Namespace: c.Namespace,
		SkipCRDs: !c.IncludeCRDs, SkipHooks: c.SkipHooks, KeepTests: !c.SkipTests,
	}
	home := c.home(folder)
	if !k.exists(home) {
		if home, err = k.pull(c.HelmChart); home == "" {
			return nil, err
		}
	}
	if chart.Values, err = c.values(folder, home); err != nil {
		return nil, err
	}
	capabilities := Capabilities{cmp.Or(c.KubeVersion, k.Spec.KubeVersion), append(c.ApiVersions, k.Spec.APIVersions...)}
	if documents, err = k.render(home, chart, capabilities); err != nil {
		return nil, err
	}
	// With this mark Kustomize leaves the namespaces to Helm.
	for i, d := range documents {
		nodes, err := kio.FromBytes(d.Text)
		for _, node := range nodes {
			err = errors.Join(err, node.PipeE(kyaml.SetAnnotation(konfig.HelmGeneratedAnnotation, "true")))
		}
		text, printErr := kio.StringAll(nodes)
		if err := errors.Join(err, printErr); err != nil {
			return nil, err
		}
		documents[i].Text = []byte(text)
	}
	return documents, nil
}

func (c inflation) values(folder, home string) (values []Values, err error) {
	file := Values{File: filepath.Join(home, valuesFile)}
	if c.ValuesFile != "" {
		file.File = below(folder, c.ValuesFile)
		values = []Values{file}
	}
	if len(c.ValuesInline) > 0 {
		var inline Values
		if inline.Text, err = yaml.Marshal(c.ValuesInline); err != nil {
			return nil, err
		}
		switch c.ValuesMerge {
		case "", "override":
			values = append(values, inline)
		case "merge":
			values = []Values{inline, file}
		case "replace":
			values = []Values{inline}
		default:
			return nil, fmt.Errorf("valuesMerge is %q: write merge, override or replace", c.ValuesMerge)
		}
	}
	for _, more := range c.AdditionalValuesFiles {
		values = append(values, Values{File: below(folder, more)})
	}
	return values, nil
}

// pull fetches a chart and returns its folder, which is empty if the chart is left out.
func (j *job) pull(chart types.HelmChart) (string, error) {
	switch {
	case chart.Repo == "":
		return "", errors.New("it has no repo, and does not lie in the chartHome")
	case !chartName.MatchString(chart.Name), !chartVersion.MatchString(chart.Version):
		return "", j.note(refusef("%q at version %q is not a plain chart", chart.Name, chart.Version))
	}
	if ok, err := j.mayFetch("the chart "+chart.Name+" of", chart.Repo); !ok {
		return "", err
	}
	into, err := os.MkdirTemp("", "")
	if err != nil {
		return "", err
	}
	args, name := []string{"pull", "--untar", "--untardir=" + into, "--version=" + chart.Version}, chart.Name
	if chart.Devel {
		args = append(args, "--devel")
	}
	if protocolOf(chart.Repo) == "oci" {
		name = strings.TrimSuffix(chart.Repo, "/") + "/" + name
	} else {
		args = append(args, "--repo="+chart.Repo)
	}
	_, err = j.helm(append(args, "--", name)...)
	if err != nil {
		return "", err
	}
	return filepath.Join(into, filepath.Base(chart.Name)), nil
}
