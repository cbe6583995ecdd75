package packgen

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/fixture"
)

// recordLib is the only Rego that reads Gatekeeper's data cache.
const recordLib = "record"

var metadataBlock = regexp.MustCompile(`\A# METADATA\n(#.*\n)*`)

// rule is everything that is written by hand for one id.
type rule struct {
	*module
	ID    string
	Libs  map[string]*module
	Cases []fixture.Case
	// Default is how the shipped constraint is enforced, or nil if there is none.
	Default *enforcement
}

// module is a Rego file and its METADATA.
type module struct {
	Title       string
	Description string
	Custom      custom
	Source      string
	imports     []string
}

type custom struct {
	Severity      string                                     `json:"severity"`
	WayOut        string                                     `json:"wayOut"`
	AdmissionOnly bool                                       `json:"admissionOnly"`
	Causes        []policy.Cause                             `json:"causes"`
	Required      []string                                   `json:"required"`
	Parameters    map[string]apiextensionsv1.JSONSchemaProps `json:"parameters"`
}

// RuleIDs lists the rules of a checkout: the folders of rego/ but for lib.
func RuleIDs(root fs.FS) ([]string, error) {
	entries, err := fs.ReadDir(root, "rego")
	var ids []string
	for _, entry := range entries {
		if entry.IsDir() && entry.Name() != "lib" {
			ids = append(ids, entry.Name())
		}
	}
	return ids, err
}

func loadRule(root fs.FS, id string) (r *rule, err error) {
	r = &rule{ID: id, Libs: map[string]*module{}}
	if r.module, err = loadModule(root, path.Join("rego", id, "rule.rego")); err != nil {
		return nil, err
	}
	if slices.Contains([]string{r.Title, r.Description, r.Custom.Severity, r.Custom.WayOut}, "") {
		return nil, errors.New("METADATA needs title, description, custom.severity and custom.wayOut")
	}
	if err := r.loadImports(root, r.module); err != nil {
		return nil, err
	}
	constraint, err := fs.ReadFile(root, "constraints/"+id+".yaml")
	if err == nil {
		r.Default, err = parseEnforcement(constraint)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if r.Cases, err = fixture.Load(root, id); err != nil {
		return nil, err
	}
	return r, r.checkCauses()
}

func (r *rule) loadImports(root fs.FS, importer *module) error {
	for _, name := range importer.imports {
		if r.Libs[name] != nil {
			continue
		}
		lib, err := loadModule(root, "rego/lib/"+name+".rego")
		if err != nil {
			return err
		}
		r.Libs[name] = lib
		if err := r.loadImports(root, lib); err != nil {
			return err
		}
	}
	return nil
}

func loadModule(root fs.FS, file string) (*module, error) {
	text, err := fs.ReadFile(root, file)
	if err != nil {
		return nil, err
	}
	parsed, err := ast.ParseModuleWithOpts(file, string(text), ast.ParserOptions{ProcessAnnotation: true})
	if err != nil {
		return nil, err
	}
	if len(parsed.Annotations) == 0 {
		return nil, fmt.Errorf("%s has no METADATA", file)
	}
	metadata := parsed.Annotations[0]
	m := &module{
		Title:       metadata.Title,
		Description: strings.TrimSpace(metadata.Description),
		Source:      metadataBlock.ReplaceAllString(string(text), ""),
	}
	for _, imported := range parsed.Imports {
		m.imports = append(m.imports, strings.TrimPrefix(imported.Path.String(), "data.lib."))
	}
	encoded, err := json.Marshal(metadata.Custom)
	if err == nil {
		err = yaml.UnmarshalStrict(encoded, &m.Custom)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: METADATA: %w", file, err)
	}
	return m, nil
}

// Kind turns pool-occupied into YurtgatePoolOccupied.
func (r *rule) Kind() string {
	kind := "Yurtgate"
	for word := range strings.SplitSeq(r.ID, "-") {
		kind += strings.ToUpper(word[:1]) + word[1:]
	}
	return kind
}

// Parameters are the rule's own and those of the libraries that it imports.
func (r *rule) Parameters() map[string]apiextensionsv1.JSONSchemaProps {
	all := map[string]apiextensionsv1.JSONSchemaProps{}
	for _, lib := range r.Libs {
		maps.Copy(all, lib.Custom.Parameters)
	}
	maps.Copy(all, r.Custom.Parameters)
	return all
}

// ReadsRecords reports whether the rule needs the SyncSet.
func (r *rule) ReadsRecords() bool {
	return r.Libs[recordLib] != nil
}
