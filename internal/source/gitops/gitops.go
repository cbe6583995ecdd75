// Package gitops knows the conventions by which Flux and Argo CD deploy something other than what a manifest says.
package gitops

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/yurtgate/yurtgate/internal/source/input"
)

// Deployers are the kinds that make a controller deploy other objects.
var Deployers = input.Kinds{
	{Group: "kustomize.toolkit.fluxcd.io", Kind: "Kustomization"},
	{Group: "helm.toolkit.fluxcd.io", Kind: "HelmRelease"},
	{Group: "fluxcd.controlplane.io", Kind: "ResourceSet"},
	{Group: "argoproj.io", Kind: "Application"},
	{Group: "argoproj.io", Kind: "ApplicationSet"},
}

const (
	fluxPrune      = "kustomize.toolkit.fluxcd.io/prune"
	fluxSubstitute = "kustomize.toolkit.fluxcd.io/substitute"
	argoOptions    = "argocd.argoproj.io/sync-options"
)

// variable does not match $${NAME}, which is how Flux is told to leave one alone.
var variable = regexp.MustCompile(`(?:^|[^$])(\$\{[_a-zA-Z][^}"]*\})`)

// generator is one of an ApplicationSet's.
type generator struct {
	Git struct {
		Directories []struct {
			Path    string
			Exclude bool
		}
	}
	Matrix, Merge struct{ Generators []generator }
}

func generated(generators []generator) (patterns []string) {
	for _, g := range generators {
		for _, directory := range g.Git.Directories {
			if !directory.Exclude {
				patterns = append(patterns, directory.Path)
			}
		}
		patterns = slices.Concat(patterns, generated(g.Matrix.Generators), generated(g.Merge.Generators))
	}
	return patterns
}

// Folders returns the paths or patterns that a deployer points at, within whatever repository it names.
func Folders(deployer input.Object) []string {
	type source struct{ Path string }
	var fields struct {
		Spec struct {
			Path       string
			Source     source
			Sources    []source
			Generators []generator
		}
	}
	_ = json.Unmarshal(deployer.JSON, &fields) // A field of another shape names no folder.
	folders := []string{fields.Spec.Path, fields.Spec.Source.Path}
	for _, source := range fields.Spec.Sources {
		folders = append(folders, source.Path)
	}
	folders = append(folders, generated(fields.Spec.Generators)...)
	return slices.DeleteFunc(folders, func(folder string) bool { return folder == "" })
}

// Variables returns the ${VARIABLE}s that Flux would substitute in a manifest, sorted.
func Variables(object input.Object) []string {
	if !bytes.Contains(object.JSON, []byte("${")) || object.IsStored() || isDisabled(metadataOf(object), fluxSubstitute) {
		return nil
	}
	var found []string
	for _, match := range variable.FindAllSubmatch(object.JSON, -1) {
		found = append(found, string(match[1]))
	}
	return slices.Compact(slices.Sorted(slices.Values(found)))
}

// MentionsVariable reports whether some text about a manifest quotes a variable.
func MentionsVariable(texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, "${") })
}

// KeptBy returns the key that stops an object's deletion when it leaves Git, or "".
func KeptBy(object input.Object) string {
	meta := metadataOf(object)
	for option := range strings.SplitSeq(meta.Annotations[argoOptions], ",") {
		if strings.TrimSpace(option) == "Prune=false" {
			return argoOptions
		}
	}
	if isDisabled(meta, fluxPrune) {
		return fluxPrune
	}
	return ""
}

func isDisabled(meta metav1.ObjectMeta, key string) bool {
	return strings.EqualFold(meta.Annotations[key], "disabled") || strings.EqualFold(meta.Labels[key], "disabled")
}

func metadataOf(object input.Object) metav1.ObjectMeta {
	var head metav1.PartialObjectMetadata
	_ = json.Unmarshal(object.JSON, &head) // The reader has checked the labels and annotations.
	return head.ObjectMeta
}
