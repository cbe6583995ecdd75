package nodeops

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/nodeops/rejoin"
	"github.com/yurtgate/yurtgate/internal/nodeops/servant"
	"github.com/yurtgate/yurtgate/internal/nodeops/yurtmanager"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/source/kube"
	"github.com/yurtgate/yurtgate/internal/source/kube/poll"
)

// MoveOptions say where nodes go.
type MoveOptions struct {
	To string
	// NewName is the name under which the one selected node joins, if not its own.
	NewName string
	// JoinAddress replaces the API server's host and port in the join command.
	JoinAddress string
	// Wait watches for each node to register in the pool.
	Wait bool
	// Deleted vouches that a name without a Node is one that an earlier run deleted, and no misspelling.
	Deleted bool
}

// Move plans to drain and delete nodes, so that their hosts can join another pool.
func (c *Cluster) Move(ctx context.Context, selection Selection, options MoveOptions) (Plan, error) {
	if err := options.validate(selection); err != nil {
		return nil, err
	}
	pool, err := c.readTarget(ctx, options.To)
	if err != nil {
		return nil, err
	}
	target, err := c.joinTarget(ctx, pool)
	if err != nil {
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

	m := move{Cluster: c, options: options, pool: pool, target: target, record: &record}
	m.tokenCommands = append(target.GrantCommands(ctx, c.client), target.TokenCommand())
	return c.planEach(ctx, nodes, func(task *Task, node *corev1.Node) error { return m.plan(ctx, task, node) })
}

func (c *Cluster) joinTarget(ctx context.Context, to pool) (rejoin.Target, error) {
	endpoint, err := rejoin.Discover(ctx, c.client, c.config)
	return rejoin.Target{Endpoint: endpoint, Pool: to.name, Mode: to.mode, OpenYurtNamespace: c.OpenYurt.Namespace}, err
}

func (o MoveOptions) validate(selection Selection) error {
	switch {
	case o.NewName == "":
		return nil
	case len(selection.Names) != 1:
		return errors.New("--new-name is for one node: give that node's name")
	case len(validation.IsDNS1123Subdomain(o.NewName)) > 0:
		return fmt.Errorf("--new-name %q is not a valid node name", o.NewName)
	}
	return nil
}

// move plans the nodes of one run, one after another.
type move struct {
	*Cluster
	options MoveOptions
	pool    pool
	target  rejoin.Target
	record  *v1alpha1.NodePoolMembership
	// tokenCommands are the same for every node.
	tokenCommands []string
	// newcomers counts the nodes so far that will add to the pool's number.
	newcomers int
}

func (m *move) plan(ctx context.Context, task *Task, node *corev1.Node) error {
	host := arrival{name: cmp.Or(m.options.NewName, node.Name), pool: m.pool, ahead: m.newcomers}
	isMember := m.poolOf(node) == m.pool.name
	if isMember {
		// Its own Node makes room for it.
		host.ahead--
	}
	task.Outcome = "registered in pool " + m.pool.name
	if host.name != node.Name {
		task.Outcome += " as " + host.name
	}
	if isDone, err := m.isDone(ctx, node, host.name); isDone || err != nil {
		return err
	}
	if isControlPlane(node) {
		return errControlPlaneMove
	}
	if err := m.tryJoin(ctx, task, host, node); err != nil {
		return err
	}

	if err := m.planCommands(ctx, task, node, host.name); err != nil {
		return err
	}
	if m.options.Wait {
		await := func(ctx context.Context) error { return m.awaitRegistration(ctx, host, node) }
		task.Wait = &Step{"wait for it to register in pool " + m.pool.name, await}
	} else {
		task.Outcome = "has no Node; its host is yet to join pool " + m.pool.name
	}
	if node.UID == "" {
		task.note("there is no Node named %s, so nothing about its host was checked", node.Name)
	} else if err := m.planDeletion(ctx, task, host, node); err != nil {
		return err
	}
	if !isMember {
		m.newcomers++
	}
	return nil
}

// planCommands writes what the user runs, and refuses a host that could start no pod afterwards.
func (m *move) planCommands(ctx context.Context, task *Task, node *corev1.Node, name string) error {
	commands := m.target.Commands(node, name)
	if m.OpenYurt.Release.Converts() {
		commands = append(commands, startYurthubAtBoot)
		task.note("yurtadm 1.7 downloads yurthub 1.6.1, behind which a kubelet of 1.31 or later can start no pod: " +
			"put 1.7's yurthub into /usr/local/bin between the reset and the join")
	} else {
		// yurtadm installs the same manifest as our Job, and says so itself if there is none.
		manifest, _ := m.servant.Manifest(ctx, m.target)
		if err := servant.CheckKubelet(node, manifest); err != nil {
			return err
		}
	}
	if rejoin.SocketOf(node) == "" {
		task.note("the cluster does not show its container runtime's socket: set CRI_SOCKET on the host, such as to %s", rejoin.ContainerdSocket)
	}
	task.Commands = commands
	task.TokenCommands = m.tokenCommands
	return nil
}

// isDone is true for a host that has registered in the pool under its name already.
func (m *move) isDone(ctx context.Context, node *corev1.Node, name string) (bool, error) {
	if name != node.Name {
		var namesake corev1.Node
		if err := m.client.Get(ctx, client.ObjectKey{Name: name}, &namesake); err != nil {
			return false, client.IgnoreNotFound(err)
		}
		if node.UID != "" || m.poolOf(&namesake) != m.pool.name {
			return false, fmt.Errorf("there is a node %s already: choose another --new-name", name)
		}
		return true, nil
	}
	if m.poolOf(node) != m.pool.name || cameFromElsewhere(node, m.pool.name, m.record) {
		return false, nil
	}
	misplaced, err := m.isOnOtherSide(ctx, node, m.pool.mode)
	return !misplaced, err
}

// cameFromElsewhere is true for a member that was relabelled into the pool, and so has yet to register in it.
func cameFromElsewhere(node *corev1.Node, pool string, record *v1alpha1.NodePoolMembership) bool {
	member := record.Spec.Members[node.Name]
	return (member.UID == string(node.UID) && member.SeenIn != "") || cmp.Or(node.Annotations[names.ReleasedFrom], pool) != pool
}

// isOnOtherSide is true for a member whose yurthub or role does not fit its pool, which joining again corrects.
func (c *Cluster) isOnOtherSide(ctx context.Context, node *corev1.Node, mode yurtmanager.Mode) (bool, error) {
	running, err := servant.PodMode(ctx, c.client, node.Name)
	return cmp.Or(running, mode) != mode || (mode == yurtmanager.Cloud && c.isEdgeWorker(node)), err
}

func (c *Cluster) planDeletion(ctx context.Context, task *Task, host arrival, node *corev1.Node) error {
	uid := node.UID
	remove := func(ctx context.Context, options ...client.DeleteOption) error {
		return client.IgnoreNotFound(c.client.Delete(ctx, node, append(options, client.Preconditions{UID: &uid})...))
	}
	rehearse := func(ctx context.Context) error { return remove(ctx, client.DryRunAll) }
	if err := rehearse(ctx); err != nil {
		return err
	}
	err := c.planDrain(ctx, task, node, rehearse)
	task.add("delete the Node", func(ctx context.Context) error {
		// A drain takes long enough for the pool to fill, or the rules to change. The plan has the notes already.
		if err := c.tryJoin(ctx, &Task{}, host, node); err != nil {
			return err
		}
		return remove(ctx)
	})
	return err
}

func (c *Cluster) awaitRegistration(ctx context.Context, host arrival, old *corev1.Node) error {
	pool := host.pool.name
	return poll.Until(ctx, func() (string, error) {
		var node corev1.Node
		if err := c.client.Get(ctx, client.ObjectKey{Name: host.name}, &node); err != nil || node.UID == old.UID {
			return "its host to join", client.IgnoreNotFound(err)
		}
		if joined := c.poolOf(&node); joined != pool {
			return "", fmt.Errorf("it registered with the pool %q, not %s; a kubelet that restarts before the reset does that: run this again",
				joined, pool)
		}
		return "", nil
	})
}
