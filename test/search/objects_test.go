package search_test

import (
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/openyurt/attributes"
	"github.com/yurtgate/yurtgate/internal/openyurt/membership"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/poolapi"
)

// The rules read the real clock. The model's present lies far ahead of it, and what has lapsed far behind.
var (
	present = time.Date(2200, 1, 1, 0, 0, 0, 0, time.UTC)
	past    = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)
)

type (
	nodeID   uint32
	recordID uint16
)

// objects are the real Nodes and records behind a world's indexes.
type objects struct {
	nodes     []nodeEntry
	nodeIDs   memo[string, nodeID]
	records   []recordEntry
	recordIDs memo[string, recordID]
}

type nodeEntry struct {
	*corev1.Node
	pool word
	// held is true while previous-attributes lists the contested key.
	held bool
	// value and recorded are the contested key on the node and on its record, if they are an owner's.
	value, recorded word
}

type recordEntry struct {
	v1alpha1.MembershipSpec
	guardedVersion, closedSince uint8
}

func newObjects() objects { return objects{nodes: []nodeEntry{{}}, records: []recordEntry{{}}} }

func (o *objects) nodeID(node *corev1.Node) nodeID {
	return o.nodeIDs.get(string(must(json.Marshal(node))), func() nodeID {
		held, _ := attributes.Parse(node.Annotations[names.PreviousAttributes]) // an absent or unreadable one lists nothing
		recorded, _ := attributes.Parse(node.Annotations[names.OwnAttributes])
		o.nodes = append(o.nodes, nodeEntry{
			Node:     node,
			pool:     wordOf(membership.PoolOf(node.Labels, names.PoolLabel)),
			held:     contestedIn(held, node.Name) != "",
			value:    wordOf(contestedIn(attributes.Set{Labels: node.Labels, Taints: node.Spec.Taints}, node.Name)),
			recorded: wordOf(contestedIn(recorded, node.Name)),
		})
		return nodeID(len(o.nodes) - 1)
	})
}

func (o *objects) recordID(spec v1alpha1.MembershipSpec) recordID {
	return o.recordIDs.get(string(must(json.Marshal(spec))), func() recordID {
		entry := recordEntry{MembershipSpec: spec}
		if spec.GuardedVersion != "" {
			entry.guardedVersion = uint8(must(strconv.Atoi(spec.GuardedVersion)))
		}
		if spec.Closed != nil {
			entry.closedSince = uint8(spec.Closed.Since.Sub(present) / time.Microsecond)
		}
		o.records = append(o.records, entry)
		return recordID(len(o.records) - 1)
	})
}

// record returns a pool's record. The spec of no record has format 0, which every reader takes for a missing one.
func (o *objects) record(pool string, id recordID) v1alpha1.NodePoolMembership {
	return v1alpha1.NodePoolMembership{
		TypeMeta:   metav1.TypeMeta{APIVersion: v1alpha1.GroupVersion.String(), Kind: v1alpha1.Kind},
		ObjectMeta: metav1.ObjectMeta{Name: pool},
		Spec:       o.records[id].MembershipSpec,
	}
}

func instant(n uint8) time.Time { return present.Add(time.Duration(n) * time.Microsecond) }

func contestedIn(set attributes.Set, node string) string {
	if node == nodeNames[0] {
		return set.Labels[contested]
	}
	for _, taint := range set.Taints {
		return taint.Value
	}
	return ""
}

func setContested(node *corev1.Node, value string) {
	if node.Name == nodeNames[0] {
		metav1.SetMetaDataLabel(&node.ObjectMeta, contested, value)
	} else {
		node.Spec.Taints = []corev1.Taint{contestedTaint(value)}
	}
}

func contestedTaint(value string) corev1.Taint {
	return corev1.Taint{Key: contested, Value: value, Effect: corev1.TaintEffectNoSchedule}
}

const nodeUIDFormat = "node-%d"

func nodeUID(born uint8) string { return fmt.Sprintf(nodeUIDFormat, born) }

// manifest is a Node as its kubelet registers it.
func manifest(name, uid, pool string) *corev1.Node {
	node := &corev1.Node{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Node"}, ObjectMeta: metav1.ObjectMeta{Name: name, UID: types.UID(uid)},
	}
	if pool != "" {
		node.Labels = map[string]string{names.PoolLabel: pool}
	}
	setContested(node, ownValue)
	return node
}

func (c claims) set() attributes.Set {
	if c == 0 {
		return attributes.Set{}
	}
	return attributes.Set{Labels: map[string]string{contested: claimedValues[c]}, Taints: []corev1.Taint{contestedTaint(claimedValues[c])}}
}

func (p pool) object() *unstructured.Unstructured {
	object := poolapi.New("v1beta2")
	object.SetName(poolName)
	object.SetUID(types.UID(fmt.Sprint("pool-", p.uid)))
	object.SetResourceVersion(fmt.Sprint(p.version))
	object.Object["spec"] = must(runtime.DefaultUnstructuredConverter.ToUnstructured(new(p.claims.set())))
	if p.finalizer {
		object.SetFinalizers([]string{names.Finalizer})
	}
	if p.terminating {
		object.SetDeletionTimestamp(&metav1.Time{Time: past})
	}
	return object
}
