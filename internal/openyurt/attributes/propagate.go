package attributes

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// Propagate does what OpenYurt's pool controller does from 1.4 on, faults included:
// it gives a node the pool's attributes, unless they are the ones last applied.
func Propagate(node *corev1.Node, pool Set) (changed bool, err error) {
	applied, err := Held(node)
	if err != nil || equality.Semantic.DeepEqual(applied, pool) {
		return false, err
	}

	// Whatever was applied goes, no matter whose value it has by now.
	for key := range applied.Labels {
		delete(node.Labels, key)
	}
	for key := range applied.Annotations {
		delete(node.Annotations, key)
	}
	node.Spec.Taints = slices.DeleteFunc(node.Spec.Taints, func(t corev1.Taint) bool { return hasTaint(applied.Taints, t) })

	node.Labels = labels.Merge(node.Labels, pool.Labels)
	node.Annotations = labels.Merge(node.Annotations, pool.Annotations)
	for _, taint := range pool.Taints {
		// The node's own taint stays for now, yet counts as applied.
		if !hasTaint(node.Spec.Taints, taint) {
			node.Spec.Taints = append(node.Spec.Taints, taint)
		}
	}
	metav1.SetMetaDataAnnotation(&node.ObjectMeta, names.PreviousAttributes, pool.String())
	return true, nil
}

func hasTaint(taints []corev1.Taint, taint corev1.Taint) bool {
	return slices.ContainsFunc(taints, func(other corev1.Taint) bool { return other.MatchTaint(&taint) })
}
