package main

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// archiveImages writes an image of each program, for Linux on each architecture of the release.
func (r release) archiveImages() error {
	architectures := map[string]bool{}
	for _, p := range r.platforms {
		architectures[p.arch] = true
	}
	for _, program := range []string{cli, controller} {
		index := mutate.IndexMediaType(empty.Index, types.OCIImageIndex)
		for _, arch := range slices.Sorted(maps.Keys(architectures)) {
			image, err := r.image(program, arch)
			if err != nil {
				return err
			}
			index = mutate.AppendManifests(index, mutate.IndexAddendum{
				Add: image, Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: "linux", Architecture: arch}},
			})
		}
		if err := r.archiveOCI(program, mutate.Annotations(index, r.annotations()).(v1.ImageIndex)); err != nil {
			return err
		}
	}
	return nil
}

// archiveOCI writes an image or an index as NAME_VERSION_oci.tar, by which tools/push.sh knows where it belongs.
func (r release) archiveOCI(name string, content mutate.Appendable) error {
	folder := filepath.Join(r.scratch, "oci-"+name)
	_, err := layout.Write(folder, mutate.AppendManifests(empty.Index, mutate.IndexAddendum{
		Add: content, Descriptor: v1.Descriptor{Annotations: map[string]string{"org.opencontainers.image.ref.name": r.version}},
	}))
	if err != nil {
		return err
	}
	files, err := contentsOf(folder)
	if err != nil {
		return err
	}
	return r.create(fmt.Sprintf("%s_%s_oci.tar", name, r.version), files, writeTar)
}

// annotations name the source too, by which GitHub links a package to its repository.
func (r release) annotations() map[string]string {
	return map[string]string{"org.opencontainers.image.version": r.version, "org.opencontainers.image.source": r.homepage()}
}

func emptyImage() v1.Image {
	return mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON)
}

// image has no base: both programs are static, and trust only the CA that their pod is given.
func (r release) image(program, arch string) (v1.Image, error) {
	binary, err := r.build(platform{"linux", arch}, program)
	if err != nil {
		return nil, err
	}
	var files bytes.Buffer
	if err := writeTar(&files, contents{program: binary}); err != nil {
		return nil, err
	}
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(files.Bytes())), nil
	}, tarball.WithMediaType(types.OCILayer))
	if err != nil {
		return nil, err
	}
	labels := r.annotations()
	labels["org.opencontainers.image.title"] = program
	base, err := mutate.ConfigFile(emptyImage(), &v1.ConfigFile{
		OS: "linux", Architecture: arch, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{
			Entrypoint: []string{"/" + program},
			User:       "65532:65532",
			Labels:     labels,
		},
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(base, layer)
}
