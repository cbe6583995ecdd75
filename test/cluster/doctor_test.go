package cluster_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/cluster/doctor"
	"github.com/yurtgate/yurtgate/internal/cluster/install"
)

func diagnose(t require.TestingT, args ...string) (checks []doctor.Result, code int) {
	ended := yurtgate(background, append([]string{"doctor", "-o", "json", "--settle", "0s"}, args...)...)
	var printed struct{ Checks []doctor.Result }
	require.NoError(t, json.Unmarshal([]byte(ended.stdout), &printed), ended.stderr)
	return printed.Checks, ended.code
}

func awaitHealthy(t *testing.T) {
	t.Helper()
	eventually(t, func(c *assert.CollectT) {
		checks, code := diagnose(c)
		assert.Equal(c, cli.ExitOK, code, checks)
	})
}

// awaitDiagnosis waits until a check has the status, says the text and names a fix, which it returns.
func awaitDiagnosis(t *testing.T, check string, status doctor.Status, text string) (fix string) {
	t.Helper()
	eventually(t, func(c *assert.CollectT) {
		checks, code := diagnose(c)
		result := checks[slices.IndexFunc(checks, func(r doctor.Result) bool { return r.Check == check })]
		assert.Equal(c, cli.ExitFindings, code)
		assert.Equal(c, status, result.Status, result)
		assert.Contains(c, result.Detail, text)
		assert.NotEmpty(c, result.Fix)
		fix = result.Fix
	})
	return fix
}

func patchOurWebhooks(t *testing.T, patch string) {
	t.Helper()
	kubectl(t, "", "patch", "validatingwebhookconfiguration", "yurtgate", "-p", patch)
}

// openYurtsRefusals answers before any webhook, as OpenYurt's own webhook may.
const openYurtsRefusals = `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: upstream-refusals}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], resources: [nodes], operations: [UPDATE]}
      - {apiGroups: [apps.openyurt.io], apiVersions: ["*"], resources: [nodepools], operations: [DELETE]}
  validations:
    - expression: object != null && object.metadata.?labels[?'apps.openyurt.io/nodepool'].orValue('doctor-a') == 'doctor-a'
      message: refused upstream
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: upstream-refusals}
spec: {policyName: upstream-refusals, validationActions: [Deny]}
`

func TestDoctor(t *testing.T) {
	pool := create(t, poolOf("doctor-a", "type: Edge"))
	create(t, poolOf("doctor-b", "type: Edge"))
	node := create(t, nodeIn("doctor-a", "doctor-1"))
	awaitHealthy(t)

	t.Run("changes nothing", func(t *testing.T) {
		awaitOccupied(t, pool, "1 node")
		before := []client.Object{get(t, pool), get(t, node)}
		assert.Contains(t, yurtgate(background, "doctor").stdout, "Enforcement is proven")
		after := []client.Object{get(t, pool), get(t, node)}
		assert.Equal(t, before, after)
	})
	t.Run("someone else refuses first", func(t *testing.T) {
		kubectl(t, openYurtsRefusals, "create", "-f", "-")
		t.Cleanup(func() { kubectl(t, openYurtsRefusals, "delete", "-f", "-") })
		awaitDiagnosis(t, "delete-pool", doctor.Inconclusive, "refused upstream")
		checks, _ := diagnose(t)
		assert.Contains(t, checks, doctor.Result{Check: "relabel", Status: doctor.Pass, Detail: "taking doctor-1 out of its pool is refused by node-pool-fixed"})
	})
	t.Run("break-glass", func(t *testing.T) {
		patchOurWebhooks(t, `{"webhooks":[{"name":"nodepools.yurtgate.io","objectSelector":{"matchLabels":{"never":"set"}}}]}`)
		awaitDiagnosis(t, "delete-pool", doctor.Fail, "would be admitted")
		fix := awaitDiagnosis(t, "break-glass", doctor.Fail, "nodepools.yurtgate.io")
		patchOurWebhooks(t, strings.Split(fix, "'")[1])
		awaitHealthy(t)
	})
	t.Run("a constraint that matches nothing", func(t *testing.T) {
		fixed := constraintOf("node-pool-fixed")
		require.NoError(t, patch(admin, fixed, `{spec: {match: {name: break-glass}}}`))
		t.Cleanup(func() { require.NoError(t, patch(admin, fixed, `{spec: {match: {name: null}}}`)) })
		awaitDiagnosis(t, "relabel", doctor.Fail, "would be admitted")
		awaitDiagnosis(t, "break-glass", doctor.Fail, "the rule node-pool-fixed")
	})
	t.Run("parts that are broken or gone", func(t *testing.T) {
		// Killed before it has reported a constraint's last edit, Gatekeeper may never report it.
		awaitHealthy(t)
		reinstallAfter(t)
		// Gatekeeper's webhook refuses a broken template, but not while it is down.
		stopGatekeeper(t)
		awaitDiagnosis(t, "relabel-status", doctor.Fail, "did not reach Gatekeeper")
		kubectl(t, "", "patch", "constrainttemplate", "yurtgatepoolspec", "--type", "json", "-p",
			`[{"op":"replace","path":"/spec/targets/0/code/0/source/rego","value":"package p\nviolation contains v if v := missing(1)"}]`)
		kubectl(t, "", "delete", "syncset", "yurtgate")
		require.NoError(t, cluster.Gatekeeper.Start(background))
		awaitDiagnosis(t, "templates", doctor.Fail, "yurtgatepoolspec on pod")
		awaitDiagnosis(t, "syncset", doctor.Fail, "no SyncSet")
		awaitDiagnosis(t, "delete-pool", doctor.Fail, "cache lacks its record")

		patchOurWebhooks(t, `{"webhooks":[{"name":"nodes.yurtgate.io","$patch":"delete"},{"name":"node-status.yurtgate.io","$patch":"delete"},
			{"name":"nodepools.yurtgate.io","failurePolicy":"Ignore"}]}`)
		awaitDiagnosis(t, "webhooks", doctor.Fail, "nodes.yurtgate.io is missing; nodepools.yurtgate.io fails open")
		awaitDiagnosis(t, "relabel-status", doctor.Fail, "would be admitted")
	})
	t.Run("the controller is down", func(t *testing.T) {
		reinstallAfter(t)
		stopController(t)
		awaitDiagnosis(t, "lease", doctor.Fail, "holds the lease")
		create(t, nodeIn("doctor-b", "doctor-2"))
		awaitDiagnosis(t, "records", doctor.Fail, "the record of doctor-b counts 0 nodes, the cluster 1")
		patchOurWebhooks(t, `{"webhooks":[{"name":"node-status.yurtgate.io","clientConfig":{"caBundle":null}}]}`)
		awaitDiagnosis(t, "ca-bundle", doctor.Fail, "node-status.yurtgate.io")

		kubectl(t, "", "-n", "yurtgate-system", "patch", "deployment", "yurtgate-sync", "-p",
			`{"spec":{"template":{"spec":{"containers":[{"name":"sync","args":["--pool-label=site","--jobs=records,yurthub,finalizer,type-label,ca-bundle"]}]}}}}`)
		awaitDiagnosis(t, "jobs", doctor.Fail, "the rule node-own-attributes is on, but the job own-attributes is off")
		awaitDiagnosis(t, "pool-label", doctor.Fail, "the controller reads site")
		kubectl(t, "", "-n", "yurtgate-system", "patch", "deployment", "yurtgate-sync", "--type", "json", "-p",
			`[{"op":"replace","path":"/spec/template/spec/containers/0/args/0","value":"--pool-label=apps.openyurt.io/nodepool"}]`)
	})
	t.Run("a trial is healthy but proves nothing", func(t *testing.T) {
		reinstallAfter(t)
		require.NoError(t, cluster.Install(background, install.Options{Enforcement: install.Warn}))
		eventually(t, func(c *assert.CollectT) {
			checks, code := diagnose(c, "--trial")
			assert.Equal(c, cli.ExitOK, code, checks)
		})
		_, code := diagnose(t)
		assert.Equal(t, cli.ExitFindings, code)
	})
	awaitHealthy(t)
}
