package fleet

import (
	"context"
	"errors"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"
)

// The cluster tests' API server streams the first list, so this stands in for an older one.
func TestWithoutStreamingNodesArriveInTrimmedPages(t *testing.T) {
	const total = 2*pageSize + 1
	source := &toolscache.ListWatch{
		WatchFuncWithContext: func(_ context.Context, options metav1.ListOptions) (watch.Interface, error) {
			if options.SendInitialEvents != nil {
				return nil, errors.New("sendInitialEvents is forbidden")
			}
			return watch.NewFake(), nil
		},
		ListWithContextFunc: func(_ context.Context, options metav1.ListOptions) (runtime.Object, error) {
			assert.Empty(t, options.ResourceVersion)
			assert.EqualValues(t, pageSize, options.Limit)
			page := &corev1.NodeList{ListMeta: metav1.ListMeta{ResourceVersion: "1"}}
			next, _ := strconv.Atoi(options.Continue)
			for ; next < total && len(page.Items) < pageSize; next++ {
				node := corev1.Node{Status: corev1.NodeStatus{Images: make([]corev1.ContainerImage, 1)}}
				node.Name = strconv.Itoa(next)
				page.Items = append(page.Items, node)
			}
			if next < total {
				page.Continue = strconv.Itoa(next)
			}
			return page, nil
		},
	}
	informer := newPagingInformer(source, &corev1.Node{}, 0, nil)
	go informer.RunWithContext(t.Context())
	require.True(t, toolscache.WaitForCacheSync(t.Context().Done(), informer.HasSynced))

	nodes := informer.GetStore().List()
	assert.Len(t, nodes, total)
	for _, node := range nodes {
		assert.Empty(t, node.(*corev1.Node).Status.Images)
	}
}

func TestAPodKeepsItsModeHoweverOftenItIsCutDown(t *testing.T) {
	pod := &corev1.Pod{Spec: corev1.PodSpec{NodeName: "n", Containers: []corev1.Container{{Args: []string{"--working-mode=cloud"}}}}}
	pod.Labels, pod.Annotations = map[string]string{"k8s-app": "yurt-hub"}, map[string]string{corev1.MirrorPodAnnotationKey: ""}
	trim(pod) // as a page of the first list is
	for object, pass := any(pod), 0; pass < 2; pass++ {
		var err error
		object, err = toYurthub(object)
		require.NoError(t, err)
		assert.Equal(t, &Yurthub{Node: "n", mode: "cloud"}, object)
	}
}
