package judge

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// WorkloadKinds select pools, so a change has effects on them whether or not a rule judges them.
var WorkloadKinds = input.Kinds{names.AppSetGroupKind}

// relabelling is an admitted write that changes a pool's own labels.
type relabelling struct {
	pool          string
	before, after labels.Set
}

// noteRelabelling remembers a write that changes a pool's own labels. old is nil for a new pool.
func (w *webhook) noteRelabelling(old *input.Object, updated input.Object) error {
	if old == nil {
		return nil
	}
	var before, after metav1.PartialObjectMetadata
	if err := errors.Join(json.Unmarshal(old.JSON, &before), json.Unmarshal(updated.JSON, &after)); err != nil {
		return updated.Fault(err)
	}
	if !maps.Equal(before.Labels, after.Labels) {
		w.relabellings = append(w.relabellings, relabelling{updated.Name, before.Labels, after.Labels})
	}
	return nil
}

// forecastWorkloads notes which YurtAppSets start or stop selecting the pools that were relabelled.
func (w *webhook) forecastWorkloads(c *Check, state *State) {
	if len(w.relabellings) == 0 {
		return
	}
	const check = "which stored YurtAppSets select a pool whose own labels change"
	sets, err := c.referrersOf(WorkloadKinds, state)
	if err != nil {
		w.gap(check, "a repair: "+err.Error())
		return
	}
	switch needs := state.toKnowAll(names.AppSetGroupKind); {
	case needs == "":
	case len(sets.after) > 0, state != nil && state.isLive:
		w.gap(check, needs)
	default:
		// This is no gap: an empty export names no kind, so a fleet without YurtAppSets could never close it.
		reason := "none was read, so those that select a relabelled pool are unknown"
		w.Source.Skipped = append(w.Source.Skipped, outcome.Skipped{Kind: names.AppSetGroupKind.Kind, Reason: reason})
	}
	for _, id := range slices.SortedFunc(maps.Keys(sets.after), func(a, b input.ID) int { return cmp.Compare(a.String(), b.String()) }) {
		old, errOld := selectionOf(sets.before[id])
		updated, errUpdated := selectionOf(sets.after[id])
		if err := cmp.Or(errOld, errUpdated); err != nil {
			w.gap(check, fmt.Sprintf("a repair of %s: %v", id, err))
			continue
		}
		for _, r := range w.relabellings {
			if effect, ok := r.effectOn(old, updated); ok {
				effect.Kind, effect.Namespace, effect.Name = id.Kind, id.Namespace, id.Name
				effect.Message = fmt.Sprintf("%s %s.", id, effect.Summary)
				w.Effects = append(w.Effects, effect)
			}
		}
	}
}

// effectOn compares a YurtAppSet's selection before the change with that after it.
func (r relabelling) effectOn(old, updated poolSelection) (effect outcome.Effect, ok bool) {
	was := old.has(r.pool, r.before)
	meanwhile := old.has(r.pool, r.after)
	will := updated.has(r.pool, r.after)
	effect.Pool = r.pool
	switch {
	case !was && will && !updated.has(r.pool, r.before):
		effect.Summary = fmt.Sprintf("starts selecting pool %s, so OpenYurt runs its workload there", r.pool)
		effect.Details.Change = "select"
	case was && !meanwhile && !will:
		effect.Summary = fmt.Sprintf("stops selecting pool %s, so OpenYurt deletes its workload there", r.pool)
		effect.Details.Change = "deselect"
		effect.Disruptive = true
	case was && !meanwhile:
		effect.Summary = fmt.Sprintf("follows pool %s to its new labels, but may lose its workload there between the two writes", r.pool)
		effect.Details.Change = "reselect"
	default:
		return effect, false
	}
	return effect, true
}

// poolSelection is how a YurtAppSet chooses its pools: by name, or by their own labels.
type poolSelection struct {
	named    []string
	selector labels.Selector
}

// selectionOf selects nothing for an object that does not exist.
func selectionOf(appSet input.Object) (poolSelection, error) {
	var decoded struct {
		Spec struct {
			Pools    []string              `json:"pools"`
			Selector *metav1.LabelSelector `json:"nodepoolSelector"`
		} `json:"spec"`
	}
	if appSet.JSON != nil {
		if err := json.Unmarshal(appSet.JSON, &decoded); err != nil {
			return poolSelection{}, err
		}
	}
	selector, err := metav1.LabelSelectorAsSelector(decoded.Spec.Selector)
	return poolSelection{decoded.Spec.Pools, selector}, err
}

func (s poolSelection) has(pool string, own labels.Set) bool {
	return slices.Contains(s.named, pool) || s.selector.Matches(own)
}
