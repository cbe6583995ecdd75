package rulegen

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/template"

	jsonpatch "github.com/evanphx/json-patch/v5"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/policy/fixture"
	"github.com/yurtgate/yurtgate/internal/policy/rulesource"
)

//go:embed *.md.tmpl
var pageFiles embed.FS

var pages = template.Must(template.New("").Funcs(template.FuncMap{
	"yaml": func(object []byte) (string, error) {
		text, err := yaml.JSONToYAML(object)
		return string(text), err
	},
	"cell":  cell,
	"patch": jsonpatch.CreateMergePatch,
}).ParseFS(pageFiles, "*.md.tmpl"))

func render[T page | []*rulesource.Rule](name string, data T) ([]byte, error) {
	var text bytes.Buffer
	err := pages.ExecuteTemplate(&text, name, data)
	return text.Bytes(), err
}

// page is a rule as its page shows it.
type page struct {
	*rulesource.Rule
	// InManual is true where the page can link to yurtgate's other pages.
	InManual bool
}

// Examples are the cases marked for the page, or else the first that is refused and the first that is admitted.
func (r page) Examples() []fixture.Case {
	examples := slices.DeleteFunc(slices.Clone(r.Cases), func(c fixture.Case) bool { return !c.Example })
	if len(examples) > 0 {
		return examples
	}
	for _, refused := range []bool{true, false} {
		if i := slices.IndexFunc(r.Cases, func(c fixture.Case) bool { return len(c.Violations) > 0 == refused }); i >= 0 {
			examples = append(examples, r.Cases[i])
		}
	}
	return examples
}

// ExampleParameters are those of the first case, less the ones that every rule takes. They are nil if none is left.
func (r page) ExampleParameters() ([]byte, error) {
	parameters, err := parametersOf(r.Cases[0].Constraint)
	maps.DeleteFunc(parameters, func(name string, _ json.RawMessage) bool {
		_, isOwn := r.Custom.Parameters[name]
		return !isOwn
	})
	if len(parameters) == 0 {
		return nil, err
	}
	return json.Marshal(parameters)
}

// ParameterRows are the table rows of every parameter that has a description, nested ones too.
func (r page) ParameterRows() []string {
	return parameterRows("", r.Parameters())
}

func parameterRows(prefix string, properties map[string]apiextensionsv1.JSONSchemaProps) []string {
	var rows []string
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		property := properties[name]
		if property.Description != "" {
			rows = append(rows, fmt.Sprintf("| `%s%s` | %s |", prefix, name, cell(property.Description)))
		}
		if property.Items != nil && property.Items.Schema != nil {
			rows = append(rows, parameterRows(prefix+name+"[].", property.Items.Schema.Properties)...)
		}
	}
	return rows
}

// cell keeps a text within one cell of a Markdown table.
func cell(text string) string {
	return strings.ReplaceAll(strings.Join(strings.Fields(text), " "), "|", `\|`)
}
