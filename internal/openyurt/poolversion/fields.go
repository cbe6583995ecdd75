package poolversion

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

var (
	everyVersion = []string{"type", "labels", "annotations", "taints"}
	specFields   = map[string][]string{
		"v1alpha1": slices.Concat(everyVersion, []string{"selector"}),
		"v1beta1":  slices.Concat(everyVersion, []string{"hostNetwork"}),
		"v1beta2":  slices.Concat(everyVersion, []string{"hostNetwork"}, sinceV1beta2),
	}
	// otherFields are by the path of the mapping, or list of mappings, that has them. SOPS adds its key at the top.
	otherFields = map[string][]string{
		"":                        {"apiVersion", "kind", "metadata", "spec", "status", "sops"},
		"metadata.":               fieldsOf[metav1.ObjectMeta](),
		"spec.taints.":            fieldsOf[corev1.Taint](),
		"spec.selector.":          fieldsOf[metav1.LabelSelector](),
		"spec.poolScopeMetadata.": {"group", "version", "resource"},
	}
)

func fieldsOf[T any]() (fields []string) {
	for field := range reflect.TypeFor[T]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		fields = append(fields, name)
	}
	return fields
}

// Unknown is a part of a NodePool that no supported OpenYurt release has.
type Unknown struct {
	// What is "the field spec.x" or "the API version x".
	What string
	// Name is the field's own name, or the version.
	Name string
	// Meant is the known name that it resembles, if any.
	Meant string
}

// FirstUnknown finds what the API server would refuse or drop before any rule saw it.
func FirstUnknown(pool input.Object) (_ Unknown, found bool) {
	version := pool.GVK().Version
	if specFields[version] == nil {
		return Unknown{What: "the API version " + version, Name: version}, true
	}
	known := maps.Clone(otherFields)
	known["spec."] = specFields[version]
	return firstUnknown(pool.JSON, "", known, version)
}

func firstUnknown(value json.RawMessage, path string, known map[string][]string, version string) (_ Unknown, found bool) {
	var mappings []map[string]json.RawMessage
	if known[path] == nil {
		return Unknown{}, false
	} else if json.Unmarshal(value, &mappings) != nil {
		// A value of the wrong shape has no fields, and is the rules' to report.
		_ = json.Unmarshal(slices.Concat([]byte("["), value, []byte("]")), &mappings)
	}
	for _, mapping := range mappings {
		for _, name := range slices.Sorted(maps.Keys(mapping)) {
			if !slices.Contains(known[path], name) {
				return Unknown{What: fmt.Sprintf("the field %s%s in %s", path, name, version), Name: name, Meant: nearest(name, known[path])}, true
			}
			if unknown, found := firstUnknown(mapping[name], path+name+".", known, version); found {
				return unknown, true
			}
		}
	}
	return Unknown{}, false
}

func nearest(name string, known []string) string {
	for _, candidate := range known {
		if levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate)) <= 2 {
			return candidate
		}
	}
	return ""
}

// APIVersions lists the NodePool API as Helm's .Capabilities does.
func APIVersions() (versions []string) {
	for _, version := range slices.Sorted(maps.Keys(specFields)) {
		versions = append(versions, names.PoolGroup+"/"+version, names.PoolGroup+"/"+version+"/"+names.PoolKind)
	}
	return versions
}
