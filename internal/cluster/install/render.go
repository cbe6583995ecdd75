package install

import (
	"fmt"
	"io/fs"
	"path"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// The values of the stage label, in the order of installation.
const (
	stageBase        = "base"
	stageConstraints = "constraints"
	stageWebhooks    = "webhooks"
)

type object = *unstructured.Unstructured

// Stages are an overlay's objects in the groups that must be applied one after another.
type Stages struct {
	Base, Constraints, Webhooks []*unstructured.Unstructured
}

// All returns the objects in order.
func (s Stages) All() []*unstructured.Unstructured {
	return slices.Concat(s.Base, s.Constraints, s.Webhooks)
}

// Render builds an embedded overlay with Kustomize, as a GitOps tool would.
func Render(options Options) (Stages, error) {
	options = options.withDefaults()
	if err := options.validate(); err != nil {
		return Stages{}, err
	}
	files, err := workspace(options)
	if err != nil {
		return Stages{}, err
	}
	settings := krusty.MakeDefaultOptions()
	settings.Reorder = krusty.ReorderOptionLegacy // the namespace first, the Deployment after its RBAC
	built, err := krusty.MakeKustomizer(settings).Run(files, "/install")
	if err != nil {
		return Stages{}, fmt.Errorf("build the %s overlay: %w", options.overlay(), err)
	}

	byStage := map[string][]object{}
	for _, resource := range built.Resources() {
		data, err := resource.MarshalJSON()
		if err != nil {
			return Stages{}, err
		}
		rendered := &unstructured.Unstructured{}
		if err := rendered.UnmarshalJSON(data); err != nil {
			return Stages{}, err
		}
		if rendered.GetKind() == webhooksKind.Kind {
			pointAtGatekeeper(rendered, options)
		}
		stage := rendered.GetLabels()[names.StageLabel]
		byStage[stage] = append(byStage[stage], rendered)
	}
	return Stages{byStage[stageBase], byStage[stageConstraints], byStage[stageWebhooks]}, nil
}

// workspace is the embedded pack beside the kustomization that a user would write for these options.
func workspace(options Options) (filesys.FileSystem, error) {
	files := filesys.MakeFsInMemory()
	err := fs.WalkDir(yurtgate.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := yurtgate.Files.ReadFile(name)
		if err != nil {
			return err
		}
		return files.WriteFile("/"+name, data)
	})
	if err != nil {
		return nil, err
	}
	data, err := yaml.Marshal(kustomization(options))
	if err != nil {
		return nil, err
	}
	if err := files.WriteFile("/install/kustomization.yaml", data); err != nil {
		return nil, err
	}
	return files, files.WriteFile("/install/settings.yaml", fmt.Appendf(nil, settingsFormat, options.PoolLabel, options.EdgeLabel))
}

const settingsFormat = `
apiVersion: v1
kind: ConfigMap
metadata: {name: yurtgate-settings, annotations: {config.kubernetes.io/local-config: "true"}}
data: {poolLabel: %q, edgeLabel: %q}
`

func kustomization(options Options) types.Kustomization {
	k := types.Kustomization{Resources: []string{"../deploy/overlays/" + options.overlay(), "settings.yaml"}}
	for _, id := range options.Rules {
		k.Components = append(k.Components, path.Join("..", options.optionalRules(), id))
	}
	k.Components = append(k.Components, "../deploy/components/pool-label")
	// An earlier release's CRDs lack the parameter, and only a running Gatekeeper upgrades them.
	if options.EdgeLabel != names.EdgeWorkerLabel {
		k.Components = append(k.Components, "../deploy/components/edge-label")
	}
	if options.MutatingPolicyVersion == "v1" {
		k.Components = append(k.Components, "../deploy/components/mutating-policy-v1")
	} else if options.MutatingPolicy {
		k.Components = append(k.Components, "../deploy/components/mutating-policy")
	}
	patchContainer := func(field, value string) {
		target := &types.Selector{}
		target.Kind = deploymentKind.Kind
		k.Patches = append(k.Patches, types.Patch{
			Target: target,
			Patch:  fmt.Sprintf("- {op: add, path: /spec/template/spec/containers/0/%s, value: %q}", field, value),
		})
	}
	if options.Image != "" {
		patchContainer("image", options.Image)
	}
	if options.GatekeeperWebhooks != names.GatekeeperWebhooks {
		patchContainer("args/-", "--gatekeeper-webhook-configuration="+options.GatekeeperWebhooks)
	}
	return k
}

func pointAtGatekeeper(configuration object, options Options) {
	for _, address := range clientConfigs(configuration) {
		if options.GatekeeperURL != "" {
			delete(address, "service")
			address["url"] = options.GatekeeperURL
			continue
		}
		service := address["service"].(map[string]any)
		service["namespace"] = options.GatekeeperNamespace
		service["name"] = options.GatekeeperService
	}
}
