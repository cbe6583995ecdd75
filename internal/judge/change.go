package judge

import (
	"context"
	"errors"
	"slices"

	admissionv1 "k8s.io/api/admission/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/yurtgate/yurtgate/internal/judge/change"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// deployAll judges the requests of some stages in order. Each admitted one updates the state.
func (w *webhook) deployAll(ctx context.Context, stages [][]change.Edit, deployer authenticationv1.UserInfo) error {
	for i, stage := range stages {
		if i > 0 {
			if err := w.engine.PutRecords(ctx, w.state.RecordsToJudgeBy()); err != nil {
				return err
			}
		}
		for _, edit := range stage {
			if err := w.deploy(ctx, edit, deployer); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *webhook) deploy(ctx context.Context, edit change.Edit, deployer authenticationv1.UserInfo) error {
	// The state may have told a kind's scope since the plan was made.
	for _, side := range []**input.Object{&edit.Before, &edit.After} {
		if *side != nil {
			*side = new(w.scopes.Place(**side))
		}
	}
	stored, err := w.stored(edit)
	if err != nil {
		return err
	}
	step, ok, err := edit.Step(stored)
	switch {
	case err != nil:
		return err
	case !ok:
		if step.Manifest.ID().GroupKind == names.PoolGroupKind {
			w.gap("the deletion of "+describeObject(step.Manifest)+", which the state does not hold", "the state of its cluster, unless it is gone already")
		}
		return nil
	case step.New == nil && w.keeps(step):
		return nil
	}
	// Only the deletion of a pool is sent to Gatekeeper.
	if id := step.Manifest.ID(); step.New != nil || id.GroupKind == names.PoolGroupKind {
		if admitted, err := w.admit(ctx, requestOf(step, deployer), step.Manifest); err != nil || !admitted {
			return err
		}
	} else {
		w.Source.Objects[id.Kind]++
	}
	if step.New == nil {
		w.state.Delete(step.Manifest.ID())
		w.deleted[step.Manifest.ID()] = true
		return w.engine.Remove(ctx, *step.Old)
	}
	if step.Manifest.ID().GroupKind == names.PoolGroupKind {
		w.forecast(step)
	}
	if err := w.state.Put(*step.New); err != nil {
		return err
	}
	return w.engine.Put(ctx, *step.New)
}

// stored returns the object that an edit meets, or nil. Of a kind that the state
// does not speak of, the earlier manifest is the best knowledge.
func (w *webhook) stored(edit change.Edit) (*input.Object, error) {
	id := edit.Manifest().ID()
	if w.guessed || id.Name == "" {
		return edit.Before, nil
	}
	// A stored object with no namespace is cluster-scoped, whatever its manifest says.
	for _, candidate := range []input.ID{id, {GroupKind: id.GroupKind, Name: id.Name}} {
		if object, ok := w.state.Get(candidate); ok {
			return &object, nil
		}
	}
	// To take an update for a create would let it past every rule about changes.
	if manifest := edit.Manifest(); manifest.Doubt == input.NamespaceAssumed && w.mayBeElsewhere(edit) {
		manifest.Namespace = ""
		return nil, manifest.Fault(errNoNamespace)
	}
	if w.state.Has(id.GroupKind) && id.GroupKind != names.PodGroupKind {
		return nil, nil
	}
	return edit.Before, nil
}

var errNoNamespace = errors.New("it has no namespace, and is not stored in the default one: pass --namespace, or give it one in its manifest or kustomization")

// mayBeElsewhere reports whether an object that the default namespace lacks seems to be deployed all the same.
func (w *webhook) mayBeElsewhere(edit change.Edit) bool {
	id := edit.Manifest().ID()
	return edit.Before != nil && w.state.Has(id.GroupKind) && id.GroupKind != names.PodGroupKind ||
		slices.ContainsFunc(w.state.Objects(), func(object input.Object) bool {
			return object.Name == id.Name && object.ID().GroupKind == id.GroupKind && object.Doubt == input.NoDoubt
		})
}

func requestOf(step change.Step, deployer authenticationv1.UserInfo) *admissionv1.AdmissionRequest {
	request := requestFor(step.Manifest)
	resource, _ := meta.UnsafeGuessKindToResource(step.Manifest.GVK())
	request.Resource = metav1.GroupVersionResource(resource)
	request.Operation, request.UserInfo = step.Operation, deployer
	if step.Old != nil {
		request.OldObject.Raw = step.Old.JSON
	}
	if step.New != nil {
		request.Object.Raw = step.New.JSON
	}
	return request
}
