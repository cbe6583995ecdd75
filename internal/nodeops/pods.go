package nodeops

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/openyurt/membership"
)

// This file says what a convert or a revert, which drain nothing, do to a node's pods.

func (c *Cluster) countRunningPods(ctx context.Context, node *corev1.Node) (int, error) {
	var pods corev1.PodList
	err := c.client.List(ctx, &pods, client.MatchingFields{"spec.nodeName": node.Name})
	return len(slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool {
		_, isYurthub := membership.YurthubMode(&pod)
		return isYurthub || pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
	})), err
}

// followText words the step in which OpenYurt 1.7 restarts the node's containers. It goes through the runtime, past any budget.
func followText(verb string, pods int) string {
	text := fmt.Sprintf(
		"follow OpenYurt's conversion controller as it %s yurthub and restarts every container, past any disruption budget (running pods: %d)",
		verb, pods)
	if pods > 0 {
		text += "; drain the node first to spare them"
	}
	return text
}

// notePodsKeepTheirAddress warns that running pods keep the API server's old address, since our Job restarts no container.
func notePodsKeepTheirAddress(task *Task, pods int, consequence string) {
	if pods > 0 {
		task.note("%s until they are recreated (running pods: %d; see `kubectl get pods -A --field-selector spec.nodeName=%s`)",
			consequence, pods, task.Node)
	}
}
