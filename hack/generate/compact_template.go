package main

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/template"

	"github.com/open-policy-agent/frameworks/constraint/pkg/client/drivers/rego/schema"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/compact"
	"github.com/yurtgate/yurtgate/internal/policy/rulegen"
	"github.com/yurtgate/yurtgate/internal/policy/rulesource"
)

type schemas = map[string]apiextensionsv1.JSONSchemaProps

//go:embed compact.rego.tmpl
var dispatcherText string

// dispatcher imports each rule: Gatekeeper does not rewrite a full data.lib path inside `some ... in`.
var dispatcher = template.Must(template.New("").Funcs(template.FuncMap{
	"library": libraryOf,
	"short":   func(library string) string { return strings.TrimPrefix(library, "lib.") },
	"kinds": func(r *rulesource.Rule) string {
		var pairs []string
		for _, entry := range r.Default.Spec.Match.Kinds {
			for _, group := range entry.APIGroups {
				for _, kind := range entry.Kinds {
					pairs = append(pairs, fmt.Sprintf("[%q, %q]", group, kind))
				}
			}
		}
		return "{" + strings.Join(pairs, ", ") + "}"
	},
}).Parse(dispatcherText))

func libraryOf(id string) string {
	return "lib.rule_" + strings.ReplaceAll(id, "-", "_")
}

// compactTemplate holds each rule as a library, with nothing changed but its package.
func compactTemplate(p *rulesource.Project, rules []*rulesource.Rule) ([]byte, error) {
	var main strings.Builder
	if err := dispatcher.Execute(&main, rules); err != nil {
		return nil, err
	}
	libraries := map[string]string{}
	var syncs [][]metav1.GroupVersionKind
	for _, r := range rules {
		for name, library := range r.Imports {
			libraries["lib."+name] = library.Source
		}
		libraries[libraryOf(r.ID)] = strings.Replace(r.Source, r.Syntax.Package.String(), "package "+libraryOf(r.ID), 1)
	}
	// The template must not demand the data of a rule that is off.
	for _, r := range onByDefault(rules) {
		syncs = append(syncs, r.SyncsByKind()...)
	}
	source := schema.Source{Rego: main.String()}
	for _, name := range slices.Sorted(maps.Keys(libraries)) {
		source.Libs = append(source.Libs, libraries[name])
	}
	t := rulegen.NewTemplate(p, compact.Kind, compactSchema(rules), source, slices.CompactFunc(syncs, slices.Equal))
	t.Metadata.Annotations[policy.TitleAnnotation] = "All of yurtgate's rules"
	t.Metadata.Annotations["description"] = "Runs the rules that a constraint lists by id, " +
		"at less cost to each request than a constraint for each."
	return t.YAML()
}

// compactSchema makes the rules a map and checks its keys in CEL. Under named properties an unknown id would be dropped in silence.
func compactSchema(rules []*rulesource.Rule) *apiextensionsv1.JSONSchemaProps {
	shared := schemas{}
	entry := schemas{
		compact.Lifted: {Type: "boolean", Description: "Switches the rule off, for break-glass."},
		compact.AuditAction: {
			Type: "string", Enum: actionValues(),
			Description: "The action that `yurtgate audit` reports for the rule, if not the constraint's.",
		},
	}
	var ids []string
	takers := map[string][]string{}
	for _, r := range rules {
		ids = append(ids, r.ID)
		for name, parameter := range r.Parameters() {
			if slices.Contains(compact.SharedParameters, name) {
				shared[name] = parameter
			} else {
				entry[name] = parameter
				takers[name] = append(takers[name], r.ID)
			}
		}
	}
	list := func(ids []string) string { return "['" + strings.Join(ids, "', '") + "']" }
	checks := apiextensionsv1.ValidationRules{{
		Rule:    "self.all(id, id in " + list(ids) + ")",
		Message: "each key must be a rule's id: " + strings.Join(ids, ", "),
	}}
	for _, name := range slices.Sorted(maps.Keys(takers)) {
		if len(takers[name]) < len(ids) {
			checks = append(checks, apiextensionsv1.ValidationRule{
				Rule:    fmt.Sprintf("self.all(id, id in %s || !has(self[id].%s))", list(takers[name]), name),
				Message: fmt.Sprintf("%s is a parameter of %s only", name, strings.Join(takers[name], ", ")),
			})
		}
	}
	for _, r := range rules {
		for _, name := range r.Custom.Required {
			checks = append(checks, apiextensionsv1.ValidationRule{
				Rule:    fmt.Sprintf("!('%s' in self) || has(self['%[1]s'].%s)", r.ID, name),
				Message: fmt.Sprintf("%s needs the parameter %s", r.ID, name),
			})
		}
	}
	shared["rules"] = apiextensionsv1.JSONSchemaProps{
		Type: "object", Description: "The rules to run, by id, each with its own parameters.",
		// A server-side apply that empties a map makes it null.
		Nullable: true,
		// The bound is for CEL's estimate of its cost, and leaves room for the message about a wrong key.
		MaxProperties: new(int64(len(ids) + 3)), XValidations: checks,
		AdditionalProperties: &apiextensionsv1.JSONSchemaPropsOrBool{
			Allows: true,
			Schema: &apiextensionsv1.JSONSchemaProps{Type: "object", Properties: entry},
		},
	}
	return &apiextensionsv1.JSONSchemaProps{Type: "object", Properties: shared}
}

func actionValues() (values []apiextensionsv1.JSON) {
	for _, action := range policy.Actions {
		values = append(values, apiextensionsv1.JSON{Raw: fmt.Appendf(nil, "%q", action)})
	}
	return values
}
