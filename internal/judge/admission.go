package judge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/snapshot"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// webhook is a reviewer that judges requests.
type webhook struct {
	*reviewer
	state *snapshot.Snapshot
	// guessed is true if the state is not the cluster's.
	guessed bool
	// deleted holds what the requests so far have taken out of it.
	deleted map[input.ID]bool
	// unseenReferrers are the gaps in the verdict on any pool's deletion.
	unseenReferrers []outcome.Gap
	relabellings    []relabelling
}

// openWebhook prepares to judge requests of some kinds. If state is nil, the objects of guess stand in for it.
func openWebhook(ctx context.Context, p *pack.Pack, state *State, guess []input.Object, judged input.Kinds) (w *webhook, err error) {
	w = &webhook{guessed: state == nil, deleted: map[input.ID]bool{}, unseenReferrers: state.unseenReferrers(p)}
	var inventory []input.Object
	var lacks []shortfall
	if w.guessed {
		lacks = shortOfState(p)
		if w.state, err = snapshot.New(p.PoolLabel, guess); err != nil {
			return nil, err
		}
	} else {
		if w.state, err = state.snapshot(p); err != nil {
			return nil, err
		}
		if err := requirePools(w.state); err != nil && !w.state.Has(names.RecordGroupKind) {
			return nil, err
		}
		lacks = shortOfMembers(p, w.state)
		inventory = state.inventory
	}
	// A rule misses nothing where it is asked nothing.
	lacks = slices.DeleteFunc(lacks, func(s shortfall) bool { return !slices.ContainsFunc(p.WithGenerated(judged), s.rule.Covers) })
	if !w.guessed && state.lacksPoolAPI {
		lacks = shortOfPoolAPI(p)
	}
	w.reviewer, err = open(ctx, p, admissionPoint, w.state, inventory, append(lacks, state.shortOfLookups(p, judged, w.state)...))
	if err == nil && w.guessed {
		// What the manifests lack may well be in the cluster.
		w.existing = nil
	}
	return w, err
}

// admit judges one request and keeps its findings.
func (w *webhook) admit(ctx context.Context, request *admissionv1.AdmissionRequest, subject input.Object) error {
	if err := w.checkState(request, subject); err != nil {
		return err
	}
	a, err := w.review(ctx, request, subject)
	if err != nil {
		return err
	}
	if request.Operation == admissionv1.Delete && subject.ID().GroupKind == names.PoolGroupKind {
		a.gaps = append(a.gaps, w.unseenReferrers...)
	}
	if request.Operation == admissionv1.Update && request.OldObject.Raw == nil {
		for _, c := range w.pack.Constraints {
			if slices.Contains(a.Matched, c) && c.Template.ReadsOldObject() {
				return subject.Fault(fmt.Errorf("request.oldObject is missing, and %s reads it", c.GetName()))
			}
		}
	}
	w.keep(a, subject)
	return nil
}

var errNoStateForDeletion = errors.New("a pool's deletion cannot be judged without the cluster's nodes: pass --state or --live")

// checkState refuses to guess whether a pool that is about to go is empty.
func (w *webhook) checkState(request *admissionv1.AdmissionRequest, subject input.Object) error {
	guarded := slices.ContainsFunc(w.pack.Constraints, func(c *pack.Constraint) bool { return c.Template.Needs.Members != "" })
	if !guarded || subject.ID().GroupKind != names.PoolGroupKind || request.OldObject.Raw == nil || request.Operation == admissionv1.Create {
		return nil
	}
	var old struct {
		metav1.ObjectMeta `json:"metadata"`
		Status            struct{ Nodes []string } `json:"status"`
	}
	if err := json.Unmarshal(request.OldObject.Raw, &old); err != nil {
		return subject.Fault(err)
	}
	switch {
	case request.Operation != admissionv1.Delete && old.DeletionTimestamp == nil:
		return nil
	case w.guessed:
		return subject.Fault(errNoStateForDeletion)
	case !w.state.KnowsMembers(subject.Name) && (len(old.Status.Nodes) > 0 || !w.state.IsStored(subject.Name)):
		return subject.Fault(errors.New("it may have nodes, but --state holds no Node: export both, with kubectl get nodepools,nodes"))
	}
	return nil
}

func (w *webhook) gap(check, needs string) {
	w.Source.NotEvaluated = append(w.Source.NotEvaluated, outcome.Gap{Check: check, Needs: needs})
}
