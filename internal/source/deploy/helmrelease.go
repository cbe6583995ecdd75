package deploy

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/source/build"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

const (
	helmHook       = "helm.sh/hook"
	helmHookPolicy = "helm.sh/hook-delete-policy"
	helmKeep       = "helm.sh/resource-policy"
)

// helmRelease is Flux's HelmRelease. It implements conduct.
type helmRelease struct {
	noInventory
	id input.ID
	// The release is another if one of these differs.
	name, namespace, storage, chart string

	Spec struct {
		fluxCommon
		ReleaseName      string       `json:"releaseName"`
		StorageNamespace string       `json:"storageNamespace"`
		Chart            chartOfFlux  `json:"chart"`
		ChartRef         *reference   `json:"chartRef"`
		ValuesFrom       []valuesFrom `json:"valuesFrom"`

		Values        jsontext.Value `json:"values"`
		PostRenderers []struct {
			Kustomize jsontext.Value `json:"kustomize"`
		} `json:"postRenderers"`
		Install helmAction `json:"install"`
		Upgrade helmAction `json:"upgrade"`
	} `json:"spec"`
}

// chartOfFlux is a HelmChart, or the template for one.
type chartOfFlux struct {
	Spec struct {
		Chart                    string    `json:"chart"`
		SourceRef                reference `json:"sourceRef"`
		ReconcileStrategy        string    `json:"reconcileStrategy"`
		ValuesFiles              []string  `json:"valuesFiles"`
		IgnoreMissingValuesFiles bool      `json:"ignoreMissingValuesFiles"`
	} `json:"spec"`
}

type valuesFrom struct {
	reference
	ValuesKey  string `json:"valuesKey"`
	TargetPath string `json:"targetPath"`
	Literal    bool   `json:"literal"`
}

type helmAction struct {
	CRDs                    string `json:"crds"`
	DisableHooks            bool   `json:"disableHooks"`
	Force                   bool   `json:"force"`
	ChartNameChangeStrategy string `json:"chartNameChangeStrategy"`
}

func (d *declarer) helmRelease() error {
	h := &helmRelease{id: d.Declaration.ID()}
	if err := decode(d.Declaration, h); err != nil {
		return err
	}
	target := h.Spec.TargetNamespace
	h.name = shortened(cmp.Or(h.Spec.ReleaseName, strings.TrimPrefix(target+"-"+h.id.Name, "-")))
	h.namespace = cmp.Or(target, h.id.Namespace)
	h.storage = cmp.Or(h.Spec.StorageNamespace, h.id.Namespace)
	d.conduct = h
	d.namespace = h.namespace
	d.fluxCommon(h.Spec.fluxCommon)

	chart := &build.Chart{Release: h.name, Namespace: h.namespace}
	// Its values bear on it even if its chart comes from elsewhere.
	unknownValues, err := d.valuesOf(h, chart)
	if err != nil {
		return err
	}
	from := d.chartOf(h).Spec
	source, err := d.artifact(from.SourceRef, from.Chart)
	if source == nil {
		return err
	}
	spec, err := source.spec(from.Chart)
	if err != nil {
		return err
	}
	info := d.revision.files.ChartIn(filepath.Dir(source.original(filepath.Join(spec.Folder, build.ChartFile))))
	h.chart = info.Name
	if from.ReconcileStrategy != "Revision" {
		d.chartVersion = info.Version
	}
	source.useValuesFiles(spec.Folder, from.ValuesFiles, from.IgnoreMissingValuesFiles, chart)
	for _, renderer := range h.Spec.PostRenderers {
		if definition, err := postRenderer(renderer.Kustomize); err != nil {
			return d.Declaration.Fault(err)
		} else if definition != nil {
			chart.PostRenderers = append(chart.PostRenderers, definition)
		}
	}
	if len(d.Declaration.Unset) > 0 {
		unknownValues = append(unknownValues, gap{Gap: input.Gap{Subject: dependsOnUnset(d.Declaration), Needs: "their values"}})
	}
	spec.Chart = chart
	d.specs = []build.Spec{spec}
	d.gaps = append(d.gaps, unknownValues...)
	return nil
}

// shortened is what Flux makes of a name that is too long for Helm.
func shortened(name string) string {
	const longest, digits = 53, 12
	if len(name) <= longest {
		return name
	}
	return fmt.Sprintf("%s-%x", name[:longest-digits-1], sha256.Sum256([]byte(name)))[:longest]
}

func (d *declarer) chartOf(h *helmRelease) (chart chartOfFlux) {
	ref := h.Spec.ChartRef
	if ref == nil {
		return h.Spec.Chart
	}
	chart.Spec.SourceRef = *ref
	chart.Spec.ReconcileStrategy = "Revision"
	id := ref.id(fluxSourceGroup, h.id.Namespace)
	if ref.Kind == "HelmChart" {
		var named chartOfFlux
		if object, ok := d.find(id); ok && decode(object, &named) == nil {
			named.Spec.SourceRef.Namespace = id.Namespace
			return named
		}
	}
	return chart
}

// valuesOf merges valuesFrom in order, and then values. It returns those that are not to be had.
func (d *declarer) valuesOf(h *helmRelease, chart *build.Chart) (unknown []gap, err error) {
	for _, from := range h.Spec.ValuesFrom {
		key := cmp.Or(from.ValuesKey, "values.yaml")
		found, ok := d.settings(from.reference)
		switch value, hasKey := found.Data[key]; {
		case !ok && from.Optional:
			d.optional(from.reference)
		case !ok || found.isSecret:
			reason := "as far as it depends on " + from.id("", h.id.Namespace).String()
			unknown = append(unknown, d.gap(reason, needsSettings))
		case !hasKey:
			return nil, fmt.Errorf("the ConfigMap %s of its valuesFrom has no key %s", from.Name, key)
		case from.TargetPath == "":
			chart.Values = append(chart.Values, build.Values{Text: []byte(value)})
			chart.Settings = slices.DeleteFunc(chart.Settings, func(earlier build.Setting) bool { return hasPath([]byte(value), earlier.Key) })
		case from.Literal:
			chart.Settings = append(chart.Settings, build.Setting{Key: from.TargetPath, Value: value, IsLiteral: true})
		default:
			isQuoted := len(value) > 1 && strings.ContainsAny(value[:1], `'"`) && value[0] == value[len(value)-1]
			if isQuoted {
				value = value[1 : len(value)-1]
			}
			chart.Settings = append(chart.Settings, build.Setting{Key: from.TargetPath, Value: value, IsString: isQuoted})
		}
	}
	if h.Spec.Values.Kind() == '{' {
		chart.Values = append(chart.Values, build.Values{Text: h.Spec.Values})
	}
	return unknown, nil
}

// hasPath reports whether some values set what a targetPath does, or the list that it points into.
func hasPath(values []byte, targetPath string) bool {
	if input.CheckLimits("", values) != nil {
		return false
	}
	values, _ = yaml.YAMLToJSON(values) // Helm reports a fault.
	targetPath, _, _ = strings.Cut(targetPath, "[")
	for key := range strings.SplitSeq(targetPath, ".") {
		var fields map[string]jsontext.Value
		if json.Unmarshal(values, &fields) != nil || fields[key] == nil {
			return false
		}
		values = fields[key]
	}
	return true
}

// useValuesFiles puts some files of the source in the place of a chart's own values. It also leaves out what the source ignores.
func (a *artifact) useValuesFiles(folder string, files []string, mayBeMissing bool, chart *build.Chart) {
	var values []build.Values
	for _, rel := range files {
		file := a.original(under(a.top, rel))
		a.names = append(a.names, file)
		a.reads = append(a.reads, file)
		if !mayBeMissing || a.revision.files.IsFile(file) {
			values = append(values, build.Values{File: under(a.top, rel)})
		}
	}
	chart.Values = append(values, chart.Values...)
	if len(values) > 0 {
		chart.Without = append(chart.Without, filepath.Join(folder, "values.yaml"))
	}
	entries, _ := a.revision.files.List(folder) // The build reports a fault.
	for _, entry := range entries {
		if a.ignores(entry.Path) {
			chart.Without = append(chart.Without, entry.Path)
		}
	}
}

// postRenderer is nil for one that does nothing. Its patches are inline, so no field of it names a file.
func postRenderer(kustomize jsontext.Value) ([]byte, error) {
	type patch struct {
		Patch  string         `json:"patch"`
		Target jsontext.Value `json:"target,omitzero"`
	}
	var definition struct {
		Patches []patch          `json:"patches,omitempty"`
		Images  []jsontext.Value `json:"images,omitempty"`
	}
	// The beta versions of the API have these too.
	var old struct {
		StrategicMerge []jsontext.Value `json:"patchesStrategicMerge"`
		JSON6902       []struct {
			Patch  jsontext.Value `json:"patch"`
			Target jsontext.Value `json:"target"`
		} `json:"patchesJson6902"`
	}
	if kustomize.Kind() != '{' {
		return nil, nil
	}
	if err := cmp.Or(json.Unmarshal(kustomize, &definition), json.Unmarshal(kustomize, &old)); err != nil {
		return nil, err
	}
	for _, text := range old.StrategicMerge {
		definition.Patches = append(definition.Patches, patch{Patch: string(text)})
	}
	for _, operations := range old.JSON6902 {
		definition.Patches = append(definition.Patches, patch{string(operations.Patch), operations.Target})
	}
	if len(definition.Patches)+len(definition.Images) == 0 {
		return nil, nil
	}
	return json.Marshal(definition)
}

func listed(meta metav1.ObjectMeta, annotation string) []string {
	return strings.FieldsFunc(meta.Annotations[annotation], func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

func keptByHelm(meta metav1.ObjectMeta) string {
	if strings.EqualFold(strings.TrimSpace(meta.Annotations[helmKeep]), "keep") {
		return helmKeep
	}
	return ""
}

func (h *helmRelease) write(s subject) Action {
	action := h.Spec.Upgrade
	event := "upgrade"
	crds := "Skip"
	if s.isInstall {
		action = h.Spec.Install
		event = "install"
		crds = "Create"
	}
	events, policies := listed(s.wanted, helmHook), listed(s.wanted, helmHookPolicy)
	runs := !action.DisableHooks && (slices.Contains(events, "pre-"+event) || slices.Contains(events, "post-"+event))
	// An upgrade deletes what the release held and no longer holds.
	wasHeld := s.wasThere && !s.wasChartCRD && len(listed(s.was, helmHook)) == 0 && keptByHelm(s.stored) == ""
	switch {
	case s.isChartCRD && wasHeld:
		return Action{Verb: Delete, Why: "it has moved to the chart's crds, and so leaves the release"}
	case s.isChartCRD:
		return Action{Verb: map[string]Verb{"Create": Create, "CreateReplace": Apply}[cmp.Or(action.CRDs, crds)]}
	case len(events) == 0 && action.Force:
		return Action{Verb: Replace}
	case len(events) == 0:
		return Action{Verb: Apply}
	case runs && !slices.Equal(policies, []string{"hook-failed"}):
		return Action{Verb: Recreate, Why: "it is a hook, which Helm deletes each time that it runs"}
	case wasHeld:
		return Action{Verb: Delete, Why: "it has become a hook, and so leaves the release"}
	case runs:
		return Action{Verb: Create}
	}
	return Action{}
}

func (h *helmRelease) prune(s subject) Action {
	switch {
	case s.isChartCRD:
		return Action{Verb: Keep, Why: "Helm never deletes what lies in a chart's crds"}
	case len(listed(s.was, helmHook)) > 0:
		return Action{Verb: Keep, Why: "it is a hook, and no part of the release"}
	}
	return removeUnless(keptByHelm, s)
}

// cascade is an uninstall, which goes by the release's manifest and not by the cluster's copy.
func (h *helmRelease) cascade(s subject) Action {
	if h.Spec.Suspend {
		return Action{Verb: Keep, Why: h.id.String() + " is suspended"}
	}
	s.stored = s.was
	return h.prune(s)
}

func (h *helmRelease) reinstalls(before conduct) string {
	was, ok := before.(*helmRelease)
	what := ""
	switch {
	case !ok:
	case was.namespace != h.namespace:
		what = "target namespace"
	case was.name != h.name:
		what = "release name"
	case was.storage != h.storage:
		what = "storage namespace"
	case was.chart != h.chart && was.chart != "" && h.chart != "" && h.Spec.Upgrade.ChartNameChangeStrategy != "InPlaceUpdate":
		what = "chart name"
	}
	if what == "" {
		return ""
	}
	return fmt.Sprintf("%s gets another %s, so Flux uninstalls it first", h.id, what)
}

func (h *helmRelease) owns(stored metav1.ObjectMeta) bool {
	return stored.Annotations["meta.helm.sh/release-name"] == h.name && stored.Annotations["meta.helm.sh/release-namespace"] == h.namespace
}
