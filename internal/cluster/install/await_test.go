package install

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/yaml"
)

// A Gatekeeper whose webhooks all fail open shows that it is down only by its silence.
func TestOnlyATrialDoesWithoutASilentGatekeeper(t *testing.T) {
	objectOf := func(text string) object {
		var parsed unstructured.Unstructured
		require.NoError(t, yaml.Unmarshal([]byte(text), &parsed))
		return &parsed
	}
	const (
		loaded   = "operations: [webhook], observedGeneration: 2"
		behind   = "operations: [webhook], observedGeneration: 1"
		rejected = loaded + ", errors: [{message: broken}]"
	)
	for name, test := range map[string]struct {
		isTrial, hasSecondPod    bool
		report, warning, failure string
	}{
		"loaded":            {isTrial: true, report: loaded},
		"a trial, silent":   {isTrial: true, report: behind, warning: "as pod p runs an earlier revision of t"},
		"a trial, rejected": {isTrial: true, report: rejected, failure: "Gatekeeper rejects t on pod p: broken"},
		"deny, silent":      {report: behind, failure: "check that Gatekeeper runs"},
		"only the audit":    {report: "operations: [audit], observedGeneration: 2", failure: "no pod that serves admission has loaded t"},
		"one of two":        {report: loaded, hasSecondPod: true, failure: "pod q has not loaded t"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// The copy in byPod is out of date in every case.
			template := objectOf(`{apiVersion: templates.gatekeeper.sh/v1, kind: ConstraintTemplate,
  metadata: {name: t, uid: u, generation: 2}, status: {byPod: [{id: p, observedGeneration: 0}]}}`)
			status := objectOf(`{apiVersion: status.gatekeeper.sh/v1beta1, kind: ConstraintTemplatePodStatus,
  metadata: {name: p-t, namespace: gatekeeper-system}, status: {id: p, templateUID: u, ` + test.report + `}}`)
			scheme := runtime.NewScheme()
			require.NoError(t, corev1.AddToScheme(scheme))
			api := fake.NewClientBuilder().WithScheme(scheme).WithObjects(template, status)
			// There is no Service, as for a Gatekeeper outside the cluster.
			if test.hasSecondPod {
				api.WithObjects(objectOf(`{apiVersion: status.gatekeeper.sh/v1beta1, kind: ConstraintTemplatePodStatus,
  metadata: {name: q-other, namespace: gatekeeper-system}, status: {id: q, templateUID: other, ` + loaded + `}}`))
			}
			var progress strings.Builder
			c := &cluster{client: api.Build(), progress: &progress, isTrial: test.isTrial}
			// The first look decides, and happens however soon the context ends.
			ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
			defer cancel()

			if err := c.awaitGatekeeper(ctx, []object{template}); test.failure == "" {
				require.NoError(t, err)
			} else {
				require.ErrorContains(t, err, test.failure)
			}
			assert.Contains(t, progress.String(), test.warning)
			assert.Equal(t, test.warning != "", c.gaveUp)
		})
	}
}
