package deploy

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/kustomize"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/yurtgate/yurtgate/internal/source/build"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

const (
	fluxPrefix     = "kustomize.toolkit.fluxcd.io/"
	fluxPrune      = fluxPrefix + "prune"
	fluxReconcile  = fluxPrefix + "reconcile"
	fluxSSA        = fluxPrefix + "ssa"
	fluxSubstitute = fluxPrefix + "substitute"
)

// fluxCommon is what a Kustomization and a HelmRelease share.
type fluxCommon struct {
	Suspend         bool            `json:"suspend"`
	TargetNamespace string          `json:"targetNamespace"`
	CommonMetadata  *commonMetadata `json:"commonMetadata"`
	KubeConfig      struct {
		SecretRef    reference `json:"secretRef"`
		ConfigMapRef reference `json:"configMapRef"`
	} `json:"kubeConfig"`
}

func (d *declarer) fluxCommon(spec fluxCommon) {
	d.metadata = spec.CommonMetadata
	d.destination = cmp.Or(spec.KubeConfig.SecretRef.Name, spec.KubeConfig.ConfigMapRef.Name)
	if spec.Suspend {
		d.pause = "once " + d.Owner + " is resumed"
	}
}

// kustomization is Flux's Kustomization. It implements conduct.
type kustomization struct {
	noInventory
	id   input.ID
	Spec struct {
		fluxCommon
		SourceRef      reference  `json:"sourceRef"`
		Path           string     `json:"path"`
		Prune          bool       `json:"prune"`
		DeletionPolicy string     `json:"deletionPolicy"`
		PostBuild      *postBuild `json:"postBuild"`

		Components              []string `json:"components"`
		IgnoreMissingComponents bool     `json:"ignoreMissingComponents"`
	} `json:"spec"`
}

type postBuild struct {
	Substitute     map[string]string `json:"substitute"`
	SubstituteFrom []reference       `json:"substituteFrom"`
	Strategy       string            `json:"substituteStrategy"`
}

func (d *declarer) kustomization() error {
	k := kustomization{id: d.Declaration.ID()}
	if err := decode(d.Declaration, &k); err != nil {
		return err
	}
	d.conduct = k
	d.fluxCommon(k.Spec.fluxCommon)
	source, err := d.artifact(k.Spec.SourceRef, k.Spec.Path)
	if source == nil {
		return err
	}
	spec, err := source.spec(k.Spec.Path)
	if err != nil {
		return err
	}
	if spec.Kustomization, err = source.kustomization(spec.Folder); err != nil {
		return err
	}
	var components []string
	for _, component := range k.Spec.Components {
		folder := filepath.Join(spec.Folder, component)
		d.names = append(d.names, source.original(folder))
		d.reads = append(d.reads, source.original(folder))
		if !k.Spec.IgnoreMissingComponents || source.has(folder) {
			components = append(components, component)
		}
	}
	if spec.Kustomization.Text, err = d.generate(spec.Kustomization.Text, components); err != nil {
		return err
	}
	spec.Variables = d.variables(k.Spec.PostBuild)
	d.specs = []build.Spec{spec}
	d.ignores = source.ignores
	return nil
}

// kustomization returns a folder's own, or else the one that Flux makes: all YAML below it, and a subfolder that has one as a whole.
func (a *artifact) kustomization(folder string) (k *build.Kustomization, err error) {
	files, err := a.files(folder)
	if err != nil {
		return nil, err
	}
	definitions := map[string]string{}
	for _, file := range files {
		if slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(file)) {
			definitions[filepath.Dir(file)] = file
		}
	}
	if file := cmp.Or(definitions[folder], a.linkedDefinition(folder)); file != "" {
		k = &build.Kustomization{File: file}
		k.Text, err = a.revision.files.ReadYAML(a.original(file))
		return k, err
	}
	resources := []string{}
	for _, file := range files {
		resource := file
		for above := filepath.Dir(file); above != folder; above = filepath.Dir(above) {
			if definitions[above] != "" {
				resource = above
			}
		}
		isManifest := slices.Contains([]string{".yaml", ".yml"}, filepath.Ext(file))
		if (isManifest || resource != file) && !a.revision.isLeftOut(a.original(cmp.Or(definitions[resource], file))) {
			resources = append(resources, "."+filepath.ToSlash(strings.TrimPrefix(resource, folder)))
		}
	}
	k = &build.Kustomization{File: filepath.Join(folder, konfig.DefaultKustomizationFileName())}
	k.Text, err = json.Marshal(map[string][]string{"resources": slices.Compact(resources), "buildMetadata": {"originAnnotations"}})
	return k, err
}

// buildFields are those of a Kustomization that Flux writes into the kustomization.
var buildFields = []string{
	"targetNamespace", "namePrefix", "nameSuffix", "patches", "patchesStrategicMerge", "patchesJson6902", "images", "buildMetadata",
}

// generate has Flux's library add the Kustomization's own fields. It reads from disk, so it is shown only a copy of that one file.
func (d *declarer) generate(definition []byte, components []string) ([]byte, error) {
	var object struct {
		Spec map[string]jsontext.Value `json:"spec"`
	}
	if err := decode(d.Declaration, &object); err != nil {
		return nil, err
	}
	maps.DeleteFunc(object.Spec, func(field string, value jsontext.Value) bool {
		return !slices.Contains(buildFields, field) || value.Kind() == 'n'
	})
	if len(components) > 0 {
		object.Spec["components"], _ = json.Marshal(components) // These are strings.
	}
	if len(object.Spec) == 0 {
		return definition, nil
	}
	fields, _ := json.Marshal(object, json.Deterministic(true)) // It was decoded from JSON.
	key := string(fields) + string(definition)
	if text, ok := d.revision.generated[key]; ok {
		return text, nil
	}
	var u unstructured.Unstructured
	if err := json.Unmarshal(fields, &u.Object); err != nil {
		return nil, err
	}
	folder, err := d.revision.reader.Builder.Box.Folder()
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(folder, konfig.DefaultKustomizationFileName()), definition, 0o600); err != nil {
		return nil, err
	}
	text, _, _, err := kustomize.NewGenerator(folder, u).GenerateManifest(folder)
	if err == nil {
		d.revision.generated[key] = text
	}
	return text, err
}

// variables is nil where Flux would substitute nothing. A later source beats an earlier one, and the inline values beat all.
func (d *declarer) variables(from *postBuild) *build.Variables {
	if from == nil {
		return nil
	}
	v := &build.Variables{Known: map[string]string{}}
	v.OptOut.Key = fluxSubstitute
	v.OptOut.Value = "disabled"
	unknown := map[string]bool{}
	set := func(values map[string]string, isSecret bool) {
		for name, value := range values {
			delete(v.Known, name)
			if isSecret {
				unknown[name] = true
			} else {
				delete(unknown, name)
				v.Known[name] = strings.ReplaceAll(value, "\n", "")
			}
		}
	}
	for _, ref := range from.SubstituteFrom {
		found, ok := d.settings(ref)
		set(found.Data, found.isSecret)
		v.Open = v.Open || !ok && !ref.Optional
		if !ok && ref.Optional {
			d.optional(ref)
		}
	}
	set(from.Substitute, false)
	v.Unknown = slices.Sorted(maps.Keys(unknown))
	if len(v.Known)+len(v.Unknown) == 0 && !v.Open && from.Strategy != "Always" {
		return nil
	}
	return v
}

// settings are a ConfigMap's data, or the keys of a Secret. Its values are never taken, so that none can be printed.
type settings struct {
	Data       map[string]string `json:"data"`
	StringData map[string]string `json:"stringData"`
	Encryption jsontext.Value    `json:"sops"`
	isSecret   bool
}

func (d *declarer) settings(ref reference) (s settings, ok bool) {
	ref.Namespace = ""
	object, ok := d.find(ref.id("", d.Declaration.Namespace))
	if !ok || decode(object, &s) != nil {
		return settings{}, false
	}
	d.names = append(d.names, d.revision.files.PathNamed(object.File))
	s.isSecret = ref.Kind == secretKind.Kind || s.Encryption != nil
	if s.isSecret {
		keys := map[string]string{}
		for _, key := range slices.Concat(slices.Collect(maps.Keys(s.Data)), slices.Collect(maps.Keys(s.StringData))) {
			keys[key] = ""
		}
		s = settings{Data: keys, isSecret: true}
	}
	return s, true
}

// ignoredBy names the mark with which Flux leaves an object alone, or is "".
func ignoredBy(meta metav1.ObjectMeta) string {
	switch {
	case isMarked(meta, fluxReconcile, "disabled"):
		return fluxReconcile
	case isMarked(meta, fluxSSA, "Ignore"):
		return fluxSSA
	}
	return ""
}

func keptBy(meta metav1.ObjectMeta) string {
	if isMarked(meta, fluxPrune, "disabled") {
		return fluxPrune
	}
	return ignoredBy(meta)
}

func (k kustomization) write(s subject) Action {
	switch {
	case ignoredBy(s.wanted) != "", s.isStored && ignoredBy(s.stored) != "":
		return Action{}
	case isMarked(s.wanted, fluxSSA, "IfNotPresent"):
		return Action{Verb: Create}
	}
	return Action{Verb: Apply}
}

func (k kustomization) prune(s subject) Action {
	if !k.Spec.Prune {
		return Action{Verb: Keep, Why: k.id.String() + " does not prune"}
	}
	return k.remove(s)
}

func (k kustomization) cascade(s subject) Action {
	switch policy := cmp.Or(k.Spec.DeletionPolicy, "MirrorPrune"); {
	case k.Spec.Suspend:
		return Action{Verb: Keep, Why: k.id.String() + " is suspended"}
	case policy == "MirrorPrune":
		return k.prune(s)
	case policy == "Orphan":
		return Action{Verb: Keep, Why: k.id.String() + " has the deletionPolicy Orphan"}
	}
	return k.remove(s)
}

func (k kustomization) remove(s subject) Action {
	action := removeUnless(keptBy, s)
	if owner := s.stored.Labels[fluxPrefix+"name"]; s.isStored && owner != "" && !k.owns(s.stored) {
		action.When = takesBack(k.id, owner)
	}
	return action
}

// takesBack words the condition for deleting an object that the cluster marks as another unit's.
// A deployer deletes an object only if its own mark is the latest.
func takesBack(unit input.ID, owner string) string {
	return "if " + unit.String() + " takes it back from " + owner + " first"
}

// removeUnless deletes an object unless the cluster's copy has a mark that protects it.
// A mark that is only in Git protects nothing, and the action's Why says so.
func removeUnless(mark func(metav1.ObjectMeta) string, s subject) Action {
	if key := mark(s.stored); key != "" {
		return Action{Verb: Keep, Why: "of " + key}
	}
	if key := mark(s.was); key != "" {
		return Action{Verb: Delete, Why: "the cluster's copy lacks its manifest's " + key + ", unless the state is out of date"}
	}
	return Action{Verb: Delete}
}

func (k kustomization) owns(stored metav1.ObjectMeta) bool {
	return stored.Labels[fluxPrefix+"name"] == k.id.Name && stored.Labels[fluxPrefix+"namespace"] == k.id.Namespace
}
