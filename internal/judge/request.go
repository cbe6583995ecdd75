package judge

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/snapshot"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/input"
	"github.com/yurtgate/yurtgate/internal/source/live"
)

// Requests are some AdmissionReviews.
type Requests struct {
	requests []*admissionv1.AdmissionRequest
	subjects []input.Object
	scopes   input.Scopes
}

// NewRequests decodes AdmissionReviews, and refuses any other object.
func NewRequests(reviews []input.Object, scopes input.Scopes) (r Requests, err error) {
	r.scopes = scopes
	for _, review := range reviews {
		request, subject, err := decodeReview(review)
		if err != nil {
			return r, &input.Error{File: review.File, Line: review.Line, Cause: err}
		}
		r.requests = append(r.requests, request)
		r.subjects = append(r.subjects, subject)
	}
	return r, nil
}

// ReadState reads what the requests will be judged against.
func (r Requests) ReadState(ctx context.Context, cluster *live.Cluster, p *pack.Pack) (*State, error) {
	var namespaces []input.Object
	for _, subject := range r.scopes.PlaceAll(r.subjects) {
		if subject.Namespace != "" {
			namespaces = append(namespaces, input.Object{APIVersion: "v1", Kind: input.NamespaceKind.Kind, Name: subject.Namespace})
		}
	}
	state, err := readState(ctx, cluster, p, snapshot.Scope{OmitNodeImages: p.AllShipped()}, namespaces)
	if err != nil {
		return nil, err
	}
	judged := kindsOf(r.subjects)
	if judged.Has(names.PoolGroupKind) {
		if err := state.list(ctx, cluster, p.PoolReferrers()); err != nil {
			return nil, err
		}
	}
	return state, state.readLookups(ctx, cluster, p, judged)
}

// Judge answers as the webhook does, each request against the same state, which may be nil.
func (r Requests) Judge(ctx context.Context, p *pack.Pack, state *State) (Result, error) {
	w, err := openWebhook(ctx, p, state, nil, kindsOf(r.subjects))
	if err != nil {
		return Result{}, err
	}
	for i, request := range r.requests {
		subject := r.scopes.Place(r.subjects[i])
		complete(request, subject)
		if err := w.admit(ctx, request, subject); err != nil {
			return Result{}, err
		}
	}
	err = w.describeRules(ctx, p, admissionPoint)
	return w.Result, err
}

// complete adds to a review that was written by hand what the API server would have put there.
func complete(request *admissionv1.AdmissionRequest, subject input.Object) {
	request.Name = cmp.Or(request.Name, subject.Name)
	request.Namespace = subject.Namespace
	if subject.Namespace == "" && subject.ID().GroupKind != input.NamespaceKind {
		return
	}
	for _, side := range []*runtime.RawExtension{&request.Object, &request.OldObject} {
		// decodeReview has refused a bad side that the operation needs.
		if object, err := decodeSide("", *side); err == nil {
			side.Raw = object.In(subject.Namespace).JSON
		}
	}
}

func decodeReview(object input.Object) (request *admissionv1.AdmissionRequest, subject input.Object, err error) {
	if object.ID().GroupKind != (schema.GroupKind{Group: admissionv1.GroupName, Kind: "AdmissionReview"}) {
		return nil, subject, fmt.Errorf("this is a %s, not an AdmissionReview: judge manifests with --before and --after", object.Kind)
	}
	var review admissionv1.AdmissionReview
	if err := json.Unmarshal(object.JSON, &review); err != nil {
		return nil, subject, err
	}
	request = review.Request
	if request == nil {
		return nil, subject, errors.New("the AdmissionReview has no request")
	}
	switch request.Operation {
	case admissionv1.Create:
		subject, err = decodeSide("object", request.Object)
	case admissionv1.Delete:
		subject, err = decodeSide("oldObject", request.OldObject)
	case admissionv1.Update:
		// Without the old object, the rules that do not read it can still judge.
		if request.OldObject.Raw != nil {
			_, err = decodeSide("oldObject", request.OldObject)
		}
		if err == nil {
			subject, err = decodeSide("object", request.Object)
		}
	default:
		err = fmt.Errorf("request.operation is %q: want CREATE, UPDATE or DELETE", request.Operation)
	}
	if err != nil {
		return nil, subject, err
	}
	// People who write a review by hand leave out what the object already says.
	kind := metav1.GroupVersionKind(subject.GVK())
	if request.Kind.Kind != "" && request.Kind.Kind != kind.Kind {
		return nil, subject, fmt.Errorf("request.kind is %s, but the object is a %s", request.Kind.Kind, kind.Kind)
	}
	request.Kind = kind
	if subject.Namespace == "" && request.Namespace != "" {
		subject = subject.In(request.Namespace)
	}
	if _, _, err := (input.Contents{Objects: []input.Object{subject}}).Select(fleetKinds); err != nil {
		return nil, subject, err
	}
	subject.File, subject.Line = object.File, object.Line
	return request, subject, nil
}

// decodeSide holds the object inside a request to the same checks as one in a file.
func decodeSide(field string, side runtime.RawExtension) (input.Object, error) {
	objects, err := input.Reader{}.Parse(field, bytes.NewReader(side.Raw))
	if fault := (*input.Error)(nil); errors.As(err, &fault) {
		return input.Object{}, fmt.Errorf("request.%s: %w", field, fault.Cause)
	}
	if len(objects) != 1 {
		return input.Object{}, fmt.Errorf("request.%s must hold one object for this operation", field)
	}
	return objects[0], err
}
