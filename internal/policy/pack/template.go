package pack

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/open-policy-agent/frameworks/constraint/pkg/apis"
	"github.com/open-policy-agent/frameworks/constraint/pkg/core/templates"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/gator/reader"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// Template is a ConstraintTemplate and where it came from.
type Template struct {
	*templates.ConstraintTemplate
	Origin input.Object
	// Shipped is true if its code is the embedded template's, to the letter.
	Shipped bool

	causes []policy.Cause
}

// Kind is the kind of the template's constraints.
func (t *Template) Kind() string {
	return t.Spec.CRD.Spec.Names.Kind
}

// IsOurs reports whether this is a yurtgate rule, of whatever release.
func (t *Template) IsOurs() bool {
	return strings.HasPrefix(t.Kind(), KindPrefix)
}

func (t *Template) needsParameters() bool {
	validation := t.Spec.CRD.Spec.Validation
	return t.IsOurs() && validation != nil && validation.OpenAPIV3Schema != nil && len(validation.OpenAPIV3Schema.Required) > 0
}

// IsOurTemplate reports whether an object is the template of a yurtgate rule.
func IsOurTemplate(object input.Object) bool {
	return isTemplate(object) && strings.HasPrefix(object.Name, strings.ToLower(KindPrefix))
}

func isTemplate(object input.Object) bool {
	return object.Kind == "ConstraintTemplate" && object.GVK().Group == "templates.gatekeeper.sh"
}

func loadTemplates(embedded, others []input.Object) (map[string]*Template, error) {
	scheme := runtime.NewScheme()
	if err := apis.AddToScheme(scheme); err != nil {
		return nil, err
	}
	byKind, shipped := map[string]*Template{}, map[string][]templates.Target{}
	for i, object := range slices.Concat(embedded, others) {
		if !isTemplate(object) {
			continue
		}
		u, err := object.Unstructured()
		if err != nil {
			return nil, err
		}
		template := &Template{Origin: object}
		if template.ConstraintTemplate, err = reader.ToTemplate(scheme, u); err != nil {
			return nil, object.Fault(err)
		}
		if text := template.Annotations[policy.CausesAnnotation]; text != "" {
			if err := json.Unmarshal([]byte(text), &template.causes); err != nil {
				return nil, object.Fault(fmt.Errorf("annotation %s: %w", policy.CausesAnnotation, err))
			}
		} else if earlier := byKind[template.Kind()]; earlier != nil && template.IsOurs() {
			// An earlier release's template has the same causes, and only one way out for them all.
			template.causes = earlier.causes
		}
		if i < len(embedded) {
			shipped[template.Kind()] = template.Spec.Targets
		}
		template.Shipped = len(template.Spec.Targets) > 0 && reflect.DeepEqual(shipped[template.Kind()], template.Spec.Targets)
		byKind[template.Kind()] = template
	}
	return byKind, nil
}
