package servant

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
)

// witnessWithoutLogs sees no Job's pod, and cannot reach any kubelet.
func witnessWithoutLogs(t *testing.T) *Witness {
	t.Helper()
	routes := http.NewServeMux()
	routes.HandleFunc("/api/v1/namespaces/kube-system/pods", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write([]byte(`{"apiVersion": "v1", "kind": "PodList"}`))
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	core, err := corev1client.NewForConfig(&rest.Config{Host: server.URL})
	require.NoError(t, err)
	return &Witness{Core: core}
}

func runningJob(ready int32) *batchv1.Job {
	job := &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "convert"}}
	job.Spec.Template.Annotations = map[string]string{ManifestAnnotation: "noon"}
	job.Status = batchv1.JobStatus{Active: 1, Ready: &ready}
	return job
}

func restartedYurthub(ended corev1.ContainerStateTerminated) *corev1.Pod {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "hub", Annotations: map[string]string{plannedAt: "noon"}}}
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{{
		State:                corev1.ContainerState{Running: &corev1.ContainerStateRunning{}},
		LastTerminationState: corev1.ContainerState{Terminated: &ended},
	}}
	return pod
}

// The command ends with these words if its time runs out.
func TestAWaitSaysWhatHoldsItUp(t *testing.T) {
	for want, test := range map[string]struct {
		job     *batchv1.Job
		yurthub *corev1.Pod
	}{
		"the Job kube-system/convert, whose pod the kubelet has not started yet": {runningJob(0), nil},
		"in the pod kube-system/hub, which exited with 1 (no certificate)": {
			runningJob(1), restartedYurthub(corev1.ContainerStateTerminated{ExitCode: 1, Message: "Error: no certificate"}),
		},
		"(Error; its log is on the host, in /var/log/pods/kube-system_hub_*)": {
			runningJob(1), restartedYurthub(corev1.ContainerStateTerminated{ExitCode: 1, Reason: "Error"}),
		},
	} {
		pending, err := Runner{Witness: witnessWithoutLogs(t)}.progressOf(t.Context(), test.job, test.yurthub)
		require.NoError(t, err)
		assert.Contains(t, pending, want)
	}
}
