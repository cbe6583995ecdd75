package servant

import (
	"context"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/nodeops/yurtmanager"
	"github.com/yurtgate/yurtgate/internal/openyurt/membership"
)

// FindJob returns a Job, or nil if there is none.
func FindJob(ctx context.Context, cluster client.Reader, namespace, name string) (*batchv1.Job, error) {
	var job batchv1.Job
	if err := cluster.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, &job); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return &job, nil
}

// DeleteJob deletes that very Job, and its pods, which the API's default would orphan.
func DeleteJob(ctx context.Context, cluster client.Writer, job *batchv1.Job) error {
	return client.IgnoreNotFound(cluster.Delete(ctx, job,
		client.PropagationPolicy(metav1.DeletePropagationBackground), client.Preconditions{UID: &job.UID}))
}

// Succeeded is false for nil.
func Succeeded(job *batchv1.Job) bool { return conditionOf(job, batchv1.JobComplete) != nil }

// Failed is false for nil.
func Failed(job *batchv1.Job) bool { return conditionOf(job, batchv1.JobFailed) != nil }

func conditionOf(job *batchv1.Job, kind batchv1.JobConditionType) *batchv1.JobCondition {
	if job == nil {
		return nil
	}
	for _, condition := range job.Status.Conditions {
		if condition.Type == kind && condition.Status == corev1.ConditionTrue {
			return &condition
		}
	}
	return nil
}

// PodMode returns the working mode of a node's yurthub static pod, or "" if it has none.
func PodMode(ctx context.Context, cluster client.Reader, node string) (yurtmanager.Mode, error) {
	_, mode, err := findYurthub(ctx, cluster, node)
	return mode, err
}

// findYurthub returns the mirror of a node's yurthub static pod, or nil.
func findYurthub(ctx context.Context, cluster client.Reader, node string) (*corev1.Pod, yurtmanager.Mode, error) {
	selector, err := labels.Parse(membership.YurthubSelector)
	if err != nil {
		return nil, "", err
	}
	var pods corev1.PodList
	onNode := client.MatchingFields{"spec.nodeName": node}
	if err := cluster.List(ctx, &pods, client.MatchingLabelsSelector{Selector: selector}, onNode); err != nil {
		return nil, "", err
	}
	for _, pod := range pods.Items {
		if mode, ok := membership.YurthubMode(&pod); ok && pod.DeletionTimestamp == nil {
			return &pod, yurtmanager.Mode(mode), nil
		}
	}
	return nil, "", nil
}
