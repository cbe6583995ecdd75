package attributes_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/yurtgate/yurtgate/internal/openyurt/attributes"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/test/attributesmodel"
)

func TestANodeEndsWithExactlyItsOwn(t *testing.T) {
	attributesmodel.Check(t, 2000, 60, func(*rapid.T) attributesmodel.World {
		return &memoryWorld{node: &corev1.Node{}, revisions: []attributes.Set{{}}}
	})
}

// memoryWorld runs the two controllers in any order, each on any revision of
// the pool so far, as caches and restarts can make them.
type memoryWorld struct {
	node      *corev1.Node
	revisions []attributes.Set
}

func (w *memoryWorld) Join(*rapid.T) {
	metav1.SetMetaDataLabel(&w.node.ObjectMeta, names.PoolLabel, "pool")
}

func (w *memoryWorld) Release(*rapid.T) {
	metav1.SetMetaDataAnnotation(&w.node.ObjectMeta, names.ReleasedFrom, "pool")
	delete(w.node.Labels, names.PoolLabel)
}

func (w *memoryWorld) SetPool(_ *rapid.T, claims attributes.Set) {
	w.revisions = append(w.revisions, claims)
}

func (w *memoryWorld) EditNode(_ *rapid.T, edit func(*corev1.Node)) { edit(w.node) }

func (w *memoryWorld) Disturb(t *rapid.T) {
	for _, ours := range rapid.SliceOfN(rapid.Bool(), 1, 4).Draw(t, "our turns") {
		seen := w.revisions[len(w.revisions)-1-rapid.IntRange(0, min(2, len(w.revisions)-1)).Draw(t, "lag")]
		if ours {
			w.reconcile(t, seen)
		} else {
			w.propagate(t, seen)
		}
	}
}

func (w *memoryWorld) Settle(t *rapid.T, check func(require.TestingT, *corev1.Node)) {
	latest := w.revisions[len(w.revisions)-1]
	w.propagate(t, latest)
	w.reconcile(t, latest)
	check(t, w.node)
}

func (w *memoryWorld) reconcile(t *rapid.T, pool attributes.Set) {
	claims := &pool
	if w.node.Labels[names.PoolLabel] == "" {
		claims = nil
	}
	_, err := attributes.Reconcile(w.node, claims, names.PoolLabel)
	require.NoError(t, err)

	again := w.node.DeepCopy()
	_, err = attributes.Reconcile(again, claims, names.PoolLabel)
	require.NoError(t, err)
	require.Equal(t, w.node, again, "a second pass must have nothing to write")
}

func (w *memoryWorld) propagate(t *rapid.T, pool attributes.Set) {
	if w.node.Labels[names.PoolLabel] == "" {
		return
	}
	updated := w.node.DeepCopy()
	_, err := attributes.Propagate(updated, pool)
	require.NoError(t, err)
	if interlockAdmits(w.node, pool) {
		w.node = updated
	}
}

// interlockAdmits models the rule node-own-attributes. The cluster tests use the real one.
func interlockAdmits(node *corev1.Node, claims attributes.Set) bool {
	held, _ := attributes.Parse(node.Annotations[names.PreviousAttributes])
	recorded, _ := attributes.Parse(node.Annotations[names.OwnAttributes])
	has, before, onRecord := flatten(attributes.Set{
		Labels: node.Labels, Annotations: node.Annotations, Taints: node.Spec.Taints,
	}), flatten(held), flatten(recorded)
	for key := range flatten(claims) {
		if before[key] == nil && has[key] != nil && !slices.Equal(has[key], onRecord[key]) {
			return false
		}
	}
	return true
}

func flatten(set attributes.Set) map[string][]string {
	flat := map[string][]string{}
	for key, value := range set.Labels {
		flat["label "+key] = []string{value}
	}
	for key, value := range set.Annotations {
		flat["annotation "+key] = []string{value}
	}
	for _, taint := range set.Taints {
		flat["taint "+taint.Key+":"+string(taint.Effect)] = []string{taint.Value}
	}
	return flat
}
