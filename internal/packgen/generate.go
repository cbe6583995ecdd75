// Package packgen derives the templates, gator suites and rule pages from rego/ and test/cases/.
package packgen

import (
	"fmt"
	"io/fs"
	"path"
)

// Generate returns every generated file of a checkout, by path.
func Generate(root fs.FS) (Files, error) {
	ids, err := RuleIDs(root)
	if err != nil {
		return nil, err
	}
	files := Files{}
	var rules []*rule
	var withDefault []string
	for _, id := range ids {
		r, err := loadRule(root, id)
		if err == nil {
			err = r.generate(files)
		}
		if err != nil {
			return nil, fmt.Errorf("rule %s: %w", id, err)
		}
		rules = append(rules, r)
		if r.Default != nil {
			withDefault = append(withDefault, id)
		}
	}
	// Kustomize reads this name, and gator passes over a file with no extension.
	files["templates/Kustomization"] = kustomization(ids)
	files["constraints/Kustomization"] = kustomization(withDefault)
	files["docs/rules/README.md"], err = render("index.md.tmpl", rules)
	return files, err
}

func (r *rule) generate(files Files) (err error) {
	if files["templates/"+r.ID+".yaml"], err = r.template(); err != nil {
		return err
	}
	if files["docs/rules/"+r.ID+".md"], err = render("rule.md.tmpl", r); err != nil {
		return err
	}
	suite, err := r.suite()
	for name, text := range suite {
		files[path.Join("test/suites", r.ID, name)] = text
	}
	return err
}

func kustomization(ids []string) []byte {
	text := append(yamlHeader("rego/"), "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources:\n"...)
	for _, id := range ids {
		text = fmt.Appendf(text, "  - %s.yaml\n", id)
	}
	return text
}

func yamlHeader(source string) []byte {
	return fmt.Appendf(nil, "# Generated from %s by `make generate`. Do not edit.\n", source)
}
