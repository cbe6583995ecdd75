package servant

import (
	"fmt"
	"regexp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/version"
)

var yurthub16 = regexp.MustCompile(`image: \S+:v1\.6\.[01]\b`)

// CheckKubelet refuses a yurthub behind which the kubelet could start no pod, and so no Job to revert it either.
// From 1.31 on a kubelet lists Services by spec.clusterIP, which yurthub 1.6.0 and 1.6.1 answer with an error.
func CheckKubelet(node *corev1.Node, manifest string) error {
	if yurthub16.MatchString(manifest) && KubeletIsAtLeast(node, 31) {
		return fmt.Errorf("its kubelet %s could start no pod behind yurthub 1.6, which cannot list Services for it: upgrade OpenYurt to 1.7",
			node.Status.NodeInfo.KubeletVersion)
	}
	return nil
}

// KubeletIsAtLeast takes a minor version of Kubernetes. It is false for a node that reports none.
func KubeletIsAtLeast(node *corev1.Node, minor uint) bool {
	kubelet, err := version.ParseGeneric(node.Status.NodeInfo.KubeletVersion)
	return err == nil && kubelet.AtLeast(version.MajorMinor(1, minor))
}
