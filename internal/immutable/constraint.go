package immutable

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
)

// Constraint is an object of kind YurtgateImmutableFields.
type Constraint struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        metav1.ObjectMeta `json:"metadata"`
	Spec            struct {
		EnforcementAction string `json:"enforcementAction"`
		Match             struct {
			Kinds []kinds `json:"kinds"`
		} `json:"match"`
		Parameters struct {
			Fields           []Field `json:"fields"`
			ClusterAPIDryRun bool    `json:"clusterAPIDryRun,omitempty"`
		} `json:"parameters"`
	} `json:"spec"`
}

type kinds struct {
	APIGroups []string `json:"apiGroups"`
	Kinds     []string `json:"kinds"`
}

// Constraint gives the constraint that guards the target's fields, and what it cannot guard.
func (t Target) Constraint(enforcementAction string) (Constraint, []Note) {
	var c Constraint
	c.APIVersion, c.Kind = "constraints.gatekeeper.sh/v1beta1", "YurtgateImmutableFields"
	c.Metadata.Name = constraintName(t.CRD)
	c.Spec.EnforcementAction = enforcementAction
	c.Spec.Match.Kinds = []kinds{{APIGroups: []string{t.CRD.Spec.Group}, Kinds: []string{t.CRD.Spec.Names.Kind}}}
	c.Spec.Parameters.ClusterAPIDryRun = t.ClusterAPIDryRun

	var notes []Note
	for _, field := range t.Fields {
		if !field.HasDefault() {
			var why string
			field.Default, why = t.schemaDefault(field)
			if why != "" {
				notes = append(notes, Note{Path: field.Path, Text: "the schema's default is not carried over, because " + why})
			}
		}
		c.Spec.Parameters.Fields = append(c.Spec.Parameters.Fields, field)
		if subresource := subresourceOf(t.CRD, field.Path); subresource != "" {
			notes = append(notes, Note{Path: field.Path, Text: fmt.Sprintf(
				"Gatekeeper's own webhook does not see writes through %s/%s; -o crd guards those too", t.CRD.Spec.Names.Plural, subresource)})
		}
	}
	return c, notes
}

// schemaDefault gives the value that the API server puts in, so that a manifest may leave it out, or says why it cannot be used.
func (t Target) schemaDefault(field Field) (value json.RawMessage, whyNot string) {
	var defaults []string
	for _, node := range nodesAt(t.CRD, field.Path) {
		defaults = append(defaults, string(cmp.Or(node.Default, &apiextensionsv1.JSON{}).Raw))
	}
	defaults = slices.Compact(defaults)
	switch isFixed := cmp.Or(field.Mode, Fixed) == Fixed; {
	case len(defaults) > 1:
		return nil, "the served versions differ in it"
	case len(defaults) == 0 || defaults[0] == "" || field.EmptyIsAbsent && defaults[0] == `""`:
		return nil, ""
	case !isFixed && (field.EmptyIsAbsent || mayLack(t.CRD, field.Path[:len(field.Path)-1], 1)):
		return nil, "the field can be unset all the same, and could then never be set"
	}
	return json.RawMessage(defaults[0]), ""
}

// constraintName keeps within Gatekeeper's 63 characters.
func constraintName(crd *apiextensionsv1.CustomResourceDefinition) string {
	name := strings.ToLower(crd.Spec.Names.Kind) + "." + crd.Spec.Group
	if len(name) <= validation.DNS1123LabelMaxLength {
		return name
	}
	hash := sha256.Sum256([]byte(name))
	suffix := fmt.Sprintf("-%x", hash[:4])
	return strings.TrimRight(name[:validation.DNS1123LabelMaxLength-len(suffix)], ".-") + suffix
}

// subresourceOf names the subresource that can write a field, if there is one.
func subresourceOf(crd *apiextensionsv1.CustomResourceDefinition, path Path) string {
	for _, version := range ServedVersions(crd) {
		switch sub := version.Subresources; {
		case sub == nil:
		case sub.Status != nil && path[0].Key == "status":
			return "status"
		case sub.Scale != nil && strings.HasPrefix(sub.Scale.SpecReplicasPath+".", "."+path.String()+"."):
			return "scale"
		}
	}
	return ""
}
