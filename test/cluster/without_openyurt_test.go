package cluster_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/judge/outcome"
)

const ownPolicy = `
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata: {name: undecided}
spec:
  crd: {spec: {names: {kind: Undecided}}}
  targets:
    - target: admission.k8s.gatekeeper.sh
      rego: |
        package undecided
        violation[{"msg": "Decide."}] { input.review.object.metadata.labels.undecided }
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: Undecided
metadata: {name: undecided}
spec: {match: {kinds: [{apiGroups: [""], kinds: [Node, ConfigMap]}]}}
`

// checkOwnTemplatesRunAlone runs while the cluster has no NodePool API.
func checkOwnTemplatesRunAlone(t *testing.T) {
	labels := map[string]string{"undecided": "yes"}
	create(t, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "undecided-node", Labels: labels}})
	create(t, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "undecided-map", Namespace: "default", Labels: labels}})
	t.Chdir(t.TempDir())
	manifest := "{apiVersion: v1, kind: ConfigMap, metadata: {name: new-map, labels: {undecided: 'yes'}}}"
	for name, text := range map[string]string{"policy.yaml": ownPolicy, "before.yaml": "", "after.yaml": manifest} {
		require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	}

	for command, want := range map[string][]string{
		"audit": {"undecided-node", "undecided-map"},
		"check --live --before before.yaml --after after.yaml": {"new-map"},
	} {
		alone := yurtgate(t.Context(), strings.Fields(command+" --embedded")...)
		assert.Equal(t, cli.ExitError, alone.code, "the pool rules alone have nothing to say")
		assert.Contains(t, alone.stdout+alone.stderr, "no NodePool API")

		ended := yurtgate(t.Context(), strings.Fields(command+" --embedded --policy policy.yaml -o json")...)
		require.Equal(t, cli.ExitFindings, ended.code, ended.stderr)
		var report outcome.Report
		require.NoError(t, json.Unmarshal([]byte(ended.stdout), &report))
		var found []string
		for _, finding := range report.Findings {
			found = append(found, finding.Name)
		}
		assert.ElementsMatch(t, want, found)
		for _, rule := range report.Summary.Sources[0].Rules {
			assert.Equal(t, rule.Name == "undecided", rule.Status == outcome.Checked, rule)
		}
		poolRule := report.Summary.Sources[0].Rule(outcome.RuleKey{Name: "pool-spec"})
		assert.Equal(t, outcome.NotEvaluated, poolRule.Status)
		assert.Contains(t, poolRule.Reason, "NodePool API")
	}
}
