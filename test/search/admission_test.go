package search_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	admissionv1 "k8s.io/api/admission/v1"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/engine"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/test/poolcontroller"
)

// writer is who sends a request, and by which way.
type writer uint8

const (
	administrator writer = iota
	administratorByStatus
	kubelet
	kubeletByStatus
	openYurt
	yurtgateSync
)

func (w writer) byStatus() bool { return w == administratorByStatus || w == kubeletByStatus }

func (w writer) user(node string) authenticationv1.UserInfo {
	switch w {
	case kubelet, kubeletByStatus:
		return authenticationv1.UserInfo{Username: "system:node:" + node, Groups: []string{"system:nodes"}}
	case openYurt:
		return authenticationv1.UserInfo{Username: poolcontroller.User}
	case yurtgateSync:
		return authenticationv1.UserInfo{Username: names.ControllerUser}
	}
	return authenticationv1.UserInfo{Username: "kubernetes-admin", Groups: []string{"system:masters"}}
}

// request is a write of a Node or of the pool. The side that it lacks is zero.
type request struct {
	by               writer
	oldNode, newNode nodeID
	oldPool, newPool pool
}

// admission is the API server's way to the rules: Gatekeeper's own webhook, and those of deploy/webhooks.
type admission struct {
	*objects
	engine   *engine.Engine
	compact  *compactForm
	webhooks []webhook
	// overlooked takes a safeguard away: refusals that contain it do not count.
	overlooked string
	verdicts   memo[question, bool]
}

type question struct {
	request
	record, other recordID
	down          bool
}

type webhook struct {
	registrationv1.ValidatingWebhook
	conditions []cel.Program
}

func newAdmission(o *objects, overlooked string) *admission {
	a := &admission{objects: o, overlooked: overlooked}
	a.engine = must(engine.New(context.Background(), must(pack.Load(pack.Options{})), engine.Admission))

	var configuration registrationv1.ValidatingWebhookConfiguration
	must(0, yaml.Unmarshal(must(os.ReadFile("../../deploy/webhooks/webhooks.yaml")), &configuration))
	env := must(cel.NewEnv(cel.OptionalTypes(),
		cel.Variable("object", cel.DynType), cel.Variable("oldObject", cel.DynType), cel.Variable("request", cel.DynType)))
	for _, configured := range configuration.Webhooks {
		hook := webhook{ValidatingWebhook: configured}
		for _, condition := range hook.MatchConditions {
			compiled, issues := env.Compile(condition.Expression)
			hook.conditions = append(hook.conditions, must(env.Program(must(compiled, issues.Err()))))
		}
		a.webhooks = append(a.webhooks, hook)
	}
	return a
}

func (a *admission) admits(r request, g gatekeeper) bool {
	return a.verdicts.get(question{r, g.record, g.other, g.down}, func() bool {
		review := a.reviewOf(r)
		// Gatekeeper's own webhook fails open, and sees no deletion and no status.
		sent, failsClosed := review.Operation != admissionv1.Delete && review.SubResource == "", false
		for _, hook := range a.webhooks {
			if (g.down || !sent) && hook.matches(review) {
				sent, failsClosed = true, failsClosed || *hook.FailurePolicy == registrationv1.Fail
			}
		}
		if g.down {
			return !failsClosed
		}
		return !sent || !a.refuses(review, g)
	})
}

func (a *admission) refuses(review *admissionv1.AdmissionRequest, g gatekeeper) bool {
	records := []v1alpha1.NodePoolMembership{a.record(poolName, g.record), a.record(otherPool, g.other)}
	must(0, a.engine.PutRecords(context.Background(), records))
	refused := slices.ContainsFunc(must(a.engine.Review(context.Background(), review)), func(v engine.Violation) bool {
		return v.Action == policy.Deny && (a.overlooked == "" || !strings.Contains(v.Message, a.overlooked))
	})
	if a.compact != nil && a.compact.refuses(review, records) != refused {
		panic(fmt.Sprintf("the two forms differ on %s\nwith the records %s", must(json.Marshal(review)), must(json.Marshal(records))))
	}
	return refused
}

func (a *admission) reviewOf(r request) *admissionv1.AdmissionRequest {
	review := &admissionv1.AdmissionRequest{Name: poolName, Operation: admissionv1.Update}
	review.Kind = metav1.GroupVersionKind(pool{}.object().GroupVersionKind())
	review.Resource.Resource = names.PoolResource
	if node := max(r.oldNode, r.newNode); node != 0 {
		review.Name, review.Kind, review.Resource.Resource = a.nodes[node].Name, metav1.GroupVersionKind{Version: "v1", Kind: "Node"}, "nodes"
	}
	review.UserInfo = r.by.user(review.Name)
	if r.by.byStatus() {
		review.SubResource = "status"
	}
	review.OldObject, review.Object = a.side(r.oldNode, r.oldPool), a.side(r.newNode, r.newPool)
	if review.OldObject.Raw == nil {
		review.Operation = admissionv1.Create
	} else if review.Object.Raw == nil {
		review.Operation = admissionv1.Delete
	}
	return review
}

func (a *admission) side(n nodeID, p pool) (side runtime.RawExtension) {
	if n != 0 {
		side.Raw = must(json.Marshal(a.nodes[n].Node))
	} else if p.uid != 0 {
		side.Raw = must(json.Marshal(p.object()))
	}
	return side
}

func (h webhook) matches(review *admissionv1.AdmissionRequest) bool {
	resource := strings.TrimSuffix(review.Resource.Resource+"/"+review.SubResource, "/")
	if !slices.ContainsFunc(h.Rules, func(rule registrationv1.RuleWithOperations) bool {
		return slices.Contains(rule.Resources, resource) && slices.Contains(rule.Operations, registrationv1.OperationType(review.Operation))
	}) {
		return false
	}
	fields := must(runtime.DefaultUnstructuredConverter.ToUnstructured(review))
	variables := map[string]any{"request": fields, "object": fields["object"], "oldObject": fields["oldObject"]}
	return !slices.ContainsFunc(h.conditions, func(condition cel.Program) bool {
		result, _, err := condition.Eval(variables)
		return must(result, err).Value() == false
	})
}
