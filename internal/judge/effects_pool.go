package judge

import (
	"encoding/json"
	"fmt"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/openyurt/attributes"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// noteKept says as an effect that the deployer leaves an object in the cluster.
func (w *webhook) noteKept(object input.Object, summary string) {
	request := &admissionv1.AdmissionRequest{}
	request.OldObject.Raw = object.JSON
	w.Effects = append(w.Effects, outcome.Effect{
		Kind: object.Kind, Namespace: object.Namespace, Name: object.Name, Pool: w.poolOf(request, object),
		Summary: summary, Message: fmt.Sprintf("%s %s.", object.ID(), summary), Details: outcome.EffectDetails{Change: "keep"},
	})
}

// forecast notes what an admitted write of a pool does to its nodes. old is nil for a new pool.
func (w *webhook) forecast(old *input.Object, updated input.Object) {
	pool := updated.Name
	unknown := func(needs string) { w.gap("the effects of NodePool "+pool+" on its nodes", needs) }
	before, errBefore := attributesOf(old)
	after, errAfter := attributesOf(&updated)
	switch {
	case errBefore != nil || errAfter != nil:
		unknown("labels, annotations and taints of the right shape")
		return
	case equality.Semantic.DeepEqual(before, after):
		return
	case w.guessed || !w.state.Has(names.NodeGroupKind):
		// A new pool has no nodes, orphans aside.
		if old != nil {
			unknown("the Nodes, from --state or --live")
		}
		return
	}
	for _, member := range w.state.Nodes() {
		if member.Pool != pool {
			continue
		}
		var node corev1.Node
		stored, _ := w.state.Get(input.ID{GroupKind: names.NodeGroupKind, Name: member.Name})
		err := json.Unmarshal(stored.JSON, &node)
		var shifts []attributes.Shift
		if err == nil {
			shifts, err = attributes.Forecast(&node, before, after, w.pack.PoolLabel)
		}
		if err != nil {
			unknown(fmt.Sprintf("a repair of Node %s: %v", member.Name, err))
		}
		for _, shift := range shifts {
			w.Effects = append(w.Effects, effectOf(shift, member.Name, pool))
		}
	}
}

func attributesOf(pool *input.Object) (attributes.Set, error) {
	if pool == nil {
		return attributes.Set{}, nil
	}
	u, err := pool.Unstructured()
	if err != nil {
		return attributes.Set{}, err
	}
	return attributes.OfPool(u)
}

func effectOf(shift attributes.Shift, node, pool string) outcome.Effect {
	subject := shift.Attribute + " " + shift.Key
	// summary is the same for all of a pool's nodes, so that reports can group them. A node's own value goes into own.
	var summary, own string
	switch shift.Move {
	case attributes.Gain:
		summary = "gains the " + subject
		if *shift.To != "" {
			summary += " with the value " + quoted(shift.To)
		}
	case attributes.Lose:
		summary = "loses the " + subject
		own = "It is now " + quoted(shift.From)
	case attributes.Change:
		summary = fmt.Sprintf("has the %s changed to %s", subject, quoted(shift.To))
		own = "It is now " + quoted(shift.From)
	case attributes.TakeOver:
		summary = fmt.Sprintf("has its own %s taken over by the pool", subject)
		own = "Its own value is " + quoted(shift.From)
		if *shift.From != *shift.To {
			summary += ", which sets " + quoted(shift.To)
		}
	case attributes.Return:
		summary = "gets back its own " + subject
		own = "Its own value is " + quoted(shift.To)
	}
	losesNeeded := shift.Needed && (shift.Move == attributes.Lose || shift.Move == attributes.TakeOver && *shift.From != *shift.To)
	switch {
	case shift.Evicts:
		summary += ", so its pods are evicted unless they tolerate it"
	case losesNeeded:
		summary += ", a key that Kubernetes or OpenYurt relies on"
	}
	message := fmt.Sprintf("Node %s %s.", node, summary)
	if own != "" {
		message += " " + own + "."
	}
	return outcome.Effect{
		Kind: names.NodeGroupKind.Kind, Name: node, Pool: pool, Summary: summary, Message: message, Disruptive: shift.Evicts || losesNeeded,
		Details: outcome.EffectDetails{Change: string(shift.Move), Attribute: shift.Attribute, Key: shift.Key, From: shift.From, To: shift.To},
	}
}

// quoted cuts a long value, which the details hold whole.
func quoted(value *string) string {
	const longest = 63
	if runes := []rune(*value); len(runes) > longest {
		return fmt.Sprintf("%q", string(runes[:longest])+"…")
	}
	return fmt.Sprintf("%q", *value)
}
