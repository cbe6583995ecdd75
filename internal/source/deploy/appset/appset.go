// Package appset makes the Applications of an Argo CD ApplicationSet. Its templates are a program, so it runs in a sandbox.
//
// Parameters and templates are whatever JSON their authors wrote, which is why they have no types here.
package appset

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"text/template"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/source/build"
	"github.com/yurtgate/yurtgate/internal/source/sandbox"
)

// Expand generates the Applications of one set.
var Expand = sandbox.Define("appset", expand)

const (
	finalizer     = "resources-finalizer.argocd.argoproj.io"
	maxParameters = 10_000
)

// Order is an ApplicationSet, and what its generators may ask about.
type Order struct {
	Set  []byte
	Tree *build.Tree `json:"-"`
	// Ours holds those of its Repositories that are the Tree.
	Ours          []string
	Clusters      []Cluster
	KnowsClusters bool
}

// Result is what a set generates.
type Result struct {
	Applications []Application
	// Reads are the files that its generators read.
	Reads []string
	// Revisions are those that its Git generators track.
	Revisions []string
	// Unfollowed names the generators whose Applications are missing.
	Unfollowed []string
	Fault      string
}

// Application is a manifest, and the files and folders that its parameters came from.
type Application struct {
	JSON []byte
	From []string
}

type set struct {
	Metadata struct{ Namespace string }
	Spec     struct {
		GoTemplate        bool
		GoTemplateOptions []string
		Generators        []json.RawMessage
		Template          json.RawMessage
		TemplatePatch     string
		SyncPolicy        struct{ PreserveResourcesOnDeletion bool }
	}
}

type parameters = map[string]any

// origins is the key of a set of paths among the parameters, where a matrix or a merge joins them like any others. No template names it.
const origins = "\x00"

func from(path string, p parameters) parameters {
	p[origins] = parameters{path: ""}
	return p
}

type expander struct {
	Order
	Result
	set
	parsed map[string]*template.Template
}

var jsonString = regexp.MustCompile(`"((?:[^"\\]|\\.)*)"`)

// Repositories returns the texts in a set that could be a repository's URL. A generator may take its own from a parameter.
func Repositories(set []byte) (addresses []string) {
	for _, match := range jsonString.FindAllSubmatch(set, -1) {
		if bytes.ContainsRune(match[1], '/') {
			addresses = append(addresses, string(match[1]))
		}
	}
	return addresses
}

func expand(order Order) Result {
	e := &expander{Order: order, parsed: map[string]*template.Template{}}
	if err := e.run(); err != nil {
		e.Applications = nil
		e.Fault = err.Error()
	}
	return e.Result
}

func (e *expander) run() error {
	if err := json.Unmarshal(e.Set, &e.set); err != nil {
		return err
	}
	size := 0
	for _, text := range e.Spec.Generators {
		sets, own, err := e.generate(text)
		if name, ok := err.(unfollowed); ok { //nolint:errorlint // It is never wrapped.
			e.Unfollowed = append(e.Unfollowed, string(name))
			continue
		} else if err != nil {
			return err
		}
		template := []byte(e.Spec.Template)
		if len(own) > 0 {
			if template, err = jsonpatch.MergePatch(template, own); err != nil {
				return err
			}
		}
		for _, p := range sets {
			paths, _ := p[origins].(parameters)
			delete(p, origins)
			application, err := e.application(template, p)
			size += len(application)
			if err != nil || size > sandbox.MaxOutputBytes {
				return cmp.Or(err, error(sandbox.ErrTooMuchOutput))
			}
			e.Applications = append(e.Applications, Application{application, slices.Sorted(maps.Keys(paths))})
		}
	}
	return nil
}

func (e *expander) application(template []byte, p parameters) ([]byte, error) {
	application, err := e.renderJSON(template, p)
	if err != nil {
		return nil, err
	}
	var head struct{ Metadata struct{ Finalizers []string } }
	if err := json.Unmarshal(application, &head); err != nil {
		return nil, err
	}
	var patches [][]byte
	if len(head.Metadata.Finalizers) == 0 && !e.Spec.SyncPolicy.PreserveResourcesOnDeletion {
		patches = append(patches, fmt.Appendf(nil, `{"metadata":{"finalizers":[%q]}}`, finalizer))
	}
	patch, err := e.render(e.Spec.TemplatePatch, p)
	if err != nil {
		return nil, err
	}
	if text, err := yaml.YAMLToJSON([]byte(patch)); err != nil {
		return nil, fmt.Errorf("templatePatch: %w", err)
	} else if string(text) != "null" {
		patches = append(patches, text)
	}
	const identity = `{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"namespace":%q}}`
	for _, patch := range append(patches, fmt.Appendf(nil, identity, e.Metadata.Namespace)) {
		if application, err = jsonpatch.MergePatch(application, patch); err != nil {
			return nil, err
		}
	}
	return application, nil
}
