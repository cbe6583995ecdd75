package judge

import (
	"context"

	admissionv1 "k8s.io/api/admission/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/yurtgate/yurtgate/internal/judge/change"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/snapshot"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/input"
	"github.com/yurtgate/yurtgate/internal/source/live"
)

// Deployment is a change to some manifests, and who makes it.
type Deployment struct {
	// Before is the whole earlier revision, which stands in for a missing state.
	Before   []input.Object
	Stages   [][]change.Edit
	Deployer authenticationv1.UserInfo
}

// Change judges a deployment's requests in order. Each admitted one updates the state, which may be nil.
func Change(ctx context.Context, p *pack.Pack, deployment Deployment, state *snapshot.Snapshot) (Result, error) {
	w, err := openWebhook(ctx, p, state, deployment.Before)
	if err != nil {
		return Result{}, err
	}
	for i, stage := range deployment.Stages {
		if i > 0 {
			if err := w.engine.PutRecords(ctx, w.state.Records()); err != nil {
				return Result{}, err
			}
		}
		for _, edit := range stage {
			if err := w.deploy(ctx, edit, deployment.Deployer); err != nil {
				return Result{}, err
			}
		}
	}
	return w.Result, nil
}

func (w *webhook) deploy(ctx context.Context, edit change.Edit, deployer authenticationv1.UserInfo) error {
	stored, err := w.stored(edit)
	if err != nil {
		return err
	}
	step, ok, err := edit.Step(stored)
	if err != nil || !ok {
		return err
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
		return w.engine.Remove(ctx, *step.Old)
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
	if id.Namespace == "" && w.state.IsNamespaced(id.GroupKind) {
		return nil, edit.Manifest().Fault(live.ErrNoNamespace)
	}
	if w.state.Has(id.GroupKind) && id.GroupKind != names.PodGroupKind {
		return nil, nil
	}
	return edit.Before, nil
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
