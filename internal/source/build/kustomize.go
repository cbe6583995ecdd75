package build

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/provider"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/openapi"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/source/sandbox"
)

// kustomizer is the file system of one run of Kustomize. It vets each kustomization before Kustomize sees it.
type kustomizer struct {
	// Kustomize calls only the two methods below. Any other meets an empty file system.
	filesys.FileSystem
	*job
	top Kustomization
	// rendered holds files that exist only here.
	rendered map[string]document
	// namespaces holds, for the folders that a kustomization includes, the namespace that their charts inherit.
	namespaces map[string]string
	hasSchema  bool
	vetted     int
}

// kustomize builds a kustomization, with more resources if they are given.
func (j *job) kustomize(top Kustomization, more []document) ([]document, error) {
	folder, _, err := j.resolve(filepath.Dir(top.File))
	if err != nil {
		return nil, err
	}
	top.File = filepath.Join(folder, filepath.Base(top.File))
	k := &kustomizer{FileSystem: filesys.MakeFsInMemory(), job: j, top: top, rendered: map[string]document{}, namespaces: map[string]string{}}
	if more != nil {
		var definition types.Kustomization
		if err := definition.Unmarshal(top.Text); err != nil {
			return nil, err
		}
		definition.Resources = k.keep(folder, more)
		if k.top.Text, err = yaml.Marshal(definition); err != nil {
			return nil, err
		}
	}
	defer func() {
		// The schema is global, and this worker has more to build.
		if k.hasSchema {
			openapi.ResetOpenAPI()
		}
	}()
	// Flux lets a kustomization read files outside its folder. Plugins and Kustomize's own calls of helm stay off.
	options := &krusty.Options{
		Reorder:          krusty.ReorderOptionNone,
		LoadRestrictions: types.LoadRestrictionsNone,
		PluginConfig:     types.DisabledPluginConfig(),
	}
	resources, err := krusty.MakeKustomizer(options).Run(k, folder)
	if err != nil {
		return nil, err
	}
	documents := make([]document, resources.Size())
	for i, built := range resources.Resources() {
		if documents[i], err = k.documentOf(built); err != nil {
			return nil, err
		}
	}
	return documents, nil
}

// keep makes files of some documents, and returns their names.
func (k *kustomizer) keep(folder string, documents []document) (names []string) {
	for _, d := range documents {
		name := fmt.Sprintf(".rendered-%d.yaml", len(k.rendered))
		k.rendered[filepath.Join(folder, name)] = d
		names = append(names, name)
	}
	return names
}

// documentOf places a built resource in the file that it came from, or else in the top kustomization.
func (k *kustomizer) documentOf(built *resource.Resource) (d document, err error) {
	origin, err := built.GetOrigin()
	if err != nil {
		return d, err
	}
	d.File = k.top.File
	if origin != nil && origin.Repo == "" {
		file := filepath.Join(filepath.Dir(k.top.File), cmp.Or(origin.Path, origin.ConfiguredIn))
		if rendered, ok := k.rendered[file]; ok {
			d = rendered
			d.File = cmp.Or(d.File, k.top.File)
		} else if k.exists(file) {
			d.File = file
		}
	}
	d.File = cmp.Or(k.Spec.Copies[d.File], d.File)
	if resolved, err := k.Tree.ResolveFrom(k.bounds, d.File); err == nil && !isFetched(resolved) {
		d.File = resolved
	} else {
		d.File = k.top.File
	}
	if err := built.SetOrigin(nil); err != nil {
		return d, err
	}
	d.Text, err = built.MarshalJSON()
	return d, err
}

// CleanedAbs resolves the links in a file's folder but not in its name, so that ReadFile can recognise a linked kustomization.
func (k *kustomizer) CleanedAbs(path string) (filesys.ConfirmedDir, string, error) {
	if _, isRendered := k.rendered[path]; !isRendered {
		if resolved, isFolder, err := k.resolve(path); err != nil || isFolder {
			return filesys.ConfirmedDir(resolved), "", err
		}
	}
	folder, _, err := k.resolve(filepath.Dir(path))
	return filesys.ConfirmedDir(folder), filepath.Base(path), err
}

func (k *kustomizer) ReadFile(path string) ([]byte, error) {
	path = filepath.Clean(path)
	if rendered, ok := k.rendered[path]; ok {
		return rendered.Text, nil
	}
	isDefinition := slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(path))
	isReplaced := isDefinition && k.top.Text != nil && filepath.Dir(path) == filepath.Dir(k.top.File)
	text, err := k.use(path)
	switch {
	case isReplaced && path != k.top.File:
		return nil, fmt.Errorf("%s is not the kustomization", path)
	case isReplaced:
		text = k.top.Text
	case err != nil || !isDefinition:
		return text, err
	case !k.isWithinLimits(path, text):
		return nil, k.refused
	}
	// Kustomize decodes it in the same way, so it comes to any fault by itself, and says where.
	var definition types.Kustomization
	if isValid := definition.Unmarshal(text) == nil && definition.CheckEmpty() == nil; !isValid {
		return text, nil
	}
	if err := k.vet(filepath.Dir(path), &definition); err != nil {
		// Kustomize would report only that it found no kustomization.
		k.refused = cmp.Or(k.refused, fmt.Errorf("%s: %w", k.Tree.Name(path), err))
		return nil, err
	}
	definition.BuildMetadata = append(definition.BuildMetadata, types.OriginAnnotations)
	return json.Marshal(definition)
}

// vet leaves in a kustomization only references that are safe to follow, and puts the renders of its charts in their place.
func (k *kustomizer) vet(folder string, definition *types.Kustomization) (err error) {
	if k.vetted++; k.vetted > maxKustomizations {
		return k.note(sandbox.LimitError(fmt.Sprintf("it passed the limit of %d kustomizations in one build", maxKustomizations)))
	}
	definition.FixKustomization()
	k.noteSecrets(folder, definition.SecretGenerator)
	k.hasSchema = k.hasSchema || len(definition.OpenAPI) > 0
	namespace := cmp.Or(definition.Namespace, k.namespaces[folder])
	charts, err := k.inflateAll(folder, definition, namespace)
	if err != nil {
		return err
	}
	lists := []*[]string{
		&definition.Resources, &definition.Components, &definition.Generators, &definition.Transformers, &definition.Validators,
	}
	for _, list := range lists {
		mayBeInline := list != &definition.Resources && list != &definition.Components
		var safe []string
		for _, reference := range *list {
			if mayBeInline && isInline(reference) {
				// If Kustomize should disagree, it still sees no address.
				reference = "#\n" + reference
			} else if reference, err = k.vetReference(folder, reference, namespace); err != nil {
				return err
			}
			if reference != "" {
				safe = append(safe, reference)
			}
		}
		*list = safe
	}
	definition.Resources = append(definition.Resources, k.keep(folder, charts)...)
	return nil
}

func isInline(reference string) bool {
	_, err := resmap.NewFactory(provider.NewDepProvider().GetResourceFactory()).NewResMapFromBytes([]byte(reference))
	return err == nil
}

// vetReference returns "" for one that is left out. Kustomize hands to git any that is no file and looks like an address.
func (k *kustomizer) vetReference(folder, reference, namespace string) (string, error) {
	local := filepath.Join(folder, reference)
	if protocolOf(reference) != "" && !k.exists(local) {
		ok, err := k.mayFetch("the remote base", reference)
		if !ok {
			return "", err
		}
		if err := k.tameGit(); err != nil {
			return "", err
		}
		return reference, nil
	}
	if namespace != "" {
		resolved, _ := k.Tree.Resolve(local) // Kustomize comes to any fault.
		k.namespaces[resolved] = namespace
	}
	return asPath(reference), nil
}

// asPath spells a path so that it cannot be taken for an address.
func asPath(reference string) string {
	if filepath.IsAbs(reference) || strings.HasPrefix(reference, ".") {
		return reference
	}
	return "./" + reference
}
