package cluster_test

import (
	"context"
	"encoding/json"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/poolapi"
)

// background outlives t.Context, which ends before a test's cleanup runs.
var background = context.Background()

// poolOf returns a v1beta2 pool whose spec is the given YAML.
func poolOf(name, spec string) *unstructured.Unstructured {
	var fields map[string]any
	if err := yaml.Unmarshal([]byte(spec), &fields); err != nil {
		panic(err)
	}
	pool := poolapi.New("v1beta2")
	pool.SetName(name)
	if fields != nil {
		pool.Object["spec"] = fields
	}
	return pool
}

// nodeIn returns a node in the pool, or in none for "".
func nodeIn(pool, name string) *corev1.Node {
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{}}}
	if pool != "" {
		node.Labels[names.PoolLabel] = pool
	}
	return node
}

func recordOf(pool string) *v1alpha1.NodePoolMembership {
	return &v1alpha1.NodePoolMembership{ObjectMeta: metav1.ObjectMeta{Name: pool}}
}

// create stores an object until the test ends.
func create[T client.Object](t testing.TB, object T) T {
	t.Helper()
	require.NoError(t, admin.Create(background, object))
	t.Cleanup(func() { purge(t, object) })
	return object
}

// purge removes an object whatever the rules and finalizers say.
func purge(t testing.TB, object client.Object) {
	t.Helper()
	eventually(t, func(c *assert.CollectT) {
		require.NoError(c, client.IgnoreNotFound(asController.Delete(background, object)))
		require.NoError(c, client.IgnoreNotFound(patch(asController, object, `{metadata: {finalizers: null}}`)))
	})
}

// get returns the stored state of an object.
func get[T client.Object](t require.TestingT, object T) T {
	// Decoding into a copy would keep the map keys that the stored object has lost.
	stored := reflect.New(reflect.TypeOf(object).Elem()).Interface().(T)
	stored.GetObjectKind().SetGroupVersionKind(object.GetObjectKind().GroupVersionKind())
	require.NoError(t, admin.Get(background, client.ObjectKeyFromObject(object), stored))
	return stored
}

// mergePatch turns YAML into a merge patch.
func mergePatch(text string) client.Patch {
	data, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		panic(err)
	}
	return client.RawPatch(types.MergePatchType, data)
}

// patch sends a merge patch, written as YAML, and leaves object as it is.
func patch(by client.Client, object client.Object, text string, options ...client.PatchOption) error {
	return by.Patch(background, object.DeepCopyObject().(client.Object), mergePatch(text), options...)
}

// patchStatus is patch through the status subresource.
func patchStatus(by client.Client, object client.Object, text string) error {
	return by.Status().Patch(background, object.DeepCopyObject().(client.Object), mergePatch(text))
}

// setLabel returns the patch that sets a label to a string, or removes it for nil.
func setLabel(key string, value any) string { return metadataPatch("labels", key, value) }

// setAnnotation is setLabel for an annotation.
func setAnnotation(key string, value any) string { return metadataPatch("annotations", key, value) }

func metadataPatch(field, key string, value any) string {
	data, err := json.Marshal(map[string]any{"metadata": map[string]any{field: map[string]any{key: value}}})
	if err != nil {
		panic(err)
	}
	return string(data)
}

// release takes a node out of its pool the way that the rules allow.
func release(t require.TestingT, node *corev1.Node, pool string) {
	require.NoError(t, patch(admin, node, `{spec: {unschedulable: true}}`))
	require.NoError(t, patch(admin, node, setAnnotation(names.ReleasedFrom, pool)))
	require.NoError(t, patch(admin, node, setLabel(names.PoolLabel, nil)))
}

func kubeletOf(t testing.TB, node string) client.Client {
	t.Helper()
	kubelet, err := cluster.Kubelet(node)
	require.NoError(t, err)
	return kubelet
}

func isGone(t require.TestingT, object client.Object) bool {
	err := admin.Get(background, client.ObjectKeyFromObject(object), object.DeepCopyObject().(client.Object))
	require.NoError(t, client.IgnoreNotFound(err))
	return apierrors.IsNotFound(err)
}
