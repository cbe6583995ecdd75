package nodeactors

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/openyurt/attributes"
	"github.com/yurtgate/yurtgate/internal/openyurt/membership"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/poolapi"
	"github.com/yurtgate/yurtgate/test/yurtwebhook"
)

const conversionCondition = "YurtNodeConversionFailed"

// Manager is yurt-manager for one node, at the release that the node's yurtwebhook.ReleaseLabel names.
type Manager struct {
	Node   string
	Client client.Client

	restarted atomic.Bool
	// handled is the state that the conversion controller last woke for.
	handled string
}

// Restart makes the conversion controller look at the node again, as it does at start-up.
func (m *Manager) Restart() { m.restarted.Store(true) }

// Step gives a member what its pool sets, and on 1.7 runs the conversion controller.
func (m *Manager) Step(ctx context.Context) error {
	var node corev1.Node
	if err := m.Client.Get(ctx, client.ObjectKey{Name: m.Node}, &node); err != nil {
		return client.IgnoreNotFound(err)
	}
	poolType, err := m.propagate(ctx, &node)
	if err != nil || node.Labels[yurtwebhook.ReleaseLabel] != "1.7" {
		return err
	}
	job := &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceSystem, Name: "node-servant-conversion-" + m.Node}}
	if err := m.Client.Get(ctx, client.ObjectKeyFromObject(job), job); client.IgnoreNotFound(err) != nil {
		return err
	}
	if m.restarted.Swap(false) {
		m.handled = ""
	}
	state := fmt.Sprint(poolType, "/", node.Labels[names.EdgeWorkerLabel], "/", job.ResourceVersion)
	if state == m.handled {
		return nil
	}
	if err := m.convert(ctx, &node, poolType, job); err != nil {
		return err
	}
	m.handled = state
	return nil
}

func (m *Manager) propagate(ctx context.Context, node *corev1.Node) (poolType string, err error) {
	pool := poolapi.New("v1beta2")
	if node.Labels[names.PoolLabel] == "" {
		return "", nil
	}
	if err := m.Client.Get(ctx, client.ObjectKey{Name: node.Labels[names.PoolLabel]}, pool); err != nil {
		return "", err
	}
	facts, err := membership.FactsOf(pool)
	if err != nil {
		return "", err
	}
	claims, err := attributes.OfPool(pool)
	if err != nil {
		return "", err
	}
	return facts.Type, m.edit(ctx, node, func() error {
		_, err := attributes.Propagate(node, claims)
		return err
	})
}

// convert is one reconcile. Like the real one it follows whichever Job has its name, and lets go of a finished
// Job only for the opposite direction.
func (m *Manager) convert(ctx context.Context, node *corev1.Node, poolType string, job *batchv1.Job) error {
	var wanted string
	switch isEdgeWorker := node.Labels[names.EdgeWorkerLabel] == "true"; {
	case poolType == "Edge" && !isEdgeWorker:
		wanted = "convert"
	case poolType == "" && isEdgeWorker:
		wanted = "revert"
	}
	if job.UID == "" {
		if wanted == "" {
			return nil
		}
		if err := m.hold(ctx, node, wanted, "ing"); err != nil {
			return err
		}
		job.Spec.Template.Spec = corev1.PodSpec{NodeName: node.Name, RestartPolicy: corev1.RestartPolicyNever, Containers: []corev1.Container{{
			Name: "node-servant", Image: "openyurt/node-servant:v1.7.0", Args: []string{"/usr/local/bin/entry.sh " + wanted},
		}}}
		return m.Client.Create(ctx, job)
	}

	action, finished := actionOf(job), len(job.Status.Conditions) > 0
	switch {
	case wanted != "" && wanted != action && finished:
		return m.Client.Delete(ctx, job, client.PropagationPolicy(metav1.DeletePropagationBackground))
	case !finished:
		return m.hold(ctx, node, action, "ing")
	case job.Status.CompletionTime == nil:
		return m.hold(ctx, node, action, "Failed")
	}
	return m.succeed(ctx, node, action)
}

func (m *Manager) hold(ctx context.Context, node *corev1.Node, action, ending string) error {
	if err := m.cordon(ctx, node, true); err != nil {
		return err
	}
	return m.report(ctx, node, action, ending)
}

func (m *Manager) succeed(ctx context.Context, node *corev1.Node, action string) error {
	err := m.edit(ctx, node, func() error {
		delete(node.Labels, names.EdgeWorkerLabel)
		if action == "convert" {
			node.Labels[names.EdgeWorkerLabel] = "true"
		}
		return m.followZone(ctx, node, action)
	})
	if err == nil {
		err = m.report(ctx, node, action, "ed")
	}
	if err != nil {
		return err
	}
	return m.cordon(ctx, node, false)
}

// followZone is what the controller does after 1.7.0.
func (m *Manager) followZone(ctx context.Context, node *corev1.Node, action string) error {
	zone, pool := node.Labels[corev1.LabelTopologyZone], node.Labels[names.PoolLabel]
	if action == "convert" && zone == "" && pool != "" {
		node.Labels[corev1.LabelTopologyZone] = pool
	}
	if action == "convert" || zone == "" {
		return nil
	}
	err := m.Client.Get(ctx, client.ObjectKey{Name: zone}, poolapi.New("v1beta2"))
	if err == nil {
		delete(node.Labels, corev1.LabelTopologyZone)
	}
	return client.IgnoreNotFound(err)
}

func (m *Manager) cordon(ctx context.Context, node *corev1.Node, cordoned bool) error {
	return m.edit(ctx, node, func() error { node.Spec.Unschedulable = cordoned; return nil })
}

// report sets the condition's reason to the action with an ending: Converting, Reverted, ConvertFailed.
func (m *Manager) report(ctx context.Context, node *corev1.Node, action, ending string) error {
	condition := corev1.NodeCondition{
		Type:   conversionCondition,
		Status: corev1.ConditionFalse,
		Reason: strings.ToUpper(action[:1]) + action[1:] + ending,
	}
	if ending == "Failed" {
		condition.Status = corev1.ConditionTrue
	}
	node.Status.Conditions = append(slices.DeleteFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Type == conversionCondition
	}), condition)
	return m.Client.Status().Update(ctx, node)
}

func (m *Manager) edit(ctx context.Context, node *corev1.Node, change func() error) error {
	before := node.DeepCopy()
	if err := change(); err != nil || equality.Semantic.DeepEqual(before, node) {
		return err
	}
	return m.Client.Update(ctx, node)
}
