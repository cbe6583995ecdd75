package input

import (
	"bytes"
	"fmt"
	"path"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// ID is what makes two manifests the same object, whatever their file or API version.
type ID struct {
	schema.GroupKind
	Namespace, Name string
}

func (id ID) String() string {
	return id.Kind + " " + path.Join(id.Namespace, id.Name)
}

// FromUnstructured wraps an object that came from no file.
func FromUnstructured(u *unstructured.Unstructured) (Object, error) {
	text, err := u.MarshalJSON()
	return Object{APIVersion: u.GetAPIVersion(), Kind: u.GetKind(), Namespace: u.GetNamespace(), Name: u.GetName(), JSON: text}, err
}

// GVK returns the object's group, version and kind.
func (o Object) GVK() schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(o.APIVersion, o.Kind)
}

// ID returns the object's identity.
func (o Object) ID() ID {
	return ID{GroupKind: o.GVK().GroupKind(), Namespace: o.Namespace, Name: o.Name}
}

// Unstructured decodes the object.
func (o Object) Unstructured() (*unstructured.Unstructured, error) {
	u := &unstructured.Unstructured{}
	if err := u.UnmarshalJSON(o.JSON); err != nil {
		return nil, o.Fault(err)
	}
	return u, nil
}

// Fault says which object an error is about, and where that stands.
func (o Object) Fault(cause error) error {
	cause = fmt.Errorf("%s: %w", o.ID(), cause)
	if o.File == "" {
		return cause
	}
	return &Error{File: o.File, Line: o.Line, Cause: cause}
}

// Distinct drops exact repeats. Two different revisions of one object are an error: either could be the true one.
func Distinct(objects []Object) ([]Object, error) {
	seen := make(map[ID]int, len(objects))
	distinct := make([]Object, 0, len(objects))
	for _, object := range objects {
		i, repeated := seen[object.ID()]
		if !repeated || object.Name == "" {
			seen[object.ID()] = len(distinct)
			distinct = append(distinct, object)
		} else if first := distinct[i]; !bytes.Equal(first.JSON, object.JSON) && !jsonpatch.Equal(first.JSON, object.JSON) {
			return nil, object.Fault(fmt.Errorf("defined twice, and differently: see %s:%d", first.File, first.Line))
		}
	}
	return distinct, nil
}
