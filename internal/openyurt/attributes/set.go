package attributes

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	casesensitive "k8s.io/apimachinery/pkg/util/json"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// Set is some labels, annotations and taints, in the JSON shape of both
// bookkeeping annotations and of a pool's spec.
type Set struct {
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
	Taints      []corev1.Taint    `json:"taints,omitempty"`
}

// OfPool returns what a NodePool sets on its nodes.
func OfPool(pool *unstructured.Unstructured) (Set, error) {
	var set Set
	spec, _ := pool.Object["spec"].(map[string]any)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(spec, &set); err != nil {
		return Set{}, fmt.Errorf("NodePool %q: %w", pool.GetName(), err)
	}
	return set, nil
}

// Parse reads a record. It finds readable what the rule node-own-attributes does:
// an object whose labels, annotations and taints hold only strings.
func Parse(text string) (Set, error) {
	// Decoding straight into a Set would turn a null into "".
	var shape *struct {
		Labels      map[string]*string   `json:"labels"`
		Annotations map[string]*string   `json:"annotations"`
		Taints      []map[string]*string `json:"taints"`
	}
	if err := casesensitive.Unmarshal([]byte(text), &shape); err != nil {
		return Set{}, err
	}
	if shape == nil || slices.ContainsFunc(shape.Taints, func(t map[string]*string) bool { return t == nil }) {
		return Set{}, errors.New("null stands for an object")
	}
	for _, taint := range shape.Taints {
		// Kubernetes writes a zero time as null.
		delete(taint, "timeAdded")
	}
	for _, values := range append(shape.Taints, shape.Labels, shape.Annotations) {
		if slices.Contains(slices.Collect(maps.Values(values)), nil) {
			return Set{}, errors.New("null stands for a string")
		}
	}
	var set Set
	if err := casesensitive.Unmarshal([]byte(text), &set); err != nil {
		return Set{}, err
	}
	for i, t := range set.Taints {
		// Such a time would be written back as null, or with a year that does not parse.
		if t.TimeAdded.IsZero() || t.TimeAdded.UTC().Year() <= 1 || t.TimeAdded.UTC().Year() > 9999 {
			set.Taints[i].TimeAdded = nil
		}
	}
	return set, nil
}

// String returns the set as an annotation's value.
func (s Set) String() string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // annotations are limited in size
	_ = encoder.Encode(s)        // strings and times always encode
	return string(bytes.TrimSpace(text.Bytes()))
}

// Values gives each value under the name that the rules call it by, such as "label tier" or "taint gpu:NoSchedule".
func (s Set) Values() map[string]string {
	values := map[string]string{}
	for _, e := range s.entries() {
		name := string(e.kind) + " " + e.name
		if e.kind == taint {
			name += ":" + string(e.effect)
		}
		values[name] = e.value
	}
	return values
}

// Keys are the names of Values, sorted.
func (s Set) Keys() []string { return slices.Sorted(maps.Keys(s.Values())) }

// AnnotationBytes is what a pool's set adds to the size of a node's annotations, previous-attributes included.
func (s Set) AnnotationBytes() int {
	if len(s.entries()) == 0 {
		return 0
	}
	listed, _ := json.Marshal(s) // as OpenYurt encodes it; strings and times always encode
	size := len(names.PreviousAttributes) + len(listed)
	for name, value := range s.Annotations {
		size += len(name) + len(value)
	}
	return size
}

type kind string

const (
	label      kind = "label"
	annotation kind = "annotation"
	taint      kind = "taint"
)

// key identifies an attribute. Only a taint has an effect.
type key struct {
	kind   kind
	name   string
	effect corev1.TaintEffect
}

// entry is an attribute with its value.
type entry struct {
	key
	value string
	taint corev1.Taint
}

func (s *Set) entries() []entry {
	var all []entry
	for name, value := range s.Labels {
		all = append(all, entry{key: key{kind: label, name: name}, value: value})
	}
	for name, value := range s.Annotations {
		all = append(all, entry{key: key{kind: annotation, name: name}, value: value})
	}
	for _, t := range s.Taints {
		all = append(all, entry{key: key{taint, t.Key, t.Effect}, value: t.Value, taint: t})
	}
	return all
}

func (s *Set) get(k key) (entry, bool) {
	if k.kind != taint {
		value, ok := (*s.values(k))[k.name]
		return entry{key: k, value: value}, ok
	}
	if i := slices.IndexFunc(s.Taints, k.isTaint); i >= 0 {
		return entry{key: k, value: s.Taints[i].Value, taint: s.Taints[i]}, true
	}
	return entry{}, false
}

func (s *Set) has(k key) bool {
	_, ok := s.get(k)
	return ok
}

func (s *Set) put(e entry) {
	if e.kind != taint {
		values := s.values(e.key)
		if *values == nil {
			*values = map[string]string{}
		}
		(*values)[e.name] = e.value
	} else if i := slices.IndexFunc(s.Taints, e.isTaint); i >= 0 {
		s.Taints[i] = e.taint
	} else {
		s.Taints = append(s.Taints, e.taint)
	}
}

func (s *Set) remove(k key) {
	if k.kind == taint {
		s.Taints = slices.DeleteFunc(s.Taints, k.isTaint)
	} else {
		delete(*s.values(k), k.name)
	}
}

func (s *Set) values(k key) *map[string]string {
	if k.kind == label {
		return &s.Labels
	}
	return &s.Annotations
}

func (k key) isTaint(t corev1.Taint) bool { return t.Key == k.name && t.Effect == k.effect }
