package nodeops

import (
	"cmp"
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/nodeops/openyurt"
	"github.com/yurtgate/yurtgate/internal/nodeops/rejoin"
	"github.com/yurtgate/yurtgate/internal/nodeops/servant"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/source/kube"
	"github.com/yurtgate/yurtgate/internal/source/kube/poll"
)

// MoveOptions say where nodes go.
type MoveOptions struct {
	To string
	// JoinAddress replaces the API server's host and port in the join command.
	JoinAddress string
	// Wait watches for each node to register in the pool.
	Wait bool
	// Deleted vouches that a name without a Node is one that an earlier run deleted, and no misspelling.
	Deleted bool
}

// Move plans to drain and delete nodes, so that their hosts can join another pool.
func (c *Cluster) Move(ctx context.Context, selection Selection, options MoveOptions) (Plan, error) {
	pool, err := c.readTarget(ctx, options.To)
	if err != nil {
		return nil, err
	}
	target := rejoin.Target{Pool: pool.name, Mode: pool.mode, OpenYurtNamespace: c.OpenYurt.Namespace}
	if target.Endpoint, err = rejoin.Discover(ctx, c.client, c.config); err != nil {
		return nil, err
	}
	target.Address = cmp.Or(options.JoinAddress, target.Address)
	var record v1alpha1.NodePoolMembership
	if err := c.client.Get(ctx, client.ObjectKey{Name: pool.name}, &record); err != nil && !kube.IsAbsent(err) {
		return nil, err
	}
	nodes, err := c.find(ctx, selection)
	if err != nil {
		return nil, err
	}
	if err := requireExisting(nodes); err != nil && !options.Deleted {
		return nil, fmt.Errorf("%w: check the name, or pass --deleted if an earlier run deleted it", err)
	}

	return c.planEach(ctx, nodes, func(task *Task, node *corev1.Node) error {
		task.Outcome = "registered in pool " + pool.name
		if c.poolOf(node) == pool.name && !cameFromElsewhere(node, pool.name, &record) {
			if misplaced, err := c.isOnOtherSide(ctx, node, pool.mode); err != nil || !misplaced {
				return err
			}
		}
		if isControlPlane(node) {
			return errControlPlaneMove
		}
		task.Commands = target.Commands(node)
		if rejoin.SocketOf(node) == "" {
			task.note("the cluster does not show its container runtime's socket: set CRI_SOCKET on the host, such as to %s", rejoin.ContainerdSocket)
		}
		if options.Wait {
			task.Wait = &Step{"wait for it to register in pool " + pool.name, func(ctx context.Context) error { return c.awaitRegistration(ctx, node, pool.name) }}
		} else {
			task.Outcome = "has no Node; its host is yet to join pool " + pool.name
		}
		if node.UID == "" {
			task.note("there is no Node named %s, so nothing about its host was checked", node.Name)
			return nil
		}
		return c.planDeletion(ctx, task, node)
	})
}

// cameFromElsewhere is true for a member that was relabelled into the pool, and so has yet to register in it.
func cameFromElsewhere(node *corev1.Node, pool string, record *v1alpha1.NodePoolMembership) bool {
	member := record.Spec.Members[node.Name]
	return (member.UID == string(node.UID) && member.SeenIn != "") || cmp.Or(node.Annotations[names.ReleasedFrom], pool) != pool
}

// isOnOtherSide is true for a member whose yurthub or role does not fit its pool, which joining again corrects.
func (c *Cluster) isOnOtherSide(ctx context.Context, node *corev1.Node, mode openyurt.Mode) (bool, error) {
	running, err := servant.PodMode(ctx, c.client, node.Name)
	return cmp.Or(running, mode) != mode || (mode == openyurt.Cloud && c.isEdgeWorker(node)), err
}

func (c *Cluster) planDeletion(ctx context.Context, task *Task, node *corev1.Node) error {
	uid := node.UID
	remove := func(ctx context.Context, options ...client.DeleteOption) error {
		return client.IgnoreNotFound(c.client.Delete(ctx, node, append(options, client.Preconditions{UID: &uid})...))
	}
	rehearse := func(ctx context.Context) error { return remove(ctx, client.DryRunAll) }
	if err := rehearse(ctx); err != nil {
		return err
	}
	err := c.planDrain(ctx, task, node, rehearse)
	task.add("delete the Node", func(ctx context.Context) error { return remove(ctx) })
	return err
}

func (c *Cluster) awaitRegistration(ctx context.Context, old *corev1.Node, pool string) error {
	return poll.Until(ctx, func() (string, error) {
		var node corev1.Node
		if err := c.client.Get(ctx, client.ObjectKeyFromObject(old), &node); err != nil || node.UID == old.UID {
			return "its host to join", client.IgnoreNotFound(err)
		}
		if joined := c.poolOf(&node); joined != pool {
			return "", fmt.Errorf("it registered with the pool %q, not %s; a kubelet that restarts before the reset does that: run this again", joined, pool)
		}
		return "", nil
	})
}
