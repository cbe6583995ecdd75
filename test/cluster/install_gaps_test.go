package cluster_test

import (
	"context"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/cluster/install"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// freeze stops a process until thaw is called or the test ends.
func freeze(t *testing.T, pid int) (thaw func()) {
	t.Helper()
	require.NoError(t, syscall.Kill(pid, syscall.SIGSTOP))
	thaw = sync.OnceFunc(func() { assert.NoError(t, syscall.Kill(pid, syscall.SIGCONT)) })
	t.Cleanup(thaw)
	return thaw
}

// installHearing installs at the deny level until ctx ends, and tells hear of each line of progress.
func installHearing(ctx context.Context, hear onProgress, flags ...string) exited {
	var stderr strings.Builder
	args := append([]string{"install", "--enforcement=deny", "--kubeconfig", cluster.Kubeconfig}, flags...)
	code := cli.Run(ctx, args, nil, hear, &stderr)
	return exited{code: code, stderr: stderr.String()}
}

// installUntilItWaitsFor requires that an install comes to wait for a pod of Gatekeeper's, and interrupts it there.
func installUntilItWaitsFor(t *testing.T, pod string, hear onProgress, flags ...string) {
	t.Helper()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	ended := installHearing(ctx, func(line string) {
		hear(line)
		if strings.Contains(line, "pod "+pod+" has not loaded") {
			interrupt()
		}
	}, flags...)
	require.Equal(t, cli.ExitError, ended.code, "it did not wait")
	require.Contains(t, ended.stderr, "pod "+pod+" has not loaded")
}

func TestAChangeOfFormWaitsForAFrozenWebhook(t *testing.T) {
	node := occupiedPool(t, "frozen-form")
	reinstallAfter(t)
	var thaw func()
	installUntilItWaitsFor(t, "gatekeeper-controller-manager", func(line string) {
		if strings.HasPrefix(line, "Applying the constraints") {
			thaw = freeze(t, cluster.Gatekeeper.PID())
		}
	}, "--compact")
	assert.False(t, isGone(t, constraintOf("node-pool-fixed")), "the old form is all that the frozen pod knows")

	thaw()
	eventually(t, func(c *assert.CollectT) {
		refusedBy(c, patch(admin, node, setLabel(names.PoolLabel, "other"), client.DryRunAll), "node-pool-fixed", "cannot move")
	})
	whileRelabelling(t, node, func() { installCompact(t, install.Deny) })
	assert.True(t, isGone(t, constraintOf("node-pool-fixed")))
}

// silentWebhookPod adds a pod behind Gatekeeper's Service that runs, and reports on nothing.
func silentWebhookPod(t *testing.T) *corev1.Pod {
	t.Helper()
	theirs := get(t, &corev1.Pod{ObjectMeta: metav1.ObjectMeta{
		Namespace: install.DefaultGatekeeperNamespace, Name: "gatekeeper-controller-manager",
	}})
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: theirs.Namespace, Name: "silent", Labels: theirs.Labels}, Spec: theirs.Spec}
	create(t, pod)
	pod.Status.Phase = corev1.PodRunning
	require.NoError(t, admin.Status().Update(background, pod))
	return pod
}

func TestAnInstallWaitsForAPodThatHasNeverReported(t *testing.T) {
	pod := silentWebhookPod(t)
	installUntilItWaitsFor(t, pod.Name, func(string) {})

	// A container that starts afresh loads everything before it gets a request.
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{
		{Name: pod.Spec.Containers[0].Name, State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "CrashLoopBackOff"}}},
	}
	require.NoError(t, admin.Status().Update(background, pod))
	runInstall(t, install.Deny)
}

func TestTheWebhooksAreBornWithTheirCA(t *testing.T) {
	reinstallAfter(t)
	require.NoError(t, admin.Delete(background, ourWebhooks()))
	ours := client.MatchingFields{"metadata.name": names.Webhooks}
	events, err := admin.Watch(t.Context(), &admissionv1.ValidatingWebhookConfigurationList{}, ours)
	require.NoError(t, err)
	defer events.Stop()
	runInstall(t, install.Deny)

	born, ok := (<-events.ResultChan()).Object.(*admissionv1.ValidatingWebhookConfiguration)
	require.True(t, ok)
	theirs := get(t, &admissionv1.ValidatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: names.GatekeeperWebhooks}})
	require.NotEmpty(t, born.Webhooks)
	for _, webhook := range born.Webhooks {
		assert.Equal(t, theirs.Webhooks[0].ClientConfig.CABundle, webhook.ClientConfig.CABundle, webhook.Name)
	}
}
