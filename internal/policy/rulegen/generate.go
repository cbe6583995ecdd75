// Package rulegen derives a project's templates, gator suites and pages from its rules.
package rulegen

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/yurtgate/yurtgate/internal/policy/rulesource"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// KustomizationKind starts every kustomization.
const KustomizationKind = "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n"

// Generate returns every generated file of a project. A template or constraint that Gatekeeper would refuse is an error.
func Generate(ctx context.Context, p *rulesource.Project) (*Output, error) {
	out := NewOutput(p, "templates", "docs/rules", "test/suites")
	var templates []string
	for _, r := range p.Rules {
		objects, err := manifests(ctx, p, r)
		if err != nil {
			return nil, err
		}
		for _, name := range slices.Sorted(maps.Keys(objects)) {
			out.Add("templates/"+name, "rego/"+r.ID, objects[name])
			templates = append(templates, name)
		}
		if err := describe(out, r); err != nil {
			return nil, input.InFile(r.CasesFile, err)
		}
	}
	if err := errors.Join(addKustomization(out, "templates", templates), addKustomization(out, "constraints", nil)); err != nil {
		return nil, err
	}
	out.Add("test/suites/.sourceignore", "test/cases/",
		[]byte("# These are not manifests: Flux and `yurtgate --policy` must pass over them.\n*\n"))
	index, err := render("index.md.tmpl", p.Rules)
	out.Add("docs/rules/README.md", "rego/", index)
	return out, err
}

// describe adds what comes from a rule's cases: its page and its gator suite.
func describe(out *Output, r *rulesource.Rule) error {
	cases := "test/cases/" + r.ID + ".yaml"
	text, err := render("rule.md.tmpl", page{r, out.project.IsPack()})
	if err != nil {
		return err
	}
	out.Add("docs/rules/"+r.ID+".md", "rego/"+r.ID+" and "+cases, text)
	suite, err := Suite(r.ID, "../../../templates/"+r.ID+".yaml", r.Cases)
	for name, text := range suite {
		out.Add(path.Join("test/suites", r.ID, name), cases, text)
	}
	return err
}

// addKustomization lists a folder's generated manifests and those written by hand, so that none goes undeployed.
func addKustomization(out *Output, folder string, files []string) error {
	found, _ := fs.Glob(os.DirFS(out.project.Dir), folder+"/*.y*ml") // The pattern is valid.
	for _, name := range found {
		text, err := out.project.Read(name)
		switch base := path.Base(name); {
		case err != nil:
			return err
		case strings.HasPrefix(base, "kustomization."):
			return fmt.Errorf("%s would stand beside the Kustomization that this command writes: move it to a folder of its own",
				out.project.Path(name))
		case !out.isGenerated(text):
			files = append(files, base)
		}
	}
	slices.Sort(files)
	// Kustomize reads this name, and gator passes over a file with no extension.
	out.Add(folder+"/Kustomization", "rego/", resourceList(files))
	return nil
}

func resourceList(files []string) []byte {
	if len(files) == 0 {
		return []byte(KustomizationKind + "resources: []\n")
	}
	text := []byte(KustomizationKind + "resources:\n")
	for _, file := range files {
		text = fmt.Appendf(text, "  - %s\n", file)
	}
	return text
}
