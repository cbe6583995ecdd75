package search_test

import (
	"context"
	"os"
	"slices"

	"github.com/open-policy-agent/frameworks/constraint/pkg/apis"
	"github.com/open-policy-agent/frameworks/constraint/pkg/client"
	"github.com/open-policy-agent/frameworks/constraint/pkg/client/drivers/rego"
	"github.com/open-policy-agent/frameworks/constraint/pkg/types"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/gator/reader"
	mutationtypes "github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/types"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/target"
	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/compact"
	"github.com/yurtgate/yurtgate/internal/policy/engine"
)

// compactForm runs the shipped compact template and its denying constraint in the stock framework, since our engine would unfold them.
type compactForm struct{ framework *client.Client }

func newCompactForm() *compactForm {
	scheme, root := runtime.NewScheme(), os.DirFS("../..")
	must(0, apis.AddToScheme(scheme))
	framework := must(client.NewClient(
		client.Targets(&target.K8sValidationTarget{}), client.Driver(must(rego.New())), client.EnforcementPoints(engine.Admission)))
	must(framework.AddTemplate(context.Background(), must(reader.ReadTemplate(scheme, root, compact.TemplateFile))))
	for _, constraint := range must(reader.ReadUnstructureds(must(os.ReadFile("../../deploy/compact/deny/constraints.yaml")))) {
		if constraint.GetName() == compact.Name(policy.Deny) {
			must(framework.AddConstraint(context.Background(), constraint))
		}
	}
	return &compactForm{framework}
}

func (f *compactForm) refuses(request *admissionv1.AdmissionRequest, records []v1alpha1.NodePoolMembership) bool {
	for _, record := range records {
		fields := must(runtime.DefaultUnstructuredConverter.ToUnstructured(&record))
		must(f.framework.AddData(context.Background(), &unstructured.Unstructured{Object: fields}))
	}
	review := &target.AugmentedReview{AdmissionRequest: request, Source: mutationtypes.SourceTypeOriginal}
	return slices.ContainsFunc(must(f.framework.Review(context.Background(), review)).Results(), func(result *types.Result) bool {
		return result.EnforcementAction == string(policy.Deny)
	})
}
