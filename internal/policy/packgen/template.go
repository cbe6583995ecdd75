package packgen

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/open-policy-agent/frameworks/constraint/pkg/client/drivers/rego/schema"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/version"
)

// constraintTemplate leaves out the status and defaults that the framework's own type would print.
type constraintTemplate struct {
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

func (r *rule) template() ([]byte, error) {
	t := constraintTemplate{
		TypeMeta: metav1.TypeMeta{APIVersion: "templates.gatekeeper.sh/v1", Kind: "ConstraintTemplate"},
		Metadata: metav1.ObjectMeta{
			Name:        strings.ToLower(r.Kind()),
			Labels:      map[string]string{"app.kubernetes.io/part-of": "yurtgate"},
			Annotations: r.annotations(),
		},
	}
	t.Spec.CRD.Spec.Names.Kind = r.Kind()
	t.Spec.CRD.Spec.Validation.OpenAPIV3Schema = &apiextensionsv1.JSONSchemaProps{
		Type: "object", Required: r.Custom.Required, Properties: r.Parameters(),
	}
	source := schema.Source{Version: "v1", Rego: r.Source}
	for _, name := range slices.Sorted(maps.Keys(r.Libs)) {
		source.Libs = append(source.Libs, r.Libs[name].Source)
	}
	t.Spec.Targets = []target{{Target: "admission.k8s.gatekeeper.sh", Code: []code{{Engine: schema.Name, Source: source}}}}

	text, err := yaml.Marshal(t)
	return append(yamlHeader("rego/"+r.ID), text...), err
}

func (r *rule) annotations() map[string]string {
	reason, _, _ := strings.Cut(r.Description, "\n\n")
	annotations := map[string]string{
		"description":                    strings.Join(strings.Fields(reason), " "),
		"metadata.gatekeeper.sh/version": version.Pack,
		policy.TitleAnnotation:           r.Title,
		policy.SeverityAnnotation:        r.Custom.Severity,
		policy.CausesAnnotation:          r.causesText(),
		policy.WayOutAnnotation:          r.Custom.WayOut,
	}
	if r.Custom.AdmissionOnly {
		annotations[policy.AdmissionOnlyAnnotation] = "true"
	}
	if r.ReadsRecords() {
		annotations[policy.SyncDataAnnotation] = fmt.Sprintf(`[[{"groups":[%q],"versions":[%q],"kinds":[%q]}]]`,
			v1alpha1.GroupVersion.Group, v1alpha1.GroupVersion.Version, v1alpha1.Kind)
	}
	return annotations
}
