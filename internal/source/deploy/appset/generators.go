package appset

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"dario.cat/mergo"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"
)

// Clusters is the name of the cluster generator.
const Clusters = "clusters"

// unfollowed names a generator that needs more than the repository.
type unfollowed string

func (u unfollowed) Error() string { return string(u) }

// generator has the fields of every kind that is followed.
type generator struct {
	Template json.RawMessage
	Values   map[string]string

	Elements     []parameters
	ElementsYaml string

	RepoURL, Revision, PathParamPrefix string
	Directories, Files                 []gitPath

	Generators []json.RawMessage
	MergeKeys  []string

	Selector metav1.LabelSelector
	FlatList bool
}

// generate returns the sets of parameters that pass a generator's selector, and its own template.
func (e *expander) generate(text json.RawMessage) (sets []parameters, template []byte, err error) {
	var kinds map[string]json.RawMessage
	var filter struct{ Selector metav1.LabelSelector }
	if err := errors.Join(json.Unmarshal(text, &kinds), json.Unmarshal(text, &filter)); err != nil {
		return nil, nil, err
	}
	delete(kinds, "selector")
	if len(kinds) != 1 {
		return nil, nil, errors.New("each generator must be of one kind")
	}
	kind := slices.Collect(maps.Keys(kinds))[0]
	run := map[string]func(generator) ([]parameters, error){
		"list": e.list, "git": e.git, "matrix": e.matrix, "merge": e.merge, Clusters: e.clusters,
	}[kind]
	if run == nil {
		return nil, nil, unfollowed(kind)
	}
	var g generator
	if err := json.Unmarshal(kinds[kind], &g); err != nil {
		return nil, nil, fmt.Errorf("the %s generator: %w", kind, err)
	}
	selector, err := metav1.LabelSelectorAsSelector(&filter.Selector)
	if err != nil {
		return nil, nil, err
	}
	sets, err = run(g)
	return slices.DeleteFunc(sets, func(p parameters) bool { return !selector.Matches(labels.Set(flatten(p))) }), withoutEmpty(g.Template), err
}

// withoutEmpty drops the fields that a generator's template must have, and leaves blank so as not to override.
func withoutEmpty(template []byte) []byte {
	var fields map[string]any
	if json.Unmarshal(template, &fields) != nil || len(fields) == 0 {
		return nil
	}
	var prune func(map[string]any)
	prune = func(fields map[string]any) {
		maps.DeleteFunc(fields, func(_ string, value any) bool { return value == nil || value == "" })
		for _, value := range fields {
			if nested, ok := value.(map[string]any); ok {
				prune(nested)
			}
		}
	}
	prune(fields)
	template, _ = json.Marshal(fields) // It was decoded from JSON.
	return template
}

func (e *expander) list(g generator) (sets []parameters, err error) {
	var more []parameters
	if err := yaml.Unmarshal([]byte(g.ElementsYaml), &more); err != nil {
		return nil, fmt.Errorf("elementsYaml: %w", err)
	}
	for _, element := range append(g.Elements, more...) {
		sets = append(sets, e.styled(element))
	}
	return sets, nil
}

// withValues adds a generator's values, which are templates over its other parameters.
func (e *expander) withValues(g generator, p parameters) (_ parameters, err error) {
	values := map[string]any{}
	for key, text := range g.Values {
		if values[key], err = e.render(text, p); err != nil {
			return nil, err
		}
	}
	if len(values) > 0 {
		maps.Copy(p, e.styled(parameters{"values": values}))
	}
	return p, nil
}

// over lays one set of parameters over a copy of another.
func over(lower, upper parameters) (parameters, error) {
	merged := parameters{}
	maps.Copy(merged, runtime.DeepCopyJSON(lower))
	return merged, mergo.Merge(&merged, runtime.DeepCopyJSON(upper), mergo.WithOverride)
}

// matrix lets its second generator use the parameters of its first.
func (e *expander) matrix(g generator) (sets []parameters, err error) {
	if len(g.Generators) != 2 {
		return nil, errors.New("a matrix takes two generators")
	}
	firsts, _, err := e.generate(g.Generators[0])
	if err != nil {
		return nil, err
	}
	for _, first := range firsts {
		second, err := e.interpolate(g.Generators[1], first)
		if err != nil {
			return nil, err
		}
		seconds, _, err := e.generate(second)
		if err != nil {
			return nil, err
		}
		if len(sets)+len(seconds) > maxParameters {
			return nil, fmt.Errorf("it passed the limit of %d combinations for one matrix", maxParameters)
		}
		for _, second := range seconds {
			both, err := over(second, first)
			if err != nil {
				return nil, err
			}
			sets = append(sets, both)
		}
	}
	return sets, nil
}

// interpolate renders a generator, but for its values: those may use its own parameters too, and wait for them.
func (e *expander) interpolate(text json.RawMessage, p parameters) (json.RawMessage, error) {
	var kinds map[string]map[string]json.RawMessage
	if err := json.Unmarshal(text, &kinds); err != nil {
		return nil, err
	}
	for _, fields := range kinds {
		for field, value := range fields {
			rendered, err := e.renderJSON(value, p)
			switch isEarly := field == "values" && (err != nil || bytes.Contains(rendered, []byte(`no value`))); {
			case isEarly:
			case err != nil:
				return nil, err
			default:
				fields[field] = rendered
			}
		}
	}
	return json.Marshal(kinds)
}

// merge lays the later generators' parameters over those of the first that have the same keys.
func (e *expander) merge(g generator) (sets []parameters, err error) {
	if len(g.Generators) < 2 || len(g.MergeKeys) == 0 {
		return nil, errors.New("a merge takes mergeKeys, and two generators or more")
	}
	keyOf := func(p parameters) string {
		values := []string{}
		flat := flatten(p)
		for _, key := range g.MergeKeys {
			values = append(values, flat[key])
		}
		return fmt.Sprintf("%q", values)
	}
	if sets, _, err = e.generate(g.Generators[0]); err != nil {
		return nil, err
	}
	for _, text := range g.Generators[1:] {
		overrides, _, err := e.generate(text)
		if err != nil {
			return nil, err
		}
		byKey := map[string]parameters{}
		for _, override := range overrides {
			byKey[keyOf(override)] = override
		}
		for i, base := range sets {
			if override, ok := byKey[keyOf(base)]; ok {
				if sets[i], err = over(base, override); err != nil {
					return nil, err
				}
			}
		}
	}
	return sets, nil
}

// Cluster is what Argo CD's templates see of one of its cluster Secrets. It has none of the credentials.
type Cluster struct {
	Name, Server, Project string
	Labels, Annotations   map[string]string
	// File is the path of the Secret.
	File string
}

// ClusterOf is false for any other Secret.
func ClusterOf(text []byte) (Cluster, bool) {
	var secret corev1.Secret
	if !bytes.Contains(text, []byte("secret-type")) || json.Unmarshal(text, &secret) != nil {
		return Cluster{}, false
	}
	field := func(key string) string { return cmp.Or(secret.StringData[key], string(secret.Data[key])) }
	// kubectl's record holds the whole Secret.
	delete(secret.Annotations, corev1.LastAppliedConfigAnnotation)
	cluster := Cluster{
		Name:        field("name"),
		Server:      field("server"),
		Project:     field("project"),
		Labels:      secret.Labels,
		Annotations: secret.Annotations,
	}
	return cluster, secret.Labels["argocd.argoproj.io/secret-type"] == "cluster"
}

func (e *expander) clusters(g generator) (sets []parameters, err error) {
	if !e.KnowsClusters {
		return nil, unfollowed(Clusters)
	}
	selector, err := metav1.LabelSelectorAsSelector(&g.Selector)
	if err != nil {
		return nil, err
	}
	// Argo CD's own cluster needs no Secret, and so has no labels.
	clusters := e.Clusters
	local := Cluster{Name: "in-cluster", Server: "https://kubernetes.default.svc"}
	if selector.Empty() && !slices.ContainsFunc(clusters, func(c Cluster) bool { return c.Server == local.Server }) {
		clusters = append(clusters, local)
	}
	var all []any
	for _, c := range clusters {
		if !selector.Matches(labels.Set(c.Labels)) {
			continue
		}
		p, err := e.withValues(g, e.styled(parameters{
			"name": c.Name, "nameNormalized": normalize(c.Name), "server": c.Server, "project": c.Project,
			"metadata": parameters{"labels": untyped(c.Labels), "annotations": untyped(c.Annotations)},
		}))
		if err != nil {
			return nil, err
		}
		all = append(all, maps.Clone(p))
		sets = append(sets, from(c.File, p))
	}
	if g.FlatList {
		return []parameters{{"clusters": all}}, nil
	}
	return sets, nil
}

func untyped(values map[string]string) parameters {
	p := parameters{}
	for key, value := range values {
		p[key] = value
	}
	return p
}
