package cluster_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

const usersRuleConstraint = `
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgatePoolSpec
metadata: {name: mine}
spec: {enforcementAction: dryrun}
`

// withASilentPod has the hook that confirms the constraints wait for a pod in vain.
func withASilentPod(t *testing.T, job *batchv1.Job) {
	t.Helper()
	if job.Name != "yurtgate-hook-constraints" {
		runJob(t, job)
		return
	}
	defer purge(t, silentWebhookPod(t))
	pod := job.Spec.Template.Spec
	ended := asAccount(t, job.Namespace, pod.ServiceAccountName)(append(slices.Clone(pod.Containers[0].Args), "--timeout=15s")...)
	require.Equal(t, cli.ExitError, ended.code, ended.stdout)
	assert.Contains(t, ended.stderr, "check that Gatekeeper runs")
	failJob(t, job)
}

func failJob(t *testing.T, job *batchv1.Job) {
	t.Helper()
	job.Status = batchv1.JobStatus{StartTime: new(metav1.Now()), Failed: 1, Conditions: []batchv1.JobCondition{
		{Type: batchv1.JobFailureTarget, Status: corev1.ConditionTrue}, {Type: batchv1.JobFailed, Status: corev1.ConditionTrue},
	}}
	require.NoError(t, admin.Status().Update(background, job))
}

func isHelm3(t *testing.T) bool {
	t.Helper()
	printed, err := helmIn(t, metav1.NamespaceDefault, "version --short")
	require.NoError(t, err, printed)
	return strings.HasPrefix(printed, "v3.")
}

// Each part starts from the release that the one before has left.
func TestHelmNeverStrandsItsOperator(t *testing.T) {
	const denying = withChart + "--set enforcement=deny "
	node := occupiedPool(t, "stranded")
	relabel := func() error { return patch(admin, node, setLabel(names.PoolLabel, "other"), client.DryRunAll) }
	run := func(t *testing.T, line string) {
		t.Helper()
		printed, err := helmIn(t, metav1.NamespaceDefault, line)
		require.NoError(t, err, printed)
	}
	part := func(name string, test func(*testing.T)) { require.True(t, t.Run(name, test)) }
	makeRoomForHelm(t)
	run(t, "install"+denying+"--set compact=false")
	refusedBy(t, relabel(), "node-pool-fixed", "cannot move")

	part("a change of form waits for every pod", func(t *testing.T) {
		printed, err := helmWith(t, withASilentPod, metav1.NamespaceDefault, "upgrade"+denying)
		require.Error(t, err, printed)
		require.False(t, isGone(t, constraintOf("node-pool-fixed")))

		wayBack := "rollback yurtgate 1 --wait"
		if isHelm3(t) {
			// It cannot roll back to objects that the failed revision lacks and the cluster still has.
			wayBack = "upgrade" + denying + "--set compact=false"
		}
		run(t, wayBack)
		assert.Empty(t, kubectl(t, "", "get", "yurtgaterules", "-o", "name"))
		refusedBy(t, relabel(), "node-pool-fixed", "cannot move")

		run(t, "upgrade"+denying)
		assert.True(t, isGone(t, constraintOf("node-pool-fixed")))
		refusedBy(t, relabel(), "node-pool-fixed", "cannot move")
	})
	part("a rollback outlasts a new CA", func(t *testing.T) {
		retired := get(t, ourWebhooks()).Webhooks[0].ClientConfig.CABundle
		require.NoError(t, cluster.Gatekeeper.RotateCA(background))
		eventually(t, func(c *assert.CollectT) {
			assert.NotEqual(c, retired, get(c, ourWebhooks()).Webhooks[0].ClientConfig.CABundle)
		})
		run(t, "rollback yurtgate 1 --wait")
		eventually(t, func(c *assert.CollectT) { refusedBy(c, relabel(), "node-pool-fixed", "cannot move") })
	})
	part("a trial comes back while Gatekeeper is down", func(t *testing.T) {
		stopGatekeeper(t)
		run(t, "upgrade"+withChart+"--set compact=false")
		assert.True(t, isGone(t, ourWebhooks()))
		eventually(t, func(c *assert.CollectT) { assert.NoError(c, relabel()) })
		assert.Nil(t, get(t, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: names.Namespace}}).DeletionTimestamp)
	})
	part("only Helm uninstalls, even after a failed upgrade", func(t *testing.T) {
		run(t, "upgrade"+denying+"--set compact=false")
		printed, err := helmWith(t, failJob, metav1.NamespaceDefault, "upgrade"+withChart+"--set compact=false")
		require.Error(t, err, printed)

		refused := yurtgate(background, "uninstall")
		require.Equal(t, cli.ExitError, refused.code)
		assert.Contains(t, refused.stderr, "run `helm uninstall yurtgate --namespace default`")

		kubectl(t, usersRuleConstraint, "apply", "-f", "-")
		run(t, "uninstall yurtgate --wait")
		assert.True(t, isGone(t, ourWebhooks()))
		assert.Empty(t, kubectl(t, "", "get", "clusterroles", "-l", names.StageLabel, "-o", "name"))
	})
	part("it installs again over the CRDs that an uninstall has left", func(t *testing.T) {
		awaitGone(t, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: names.Namespace}})
		run(t, "install"+denying)
		kubectl(t, usersRuleConstraint, "delete", "-f", "-")
		refusedBy(t, relabel(), "node-pool-fixed", "cannot move")
	})
	part("there is a way out when Gatekeeper has gone first", func(t *testing.T) {
		stopGatekeeper(t)
		kubectl(t, "", "delete", "crds", "-l", "gatekeeper.sh/constraint,"+names.StageLabel)
		printed, err := helmIn(t, metav1.NamespaceDefault, "uninstall yurtgate")
		require.Error(t, err, printed)
		failsClosed(t, relabel(), "nodes.yurtgate.io")

		advice := strings.Split(yurtgate(background, "uninstall").stderr, "`")
		forced := yurtgate(background, "uninstall", "--force")
		require.Equal(t, cli.ExitOK, forced.code, forced.stderr)
		kubectl(t, "", strings.Fields(advice[len(advice)-2])[1:]...)
		eventually(t, func(c *assert.CollectT) { assert.NoError(c, relabel()) })
		assert.Empty(t, get(t, poolOf("stranded", "")).GetFinalizers())
		printed, err = helmIn(t, metav1.NamespaceDefault, "history yurtgate")
		require.Error(t, err)
		assert.Contains(t, printed, "not found")
	})
}
