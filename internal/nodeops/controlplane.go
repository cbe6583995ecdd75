package nodeops

import (
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var (
	errControlPlane = errors.New(
		"it is a control-plane node, where a drain or a change of the kubelet's connection puts the whole cluster at risk: " +
			"pass --allow-control-plane if you mean it")
	errControlPlaneMove = errors.New(
		"it is a control-plane node, and the reset of its host would destroy its API server and its etcd member: " +
			"replace it as a control-plane node first")
)

func isControlPlane(node *corev1.Node) bool {
	return slices.ContainsFunc([]string{"node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/master"}, func(key string) bool {
		return metav1.HasLabel(node.ObjectMeta, key) || slices.ContainsFunc(node.Spec.Taints, func(t corev1.Taint) bool { return t.Key == key })
	})
}

// resetAdvice returns words that advise a reset of the node's host, unless that would destroy a part of the control plane.
func resetAdvice(node *corev1.Node, advice string) string {
	if isControlPlane(node) {
		return "do not reset the host of a control-plane node to remove it"
	}
	return advice
}
