package judge

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	nodeutil "k8s.io/component-helpers/node/util"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/openyurt/attributes"
	"github.com/yurtgate/yurtgate/internal/openyurt/membership"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/snapshot"
	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// Pools arranges a fleet and its findings by pool. operationOn names what is under way on a node.
func Pools(fleet *snapshot.Snapshot, findings []outcome.Finding, operationOn func(*corev1.Node) string) ([]outcome.Pool, error) {
	pools := map[string]*outcome.Pool{}
	claims := map[string]*attributes.Set{}
	for _, name := range fleet.Pools() {
		object, _ := fleet.Get(input.ID{GroupKind: names.PoolGroupKind, Name: name})
		stored, err := object.Unstructured()
		if err != nil {
			return nil, object.Fault(err)
		}
		facts, err := membership.FactsOf(stored)
		if err != nil {
			return nil, object.Fault(err)
		}
		pools[name] = &outcome.Pool{Name: name, Type: facts.Type, Terminating: facts.Terminating}
		if fleet.Has(names.NodeGroupKind) {
			pools[name].Members = []outcome.Member{}
		}
		// Attributes of the wrong shape are a finding of the pool's.
		if set, err := attributes.OfPool(stored); err == nil {
			claims[name] = &set
		}
	}

	byNode, byPool := tallies{}, tallies{}
	for _, f := range findings {
		if f.Kind == names.NodeGroupKind.Kind {
			byNode.of(f.Name)[f.Action]++
		}
		if f.Kind == names.NodeGroupKind.Kind || f.Pool != "" {
			byPool.of(f.Pool)[f.Action]++
		}
	}
	for _, known := range fleet.Nodes() {
		object, _ := fleet.Get(input.ID{GroupKind: names.NodeGroupKind, Name: known.Name})
		var node corev1.Node
		if err := json.Unmarshal(object.JSON, &node); err != nil {
			return nil, object.Fault(err)
		}
		if pools[known.Pool] == nil {
			pools[known.Pool] = &outcome.Pool{Name: known.Pool, Missing: known.Pool != ""}
		}
		pools[known.Pool].Members = append(pools[known.Pool].Members, outcome.Member{
			Name: node.Name, Ready: string(readiness(&node)), Cordoned: node.Spec.Unschedulable, Operation: operationOn(&node),
			Attributes: attributeState(&node, claims[known.Pool]), Findings: byNode.of(node.Name),
		})
	}

	sorted := make([]outcome.Pool, 0, len(pools))
	for _, name := range slices.Sorted(maps.Keys(pools)) {
		pools[name].Findings = byPool.of(name)
		sorted = append(sorted, *pools[name])
	}
	if pools[""] != nil {
		sorted = append(sorted[1:], sorted[0])
	}
	return sorted, nil
}

// tallies counts findings by a name and their action.
type tallies map[string]map[policy.Action]int

func (t tallies) of(name string) map[policy.Action]int {
	if t[name] == nil {
		t[name] = map[policy.Action]int{}
	}
	return t[name]
}

func readiness(node *corev1.Node) corev1.ConditionStatus {
	_, ready := nodeutil.GetNodeCondition(&node.Status, corev1.NodeReady)
	if ready == nil {
		return corev1.ConditionUnknown
	}
	return cmp.Or(ready.Status, corev1.ConditionUnknown)
}

// attributeState asks whether OpenYurt's pool controller still has work on a node.
func attributeState(node *corev1.Node, claims *attributes.Set) outcome.AttributeState {
	if record, ok := node.Annotations[names.OwnAttributes]; ok {
		if _, err := attributes.Parse(record); err != nil {
			return outcome.AttributesUnreadable
		}
	}
	if claims == nil {
		return ""
	}
	switch changed, err := attributes.Propagate(node.DeepCopy(), *claims); {
	case err != nil:
		return outcome.AttributesUnreadable
	case changed:
		return outcome.AttributesWaiting
	}
	return ""
}
