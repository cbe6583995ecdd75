package input

import (
	"slices"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

var clusterScoped = []schema.GroupKind{
	{Kind: "Node"}, {Group: "apps.openyurt.io", Kind: "NodePool"}, {Group: "yurtgate.io", Kind: "NodePoolMembership"},
	{Kind: "Namespace"}, {Group: "templates.gatekeeper.sh", Kind: "ConstraintTemplate"},
}

// withoutStrayNamespace drops what the API server would ignore. Kustomize stamps
// its namespace on every kind that it does not know, and the object would then meet no stored one.
func withoutStrayNamespace(object Object) (_ Object, err error) {
	kind := object.ID().GroupKind
	if object.Namespace != "" && (kind.Group == "constraints.gatekeeper.sh" || slices.Contains(clusterScoped, kind)) {
		object.Namespace = ""
		object.JSON, err = jsonpatch.MergePatch(object.JSON, []byte(`{"metadata":{"namespace":null}}`))
	}
	return object, err
}
