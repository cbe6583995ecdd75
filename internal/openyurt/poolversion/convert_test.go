package poolversion

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/openyurt/membership"
)

// The list is needed in Go, in the record and in Rego. A field that one of them lacked could be reset unseen.
func TestAllAgreeOnTheFieldsOfV1beta2(t *testing.T) {
	text, err := os.ReadFile("../../../test/testcluster/nodepool-crd.yaml")
	require.NoError(t, err)
	var crd apiextensionsv1.CustomResourceDefinition
	require.NoError(t, yaml.Unmarshal(text, &crd))
	schemas := map[string]map[string]apiextensionsv1.JSONSchemaProps{}
	for _, version := range crd.Spec.Versions {
		schemas[version.Name] = version.Schema.OpenAPIV3Schema.Properties["spec"].Properties
	}
	assert.ElementsMatch(t, slices.Collect(maps.Keys(schemas["v1beta2"])), specFields["v1beta2"], "the CRD")

	rule, err := rego.New(rego.Query("object.keys(data.rules.pool_api_version._kept)"),
		rego.Load([]string{"../../../rego"}, nil)).Eval(t.Context())
	require.NoError(t, err)
	require.Len(t, rule, 1)
	assert.ElementsMatch(t, sinceV1beta2, rule[0].Expressions[0].Value, "the rule")

	examples := map[string]string{"boolean": `true`, "string": `"a"`, "integer": `3`, "object": `{"a":"b"}`, "array": `[{"group":"a"}]`}
	for _, field := range sinceV1beta2 {
		entry := `"` + field + `":` + examples[schemas["v1beta2"][field].Type]
		var pool unstructured.Unstructured
		require.NoError(t, pool.UnmarshalJSON([]byte(`{"kind":"NodePool","spec":{`+entry+`}}`)))
		facts, err := membership.FactsOf(&pool)
		require.NoError(t, err)
		record, err := json.Marshal(facts)
		require.NoError(t, err)
		assert.Contains(t, string(record), entry, "the record")
	}
}
