package deploy

import (
	"bytes"
	"cmp"

	"github.com/go-json-experiment/json"

	"github.com/yurtgate/yurtgate/internal/source/input"
)

// fluxInstance is the Flux Operator's FluxInstance. Its unit holds the source and the Kustomization that a bootstrap would have made.
type fluxInstance struct {
	noInventory
	Spec struct {
		Sync *struct {
			Name string `json:"name"`
			Kind string `json:"kind"`
			URL  string `json:"url"`
			Ref  string `json:"ref"`
			Path string `json:"path"`
		} `json:"sync"`
	} `json:"spec"`
}

func (d *declarer) fluxInstance() error {
	var instance fluxInstance
	if err := decode(d.Declaration, &instance); err != nil {
		return err
	}
	d.conduct = instance
	sync := instance.Spec.Sync
	if sync == nil {
		return nil
	}
	type spec struct {
		URL       string            `json:"url,omitzero"`
		Ref       map[string]string `json:"ref,omitzero"`
		SourceRef reference         `json:"sourceRef,omitzero"`
		Path      string            `json:"path,omitzero"`
		Prune     bool              `json:"prune,omitzero"`
	}
	type manifest struct {
		APIVersion string            `json:"apiVersion"`
		Kind       string            `json:"kind"`
		Metadata   map[string]string `json:"metadata"`
		Spec       spec              `json:"spec"`
	}
	name := cmp.Or(sync.Name, d.Declaration.Namespace)
	metadata := map[string]string{"name": name, "namespace": d.Declaration.Namespace}
	text, err := json.Marshal([]manifest{
		{fluxSourceGroup + "/v1", sync.Kind, metadata, spec{URL: sync.URL, Ref: map[string]string{"name": sync.Ref}}},
		{"kustomize.toolkit.fluxcd.io/v1", "Kustomization", metadata, spec{
			SourceRef: reference{Kind: sync.Kind, Name: name},
			Path:      sync.Path,
			Prune:     true,
		}},
	}, json.Deterministic(true))
	if err == nil {
		d.made, err = input.Reader{}.Parse(d.Declaration.File, bytes.NewReader(text))
	}
	for i := range d.made {
		d.made[i].Line = d.Declaration.Line
	}
	return err
}

func (fluxInstance) write(subject) Action { return Action{Verb: Apply} }

// prune and cascade leave the workloads alone, as the operator does when it stops syncing or uninstalls Flux.
func (fluxInstance) prune(subject) Action   { return Action{} }
func (fluxInstance) cascade(subject) Action { return Action{} }
