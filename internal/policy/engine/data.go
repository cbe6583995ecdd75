package engine

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/open-policy-agent/gatekeeper/v3/pkg/controller/config/process"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// data stands in for what Gatekeeper caches.
type data struct {
	namespaces map[string]*corev1.Namespace
	// cachesAll is true where a user's template may look up any object.
	cachesAll bool
	referrers input.Kinds
	// cached holds each object in every API version that it was put in.
	cached map[input.ID][]schema.GroupVersionKind
}

func newData(p *pack.Pack) data {
	readsOthers := func(c *pack.Constraint) bool { return c.Template.ReadsOtherObjects() }
	return data{
		namespaces: map[string]*corev1.Namespace{}, cached: map[input.ID][]schema.GroupVersionKind{},
		cachesAll: slices.ContainsFunc(p.Constraints, readsOthers), referrers: p.PoolReferrers(),
	}
}

// namespace returns a Namespace, or what its name tells of it. It is nil for no name.
func (d data) namespace(name string) *corev1.Namespace {
	if known := d.namespaces[name]; known != nil || name == "" {
		return known
	}
	return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelMetadataName: name}}}
}

// excludes reports whether the Config keeps an object from one of Gatekeeper's processes.
func (e *Engine) excludes(from process.Process, kind schema.GroupVersionKind, namespace, name string) bool {
	object := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	object.SetGroupVersionKind(kind)
	isExcluded, _ := e.pack.Excluder.IsNamespaceExcluded(from, object) // It has no error to return.
	return isExcluded
}

// PutRecords adds or replaces membership records.
func (e *Engine) PutRecords(ctx context.Context, records []v1alpha1.NodePoolMembership) error {
	for i := range records {
		fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&records[i])
		if err != nil {
			return err
		}
		if _, err := e.client.AddData(ctx, &unstructured.Unstructured{Object: fields}); err != nil {
			return err
		}
	}
	return nil
}

// Put makes an object known to namespace selectors and to the templates that look it up. Records come by PutRecords alone.
func (e *Engine) Put(ctx context.Context, object input.Object) error {
	kind := object.ID().GroupKind
	if kind == input.NamespaceKind {
		namespace := &corev1.Namespace{}
		if err := json.Unmarshal(object.JSON, namespace); err != nil {
			return object.Fault(err)
		}
		e.namespaces[object.Name] = namespace
	}
	isLookedUp := e.cachesAll || e.referrers.Has(kind)
	isRecord := kind == v1alpha1.GroupVersion.WithKind(v1alpha1.Kind).GroupKind()
	if !isLookedUp || isRecord || e.excludes(process.Sync, object.GVK(), object.Namespace, object.Name) {
		return nil
	}
	u, err := object.Unstructured()
	if err != nil {
		return err
	}
	e.cached[object.ID()] = append(e.cached[object.ID()], object.GVK())
	_, err = e.client.AddData(ctx, u)
	return err
}

// Remove takes an object out of the inventory, in all its API versions.
func (e *Engine) Remove(ctx context.Context, object input.Object) error {
	id := object.ID()
	for _, kind := range e.cached[id] {
		var u unstructured.Unstructured
		u.SetGroupVersionKind(kind)
		u.SetNamespace(id.Namespace)
		u.SetName(id.Name)
		if _, err := e.client.RemoveData(ctx, &u); err != nil {
			return err
		}
	}
	delete(e.cached, id)
	return nil
}
