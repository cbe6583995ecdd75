package servant

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
)

func TestAKubeletThatYurthubCannotServeIsRefused(t *testing.T) {
	for _, tc := range []struct {
		kubelet, yurthub string
		isRefused        bool
	}{
		{"v1.31.0", "v1.6.0", true},
		{"v1.34.3+k3s1", "v1.6.1", true},
		{"v1.30.9", "v1.6.1", false},
		{"v1.34.3", "v1.5.1", false},
		{"v1.34.3", "v1.7.0", false},
	} {
		var node corev1.Node
		node.Status.NodeInfo.KubeletVersion = tc.kubelet
		err := CheckKubelet(&node, "    image: openyurt/yurthub:"+tc.yurthub+"\n")
		assert.Equal(t, tc.isRefused, err != nil, "%+v", tc)
	}
}
