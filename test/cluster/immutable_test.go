package cluster_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/immutable"
	"github.com/yurtgate/yurtgate/internal/immutable/generate"
	"github.com/yurtgate/yurtgate/internal/immutable/immutabletest"
)

// The same kind stands in two API groups, so that each guard gives its verdict alone.
const (
	constraintGroup = "constraint.example.com"
	celGroup        = "cel.example.com"
)

func manifestOf(t testing.TB, text []byte) *unstructured.Unstructured {
	var object unstructured.Unstructured
	require.NoError(t, yaml.Unmarshal(text, &object))
	return &object
}

func generatedFor(t *testing.T, source immutable.Source, asCRD bool) *unstructured.Unstructured {
	result, err := generate.Run(t.Context(), []immutable.Source{source}, generate.Options{AsCRD: asCRD, EnforcementAction: "deny"})
	require.NoError(t, err)
	require.False(t, result.Incomplete, result.Notes)
	return manifestOf(t, result.YAML)
}

func widgetIn(group string, spec any) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": group + "/v1", "kind": "Widget", "metadata": map[string]any{"generateName": "w-"}, "spec": spec,
	}}
}

// awaitWidgetsGuarded waits until the group is served and a change in it is refused.
func awaitWidgetsGuarded(t *testing.T, group string) {
	probe := widgetIn(group, map[string]any{"image": "a"})
	eventually(t, func(c *assert.CollectT) { require.NoError(c, admin.Create(background, probe)) })
	eventually(t, func(c *assert.CollectT) {
		require.ErrorContains(c, patch(admin, probe, `{spec: {image: b}}`, client.DryRunAll), "spec.image")
	})
}

// editWidget sends a new spec, and checks that a refusal is of the expected kind and stores nothing.
func editWidget(t *testing.T, widget *unstructured.Unstructured, spec any, isRefusal func(error) bool) (admitted bool) {
	edited := widget.DeepCopy()
	edited.Object["spec"] = spec
	err := admin.Update(background, edited)
	if err == nil {
		*widget = *edited
		return true
	}
	require.True(t, isRefusal(err), err)
	require.NotRegexp(t, `is\simmutable|immutable\sfield`, err.Error())
	require.Equal(t, widget, get(t, widget))
	return false
}

func TestConstraintAndCELGiveTheSameVerdicts(t *testing.T) {
	t.Parallel()
	source := immutabletest.Widget(t, constraintGroup)
	create(t, source.CRD.DeepCopy())
	create(t, generatedFor(t, source, false))
	create(t, generatedFor(t, immutabletest.Widget(t, celGroup), true))
	awaitWidgetsGuarded(t, constraintGroup)
	awaitWidgetsGuarded(t, celGroup)

	// A fixed field keeps its first value for good, so the edits are spread over many objects.
	const widgets, editsEach = 50, 10
	editor, admitted := immutabletest.NewEditor(source, 7), 0
	for range widgets {
		spec := editor.Spec()
		byConstraint, byCEL := widgetIn(constraintGroup, spec), widgetIn(celGroup, spec)
		require.NoError(t, admin.Create(background, byConstraint))
		require.NoError(t, admin.Create(background, byCEL))
		for range editsEach {
			edited := editor.Edit(spec)
			verdict := editWidget(t, byConstraint, edited, apierrors.IsForbidden)
			require.Equal(t, verdict, editWidget(t, byCEL, edited, apierrors.IsInvalid), "from %v\nto   %v", spec, edited)
			if verdict {
				spec = edited
				admitted++
			}
		}
	}
	t.Logf("%d of %d edits admitted", admitted, widgets*editsEach)
	assert.InDelta(t, 0.5, float64(admitted)/(widgets*editsEach), 0.25, "both verdicts are common")
}

func TestABadImmutableFieldsConstraintIsRefusedOnApply(t *testing.T) {
	t.Parallel()
	apply := func(parameters string) error {
		return admin.Create(background, manifestOf(t, []byte(`
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgateImmutableFields
metadata: {name: tried}
spec:
  match: {kinds: [{apiGroups: [example.com], kinds: [Widget]}]}
  parameters: `+parameters)), client.DryRunAll)
	}
	require.NoError(t, apply(`{fields: [{path: "spec.disks[name=*].size", mode: setOnce}]}`))
	for parameters, want := range map[string]string{
		`{}`:                        "spec.parameters.fields: Required",
		`{fields: []}`:              "at least 1 items",
		`{fields: [{mode: fixed}]}`: "path: Required",
		`{fields: [{path: spec.a, mode: frozen}]}`:   `Unsupported value: "frozen"`,
		`{fields: [{path: spec.a, compare: loose}]}`: `Unsupported value: "loose"`,
		`{fields: [{path: "spec.disks[0]"}]}`:        "should match",
	} {
		require.ErrorContains(t, apply(parameters), want, parameters)
	}
}
