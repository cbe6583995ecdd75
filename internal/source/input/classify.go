package input

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// toolGroups are API groups of configuration files, which no cluster serves.
var toolGroups = []string{"kubeadm.k8s.io", "kind.x-k8s.io", "k3d.io", "skaffold", "test.gatekeeper.sh"}

// isToolConfig reports whether a document is for a tool, such as Kustomize, and not for a cluster.
func isToolConfig(o outline, file string) bool {
	group, _, _ := strings.Cut(o.apiVersion, "/")
	switch {
	case strings.HasSuffix(group, ".config.k8s.io"), slices.Contains(toolGroups, group):
		return true
	case o.apiVersion == "v1":
		return o.kind == "Config" && !o.has("metadata")
	case o.apiVersion != "" || o.members == nil || o.has("spec"):
		return false
	case o.kind == "":
		name := filepath.Base(file)
		return strings.EqualFold(strings.TrimSuffix(name, filepath.Ext(name)), "kustomization")
	default:
		return o.kind == "Kustomization" || o.kind == "Component"
	}
}

// resemblesManifest tells a manifest that lacks its kind or apiVersion from other YAML. One telltale
// key is not enough: Helm's Chart.yaml has an apiVersion, and many values files have a kind.
func resemblesManifest(v jsontext.Value) bool {
	var list []jsontext.Value
	if json.Unmarshal(v, &list) == nil {
		return slices.ContainsFunc(list, func(item jsontext.Value) bool {
			return item.Kind() == '{' && resemblesManifest(item)
		})
	}
	members, _ := mappingOf(v)
	signs := 0
	for key, member := range members {
		switch strings.ToLower(key) {
		case "apiversion":
			signs++
			if version, _ := stringOf(member); strings.Contains(version, "/") {
				signs++
			}
		case "metadata":
			signs++
			if fields, _ := mappingOf(member); fields["name"] != nil {
				signs++
			}
		case "items":
			signs++
			if member.Kind() == '[' && resemblesManifest(member) {
				signs++
			}
		case "kind", "spec":
			signs++
		}
	}
	return signs >= 2
}

func isAdmissionReview(apiVersion, kind string) bool {
	return kind == "AdmissionReview" && strings.HasPrefix(apiVersion, "admission.k8s.io/")
}

// itemType is the type that a list gives to items that state none.
type itemType struct {
	apiVersion, kind string
}

// itemTypeOf is empty for a plain List, which may hold anything.
func itemTypeOf(list outline) itemType {
	kind, isList := strings.CutSuffix(list.kind, "List")
	if !isList || kind == "" || list.apiVersion == "" {
		return itemType{}
	}
	return itemType{apiVersion: list.apiVersion, kind: kind}
}
