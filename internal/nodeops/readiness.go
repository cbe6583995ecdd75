package nodeops

import (
	corev1 "k8s.io/api/core/v1"
	nodeutil "k8s.io/component-helpers/node/util"
)

// noteIfNotReady does not refuse the node, since its kubelet may still start a Job, and a revert may be what repairs it.
func noteIfNotReady(task *Task, node *corev1.Node, jobIsOpenYurts bool) {
	_, ready := nodeutil.GetNodeCondition(&node.Status, corev1.NodeReady)
	if ready == nil || ready.Status == corev1.ConditionTrue {
		return
	}
	task.note("it is not Ready, and no Job can start on it while it is down or cut off")
	if jobIsOpenYurts {
		task.note("OpenYurt's Job has no deadline: it runs whenever the node is back, even after this command has given up")
	}
}
