package rulegen

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/open-policy-agent/frameworks/constraint/pkg/client/drivers/rego/schema"
	"go.yaml.in/yaml/v3"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/rulesource"
	"github.com/yurtgate/yurtgate/internal/version"
)

// Template is a ConstraintTemplate. It leaves out the status and defaults that the framework's own type would print.
type Template struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        metav1.ObjectMeta `json:"metadata"`
	Spec            struct {
		CRD struct {
			Spec struct {
				Names struct {
					Kind string `json:"kind"`
				} `json:"names"`
				Validation apiextensionsv1.CustomResourceValidation `json:"validation"`
			} `json:"spec"`
		} `json:"crd"`
		Targets []target `json:"targets"`
	} `json:"spec"`
}

type target struct {
	Target string `json:"target"`
	Code   []code `json:"code"`
}

type code struct {
	Engine string        `json:"engine"`
	Source schema.Source `json:"source"`
}

// NewTemplate puts a template together. syncs are the kinds that its Rego reads from Gatekeeper's cache, each in its versions.
func NewTemplate(
	p *rulesource.Project, kind string, parameters *apiextensionsv1.JSONSchemaProps, source schema.Source, syncs [][]metav1.GroupVersionKind,
) *Template {
	t := &Template{
		TypeMeta: metav1.TypeMeta{APIVersion: "templates.gatekeeper.sh/v1", Kind: "ConstraintTemplate"},
		Metadata: metav1.ObjectMeta{Name: strings.ToLower(kind), Annotations: map[string]string{}},
	}
	t.Spec.CRD.Spec.Names.Kind, t.Spec.CRD.Spec.Validation.OpenAPIV3Schema = kind, parameters
	source.Version = "v1"
	t.Spec.Targets = []target{{Target: "admission.k8s.gatekeeper.sh", Code: []code{{Engine: schema.Name, Source: source}}}}
	if p.IsPack() {
		t.Metadata.Labels = map[string]string{"app.kubernetes.io/part-of": "yurtgate"}
		t.Metadata.Annotations["metadata.gatekeeper.sh/version"] = version.Pack
	}
	var required []string
	for _, kinds := range syncs {
		var versions []string
		for _, kind := range kinds {
			versions = append(versions, kind.Version)
		}
		const format = `[{"groups":[%q],"versions":%s,"kinds":[%q]}]`
		required = append(required, fmt.Sprintf(format, kinds[0].Group, readableJSON(versions), kinds[0].Kind))
	}
	if len(required) > 0 {
		t.Metadata.Annotations[policy.SyncDataAnnotation] = "[" + strings.Join(required, ",") + "]"
	}
	return t
}

// TemplateOf returns a rule's template, with the libraries that it imports.
func TemplateOf(p *rulesource.Project, r *rulesource.Rule) *Template {
	source := schema.Source{Rego: r.Source}
	for _, library := range r.Modules()[:len(r.Imports)] {
		source.Libs = append(source.Libs, library.Source)
	}
	parameters := &apiextensionsv1.JSONSchemaProps{Type: "object", Required: r.Custom.Required, Properties: r.Parameters()}
	t := NewTemplate(p, r.Kind, parameters, source, r.SyncsByKind())

	annotations := t.Metadata.Annotations
	reason, _, _ := strings.Cut(r.Description, "\n\n")
	annotations["description"] = strings.Join(strings.Fields(reason), " ")
	annotations[policy.RuleAnnotation] = r.ID
	annotations[policy.TitleAnnotation] = r.Title
	annotations[policy.SeverityAnnotation] = r.Custom.Severity
	annotations[policy.WayOutAnnotation] = r.Custom.WayOut
	if len(r.Custom.Causes) > 0 {
		annotations[policy.CausesAnnotation] = readableJSON(r.Custom.Causes)
	}
	if r.Custom.AdmissionOnly {
		annotations[policy.AdmissionOnlyAnnotation] = "true"
	}
	needs := r.Custom.Needs
	// Unless a user's rule says which of its checks reads the records, any of them may.
	if !p.IsPack() && r.Imports["record"] != nil {
		needs.State = cmp.Or(needs.State, "what it reads from the pools' records")
	}
	if needs != (policy.Needs{}) {
		annotations[policy.NeedsAnnotation] = readableJSON(needs)
	}
	if r.Custom.AuditOnly {
		annotations[policy.AuditOnlyAnnotation] = "true"
	}
	return t
}

// YAML keeps the Rego line for line, which Kubernetes' own encoder does not do for text with tabs.
func (t *Template) YAML() ([]byte, error) {
	text, err := json.Marshal(t)
	if err != nil {
		return nil, err
	}
	var fields map[string]any
	if err := yaml.Unmarshal(text, &fields); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()
	err = encoder.Encode(fields)
	return out.Bytes(), err
}

// readableJSON keeps a command's angle brackets as they are.
func readableJSON[T any](value T) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // It holds only strings.
	return strings.TrimSpace(text.String())
}
