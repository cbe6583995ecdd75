package pack

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/frameworks/constraint/pkg/apis"
	"github.com/open-policy-agent/frameworks/constraint/pkg/core/templates"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/gator/reader"
	"github.com/open-policy-agent/opa/v1/ast"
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
	Needs   policy.Needs
	// Rule is its id, if IsOurs.
	Rule string

	causes      []policy.Cause
	isAuditOnly bool
	lookups     func() []ast.Ref
}

// Kind is the kind of the template's constraints.
func (t *Template) Kind() string {
	return t.Spec.CRD.Spec.Names.Kind
}

// IsOurs reports whether this is one of yurtgate's rules, of whatever release, or one that `yurtgate rule build` wrote.
func (t *Template) IsOurs() bool {
	return strings.HasPrefix(t.Kind(), policy.KindPrefix) || t.Annotations[policy.RuleAnnotation] != ""
}

func (t *Template) needsParameters() bool {
	validation := t.Spec.CRD.Spec.Validation
	return t.IsOurs() && validation != nil && validation.OpenAPIV3Schema != nil && len(validation.OpenAPIV3Schema.Required) > 0
}

// IsOurTemplate reports whether an object is the template of a yurtgate rule.
func IsOurTemplate(object input.Object) bool {
	return isTemplate(object) && strings.HasPrefix(object.Name, strings.ToLower(policy.KindPrefix))
}

func isTemplate(object input.Object) bool {
	return object.Kind == "ConstraintTemplate" && object.GVK().Group == "templates.gatekeeper.sh"
}

func loadTemplates(embedded, others []input.Object) (map[string]*Template, error) {
	scheme := runtime.NewScheme()
	if err := apis.AddToScheme(scheme); err != nil {
		return nil, err
	}
	byKind := map[string]*Template{}
	shipped := map[string][]templates.Target{}
	for i, object := range slices.Concat(embedded, others) {
		if !isTemplate(object) {
			continue
		}
		u, err := object.Unstructured()
		if err != nil {
			return nil, err
		}
		template := &Template{Origin: object}
		template.lookups = sync.OnceValue(template.findLookups)
		if template.ConstraintTemplate, err = reader.ToTemplate(scheme, u); err != nil {
			return nil, object.Fault(err)
		}
		if err := template.readFacts(byKind[template.Kind()]); err != nil {
			return nil, object.Fault(err)
		}
		if i < len(embedded) {
			shipped[template.Kind()] = template.Spec.Targets
		}
		template.Shipped = len(template.Spec.Targets) > 0 && reflect.DeepEqual(shipped[template.Kind()], template.Spec.Targets)
		byKind[template.Kind()] = template
	}
	return byKind, nil
}

// readFacts decodes the annotations. An earlier release's template lacks some, and takes those of the one that it replaces.
func (t *Template) readFacts(replaced *Template) error {
	if replaced != nil && t.IsOurs() && t.Annotations[policy.RuleAnnotation] == "" {
		t.Rule = replaced.Rule
		t.causes = replaced.causes
		t.Needs = replaced.Needs
		t.isAuditOnly = replaced.isAuditOnly
	}
	t.Rule = cmp.Or(t.Annotations[policy.RuleAnnotation], t.Rule)
	t.isAuditOnly = t.isAuditOnly || t.Annotations[policy.AuditOnlyAnnotation] == "true"
	return errors.Join(decodeAnnotation(t, policy.CausesAnnotation, &t.causes), decodeAnnotation(t, policy.NeedsAnnotation, &t.Needs))
}

func decodeAnnotation[T any](t *Template, key string, into *T) error {
	if t.Annotations[key] == "" {
		return nil
	}
	var value T
	if err := json.Unmarshal([]byte(t.Annotations[key]), &value); err != nil {
		return fmt.Errorf("annotation %s: %w", key, err)
	}
	*into = value
	return nil
}
