package attributes

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	strictjson "sigs.k8s.io/json"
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

// Parse reads a record. It refuses whatever it could not write back without loss.
func Parse(text string) (Set, error) {
	var set *Set
	unknown, err := strictjson.UnmarshalStrict([]byte(text), &set)
	if err := errors.Join(append(unknown, err)...); err != nil {
		return Set{}, err
	}
	if set == nil {
		return Set{}, errors.New("null is not an object")
	}
	for i, taint := range set.Taints {
		if taint.Key == "" || taint.Effect == "" {
			return Set{}, fmt.Errorf("taint %d lacks a key or an effect", i)
		}
		if slices.ContainsFunc(set.Taints[:i], func(earlier corev1.Taint) bool { return earlier.MatchTaint(&taint) }) {
			return Set{}, fmt.Errorf("taint %s:%s is listed twice", taint.Key, taint.Effect)
		}
	}
	return *set, nil
}

// String returns the set as an annotation's value.
func (s Set) String() string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // annotations are limited in size
	_ = encoder.Encode(s)        // strings and times always encode
	return string(bytes.TrimSpace(text.Bytes()))
}

type kind int

const (
	label kind = iota
	annotation
	taint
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
