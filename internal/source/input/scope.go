package input

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"

	jsonpatch "github.com/evanphx/json-patch/v5"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
)

var (
	// NamespaceKind is the kind of a Namespace.
	NamespaceKind = schema.GroupKind{Kind: "Namespace"}
	// DefinitionKind is the kind of a CustomResourceDefinition.
	DefinitionKind = schema.GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}
)

// clusterScoped lists, by group, Kubernetes' own kinds that have no namespace, and those that the rules are about.
var clusterScoped = map[string][]string{
	"":                             {"ComponentStatus", "Namespace", "Node", "PersistentVolume"},
	"admissionregistration.k8s.io": {Any},
	"apiextensions.k8s.io":         {Any},
	"apiregistration.k8s.io":       {Any},
	"authentication.k8s.io":        {"SelfSubjectReview", "TokenReview"},
	"authorization.k8s.io":         {"SelfSubjectAccessReview", "SelfSubjectRulesReview", "SubjectAccessReview"},
	"certificates.k8s.io":          {"CertificateSigningRequest", "ClusterTrustBundle"},
	"flowcontrol.apiserver.k8s.io": {Any},
	"internal.apiserver.k8s.io":    {Any},
	"networking.k8s.io":            {"IPAddress", "IngressClass", "ServiceCIDR"},
	"node.k8s.io":                  {Any},
	"rbac.authorization.k8s.io":    {"ClusterRole", "ClusterRoleBinding"},
	"resource.k8s.io":              {"DeviceClass", "DeviceTaintRule", "ResourcePoolStatusRequest", "ResourceSlice"},
	"scheduling.k8s.io":            {"PriorityClass"},
	"storage.k8s.io":               {"CSIDriver", "CSINode", "StorageClass", "VolumeAttachment", "VolumeAttributesClass"},
	"storagemigration.k8s.io":      {Any},

	"apps.openyurt.io":          {"NodePool"},
	"constraints.gatekeeper.sh": {Any},
	"expansion.gatekeeper.sh":   {Any},
	"mutations.gatekeeper.sh":   {Any},
	"templates.gatekeeper.sh":   {Any},
	"yurtgate.io":               {"NodePoolMembership"},
}

func isClusterScoped(kind schema.GroupKind) bool {
	return slices.Contains(clusterScoped[kind.Group], Any) || slices.Contains(clusterScoped[kind.Group], kind.Kind)
}

var builtIn = sync.OnceValue(func() map[schema.GroupKind]bool {
	kinds := map[schema.GroupKind]bool{}
	for kind := range scheme.Scheme.AllKnownTypes() {
		kinds[kind.GroupKind()] = true
	}
	return kinds
})

// asReceived does to an object what the API server does before any webhook sees it. It drops a namespace that the
// kind does not have, which Kustomize stamps on all that it does not know, and labels a Namespace with its name.
func asReceived(object Object) (Object, error) {
	kind := object.ID().GroupKind
	if object.Namespace != "" && isClusterScoped(kind) {
		object = object.In("")
	}
	if kind != NamespaceKind || object.Name == "" {
		return object, nil
	}
	var err error
	object.JSON, err = jsonpatch.MergePatch(object.JSON,
		fmt.Appendf(nil, `{"metadata":{"labels":{%q:%s}}}`, corev1.LabelMetadataName, quote(object.Name)))
	return object, err
}

// In returns the object in another namespace, or in none.
func (o Object) In(namespace string) Object {
	value := []byte("null")
	o.Namespace = namespace
	if namespace != "" {
		value = quote(namespace)
	}
	o.JSON, _ = jsonpatch.MergePatch(o.JSON, fmt.Appendf(nil, `{"metadata":{"namespace":%s}}`, value)) // Both are JSON objects.
	return o
}

// Scopes knows which kinds have namespaces, and puts manifests where their deployer would.
type Scopes struct {
	// Namespace is the deployer's. If it is empty, the default one is assumed.
	Namespace string
	// Ask, if set, puts the question to a cluster.
	Ask func(schema.GroupKind) (isNamespaced, isKnown bool)

	learnt map[schema.GroupKind]bool
}

func (s Scopes) of(kind schema.GroupKind) (isNamespaced, isKnown bool) {
	if isClusterScoped(kind) {
		return false, true
	}
	if builtIn()[kind] {
		return true, true
	}
	if s.Ask != nil {
		isNamespaced, isKnown = s.Ask(kind)
		if isKnown {
			return isNamespaced, true
		}
	}
	isNamespaced, isKnown = s.learnt[kind]
	return isNamespaced, isKnown
}

// With also takes the scopes of custom kinds from their definitions, and from objects that a cluster has stored.
// A manifest's namespace proves nothing. One in an export does, even if that was stripped of its UIDs.
func (s Scopes) With(objects []Object, isExport bool) Scopes {
	learnt := map[schema.GroupKind]bool{}
	maps.Copy(learnt, s.learnt)
	s.learnt = learnt
	for _, object := range objects {
		kind := object.ID().GroupKind
		if kind == DefinitionKind {
			if defined, scope := object.Defines(); scope != "" {
				s.learnt[defined] = scope == "Namespaced"
			}
		} else if _, isKnown := s.of(kind); !isKnown && (isExport && object.Namespace != "" || object.IsStored()) {
			s.learnt[kind] = object.Namespace != ""
		}
	}
	return s
}

// Defines returns the kind of a CustomResourceDefinition, and its scope.
func (o Object) Defines() (kind schema.GroupKind, scope string) {
	var definition struct {
		Spec struct {
			Group, Scope string
			Names        struct{ Kind string }
		}
	}
	_ = json.Unmarshal(o.JSON, &definition) // A field of another shape defines nothing.
	return schema.GroupKind{Group: definition.Spec.Group, Kind: definition.Spec.Names.Kind}, definition.Spec.Scope
}

// Place gives an object the namespace that it would have in a cluster, as far as its kind's scope is known.
func (s Scopes) Place(object Object) Object {
	switch isNamespaced, isKnown := s.of(object.ID().GroupKind); {
	case !isKnown && object.Namespace == "":
		object.Doubt = ScopeUnknown
	case isKnown && isNamespaced && object.Namespace == "":
		object = object.In(cmp.Or(s.Namespace, corev1.NamespaceDefault))
		if s.Namespace == "" {
			object.Doubt = NamespaceAssumed
		} else {
			object.Doubt = NoDoubt
		}
	case isKnown && !isNamespaced:
		object.Doubt = NoDoubt
		if object.Namespace != "" {
			object = object.In("")
		}
	}
	return object
}

// PlaceAll returns a placed copy of each object.
func (s Scopes) PlaceAll(objects []Object) []Object {
	placed := make([]Object, len(objects))
	for i, object := range objects {
		placed[i] = s.Place(object)
	}
	return placed
}
