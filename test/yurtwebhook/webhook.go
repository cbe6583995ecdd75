// Package yurtwebhook stands in for yurt-manager's Node and NodePool webhooks.
// One cluster test holds it and the real ones to the same answers.
package yurtwebhook

import (
	"context"
	"encoding/json"
	"net/http"

	admissionv1 "k8s.io/api/admission/v1"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// Handler answers for both kinds. It reads the cluster itself, where the real one reads a cache.
func Handler(cluster client.Reader) http.Handler {
	return &admission.Webhook{Handler: admission.HandlerFunc(func(ctx context.Context, request admission.Request) admission.Response {
		if request.Kind.Kind == names.PoolKind {
			return answer(ctx, cluster, request, admitPool)
		}
		return answer(ctx, cluster, request, admitNode)
	})}
}

// Configuration sends the handler at an address what OpenYurt's chart sends yurt-manager. All of it is in the
// mutating phase, so a refusal always comes before Gatekeeper's; the real one wins that race nearly always.
func Configuration(address registrationv1.WebhookClientConfig) *registrationv1.MutatingWebhookConfiguration {
	webhook := func(
		group, version, resource string, onFailure registrationv1.FailurePolicyType, operations ...registrationv1.OperationType,
	) registrationv1.MutatingWebhook {
		return registrationv1.MutatingWebhook{
			Name: resource + ".stand-in.openyurt.io", ClientConfig: address, FailurePolicy: &onFailure,
			AdmissionReviewVersions: []string{"v1"}, SideEffects: new(registrationv1.SideEffectClassNone), TimeoutSeconds: new(int32(30)),
			Rules: []registrationv1.RuleWithOperations{{
				Operations: operations,
				Rule:       registrationv1.Rule{APIGroups: []string{group}, APIVersions: []string{version}, Resources: []string{resource}},
			}},
		}
	}
	return &registrationv1.MutatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: "openyurt-stand-in"},
		Webhooks: []registrationv1.MutatingWebhook{
			webhook("", "v1", "nodes", registrationv1.Ignore, registrationv1.Create, registrationv1.Update),
			webhook(names.PoolGroup, poolVersion, names.PoolResource, registrationv1.Fail,
				registrationv1.Create, registrationv1.Update, registrationv1.Delete),
		},
	}
}

// review is a decoded request. The object that its operation lacks is empty.
type review[T any] struct {
	admissionv1.AdmissionRequest
	was, now T
}

// answer refuses with admit's error, or else patches in what admit changed. Fields that T lacks stay as they are.
func answer[T any](
	ctx context.Context, cluster client.Reader, request admission.Request, admit func(context.Context, client.Reader, *review[T]) error,
) admission.Response {
	r := review[T]{AdmissionRequest: request.AdmissionRequest}
	for target, raw := range map[*T][]byte{&r.was: request.OldObject.Raw, &r.now: request.Object.Raw} {
		if err := json.Unmarshal(raw, target); len(raw) > 0 && err != nil {
			return admission.Errored(http.StatusBadRequest, err)
		}
	}
	before, err := json.Marshal(r.now)
	if err == nil {
		err = admit(ctx, cluster, &r)
	}
	if err != nil {
		return admission.Denied(err.Error())
	}
	after, err := json.Marshal(r.now)
	if err != nil {
		return admission.Errored(http.StatusInternalServerError, err)
	}
	return admission.PatchResponseFromRaw(before, after)
}
