package engine

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

const endless = `
{apiVersion: templates.gatekeeper.sh/v1, kind: ConstraintTemplate, metadata: {name: endless}, spec: {crd: {spec: {names: {kind: Endless}}},
  targets: [{target: admission.k8s.gatekeeper.sh,
    rego: 'package p violation[{"msg": "No."}] { r := numbers.range(1, 9999); r[_] + r[_] + r[_] < 0 }'}]}}
---
{apiVersion: constraints.gatekeeper.sh/v1beta1, kind: Endless, metadata: {name: endless}}
`

func TestATemplateThatNeverEndsIsStoppedAndNamed(t *testing.T) {
	objects, err := input.Reader{}.Parse("p.yaml", strings.NewReader(endless))
	require.NoError(t, err)
	p, err := pack.Load(pack.Options{Policy: objects})
	require.NoError(t, err)
	e, err := New(t.Context(), p, Audit)
	require.NoError(t, err)
	request := &admissionv1.AdmissionRequest{Kind: metav1.GroupVersionKind{Version: "v1", Kind: "Node"}, Name: "n"}
	request.Object.Raw = []byte(`{"apiVersion":"v1","kind":"Node","metadata":{"name":"n"}}`)

	ctx, interrupt := context.WithCancel(t.Context())
	defer time.AfterFunc(100*time.Millisecond, interrupt).Stop()
	_, err = e.Review(ctx, request)
	require.ErrorIs(t, err, context.Canceled)
	require.NotContains(t, err.Error(), "node-", "none of the shipped rules is to blame")

	defer func(was time.Duration) { deadline = was }(deadline)
	deadline = 50 * time.Millisecond
	_, err = e.Review(t.Context(), request)
	require.ErrorContains(t, err, "p.yaml:2: ConstraintTemplate endless: it gave no answer within 50ms")
}
