package transition

import (
	"context"
	"errors"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

var errTooCostly = errors.New(
	"its rule exceeds the API server's CEL budget: give the field, and the lists around it, a maxLength or maxItems")

// validate runs the API server's own checks of a new CRD, which compile each rule and estimate its cost.
func validate(ctx context.Context, crd *apiextensionsv1.CustomResourceDefinition) error {
	created := crd.DeepCopy()
	created.ResourceVersion = ""
	created.Status = apiextensionsv1.CustomResourceDefinitionStatus{}
	apiextensionsv1.SetObjectDefaults_CustomResourceDefinition(created)
	var internal apiextensions.CustomResourceDefinition
	err := apiextensionsv1.Convert_v1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(created, &internal, nil)
	if err != nil {
		return err
	}
	if errs := validation.ValidateCustomResourceDefinition(ctx, &internal); len(errs) > 0 {
		return errs[0]
	}
	return nil
}

// whyRefused shortens the API server's objection to a rule.
func whyRefused(err error) error {
	if strings.Contains(err.Error(), "exceeds budget") || strings.Contains(err.Error(), "cost total") {
		return errTooCostly
	}
	if refusal, ok := errors.AsType[*field.Error](err); ok {
		firstLine, _, _ := strings.Cut(refusal.Detail, "\n")
		return errors.New("the API server would refuse its rule: " + firstLine)
	}
	return err
}
