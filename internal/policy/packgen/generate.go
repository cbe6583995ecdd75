// Package packgen derives the templates, gator suites, rule pages and trial overlays from rego/, constraints/ and test/cases/.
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
	var rules, withDefault []*rule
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
			withDefault = append(withDefault, r)
		}
	}
	// Kustomize reads this name, and gator passes over a file with no extension.
	files["templates/Kustomization"] = resourceList(rules)
	files["constraints/Kustomization"] = resourceList(withDefault)
	for _, level := range []string{"dryrun", "warn"} {
		files["deploy/overlays/"+level+"/kustomization.yaml"] = trialOverlay(withDefault, level)
	}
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

func yamlHeader(source string) []byte {
	return fmt.Appendf(nil, "# Generated from %s by `make generate`. Do not edit.\n", source)
}
