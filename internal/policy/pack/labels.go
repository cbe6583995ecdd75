package pack

import (
	"encoding/json"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// settleLabel makes all the rules read one key for a label, and returns it: the override,
// else the one that the user's constraints give in a parameter, else "" for OpenYurt's own.
func (p *Pack) settleLabel(parameter, override string) (label string, err error) {
	label = override
	if label == "" {
		label, err = p.chosenLabel(parameter)
		if err != nil || label == "" {
			return "", err
		}
	}
	if faults := validation.IsQualifiedName(label); len(faults) > 0 {
		return "", fmt.Errorf("the %s %q is not a valid label key: %s", parameter, label, strings.Join(faults, "; "))
	}
	for _, c := range p.Constraints {
		if !c.isDefault && (override == "" || !c.Template.IsOurs()) {
			continue
		}
		if !c.Template.Takes(parameter) {
			// A user's rule that lacks it reads no label.
			if !strings.HasPrefix(c.GetKind(), policy.KindPrefix) {
				continue
			}
			return "", c.Origin.Fault(
				fmt.Errorf("its template has no parameter %s: upgrade the templates to this release's, as `yurtgate install` does", parameter))
		}
		if parameters, _, _ := unstructured.NestedFieldNoCopy(c.Object, "spec", "parameters"); parameters == nil {
			unstructured.RemoveNestedField(c.Object, "spec", "parameters")
		}
		if err := unstructured.SetNestedField(c.Object, label, "spec", "parameters", parameter); err != nil {
			return "", c.Origin.Fault(err)
		}
	}
	return label, nil
}

// LacksPoolLabel is true for a constraint that is left reading OpenYurt's own key, where the others read a custom one.
func (p *Pack) LacksPoolLabel(c *Constraint) bool {
	embedded, _ := embeddedPolicy() // Load has read it.
	own, _, _ := unstructured.NestedString(c.Object, "spec", "parameters", "poolLabel")
	return own == "" && c.Template.IsOurs() && c.Template.Takes("poolLabel") && p.PoolLabel != shippedPoolLabel(embedded)
}

// Takes is false for a template whose schema lists parameters, but not this one.
func (t *Template) Takes(parameter string) bool {
	crd := t.Spec.CRD.Spec.Validation
	if crd == nil || crd.OpenAPIV3Schema == nil || len(crd.OpenAPIV3Schema.Properties) == 0 {
		return true
	}
	_, listed := crd.OpenAPIV3Schema.Properties[parameter]
	return listed
}

func (p *Pack) chosenLabel(parameter string) (string, error) {
	var label, setBy string
	for _, c := range p.Constraints {
		switch own, _, _ := unstructured.NestedString(c.Object, "spec", "parameters", parameter); {
		case c.isDefault || !c.Template.IsOurs() || own == "":
		case label == "":
			label = own
			setBy = c.GetName()
		case own != label:
			return "", c.Origin.Fault(fmt.Errorf("its %s is %s, but that of %s is %s", parameter, own, setBy, label))
		}
	}
	return label, nil
}

func shippedPoolLabel(embedded []input.Object) string {
	for _, object := range embedded {
		var constraint struct {
			Spec struct{ Parameters sharedParameters }
		}
		if isConstraint(object) && json.Unmarshal(object.JSON, &constraint) == nil && constraint.Spec.Parameters.PoolLabel != "" {
			return constraint.Spec.Parameters.PoolLabel
		}
	}
	return ""
}
