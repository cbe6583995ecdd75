package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"sigs.k8s.io/yaml"
)

// needs is the part of a template's annotation yurtgate.io/needs that only the controller can meet.
// Its key records is left out: that names one more finding of the audit, and the rule judges requests without it.
type needs struct{ State, Members, Pods, JobToDeny, JobToAudit string }

// entry is one rule in the catalog.
type entry struct {
	// Name is the template's, by which gator finds it again in a cluster.
	ID, Name, Title, Description string
	// Folder holds template.yaml, and constraint.yaml if the rule has a default one.
	Folder                         string
	HasConstraint, NeedsController bool
}

// InBundle is true for the rules that `gator policy install --bundle` puts in force.
func (e entry) InBundle() bool { return e.HasConstraint && !e.NeedsController }

// archiveCatalog writes one tree for both `gator policy` and Artifact Hub, to be laid over that of earlier releases.
func (r release) archiveCatalog() error {
	tree := filepath.Join(r.scratch, "catalog")
	templates, err := fs.Glob(os.DirFS(r.root), "templates/*.yaml")
	if err != nil {
		return err
	}
	var entries []entry
	for _, template := range templates {
		e, err := r.addEntry(tree, strings.TrimSuffix(path.Base(template), ".yaml"))
		if err != nil {
			return err
		}
		entries = append(entries, e)
	}
	if err := r.writeListing("catalog.yaml.tmpl", filepath.Join(tree, "catalog.yaml"), entries); err != nil {
		return err
	}
	files, err := contentsOf(tree)
	if err != nil {
		return err
	}
	return r.create(fmt.Sprintf("yurtgate-catalog_%s.tar.gz", r.version), files, writeTarGz)
}

func (r release) addEntry(tree, id string) (entry, error) {
	text, err := os.ReadFile(filepath.Join(r.root, "templates", id+".yaml"))
	if err != nil {
		return entry{}, err
	}
	var template struct {
		Metadata struct {
			Name        string
			Annotations map[string]string
		}
	}
	if err := yaml.Unmarshal(text, &template); err != nil {
		return entry{}, err
	}
	annotations := template.Metadata.Annotations
	var needed needs
	if err := yaml.Unmarshal([]byte(annotations["yurtgate.io/needs"]), &needed); err != nil {
		return entry{}, err
	}
	e := entry{
		ID: id, Name: template.Metadata.Name, Title: annotations["metadata.gatekeeper.sh/title"], Description: annotations["description"],
		Folder:          path.Join("library", id, r.version),
		NeedsController: needed != needs{},
	}
	folder := filepath.Join(tree, e.Folder)
	if err := errors.Join(os.MkdirAll(folder, 0o755), os.WriteFile(filepath.Join(folder, "template.yaml"), text, 0o644)); err != nil {
		return e, err
	}
	constraint, err := os.ReadFile(filepath.Join(r.root, "constraints", id+".yaml"))
	e.HasConstraint = err == nil
	if e.HasConstraint {
		err = os.WriteFile(filepath.Join(folder, "constraint.yaml"), constraint, 0o644)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return e, err
	}
	return e, r.writeListing("artifacthub-pkg.yml.tmpl", filepath.Join(folder, "artifacthub-pkg.yml"), e)
}
