package nodeops

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/nodeops/journal"
	"github.com/yurtgate/yurtgate/internal/nodeops/servant"
	"github.com/yurtgate/yurtgate/internal/nodeops/yurtmanager"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// Release plans to drain nodes and take them out of their pools.
func (c *Cluster) Release(ctx context.Context, selection Selection) (Plan, error) {
	if !c.OpenYurt.Release.Converts() {
		return nil, fmt.Errorf(
			"OpenYurt %s (by %s) lets no node leave its pool, so nothing was drained: use `yurtgate node move`, or upgrade to %s",
			c.OpenYurt.Release, c.OpenYurt.Evidence, yurtmanager.V17)
	}
	nodes, err := c.findExisting(ctx, selection)
	if err != nil {
		return nil, err
	}
	return c.planEach(ctx, nodes, func(task *Task, node *corev1.Node) error { return c.planRelease(ctx, task, node) })
}

func (c *Cluster) planRelease(ctx context.Context, task *Task, node *corev1.Node) error {
	pool := c.poolOf(node)
	if pool == "" {
		task.Outcome = "in no pool"
		return nil
	}
	task.Outcome = "released from pool " + pool
	if err := refuseStranding(node.Name, c.isEdgeWorker(node), yurtmanager.RoundOf(node)); err != nil {
		return err
	}
	staticPod, err := servant.PodMode(ctx, c.client, node.Name)
	if err != nil {
		return err
	}
	release := func(node *corev1.Node) error {
		node.Spec.Taints = slices.DeleteFunc(node.Spec.Taints, isDrainTaint)
		return c.leavePool(node)
	}

	// The rules admit a release only of a node that is cordoned already, so for any other the rehearsal must wait.
	if node.Spec.Unschedulable && !yurtmanager.RoundOf(node).Running() {
		if err := c.rehearse(ctx, node, release); err != nil {
			return err
		}
	}
	text := leaveText(pool)
	if c.isEdgeWorker(node) {
		text += "; OpenYurt then reverts it, which restarts the containers of the pods that stay"
		// An unreadable journal is no obstacle to a release.
		if entry, _ := journal.Read(node); !entry.ZoneIsOpenYurts(node, c.poolLabel) {
			if err := c.noteZoneAtRisk(ctx, task, node); err != nil {
				return err
			}
		}
	}

	c.planRoundsEnd(task, node)
	err = c.planDrain(ctx, task, node, func(ctx context.Context) error { return c.updateCordoned(ctx, node, release, client.DryRunAll) })
	task.add(text, func(ctx context.Context) error {
		if err := c.updateCordoned(ctx, node, release); err != nil {
			return err
		}
		c.noteAfterRelease(task, node, staticPod)
		return nil
	})
	return err
}

func leaveText(pool string) string {
	return fmt.Sprintf("mark it %s=%s and remove its pool labels", names.ReleasedFrom, pool)
}

func (c *Cluster) noteAfterRelease(task *Task, node *corev1.Node, staticPod yurtmanager.Mode) {
	if c.isEdgeWorker(node) {
		task.note("OpenYurt now reverts it, and then uncordons it")
	} else {
		task.note("it stays cordoned until `kubectl uncordon %s`", node.Name)
	}
	if staticPod == "" {
		return
	}
	if entry, err := journal.Read(node); err == nil && entry.StaticPod {
		task.note("its yurthub pod runs until `yurtgate node revert %s`", node.Name)
	} else {
		task.note("its yurthub pod, which yurtgate did not install, goes on running: %s",
			resetAdvice(node, "`yurtadm reset` on its host removes it"))
	}
}
