package build

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/kio"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/yaml"
)

const inflationKind = "HelmChartInflationGenerator"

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
		found, rest := splitInflations(k.configurationsOf(folder, generator))
		charts = append(charts, found...)
		if len(found) == 0 {
			rest = []string{generator}
		}
		others = append(others, rest...)
	}
	definition.HelmCharts = nil
	definition.HelmGlobals = nil
	definition.Generators = others
	for _, chart := range charts {
		rendered, err := k.inflate(folder, chart)
		if err != nil {
			return nil, fmt.Errorf("the chart %q: %w", chart.Name, err)
		}
		documents = append(documents, rendered...)
	}
	return documents, nil
}

// configurationsOf returns the text of a generator, if that may hold a chart. It ignores errors, which Kustomize reports later.
func (k *kustomizer) configurationsOf(folder, generator string) (text []byte) {
	if protocolOf(generator) != "" || isInline(generator) {
		return []byte(generator)
	}
	path, isFolder, err := k.resolve(filepath.Join(folder, generator))
	if err != nil || !isFolder {
		text, _ = k.use(filepath.Join(folder, generator))
		return text
	}
	inner := Kustomization{File: k.Tree.KustomizationIn(path)}
	hasChart := func(file string) bool { return strings.Contains(k.Tree.Text(file), inflationKind) }
	if inner.File == "" || !slices.ContainsFunc(k.Tree.Reach(Spec{Folder: path, Kustomization: &inner}), hasChart) {
		return nil
	}
	documents, _ := k.kustomize(inner, nil)
	for _, d := range documents {
		text = fmt.Appendf(text, "---\n%s\n", d.Text)
	}
	return text
}

// splitInflations takes the charts out of some generators' configurations. Each of the rest becomes an inline one.
func splitInflations(text []byte) (charts []inflation, rest []string) {
	nodes, _ := kio.FromBytes(text) // Kustomize comes to any fault.
	for _, node := range nodes {
		configuration := node.MustString()
		if chart := (inflation{}); yaml.Unmarshal([]byte(configuration), &chart) == nil && chart.Kind == inflationKind {
			charts = append(charts, chart)
		} else {
			rest = append(rest, configuration)
		}
	}
	return charts, rest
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
	if protocolOf(c.ValuesFile) != "" {
		if ok, err := k.mayFetch("the chart "+c.Name+" with the values", c.ValuesFile); !ok {
			return nil, err
		}
	}
	home := c.home(folder)
	if !k.exists(home) {
		home, err = k.pull(c.HelmChart)
		if home == "" {
			return nil, err
		}
	}
	if chart.Values, err = k.valuesOf(c, folder, home); err != nil {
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

func (j *job) valuesOf(c inflation, folder, home string) (values []Values, err error) {
	file := Values{File: filepath.Join(home, valuesFile)}
	switch {
	case protocolOf(c.ValuesFile) != "":
		file = Values{}
		file.Text, err = download(c.ValuesFile)
	case c.ValuesFile != "":
		file.File = below(folder, c.ValuesFile)
	case filepath.Ext(home) == ".tgz":
		var archive []byte
		archive, _, err = j.read(home)
		file = Values{Text: inArchive(archive, valuesFile)}
	}
	if err != nil {
		return nil, err
	}
	if c.ValuesFile != "" {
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
