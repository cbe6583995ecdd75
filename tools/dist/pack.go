package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

const pack = "yurtgate-pack"

// archivePack writes an archive for `gator test -f` and a bundle for `gator test --image`.
// They hold Kubernetes objects only, since gator reviews every file that it is given.
func (r release) archivePack() error {
	files, inFolder := contents{}, contents{}
	for _, pattern := range []string{"templates/*.yaml", "constraints/*.yaml"} {
		names, err := fs.Glob(os.DirFS(r.root), pattern)
		if err != nil {
			return err
		}
		for _, name := range names {
			files[name] = filepath.Join(r.root, name)
			// ORAS makes no subfolder that the layer does not list.
			inFolder[pack+"/"+strings.ReplaceAll(name, "/", "-")] = files[name]
		}
	}
	if err := r.create(fmt.Sprintf("%s_%s.tar.gz", pack, r.version), files, writeTarGz); err != nil {
		return err
	}

	var layer bytes.Buffer
	if err := writeTarGz(&layer, inFolder); err != nil {
		return err
	}
	// gator pulls with ORAS, which unpacks a layer with these annotations into the folder that the title names.
	bundle, err := mutate.Append(emptyImage(), mutate.Addendum{
		Layer:       static.NewLayer(layer.Bytes(), types.OCILayer),
		Annotations: map[string]string{"org.opencontainers.image.title": pack, "io.deis.oras.content.unpack": "true"},
	})
	if err != nil {
		return err
	}
	return r.archiveOCI(pack, mutate.Annotations(bundle, r.annotations()).(v1.Image))
}
