package cluster_test

import (
	"context"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/test/helm"
)

const chart = "../../charts/yurtgate"

// helmIn runs the real helm, and meanwhile the Jobs of its hooks, as a cluster with nodes would.
func helmIn(t *testing.T, namespace, line string) (printed string, err error) {
	t.Helper()
	return helmWith(t, runJob, namespace, line)
}

func helmWith(t *testing.T, runJob func(*testing.T, *batchv1.Job), namespace, line string) (printed string, err error) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var output strings.Builder
	cmd := exec.CommandContext(ctx, "helm", append(strings.Fields(line), "--namespace", namespace, "--kubeconfig", cluster.Kubeconfig)...)
	cmd.Env = append(cmd.Environ(), "KUBECACHEDIR="+t.TempDir())
	cmd.Stdout, cmd.Stderr = &output, &output
	ended := make(chan error, 1)
	go func() { ended <- cmd.Run() }()
	for {
		select {
		case err := <-ended:
			return output.String(), err
		case <-time.After(100 * time.Millisecond):
		}
		var jobs batchv1.JobList
		require.NoError(t, admin.List(ctx, &jobs, client.InNamespace(namespace), client.MatchingLabels{"app.kubernetes.io/part-of": "yurtgate"}))
		for _, job := range jobs.Items {
			if job.Status.StartTime == nil {
				runJob(t, &job)
			}
		}
	}
}

func runJob(t *testing.T, job *batchv1.Job) {
	t.Helper()
	pod, started := job.Spec.Template.Spec, metav1.Now()
	ended := asAccount(t, job.Namespace, pod.ServiceAccountName)(pod.Containers[0].Args...)
	require.Equal(t, cli.ExitOK, ended.code, "%s: %s%s", job.Name, ended.stdout, ended.stderr)
	job.Status = batchv1.JobStatus{StartTime: &started, CompletionTime: new(metav1.Now()), Succeeded: 1, Conditions: []batchv1.JobCondition{
		{Type: batchv1.JobSuccessCriteriaMet, Status: corev1.ConditionTrue}, {Type: batchv1.JobComplete, Status: corev1.ConditionTrue},
	}}
	require.NoError(t, admin.Status().Update(background, job))
}

// leaveOnlyGatekeeper also stands in for the garbage collector, which would take the CRDs of deleted templates.
func leaveOnlyGatekeeper(t *testing.T) {
	t.Helper()
	eventually(t, func(c *assert.CollectT) { assert.Empty(c, installed(c)) })
	const theirs = "gatekeeper.sh/constraint," + names.StageLabel
	assert.NotContains(t,
		kubectl(t, "", "get", "crds", "-l", theirs, "-o", "custom-columns=:metadata.name,:metadata.ownerReferences[0].kind"), "<none>")
	kubectl(t, "", "delete", "crds", "-l", theirs)
}

// makeRoomForHelm removes the usual install until the test ends.
func makeRoomForHelm(t *testing.T) {
	t.Helper()
	helm.OnPath(t)
	t.Cleanup(func() { require.NoError(t, cluster.ForgetKinds()) })
	reinstallAfter(t)
	runUninstall(t)
	leaveOnlyGatekeeper(t)
	awaitGone(t, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: names.Namespace}})
	t.Cleanup(func() {
		ended := yurtgate(background, "uninstall", "--force")
		require.Equal(t, cli.ExitOK, ended.code, ended.stderr)
	})
}

const withChart = " yurtgate " + chart + " --wait --set controller.replicas=1 "

func TestTheHelmChart(t *testing.T) {
	namespace := names.Namespace
	run := func(line string) {
		t.Helper()
		printed, err := helmIn(t, namespace, line)
		require.NoError(t, err, printed)
	}
	node, exempt := occupiedPool(t, "charted"), create(t, nodeIn("charted", "charted-exempt"))
	pool := poolOf("charted", "")
	relabel := func(node *corev1.Node) error {
		return patch(admin, node, setLabel(names.PoolLabel, "other"), client.DryRunAll)
	}
	awaitRefused := func(node *corev1.Node) {
		t.Helper()
		eventually(t, func(c *assert.CollectT) { refusedBy(c, relabel(node), "node-pool-fixed", "cannot move") })
	}
	awaitAdmitted := func(node *corev1.Node) {
		t.Helper()
		eventually(t, func(c *assert.CollectT) { assert.NoError(c, relabel(node)) })
	}
	makeRoomForHelm(t)

	run("install" + withChart + "--create-namespace")
	eventually(t, func(c *assert.CollectT) {
		ended := yurtgate(background, "doctor", "--trial")
		assert.Equal(c, cli.ExitOK, ended.code, ended.stdout)
	})
	require.NoError(t, relabel(node))
	assert.Contains(t, yurtgate(background, "install", "--enforcement=deny").stderr, "the Helm release yurtgate manages this install")

	printed, err := helmIn(t, namespace, "upgrade"+withChart+"--set enforcement=deny,gatekeeper.service=typo")
	require.Error(t, err)
	assert.Contains(t, printed, "Found no Service typo")

	run("upgrade" + withChart + "--set enforcement=deny")
	awaitHealthy(t)
	awaitRefused(exempt)
	awaitAdopted(t, pool, "cloud")

	whileRelabelling(t, node, func() {
		const values = `--set enforcement=deny --set-json rules={"node-pool-fixed":{"exemptions":[{"node":"charted-exempt","reason":"moving"}]}}`
		run("upgrade" + withChart + values)
		awaitAdmitted(exempt)
		run("upgrade" + withChart + values + " --set compact=false")
		assert.Contains(t, kubectl(t, "", "get", "yurtgatenodepoolfixed", "node-pool-fixed", "-o", "yaml"), "charted-exempt")
		run("rollback yurtgate 2 --wait")
		awaitRefused(exempt)
	})

	run("rollback yurtgate 1 --wait")
	awaitAdmitted(node)
	assert.True(t, isGone(t, ourWebhooks()))
	assert.Empty(t, get(t, pool).GetFinalizers(), "a trial would never free the pool")
	run("uninstall yurtgate --wait")
	leaveOnlyGatekeeper(t)

	// Straight to deny, from another namespace, and out again while a pool is held.
	kubectl(t, "", "delete", "namespace", names.Namespace)
	namespace = metav1.NamespaceDefault
	run("install" + withChart + "--set enforcement=deny")
	awaitRefused(node)
	awaitAdopted(t, pool, "cloud")
	require.NoError(t, asController.Delete(background, pool))
	run("uninstall yurtgate --wait")
	assert.True(t, isGone(t, pool))
	assert.Empty(t, kubectl(t, "", "get", "clusterroles,jobs", "-l", "app.kubernetes.io/part-of=yurtgate", "-o", "name"))
	leaveOnlyGatekeeper(t)
}
