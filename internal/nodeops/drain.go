package nodeops

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// DrainTaint keeps pods off a node while it drains: a restarting yurt-manager lifts the cordon of
// every node that it has converted. Its value remembers the cordon, even if the process is killed.
const DrainTaint = "yurtgate.io/draining"

const (
	wasCordoned    = "was-cordoned"
	wasSchedulable = "was-schedulable"
)

// planDrain adds the steps that empty a node. Between the cordon and the first eviction,
// rehearse tries the write that the drain is for. After any failure the cordon is as it was.
func (c *Cluster) planDrain(ctx context.Context, task *Task, node *corev1.Node, rehearse func(context.Context) error) error {
	pods, err := c.evictor.Pods(ctx, node.Name)
	if err == nil {
		err = c.rehearse(ctx, node, closeOff)
	}
	if err != nil {
		return err
	}
	task.undo = func(ctx context.Context) error { return client.IgnoreNotFound(c.update(ctx, node, reopen)) }
	task.add("cordon it, and taint it "+DrainTaint, func(ctx context.Context) error {
		if err := c.update(ctx, node, closeOff); err != nil {
			return err
		}
		return rehearse(ctx)
	})
	task.add(fmt.Sprintf("drain it (pods to evict: %d)", len(pods)), func(ctx context.Context) error { return c.drain(ctx, node) })
	return nil
}

// drain evicts again if the cordon was lifted meanwhile, since a pod may tolerate our taint.
func (c *Cluster) drain(ctx context.Context, node *corev1.Node) error {
	for {
		if err := c.evictor.Evict(ctx, node.Name); err != nil {
			return err
		}
		if err := c.refresh(ctx, node); err != nil || node.Spec.Unschedulable {
			return err
		}
		if err := c.update(ctx, node, closeOff); err != nil {
			return err
		}
	}
}

func closeOff(node *corev1.Node) error {
	if !slices.ContainsFunc(node.Spec.Taints, isDrainTaint) {
		taint := corev1.Taint{Key: DrainTaint, Value: wasSchedulable, Effect: corev1.TaintEffectNoSchedule}
		if node.Spec.Unschedulable {
			taint.Value = wasCordoned
		}
		node.Spec.Taints = append(node.Spec.Taints, taint)
	}
	node.Spec.Unschedulable = true
	return nil
}

func reopen(node *corev1.Node) error {
	if i := slices.IndexFunc(node.Spec.Taints, isDrainTaint); i >= 0 {
		node.Spec.Unschedulable = node.Spec.Taints[i].Value == wasCordoned
		node.Spec.Taints = slices.Delete(node.Spec.Taints, i, i+1)
	}
	return nil
}

func isDrainTaint(taint corev1.Taint) bool { return taint.Key == DrainTaint }
