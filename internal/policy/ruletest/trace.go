package ruletest

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/yurtgate/yurtgate/internal/policy/fixture"
	"github.com/yurtgate/yurtgate/internal/policy/rulesource"
)

// regoInput is what Gatekeeper hands to a rule.
type regoInput struct {
	Review     *admissionv1.AdmissionRequest `json:"review"`
	Parameters json.RawMessage               `json:"parameters,omitempty"`
}

// tracerOf returns a function that runs a case on the rule's own files, only to see which lines it reaches:
// Gatekeeper's framework rewrites a template's Rego, and takes no tracer.
func (run runner) tracerOf(rule *rulesource.Rule) (func(context.Context, fixture.Case) error, error) {
	compiler, err := rulesource.Compile(rule.Modules())
	return func(ctx context.Context, c fixture.Case) error {
		var constraint struct{ Spec regoInput }
		if err := json.Unmarshal(c.Constraint, &constraint); err != nil {
			return err
		}
		data, err := inventoryOf(slices.Concat(c.Records, c.Inventory))
		if err != nil {
			return err
		}
		_, err = rego.New(
			rego.Compiler(compiler), rego.Query(rule.Syntax.Package.Path.String()+".violation"), rego.QueryTracer(run.cover),
			rego.Input(regoInput{Review: c.Review(), Parameters: constraint.Spec.Parameters}), rego.Store(inmem.NewFromObject(data)),
		).Eval(ctx)
		return err
	}, err
}

// inventoryOf lays objects out as Gatekeeper's cache does.
func inventoryOf(objects [][]byte) (map[string]any, error) {
	data := map[string]any{}
	for _, text := range objects {
		var u unstructured.Unstructured
		if err := u.UnmarshalJSON(text); err != nil {
			return nil, err
		}
		path := []string{"inventory", "cluster"}
		if u.GetNamespace() != "" {
			path = []string{"inventory", "namespace", u.GetNamespace()}
		}
		if err := unstructured.SetNestedField(data, u.Object, append(path, u.GetAPIVersion(), u.GetKind(), u.GetName())...); err != nil {
			return nil, err
		}
	}
	return data, nil
}
