// Package snapshot holds a cluster's state as some input tells it, and derives the membership records from it.
package snapshot

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/openyurt/membership"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// Snapshot is a set of stored objects.
type Snapshot struct {
	poolLabel string
	objects   map[input.ID]input.Object
	// read holds the kinds that the input speaks of: an absent object of such a kind does not exist.
	read map[schema.GroupKind]bool

	pools     map[string]v1alpha1.PoolFacts
	nodes     map[string]membership.Node
	yurthub   map[string]string
	published map[string]v1alpha1.NodePoolMembership
}

// New takes in objects, of which a later one replaces an earlier. listed names
// the kinds that were looked for, so that finding none of them says something.
func New(poolLabel string, objects []input.Object, listed ...schema.GroupKind) (*Snapshot, error) {
	s := &Snapshot{
		poolLabel: poolLabel,
		objects:   make(map[input.ID]input.Object, len(objects)),
		read:      map[schema.GroupKind]bool{},
		pools:     map[string]v1alpha1.PoolFacts{},
		nodes:     map[string]membership.Node{},
		yurthub:   map[string]string{},
		published: map[string]v1alpha1.NodePoolMembership{},
	}
	for _, kind := range listed {
		s.read[kind] = true
	}
	for _, object := range objects {
		if err := s.Put(object); err != nil {
			return nil, err
		}
		// Other pods say nothing of whether yurthub's were looked for.
		if kind := object.ID().GroupKind; kind != names.PodGroupKind || len(s.yurthub) > 0 {
			s.read[kind] = true
		}
	}
	return s, nil
}

// Put stores an object.
func (s *Snapshot) Put(object input.Object) (err error) {
	id := object.ID()
	s.objects[id] = object
	switch id.GroupKind {
	case names.NodeGroupKind:
		s.nodes[id.Name], err = NodeOf(object, s.poolLabel)
	case names.PoolGroupKind:
		err = s.putPool(object)
	case names.PodGroupKind:
		err = s.putPod(object)
	case names.RecordGroupKind:
		err = s.putRecord(object)
	}
	if err != nil {
		return object.Fault(err)
	}
	return nil
}

// Delete removes an object.
func (s *Snapshot) Delete(id input.ID) {
	delete(s.objects, id)
	switch id.GroupKind {
	case names.NodeGroupKind:
		delete(s.nodes, id.Name)
	case names.PoolGroupKind:
		delete(s.pools, id.Name)
	}
}

// Get returns a stored object.
func (s *Snapshot) Get(id input.ID) (input.Object, bool) {
	object, ok := s.objects[id]
	return object, ok
}

// Objects returns everything stored, in no order.
func (s *Snapshot) Objects() []input.Object {
	return slices.Collect(maps.Values(s.objects))
}

// Has reports whether the input speaks of a kind. For pods, that means yurthub's.
func (s *Snapshot) Has(kind schema.GroupKind) bool {
	return s.read[kind]
}

// IsStored reports whether a pool came from a cluster, which gives it a UID, and not from a manifest.
func (s *Snapshot) IsStored(pool string) bool {
	return s.pools[pool].UID != ""
}

// Pools returns the pools' names, sorted.
func (s *Snapshot) Pools() []string {
	return slices.Sorted(maps.Keys(s.pools))
}

// Nodes returns the nodes, sorted by name.
func (s *Snapshot) Nodes() []membership.Node {
	return slices.SortedFunc(maps.Values(s.nodes), func(a, b membership.Node) int { return cmp.Compare(a.Name, b.Name) })
}

// NodeOf reads a Node's membership.
func NodeOf(object input.Object, poolLabel string) (membership.Node, error) {
	var node struct {
		Metadata struct {
			UID    string            `json:"uid"`
			Labels map[string]string `json:"labels"`
		} `json:"metadata"`
	}
	err := json.Unmarshal(object.JSON, &node)
	return membership.Node{Name: object.Name, UID: node.Metadata.UID, Pool: membership.PoolOf(node.Metadata.Labels, poolLabel)}, err
}

func (s *Snapshot) putPool(object input.Object) error {
	pool, err := object.Unstructured()
	if err != nil {
		return err
	}
	s.pools[object.Name], err = membership.FactsOf(pool)
	return err
}

func (s *Snapshot) putPod(object input.Object) error {
	var pod corev1.Pod
	if err := json.Unmarshal(object.JSON, &pod); err != nil {
		return err
	}
	if mode, ok := membership.YurthubMode(&pod); ok {
		s.yurthub[pod.Spec.NodeName] = mode
	}
	return nil
}

func (s *Snapshot) putRecord(object input.Object) error {
	var head struct {
		Spec struct {
			Format int `json:"format"`
		} `json:"spec"`
	}
	if err := json.Unmarshal(object.JSON, &head); err != nil {
		return err
	}
	// A record of an unknown format counts as missing, whatever its shape.
	if format := head.Spec.Format; format != v1alpha1.Format && format != v1alpha1.FormatHistory {
		return nil
	}
	var record v1alpha1.NodePoolMembership
	err := json.Unmarshal(object.JSON, &record)
	s.published[object.Name] = record
	return err
}

// IsYurthub reports whether a pod is one that a snapshot takes note of.
func IsYurthub(object input.Object) bool {
	var pod corev1.Pod
	if json.Unmarshal(object.JSON, &pod) != nil {
		return false
	}
	_, ok := membership.YurthubMode(&pod)
	return ok
}
