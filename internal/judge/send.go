package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admission/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/poolversion"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/deploy"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// The stages of a rollout. No request depends on another of its stage.
const (
	writeContainers = iota
	writeOthers
	deleteOthers
	deletePools
	deleteDefinitions
)

func stageOf(r deploy.Request) int {
	switch kind := r.Manifest().ID().GroupKind; {
	case r.After != nil && (kind == names.PoolGroupKind || kind == input.NamespaceKind):
		return writeContainers
	case r.After != nil:
		return writeOthers
	case kind == names.PoolGroupKind:
		return deletePools
	case kind == input.DefinitionKind:
		return deleteDefinitions
	}
	return deleteOthers
}

// inOrder returns the requests that bear on a pack's rules: pools before their nodes, deletions last and nodes first.
func inOrder(p *pack.Pack, requests []deploy.Request) []deploy.Request {
	kinds := KindsRead(p)
	requests = slices.DeleteFunc(slices.Clone(requests), func(r deploy.Request) bool {
		kind := r.Manifest().ID().GroupKind
		if kind == input.DefinitionKind && isDeletion(r) && !kinds.Has(kind) {
			kind, _ = r.Manifest().Defines()
		}
		return !kinds.Has(kind)
	})
	slices.SortStableFunc(requests, func(a, b deploy.Request) int { return cmp.Compare(stageOf(a), stageOf(b)) })
	return requests
}

func isDeletion(r deploy.Request) bool {
	return r.Verb == deploy.Delete || r.Verb == deploy.Recreate
}

// sending is one of a deployer's requests on its way through the webhook.
type sending struct {
	*webhook
	deploy.Request
	deployer authenticationv1.UserInfo
}

// send judges a request. One that is admitted updates the state.
func (w *webhook) send(ctx context.Context, request deploy.Request, deployer authenticationv1.UserInfo) error {
	s := sending{w, request, deployer}
	// Of an earlier manifest that does not decode, only its absence says something.
	if s.Before != nil {
		s.Before = new(withheld(*s.Before, nil))
		if !decodes(*s.Before) && s.After != nil {
			s.Before = nil
		} else if !decodes(*s.Before) {
			s.Before = new(s.Before.Identity())
		}
	}
	stored, err := s.stored()
	switch manifest := s.Manifest(); {
	case err != nil:
		return err
	case stored == nil && s.After == nil && manifest.ID().GroupKind == names.PoolGroupKind && s.Verb == deploy.Delete:
		s.gap("the deletion of "+manifest.Describe()+", which the state does not hold", "the state of its cluster, unless it is gone already")
		return nil
	case stored == nil && (s.After == nil || s.Verb == deploy.Delete), stored != nil && s.Verb == deploy.Create:
		return nil
	case stored == nil:
		return s.write(ctx, nil)
	case s.Verb == deploy.Keep:
		s.noteKept(*stored, "stays in the cluster though it leaves Git, because "+s.Why)
		return nil
	}
	old, err := poolversion.ServedAs(*stored, s.Manifest().APIVersion)
	if err != nil {
		return err
	}
	if !isDeletion(request) {
		return s.write(ctx, &old)
	}
	if gone, err := s.delete(ctx, old, s.Manifest()); err != nil || !gone || s.Verb == deploy.Delete {
		return err
	}
	return s.write(ctx, nil)
}

func (s sending) write(ctx context.Context, old *input.Object) error {
	operation := admissionv1.Create
	manifest := *s.After
	if old != nil {
		operation = admissionv1.Update
	}
	resultOf := func(wanted input.Object) (input.Object, error) {
		if old == nil {
			return wanted, nil
		}
		return apply(*old, s.Before, wanted, s.Verb == deploy.Replace)
	}
	updated, err := resultOf(withheld(manifest, old))
	if err != nil {
		return manifest.Fault(err)
	}
	a, err := s.reviewUnset(ctx, manifest, old, func(reading input.Object) (*admissionv1.AdmissionRequest, error) {
		result := updated
		var err error
		if len(manifest.Unset) > 0 {
			result, err = resultOf(reading)
		}
		request := s.requestOf(operation, manifest, old, &result)
		return request, cmp.Or(err, s.checkState(request, manifest))
	})
	if err != nil || !s.conclude(a, manifest, "a write of") {
		return err
	}
	if manifest.ID().GroupKind == names.PoolGroupKind {
		s.forecast(old, updated)
		if err := s.noteRelabelling(old, updated); err != nil {
			return err
		}
	}
	if err := s.state.Put(updated); err != nil {
		return err
	}
	return s.engine.Put(ctx, updated)
}

// delete judges the deletion of a stored object, and reports its findings at the manifest's line.
func (s sending) delete(ctx context.Context, old, manifest input.Object) (isGone bool, err error) {
	a, err := s.reviewDeletion(ctx, old, manifest)
	if err != nil {
		return false, err
	}
	if s.When != "" {
		s.noteKept(old, "stays in the cluster for now, and is deleted "+s.When)
	}
	for i := range a.findings {
		a.findings[i].Because = s.Why
	}
	isGone = s.conclude(a, manifest, "the deletion of")
	if old.ID().GroupKind == input.DefinitionKind && (isGone || s.When != "") {
		err = s.deleteDefined(ctx, manifest)
	}
	if !isGone || err != nil {
		return false, err
	}
	s.state.Delete(old.ID())
	s.deleted[old.ID()] = true
	return true, s.engine.Remove(ctx, old)
}

// deleteDefined judges what the API server deletes with a CustomResourceDefinition. It asks no webhook, so only a check can stop it.
func (s sending) deleteDefined(ctx context.Context, definition input.Object) error {
	kind, _ := definition.Defines()
	if kind == names.PoolGroupKind && s.guessed {
		return definition.Fault(errNoStateForDeletion)
	}
	s.Why = "its CustomResourceDefinition is deleted, which takes every " + kind.Kind + " with it, and no webhook is asked"
	objects := (input.Kinds{kind}).Only(s.state.Objects())
	slices.SortFunc(objects, func(a, b input.Object) int { return strings.Compare(a.ID().String(), b.ID().String()) })
	for _, object := range objects {
		object.File, object.Line = definition.File, definition.Line
		if _, err := s.delete(ctx, object, object); err != nil {
			return err
		}
	}
	return nil
}

// reviewDeletion judges a deletion. Our webhook sends that of a pool to all rules. Gatekeeper sees other deletions only if it
// is set up to, so there only the user's own rules count, and only for findings that the object would not have anyway.
func (s sending) reviewDeletion(ctx context.Context, old, manifest input.Object) (answer, error) {
	request := s.requestOf(admissionv1.Delete, manifest, &old, nil)
	kind := old.ID().GroupKind
	if err := s.checkState(request, manifest); err != nil {
		return answer{}, err
	}
	isOwn := func(c *pack.Constraint) bool { return !c.Template.Shipped && c.Covers(kind) }
	if kind == names.PoolGroupKind {
		a, err := s.review(ctx, request, manifest)
		a.gaps = append(a.gaps, s.unseenReferrers...)
		return a, err
	}
	if !slices.ContainsFunc(s.pack.Constraints, isOwn) {
		return answer{}, nil
	}
	a, err := s.review(ctx, request, manifest)
	if err != nil {
		return a, err
	}
	anyway, err := s.review(ctx, s.requestOf(admissionv1.Create, manifest, nil, &old), manifest)
	a.Matched = slices.DeleteFunc(a.Matched, func(c *pack.Constraint) bool { return !isOwn(c) })
	a.findings = slices.DeleteFunc(a.findings, func(f outcome.Finding) bool {
		if !slices.ContainsFunc(a.Matched, func(c *pack.Constraint) bool { return keyOf(c) == f.RuleKey() }) {
			return true
		}
		isAnyway := slices.ContainsFunc(anyway.findings, func(other outcome.Finding) bool { return f.Is(other) && f.Status == other.Status })
		if isAnyway && !isExempted(f) {
			a.gaps = append(a.gaps, outcome.Gap{
				Rule: f.Rule, Check: "the deletion of " + manifest.Describe() + ", which violates it already",
				Needs: "a look at whether Gatekeeper is sent deletions, and would so refuse it",
			})
		}
		return isAnyway
	})
	return a, err
}

// conclude keeps an answer, and reports whether the request went through. What a deployer holds back is no finding yet.
func (s sending) conclude(a answer, manifest input.Object, what string) bool {
	if s.When != "" {
		for _, f := range a.open() {
			a.gaps = append(a.gaps, outcome.Gap{
				Rule: f.Rule, Needs: "a repair before then",
				Check: fmt.Sprintf("%s %s, which is sent only %s, and would then meet a %s: %s",
					what, manifest.Describe(), s.When, f.Action, f.Message),
			})
		}
		a.findings = nil
	}
	s.keep(a, manifest)
	return s.When == "" && !a.isRefused()
}

// stored returns the stored object that a request would change, or nil.
// If the state says nothing of that kind, the earlier manifest stands in.
func (s sending) stored() (*input.Object, error) {
	manifest := s.Manifest()
	id := manifest.ID()
	if s.guessed || id.Name == "" {
		return s.Before, nil
	}
	// A stored object with no namespace is cluster-scoped, whatever its manifest says.
	for _, candidate := range []input.ID{id, {GroupKind: id.GroupKind, Name: id.Name}} {
		if object, ok := s.state.Get(candidate); ok {
			return &object, nil
		}
	}
	isKnownKind := s.state.Has(id.GroupKind) && id.GroupKind != names.PodGroupKind
	isNamesake := func(object input.Object) bool {
		return object.Name == id.Name && object.ID().GroupKind == id.GroupKind && object.Doubt == input.NoDoubt
	}
	// To take an update for a create would let it past every rule about changes.
	if manifest.Doubt == input.NamespaceAssumed && (s.Before != nil && isKnownKind || slices.ContainsFunc(s.state.Objects(), isNamesake)) {
		manifest.Namespace = ""
		return nil, manifest.Fault(errNoNamespace)
	}
	if isKnownKind {
		return nil, nil
	}
	return s.Before, nil
}

var errNoNamespace = errors.New(
	"it has no namespace, and is not stored in the default one: pass --namespace, or give it one in its manifest or kustomization")

func (s sending) requestOf(
	operation admissionv1.Operation, manifest input.Object, old, updated *input.Object,
) *admissionv1.AdmissionRequest {
	request := requestFor(manifest)
	resource, _ := meta.UnsafeGuessKindToResource(manifest.GVK())
	request.Resource = metav1.GroupVersionResource(resource)
	request.Operation = operation
	request.UserInfo = s.deployer
	if old != nil {
		request.OldObject.Raw = old.JSON
	}
	if updated != nil {
		request.Object.Raw = updated.JSON
	}
	return request
}
