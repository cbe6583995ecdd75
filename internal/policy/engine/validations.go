package engine

import (
	"context"

	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/yurtgate/yurtgate/internal/policy/pack"
)

// validateParameters runs the CEL rules of a template's schema on a constraint. The API server does, and the framework does not.
func validateParameters(ctx context.Context, c *pack.Constraint) error {
	validation := c.Template.Spec.CRD.Spec.Validation
	parameters, _, _ := unstructured.NestedFieldNoCopy(c.Object, "spec", "parameters")
	if validation == nil || validation.OpenAPIV3Schema == nil || parameters == nil {
		return nil
	}
	structural, err := structuralschema.NewStructural(validation.OpenAPIV3Schema)
	if err != nil {
		return err
	}
	validator := cel.NewValidator(structural, false, celconfig.PerCallLimit)
	faults, _ := validator.Validate(ctx, field.NewPath("spec", "parameters"), structural, parameters, nil, celconfig.RuntimeCELCostBudget)
	return faults.ToAggregate()
}
