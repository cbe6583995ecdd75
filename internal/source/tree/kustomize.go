package tree

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/source/input"
)

// kustomizationIn returns the path of a folder's kustomization, or "". Flux's kind of that name is none.
func kustomizationIn(folder string) string {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		file := location{disk: filepath.Join(folder, name)}
		var head types.TypeMeta
		if isFile(file.disk) && (yaml.Unmarshal([]byte(file.text()), &head) != nil || !strings.Contains(head.APIVersion, "fluxcd.io/")) {
			return file.disk
		}
	}
	return ""
}

// definition is the file that makes the folder buildable.
func (f *folder) definition() string {
	return cmp.Or(kustomizationIn(f.disk), filepath.Join(f.disk, chartFile))
}

// references returns the real paths of the files and folders that this one includes, however indirectly.
// isPart is true of a component or a library chart, which is never deployed alone.
func (f *folder) references() (found []string, isPart bool) {
	var follow func(folder string) bool
	follow = func(folder string) (isPart bool) {
		var k types.Kustomization
		_ = k.Unmarshal([]byte(location{disk: kustomizationIn(folder)}.text())) // The build reports a fault.
		k.FixKustomization()
		chart := readChart(folder)
		for _, target := range slices.Concat(k.Resources, k.Components, k.Generators, k.Transformers, k.Validators, chartsOf(&k), chart.localFolders()) {
			if path := realPath(filepath.Join(folder, target)); path != folder && exists(path) && !slices.Contains(found, path) {
				if found = append(found, path); !isFile(path) {
					follow(path)
				}
			}
		}
		return k.Kind == types.ComponentKind || chart.Type == "library"
	}
	isPart = follow(f.real)
	return found, isPart
}

// chartsOf returns the folders in which Kustomize looks for a kustomization's charts, before it fetches them.
func chartsOf(k *types.Kustomization) (folders []string) {
	home := cmp.Or(cmp.Or(k.HelmGlobals, &types.HelmGlobals{}).ChartHome, types.HelmDefaultHome)
	for _, chart := range k.HelmCharts {
		if chart.Repo != "" && chart.Version != "" {
			folders = append(folders, filepath.Join(home, chart.Name+"-"+chart.Version, chart.Name))
		} else {
			folders = append(folders, filepath.Join(home, chart.Name))
		}
	}
	return folders
}

// build is the file system of one run of Kustomize. It notes what is read, and holds that to the limits of input.
type build struct {
	filesys.FileSystem
	tree   *Tree
	folder *folder
	// fatal is a fault of the checkout, and not of the root.
	fatal   error
	scratch string
	sources []location
	objects map[string][]input.Object
}

func (t *Tree) kustomize(ctx context.Context, f *folder) (root Root) {
	scratch, err := os.MkdirTemp("", "yurtgate-charts-")
	if err != nil {
		return Root{Err: err}
	}
	defer os.RemoveAll(scratch)
	b := &build{FileSystem: filesys.MakeFsOnDisk(), tree: t, folder: f, scratch: scratch, objects: map[string][]input.Object{}}
	resources, err := untilInterrupted(ctx, b.run)
	if ctx.Err() != nil {
		return Root{Err: ctx.Err()}
	}
	t.fatal = cmp.Or(t.fatal, b.fatal)
	if root.sources = b.sources; err != nil {
		root.Err = f.withNames(err.Error())
		return root
	}
	definition := f.at(realPath(f.definition()))
	for _, built := range resources.Resources() {
		contents, err := b.read(t.reader.Reader, built, definition)
		root.Add(contents)
		root.Err = cmp.Or(root.Err, err)
	}
	return root
}

func (b *build) run() (resources resmap.ResMap, err error) {
	defer func() {
		// Kustomize panics on some malformed patches.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	options := krusty.MakeDefaultOptions()
	// Flux lets a kustomization read files outside its folder. Plugins that run programs stay off.
	options.LoadRestrictions = types.LoadRestrictionsNone
	options.PluginConfig.HelmConfig = types.HelmConfig{Enabled: true, Command: helmProgram, ApiVersions: b.tree.reader.APIVersions}
	return krusty.MakeKustomizer(options).Run(b, b.folder.real)
}

func (b *build) ReadFile(path string) ([]byte, error) {
	if versioned := b.tree.revision.Versioned; versioned != nil {
		if _, err := versioned(path); err != nil {
			b.fatal = err
			return nil, err
		}
	}
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() && !info.IsDir() || info.Size() > input.MaxFileBytes) {
		return nil, fmt.Errorf("%s is not a regular file of at most %d GiB", path, input.MaxFileBytes>>30)
	}
	text, err := b.FileSystem.ReadFile(path)
	if err != nil {
		return nil, err
	}
	source := b.folder.at(realPath(path))
	contents, err := input.Reader{}.Scan(source.Name, bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	b.sources, b.objects[source.real] = append(b.sources, source), contents.Objects
	if slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(path)) && path == kustomizationIn(filepath.Dir(path)) {
		return b.adjust(filepath.Dir(path), text)
	}
	return text, nil
}

// adjust has Kustomize say where each object came from, and keeps the charts that it fetches out of the user's folder.
func (b *build) adjust(folder string, text []byte) ([]byte, error) {
	var k types.Kustomization
	// Kustomize comes to any fault by itself, and says where.
	if isValid := k.Unmarshal(text) == nil && k.CheckEmpty() == nil; !isValid || len(k.HelmCharts) == 0 && folder != b.folder.real {
		return text, nil
	}
	if _, err := exec.LookPath(helmProgram); err != nil && len(k.HelmCharts) > 0 {
		b.fatal = b.folder.fault(errNoHelm)
		return nil, errNoHelm
	}
	k.BuildMetadata = append(k.BuildMetadata, types.OriginAnnotations)
	vendored := slices.DeleteFunc(chartsOf(&k), func(chart string) bool { return !exists(filepath.Join(folder, chart)) })
	for _, chart := range vendored {
		b.sources = append(b.sources, chartSources(b.folder.at(realPath(filepath.Join(folder, chart))))...)
	}
	if len(k.HelmCharts) > 0 && len(vendored) == 0 {
		k.HelmGlobals = cmp.Or(k.HelmGlobals, &types.HelmGlobals{})
		k.HelmGlobals.ChartHome = b.scratch
	}
	return yaml.Marshal(k)
}

// read places a built resource in the file that it came from, or else in source.
func (b *build) read(reader input.Reader, built *resource.Resource, source location) (contents input.Contents, err error) {
	origin, err := built.GetOrigin()
	if err != nil {
		return contents, err
	}
	if origin != nil && origin.Repo == "" {
		if file := filepath.Join(b.folder.real, cmp.Or(origin.Path, origin.ConfiguredIn)); isFile(file) {
			source = b.folder.at(realPath(file))
		}
	}
	if err := built.SetOrigin(nil); err != nil {
		return contents, err
	}
	text, err := built.MarshalJSON()
	if err != nil {
		return contents, input.InFile(source.Name, err)
	}
	contents, err = reader.Scan(source.Name, bytes.NewReader(text))
	setLines(contents, func(input.Object) int {
		return lineOfManifest(b.objects[source.real], built.GetKind(), built.GetName())
	})
	return contents, err
}

// lineOfManifest allows for a prefix or a suffix that the build gave the name.
func lineOfManifest(manifests []input.Object, kind, name string) int {
	line, longest := 1, -1
	for _, manifest := range manifests {
		if manifest.Kind == kind && len(manifest.Name) > longest && strings.Contains(name, manifest.Name) {
			line, longest = manifest.Line, len(manifest.Name)
		}
	}
	return line
}
