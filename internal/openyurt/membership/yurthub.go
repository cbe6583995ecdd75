package membership

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// YurthubSelector is the label selector for yurthub's pods.
const YurthubSelector = appLabel + " in (" + edgeApp + "," + cloudApp + ")"

const (
	appLabel = "k8s-app"
	edgeApp  = "yurt-hub"
	cloudApp = "yurt-hub-cloud"

	modeFlag    = "--working-mode"
	defaultMode = "edge"
)

// YurthubMode returns the working mode that a pod runs yurthub in. ok is false
// for any pod but a yurthub mirror pod: only that says what a node's kubelet runs.
func YurthubMode(pod *corev1.Pod) (mode string, ok bool) {
	_, mirror := pod.Annotations[corev1.MirrorPodAnnotationKey]
	if app := pod.Labels[appLabel]; !mirror || (app != edgeApp && app != cloudApp) {
		return "", false
	}
	for _, container := range pod.Spec.Containers {
		// Splitting at spaces finds the flag inside `sh -c`, too.
		words := strings.Fields(strings.Join(slices.Concat(container.Command, container.Args), " "))
		for i, word := range words {
			if value, found := strings.CutPrefix(word, modeFlag+"="); found {
				mode = value
			} else if word == modeFlag && i+1 < len(words) {
				mode = words[i+1]
			}
		}
	}
	return cmp.Or(mode, defaultMode), true
}
