package appset

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"regexp"
	"strings"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"github.com/valyala/fasttemplate"
	"sigs.k8s.io/yaml"
)

// functions are Argo CD's, which leave out those of sprig's that read the environment or the network.
func functions() template.FuncMap {
	all := sprig.TxtFuncMap()
	for _, name := range []string{"env", "expandenv", "getHostByName"} {
		delete(all, name)
	}
	maps.Copy(all, template.FuncMap{
		"normalize": normalize, "slugify": slugify, "fromYaml": fromYAML[map[string]any], "fromYamlArray": fromYAML[[]any],
		"toYaml": func(value any) (string, error) {
			text, err := yaml.Marshal(value)
			return strings.TrimSuffix(string(text), "\n"), err
		},
	})
	return all
}

func fromYAML[T any](text string) (value T, err error) {
	err = yaml.Unmarshal([]byte(text), &value)
	return value, err
}

var (
	notInName = regexp.MustCompile(`[^-a-z0-9.]`)
	notInSlug = regexp.MustCompile(`[^a-z0-9]+`)
)

func normalize(name string) string {
	name = notInName.ReplaceAllString(strings.ToLower(name), "-")
	return strings.Trim(name[:min(len(name), 253)], "-.")
}

// slugify takes the text last, and before it a length and whether to cut between words.
func slugify(args ...any) string {
	longest := 50
	keepsWords := true
	slug := ""
	for _, arg := range args {
		switch arg := arg.(type) {
		case int:
			longest = arg
		case bool:
			keepsWords = arg
		case string:
			slug = strings.Trim(notInSlug.ReplaceAllString(normalize(arg), "-"), "-")
		}
	}
	if longest <= 0 || len(slug) <= longest {
		return slug
	}
	if end := strings.LastIndex(slug[:longest+1], "-"); keepsWords && end > 0 {
		return slug[:end]
	}
	return slug[:longest]
}

func (e *expander) render(text string, p parameters) (string, error) {
	if !strings.Contains(text, "{{") {
		return text, nil
	}
	if !e.Spec.GoTemplate {
		return fasttemplate.ExecuteFuncStringWithErr(text, "{{", "}}", func(w io.Writer, tag string) (int, error) {
			if value, ok := p[strings.TrimSpace(tag)].(string); ok {
				return io.WriteString(w, value)
			}
			return fmt.Fprintf(w, "{{%s}}", tag)
		})
	}
	if e.parsed[text] == nil {
		parsed, err := template.New("").Funcs(functions()).Option(e.Spec.GoTemplateOptions...).Parse(text)
		if err != nil {
			return "", err
		}
		e.parsed[text] = parsed
	}
	var out strings.Builder
	err := e.parsed[text].Execute(&out, p)
	return out.String(), err
}

// renderJSON renders each key and each string by itself.
func (e *expander) renderJSON(text []byte, p parameters) ([]byte, error) {
	var value any
	if err := json.Unmarshal(text, &value); err != nil {
		return nil, err
	}
	value, err := e.renderValue(value, p)
	if err != nil {
		return nil, err
	}
	return json.Marshal(value)
}

func (e *expander) renderValue(value any, p parameters) (_ any, err error) {
	switch value := value.(type) {
	case string:
		return e.render(value, p)
	case []any:
		for i, item := range value {
			if value[i], err = e.renderValue(item, p); err != nil {
				return nil, err
			}
		}
	case map[string]any:
		rendered := map[string]any{}
		for key, item := range value {
			if key, err = e.render(key, p); err != nil {
				return nil, err
			}
			if rendered[key], err = e.renderValue(item, p); err != nil {
				return nil, err
			}
		}
		return rendered, nil
	}
	return value, nil
}

// flatten joins the keys of nested values with dots.
func flatten(p parameters) map[string]string {
	flat := map[string]string{}
	var add func(prefix string, value any)
	add = func(prefix string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, item := range value {
				add(prefix+key+".", item)
			}
		case []any:
			for i, item := range value {
				add(fmt.Sprint(prefix, i, "."), item)
			}
		default:
			flat[strings.TrimSuffix(prefix, ".")] = fmt.Sprint(value)
		}
	}
	add("", p)
	return flat
}

// styled returns parameters as the set's style of template takes them.
func (e *expander) styled(p parameters) parameters {
	if e.Spec.GoTemplate {
		return p
	}
	flat := parameters{}
	for key, value := range flatten(p) {
		flat[key] = value
	}
	return flat
}
