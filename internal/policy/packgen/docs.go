package packgen

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"maps"
	"slices"
	"text/template"

	jsonpatch "github.com/evanphx/json-patch/v5"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/policy/fixture"
)

//go:embed *.md.tmpl
var pageFiles embed.FS

var pages = template.Must(template.New("").Funcs(template.FuncMap{
	"yaml": func(object []byte) (string, error) {
		text, err := yaml.JSONToYAML(object)
		return string(text), err
	},
	"patch": jsonpatch.CreateMergePatch,
}).ParseFS(pageFiles, "*.md.tmpl"))

func render[T *rule | []*rule](name string, data T) ([]byte, error) {
	var page bytes.Buffer
	err := pages.ExecuteTemplate(&page, name, data)
	return page.Bytes(), err
}

// Examples are the cases marked for the rule's page.
func (r *rule) Examples() ([]fixture.Case, error) {
	examples := slices.DeleteFunc(slices.Clone(r.Cases), func(c fixture.Case) bool { return !c.Example })
	refused := func(c fixture.Case) bool { return len(c.Violations) > 0 }
	admitted := func(c fixture.Case) bool { return !refused(c) }
	if !slices.ContainsFunc(examples, refused) || !slices.ContainsFunc(examples, admitted) {
		return nil, errors.New("mark one case with violations and one without as `example: true`")
	}
	return examples, nil
}

// ParameterRows are the table rows of every parameter that has a description, nested ones too.
func (r *rule) ParameterRows() []string {
	return parameterRows("", r.Parameters())
}

func parameterRows(prefix string, properties map[string]apiextensionsv1.JSONSchemaProps) []string {
	var rows []string
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		property := properties[name]
		if property.Description != "" {
			rows = append(rows, fmt.Sprintf("| `%s%s` | %s |", prefix, name, property.Description))
		}
		if property.Items != nil {
			rows = append(rows, parameterRows(prefix+name+"[].", property.Items.Schema.Properties)...)
		}
	}
	return rows
}
