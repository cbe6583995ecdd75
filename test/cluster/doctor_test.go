package cluster_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/cluster/doctor"
	"github.com/yurtgate/yurtgate/internal/cluster/install"
	"github.com/yurtgate/yurtgate/test/yurtwebhook"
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

// awaitFailure waits until a check fails, says the text and names a fix, which it returns.
func awaitFailure(t *testing.T, check, text string) (fix string) {
	t.Helper()
	eventually(t, func(c *assert.CollectT) {
		checks, code := diagnose(c)
		result := resultOf(checks, check)
		assert.Equal(c, cli.ExitFindings, code)
		assert.Equal(c, doctor.Fail, result.Status, result)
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

func resultOf(checks []doctor.Result, name string) doctor.Result {
	return checks[slices.IndexFunc(checks, func(r doctor.Result) bool { return r.Check == name })]
}

// occupiedPool gives doctor something to try, and returns the node.
func occupiedPool(t *testing.T, name string) *corev1.Node {
	create(t, poolOf(name, "type: Cloud"))
	return create(t, nodeIn(name, name))
}

var doctorRuns = flag.Int("doctor.runs", 2, "How often doctor must pass in a row")

func TestDoctorWhereOpenYurtRefusesFirst(t *testing.T) {
	occupiedPool(t, "preempted")
	awaitHealthy(t)
	retraced := 0
	for run := range *doctorRuns {
		ended := yurtgate(background, "doctor")
		require.Equal(t, cli.ExitOK, ended.code, "run %d:\n%s%s", run+1, ended.stdout, ended.stderr)
		retraced += strings.Count(ended.stdout, "preempted is refused by another webhook first. Without that, it is refused by pool-occupied")
	}
	t.Logf("doctor exited 0 in all %d runs; OpenYurt refused the deletion first in %d", *doctorRuns, retraced)
	assert.Positive(t, retraced)

	const pools = `{"webhooks":[{"name":"nodepools.yurtgate.io",%s}]}`
	webhooks := []string{"patch", "validatingwebhookconfiguration", "yurtgate", "-p"}
	constraint := []string{"patch", "yurtgatepooloccupied", "pool-occupied", "--type=merge", "-p"}
	template := []string{"patch", "constrainttemplate", "yurtgatepooloccupied", "--type=json", "-p"}
	for name, damage := range map[string]struct {
		command []string
		patch   string
	}{
		"the webhook is missing": {webhooks, fmt.Sprintf(pools, `"$patch":"delete"`)},
		"the webhook sees no deletion": {webhooks, fmt.Sprintf(pools,
			`"rules":[{"apiGroups":["*"],"apiVersions":["*"],"resources":["nodepools"],"operations":["CREATE","UPDATE"]}]`)},
		"the webhook has a condition": {
			webhooks, fmt.Sprintf(pools, `"matchConditions":[{"name":"mine","expression":"request.operation != 'DELETE'"}]`),
		},
		"the webhook asks someone else": {webhooks, fmt.Sprintf(pools, `"clientConfig":{"service":{"path":"/v1/admitlabel"}}`)},
		"the rule is lifted":            {constraint, `{"spec":{"match":{"name":"break-glass"}}}`},
		"the rule matches other pools":  {constraint, `{"spec":{"match":{"labelSelector":{"matchLabels":{"never":"set"}}}}}`},
		"the rule exempts this user":    {constraint, `{"spec":{"parameters":{"exemptions":[{"group":"system:masters","reason":"a test"}]}}}`},
		"the rule refuses nothing": {template, `[{"op":"replace","path":"/spec/targets/0/code/0/source/rego",
			"value":"package p\nviolation contains {\"msg\": \"never\"} if input.never"}]`},
	} {
		t.Run(name, func(t *testing.T) {
			restoreAfter(t, damage.command[1], damage.command[2])
			kubectl(t, "", append(damage.command, damage.patch)...)
			// The other checks may be waiting for Gatekeeper, so this one must find it on its own.
			eventually(t, func(c *assert.CollectT) {
				checks, code := diagnose(c)
				require.Equal(c, []doctor.Status{doctor.Pass, doctor.Pass},
					[]doctor.Status{resultOf(checks, "templates").Status, resultOf(checks, "constraints").Status})
				assert.Equal(c, cli.ExitFindings, code)
				assert.NotEqual(c, doctor.Pass, resultOf(checks, "delete-pool").Status, resultOf(checks, "delete-pool"))
			})
		})
	}
	awaitHealthy(t)
}

// restoreAfter puts an object back as it is now, its field managers too, when the test ends.
func restoreAfter(t *testing.T, resource, name string) {
	saved := manifestOf(t, []byte(kubectl(t, "", "get", resource, name, "--show-managed-fields", "-o", "json")))
	t.Cleanup(func() {
		eventually(t, func(c *assert.CollectT) {
			saved.SetResourceVersion(get(c, saved).GetResourceVersion())
			// An update takes the fields that it changes, so the second returns them to their managers.
			managers := saved.GetManagedFields()
			restored := saved.DeepCopy()
			require.NoError(c, admin.Update(background, restored))
			restored.SetManagedFields(managers)
			require.NoError(c, admin.Update(background, restored))
		})
	})
}

func TestDoctorWhereOpenYurtRefusesEveryRelabel(t *testing.T) {
	require.NoError(t, patch(admin, occupiedPool(t, "old-doctor"), setLabel(yurtwebhook.ReleaseLabel, "1.6")))
	awaitHealthy(t)
	checks, _ := diagnose(t)
	assert.Contains(t, resultOf(checks, "relabel").Detail, "Without that, it is refused by node-pool-fixed")
	withRuleLifted(t, "node-pool-fixed", func(c *assert.CollectT) {
		checks, _ := diagnose(c)
		assert.True(c, strings.HasSuffix(resultOf(checks, "relabel").Detail, "Without that, it would be admitted"))
	})
}

func TestDoctorWarnsOfGatekeeperOnEdgeNodes(t *testing.T) {
	cloud := occupiedPool(t, "placed-cloud")
	create(t, poolOf("placed-edge", "type: Edge"))
	edge := nodeIn("placed-edge", "placed-edge")
	edge.Spec.Taints = []corev1.Taint{{Key: "site", Effect: corev1.TaintEffectNoSchedule}}
	create(t, edge)
	awaitHealthy(t)

	tolerant := []corev1.Toleration{{Key: "site", Operator: corev1.TolerationOpExists}}
	for want, spec := range map[string]corev1.PodSpec{
		"warning: default/gatekeeper runs on the edge node placed-edge":                   {NodeName: edge.Name},
		"warning: a successor of default/gatekeeper may run on the edge node placed-edge": {NodeName: cloud.Name, Tolerations: tolerant},
		"pass: none of Gatekeeper's 2 webhook pods fits one of the 1 edge nodes":          {NodeName: cloud.Name},
		"pass: none": {NodeName: cloud.Name, Tolerations: tolerant, NodeSelector: cloud.Labels},
	} {
		spec.Containers, spec.TerminationGracePeriodSeconds = []corev1.Container{{Name: "manager", Image: "gatekeeper"}}, new(int64(0))
		pod := create(t, &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "gatekeeper", Labels: map[string]string{"gatekeeper.sh/operation": "webhook"}},
			Spec:       spec,
		})
		checks, code := diagnose(t, "--settle", "1m")
		placement := resultOf(checks, "placement")
		assert.Contains(t, string(placement.Status)+": "+placement.Detail, want)
		assert.Equal(t, cli.ExitOK, code, checks)
		purge(t, pod)
	}
}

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
	t.Run("a relabel that OpenYurt admits is tried for real", func(t *testing.T) {
		checks, _ := diagnose(t)
		assert.Contains(t, checks,
			doctor.Result{Check: "relabel", Status: doctor.Pass, Detail: "taking doctor-1 out of its pool is refused by node-pool-fixed"})
	})
	t.Run("break-glass", func(t *testing.T) {
		patchOurWebhooks(t, `{"webhooks":[{"name":"nodepools.yurtgate.io","objectSelector":{"matchLabels":{"never":"set"}}}]}`)
		awaitFailure(t, "delete-pool", "would be admitted")
		fix := awaitFailure(t, "break-glass", "nodepools.yurtgate.io")
		patchOurWebhooks(t, strings.Split(fix, "'")[1])
		awaitHealthy(t)
	})
	t.Run("a constraint that matches nothing", func(t *testing.T) {
		fixed := constraintOf("node-pool-fixed")
		require.NoError(t, patch(admin, fixed, `{spec: {match: {name: break-glass}}}`))
		t.Cleanup(func() { require.NoError(t, patch(admin, fixed, `{spec: {match: {name: null}}}`)) })
		awaitFailure(t, "relabel", "would be admitted")
		awaitFailure(t, "break-glass", "the rule node-pool-fixed")
	})
	t.Run("parts that are broken or gone", func(t *testing.T) {
		reinstallAfter(t)
		// Gatekeeper's webhook refuses a broken template, but not while it is down.
		stopGatekeeper(t)
		awaitFailure(t, "relabel-status", "did not reach Gatekeeper")
		kubectl(t, "", "patch", "constrainttemplate", "yurtgatepoolspec", "--type", "json", "-p",
			`[{"op":"replace","path":"/spec/targets/0/code/0/source/rego","value":"package p\nviolation contains v if v := missing(1)"}]`)
		kubectl(t, "", "delete", "syncset", "yurtgate")
		require.NoError(t, cluster.Gatekeeper.Start(background))
		awaitFailure(t, "templates", "yurtgatepoolspec on pod")
		awaitFailure(t, "syncset", "no SyncSet")
		awaitFailure(t, "delete-pool", "cache lacks its record")

		patchOurWebhooks(t, `{"webhooks":[{"name":"nodes.yurtgate.io","$patch":"delete"},{"name":"node-status.yurtgate.io","$patch":"delete"},
			{"name":"nodepools.yurtgate.io","failurePolicy":"Ignore"}]}`)
		awaitFailure(t, "webhooks", "nodes.yurtgate.io is missing; nodepools.yurtgate.io fails open")
		awaitFailure(t, "relabel-status", "would be admitted")
	})
	t.Run("the controller is down", func(t *testing.T) {
		reinstallAfter(t)
		stopController(t)
		awaitFailure(t, "lease", "holds the lease")
		create(t, nodeIn("doctor-b", "doctor-2"))
		awaitFailure(t, "records", "the record of doctor-b counts 0 nodes, the cluster 1")
		patchOurWebhooks(t, `{"webhooks":[{"name":"node-status.yurtgate.io","clientConfig":{"caBundle":null}}]}`)
		assert.Contains(t, awaitFailure(t, "ca-bundle", "node-status.yurtgate.io"), "Gatekeeper 3.21 or later")

		kubectl(t, "", "-n", "yurtgate-system", "patch", "deployment", "yurtgate-sync", "-p",
			`{"spec":{"template":{"spec":{"containers":[{"name":"sync",`+
				`"args":["--pool-label=site","--jobs=records,yurthub,finalizer,type-label,ca-bundle"]}]}}}}`)
		awaitFailure(t, "jobs", "the rule node-own-attributes is on, but the job own-attributes is off")
		awaitFailure(t, "pool-label", "the controller reads site")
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
