package transition_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/yurtgate/yurtgate/internal/immutable"
	"github.com/yurtgate/yurtgate/internal/immutable/immutabletest"
	"github.com/yurtgate/yurtgate/internal/immutable/transition"
)

type object = map[string]any

// celRefusals gives the API server's messages for an update.
func celRefusals(t *testing.T, crd *apiextensionsv1.CustomResourceDefinition) func(old, now object) []string {
	var internal apiextensions.JSONSchemaProps
	require.NoError(t,
		apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(crd.Spec.Versions[0].Schema.OpenAPIV3Schema, &internal, nil))
	structural, err := schema.NewStructural(&internal)
	require.NoError(t, err)
	validator := cel.NewValidator(structural, true, celconfig.PerCallLimit)
	return func(old, now object) (messages []string) {
		errs, _ := validator.Validate(t.Context(), nil, structural, now, old, celconfig.RuntimeCELCostBudget)
		for _, err := range errs {
			require.True(t, strings.HasSuffix(err.Detail, "(yurtgate)"), "the rule failed to run: %v", err)
			messages = append(messages, err.Detail)
		}
		return messages
	}
}

func TestCELAndRegoRefuseTheSameEdits(t *testing.T) {
	source := immutabletest.Widget(t, "example.com")
	target, err := immutable.NewTarget(source, nil)
	require.NoError(t, err)
	crd, notes, err := transition.AddRules(t.Context(), target)
	require.NoError(t, err)
	for _, note := range notes {
		require.Contains(t, note.Text, "needs Kubernetes 1.33", note.Path)
	}
	refusals := celRefusals(t, crd)

	template, err := rego.New(
		rego.Query("count(data.rules.immutable_fields.violation)"),
		rego.Load([]string{"../../../rego/lib", "../../../rego/immutable-fields/rule.rego"}, nil),
	).PrepareForEval(t.Context())
	require.NoError(t, err)
	constraint, _ := target.Constraint("deny")

	const edits = 1000
	editor, refusedBy, admitted := immutabletest.NewEditor(source, 1), map[string]bool{}, 0
	for i := range edits {
		spec := editor.Spec()
		old, now := object{"metadata": object{"name": "w"}, "spec": spec}, object{"metadata": object{"name": "w"}, "spec": editor.Edit(spec)}
		if i%20 == 0 {
			delete([]object{old, now}[i/20%2], "spec")
		}
		results, err := template.Eval(t.Context(), rego.EvalInput(object{
			"parameters": constraint.Spec.Parameters,
			"review":     object{"operation": "UPDATE", "kind": object{"kind": "Widget"}, "oldObject": old, "object": now},
		}))
		require.NoError(t, err)
		violations, err := results[0].Expressions[0].Value.(json.Number).Int64()
		require.NoError(t, err)

		messages := refusals(old, now)
		require.Len(t, messages, int(violations), "from %v\nto   %v", old, now)
		for _, message := range messages {
			refusedBy[message] = true
		}
		if violations == 0 {
			admitted++
		}
	}
	assert.Len(t, refusedBy, len(target.Fields), "every rule refuses something")
	assert.Greater(t, admitted, edits/4)
}
