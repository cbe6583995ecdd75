package transition_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/immutable"
	"github.com/yurtgate/yurtgate/internal/immutable/transition"
)

const alreadyGuarded = `
metadata: {name: disks.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Disk, plural: disks}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-validations: [{rule: "!has(oldSelf.x) || has(self.x)"}]
        properties:
          x: {%s, x-kubernetes-validations: [{rule: self == oldSelf}]}
`

func TestAnOldRuleDoesNotOverruleLooserOptions(t *testing.T) {
	const text, list = "type: string, maxLength: 9", "type: array, maxItems: 9, items: {type: string, maxLength: 9}"
	for _, test := range []struct {
		field, schema string
		old, now      object
		removed       int
	}{
		{"x,compare=quantity", text, object{"x": "1Ti"}, object{"x": "1024Gi"}, 1},
		{"x,compare=set", list, object{"x": []any{"a", "b"}}, object{"x": []any{"b", "a"}}, 1},
		{"x,mode=appendOnly", list, object{"x": []any{"a"}}, object{"x": []any{"a", "b"}}, 1},
		{"x,mode=setOnce,emptyIsAbsent=true", text, object{"x": ""}, object{"x": "a"}, 2},
		{"x,default=a", text, object{"x": "a"}, object{}, 1},
		{"x,mode=setOnce", text, object{}, object{"x": "a"}, 0},
	} {
		t.Run(test.field, func(t *testing.T) {
			var source apiextensionsv1.CustomResourceDefinition
			require.NoError(t, yaml.UnmarshalStrict(fmt.Appendf(nil, alreadyGuarded, test.schema), &source))
			field, err := immutable.ParseField(test.field)
			require.NoError(t, err)
			target, err := immutable.NewTarget(immutable.Source{CRD: &source}, []immutable.Field{field})
			require.NoError(t, err)
			crd, notes, err := transition.AddRules(t.Context(), target)
			require.NoError(t, err)

			assert.Empty(t, celRefusals(t, crd)(test.old, test.now))
			root := crd.Spec.Versions[0].Schema.OpenAPIV3Schema
			assert.Len(t, append(root.XValidations, root.Properties["x"].XValidations...), 3-test.removed)
			assert.Equal(t, test.removed, strings.Count(fmt.Sprint(notes), "is removed"), notes)
		})
	}
}
