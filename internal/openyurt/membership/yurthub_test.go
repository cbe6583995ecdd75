package membership_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/yurtgate/yurtgate/internal/openyurt/membership"
)

func TestYurthubMode(t *testing.T) {
	selector, err := labels.Parse(membership.YurthubSelector)
	require.NoError(t, err)

	for name, tc := range map[string]struct {
		app           string
		mirror        bool
		command, args []string
		want          string
	}{
		"one word":           {"yurt-hub-cloud", true, []string{"yurthub", "--working-mode=cloud"}, nil, "cloud"},
		"two words, in args": {"yurt-hub", true, []string{"yurthub"}, []string{"--working-mode", "cloud"}, "cloud"},
		"in a shell":         {"yurt-hub", true, []string{"sh", "-c", "exec yurthub --working-mode cloud --v=2"}, nil, "cloud"},
		"the last one wins":  {"yurt-hub", true, []string{"--working-mode=cloud"}, []string{"--working-mode=edge"}, "edge"},
		"no flag":            {"yurt-hub-cloud", true, []string{"yurthub"}, nil, "edge"},
		"no value":           {"yurt-hub", true, []string{"--working-mode"}, nil, "edge"},
		"no mirror pod":      {"yurt-hub", false, []string{"--working-mode=cloud"}, nil, ""},
		"another app":        {"kube-proxy", true, []string{"--working-mode=cloud"}, nil, ""},
	} {
		t.Run(name, func(t *testing.T) {
			pod := &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{Command: tc.command, Args: tc.args}}}}
			pod.Labels = map[string]string{"k8s-app": tc.app}
			if tc.mirror {
				pod.Annotations = map[string]string{corev1.MirrorPodAnnotationKey: "hash"}
			}
			mode, ok := membership.YurthubMode(pod)
			assert.Equal(t, tc.want, mode)
			assert.Equal(t, tc.want != "", ok)
			assert.Equal(t, tc.app != "kube-proxy", selector.Matches(labels.Set(pod.Labels)))
		})
	}
}
