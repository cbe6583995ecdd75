package harness_test

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/google/cel-go/cel"
	templatesv1 "github.com/open-policy-agent/frameworks/constraint/pkg/apis/templates/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	lua "github.com/yuin/gopher-lua"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/yurtgate/yurtgate/internal/source/input"
)

func decodeExample[T any](t *testing.T, file string) (first T) {
	t.Helper()
	text, err := os.ReadFile(root + "/examples/repository/" + file)
	require.NoError(t, err)
	objects, err := input.Reader{}.Parse(file, bytes.NewReader(text))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(objects[0].JSON, &first))
	return first
}

func toLua(state *lua.LState, value any) lua.LValue {
	table := state.NewTable()
	switch value := value.(type) {
	case map[string]any:
		for key, item := range value {
			table.RawSetString(key, toLua(state, item))
		}
	case []any:
		for _, item := range value {
			table.Append(toLua(state, item))
		}
	case string:
		return lua.LString(value)
	case int64:
		return lua.LNumber(value)
	case bool:
		return lua.LBool(value)
	}
	return table
}

// argoHealth runs the script in the interpreter that Argo CD embeds.
func argoHealth(t *testing.T, object map[string]any) string {
	t.Helper()
	script := decodeExample[corev1.ConfigMap](t,
		"argocd/argocd-cm.yaml").Data["resource.customizations.health.templates.gatekeeper.sh_ConstraintTemplate"]
	state := lua.NewState()
	defer state.Close()
	state.SetGlobal("obj", toLua(state, object))
	require.NoError(t, state.DoString(script))
	return state.GetField(state.Get(-1), "status").String()
}

// fluxHealth asks the expressions in Flux's order, and answers in Argo CD's words.
func fluxHealth(t *testing.T, object map[string]any) string {
	t.Helper()
	expressions := decodeExample[struct {
		Spec struct {
			HealthCheckExprs []struct{ Failed, Current string }
		}
	}](t, "flux/yurtgate.yaml").Spec.HealthCheckExprs[0]
	env, err := cel.NewEnv()
	require.NoError(t, err)
	for _, step := range [][2]string{{expressions.Failed, "Degraded"}, {expressions.Current, "Healthy"}} {
		parsed, issues := env.Parse(step[0])
		require.NoError(t, issues.Err())
		program, err := env.Program(parsed)
		require.NoError(t, err)
		holds, _, err := program.Eval(object)
		require.NoError(t, err)
		if holds.Value() == true {
			return step[1]
		}
	}
	return "Progressing"
}

func TestGitOpsHealthChecksReadEveryPod(t *testing.T) {
	type pods = []templatesv1.ByPodStatus
	loaded := templatesv1.ByPodStatus{ID: "audit", ObservedGeneration: 2}
	broken := []templatesv1.CreateCRDError{{Code: "ingest_error", Message: "undefined function"}}
	for name, c := range map[string]struct {
		status templatesv1.ConstraintTemplateStatus
		want   string
	}{
		"just applied": {want: "Progressing"},
		"no CRD yet":   {templatesv1.ConstraintTemplateStatus{ByPod: pods{loaded}}, "Progressing"},
		"loaded":       {templatesv1.ConstraintTemplateStatus{Created: true, ByPod: pods{loaded}}, "Healthy"},
		"a broken update": {templatesv1.ConstraintTemplateStatus{
			Created: true, ByPod: pods{loaded, {ID: "webhook", ObservedGeneration: 2, Errors: broken}},
		}, "Degraded"},
		"a repair not yet loaded": {templatesv1.ConstraintTemplateStatus{
			Created: true, ByPod: pods{loaded, {ID: "webhook", ObservedGeneration: 1, Errors: broken}},
		}, "Progressing"},
	} {
		object, err := runtime.DefaultUnstructuredConverter.ToUnstructured(
			&templatesv1.ConstraintTemplate{ObjectMeta: metav1.ObjectMeta{Generation: 2}, Status: c.status})
		require.NoError(t, err)
		assert.Equal(t, c.want, argoHealth(t, object), "Argo CD: "+name)
		assert.Equal(t, c.want, fluxHealth(t, object), "Flux: "+name)
	}
}
