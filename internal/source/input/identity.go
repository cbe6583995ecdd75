package input

import (
	"bytes"
	"fmt"
	"path"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/go-json-experiment/json"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"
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

// Describe names the object, and where it stands.
func (o Object) Describe() string {
	if o.File == "" {
		return o.ID().String()
	}
	return fmt.Sprintf("%s (%s:%d)", o.ID(), o.File, o.Line)
}

// Identity returns the object with nothing but what names it.
func (o Object) Identity() Object {
	const shape = `{"apiVersion":%s,"kind":%s,"metadata":{"name":%s}}`
	o.JSON = fmt.Appendf(nil, shape, quote(o.APIVersion), quote(o.Kind), quote(o.Name))
	return o.In(o.Namespace)
}

// Equal reports whether two objects have the same content.
func (o Object) Equal(other Object) bool {
	return bytes.Equal(o.JSON, other.JSON) || jsonpatch.Equal(o.JSON, other.JSON)
}

// Fault says which object an error is about, and where that stands.
func (o Object) Fault(cause error) error {
	cause = fmt.Errorf("%s: %w", o.ID(), cause)
	if o.File == "" {
		return cause
	}
	return &Error{File: o.File, Line: o.Line, Cause: cause}
}

// IsStored reports whether the object came from a cluster, which gives it a UID, and not from a manifest.
func (o Object) IsStored() bool {
	return o.revision().UID != ""
}

// revision is what an object keeps in every API version, until its spec is edited.
type revision struct {
	UID        string `json:"uid"`
	Generation int64  `json:"generation"`
}

func (o Object) revision() revision {
	var head struct {
		Metadata revision `json:"metadata"`
	}
	_ = json.Unmarshal(o.JSON, &head) // What has no such metadata has no revision.
	return head.Metadata
}

// Distinct drops exact repeats, and keeps the newest API version of an object that a backup holds in several.
// Two different revisions of one object are an error, since either could be the true one; the first is returned.
func Distinct(objects []Object) (distinct []Object, err error) {
	seen := make(map[ID]int, len(objects))
	distinct = make([]Object, 0, len(objects))
	for _, object := range objects {
		i, repeated := seen[object.ID()]
		if !repeated || object.Name == "" {
			seen[object.ID()] = len(distinct)
			distinct = append(distinct, object)
			continue
		}
		switch first := distinct[i]; {
		case first.Equal(object):
		case first.APIVersion != object.APIVersion && first.IsStored() && first.revision() == object.revision():
			if version.CompareKubeAwareVersionStrings(object.GVK().Version, first.GVK().Version) > 0 {
				distinct[i] = object
			}
		case err == nil:
			err = object.Fault(fmt.Errorf("defined twice, and differently: see %s:%d", first.File, first.Line))
		}
	}
	return distinct, err
}
