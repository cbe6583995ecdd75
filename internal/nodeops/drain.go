package nodeops

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// DrainTaint keeps pods off a node while it drains: a restarting yurt-manager lifts the cordon of every node that
// it has converted. Its value, CORDON.RUN, remembers the cordon, even if the process is killed, and whose drain it is.
const DrainTaint = "yurtgate.io/draining"

const (
	wasCordoned    = "was-cordoned"
	wasSchedulable = "was-schedulable"
)

var errDisplaced = errors.New("another run has taken over the drain, or the taint " + DrainTaint + " was removed")

// drainer names one run's drain of one node. The latest takes over, since it cannot tell a live run from a killed one.
type drainer string

// planDrain adds the steps that empty a node. Between the cordon and the first eviction,
// rehearse tries the write that the drain is for. After any failure the cordon is as it was.
func (c *Cluster) planDrain(ctx context.Context, task *Task, node *corev1.Node, rehearse func(context.Context) error) error {
	run := drainer(rand.String(8))
	pods, err := c.evictor.Pods(ctx, node.Name)
	if err == nil {
		err = c.rehearse(ctx, node, run.closeOff)
	}
	if err != nil {
		return err
	}
	task.undo = func(ctx context.Context) error { return client.IgnoreNotFound(c.update(ctx, node, run.reopen)) }
	task.add("cordon it, and taint it "+DrainTaint, func(ctx context.Context) error {
		if err := c.update(ctx, node, run.closeOff); err != nil {
			return err
		}
		return rehearse(ctx)
	})
	task.add(fmt.Sprintf("drain it (pods to evict: %d)", len(pods)), func(ctx context.Context) error { return c.drain(ctx, node, run) })
	return nil
}

// drain evicts again if the cordon was lifted meanwhile, since a pod may tolerate our taint.
func (c *Cluster) drain(ctx context.Context, node *corev1.Node, run drainer) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	watched := node.DeepCopy()
	go wait.UntilWithContext(ctx, func(ctx context.Context) {
		if c.refresh(ctx, watched) == nil && !run.holds(watched) {
			stop(errDisplaced)
		}
	}, time.Second)

	for emptied := false; !emptied; {
		if err := c.evictor.Evict(ctx, node.Name); err != nil {
			return err
		}
		err := c.update(ctx, node, func(node *corev1.Node) error {
			if !run.holds(node) {
				return errDisplaced
			}
			emptied = node.Spec.Unschedulable
			return run.closeOff(node)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// drainOf reads the taint. Without one, the cordon is the node's present one, and it is nobody's drain.
func drainOf(node *corev1.Node) (cordon string, run drainer) {
	i := slices.IndexFunc(node.Spec.Taints, isDrainTaint)
	if i >= 0 {
		cordon, name, _ := strings.Cut(node.Spec.Taints[i].Value, ".")
		return cordon, drainer(name)
	}
	if node.Spec.Unschedulable {
		return wasCordoned, ""
	}
	return wasSchedulable, ""
}

func (d drainer) holds(node *corev1.Node) bool {
	_, holder := drainOf(node)
	return holder == d
}

func (d drainer) closeOff(node *corev1.Node) error {
	cordon, holder := drainOf(node)
	if holder != d {
		taint := corev1.Taint{Key: DrainTaint, Value: cordon + "." + string(d), Effect: corev1.TaintEffectNoSchedule}
		node.Spec.Taints = append(slices.DeleteFunc(node.Spec.Taints, isDrainTaint), taint)
	}
	node.Spec.Unschedulable = true
	return nil
}

func (d drainer) reopen(node *corev1.Node) error {
	cordon, holder := drainOf(node)
	if holder == d {
		node.Spec.Unschedulable = cordon == wasCordoned
		node.Spec.Taints = slices.DeleteFunc(node.Spec.Taints, isDrainTaint)
	}
	return nil
}

func isDrainTaint(taint corev1.Taint) bool { return taint.Key == DrainTaint }
