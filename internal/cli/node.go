package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/yurtgate/yurtgate/internal/nodeops"
)

const triedOn = `

It has been run on a real host with OpenYurt 1.6.1 and 1.7.0. With 1.4 or 1.5, try it first
on a node that you can lose.`

func newNodeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "node",
		Short: "Release, move, convert or revert nodes the way that the rules allow",
		Long: `Each command shows its plan, asks, and gives a result per node. Interrupt it at any time:
running it again finishes what is left. If one node fails, the others go on.

Release and move drain as "kubectl drain --ignore-daemonsets" does. They first try their last
step in a dry run, and evict no pod until every pod's disruption budget has room. They also set
the taint yurtgate.io/draining, because yurt-manager uncordons nodes when it restarts. A run that
fails or is interrupted puts the cordon back, and if it was killed, the next run does. A second
run on the same node takes the drain over.

Exit 1 means that a node failed, and 2 that the command could not start.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newNodeReleaseCommand(), newNodeMoveCommand(), newNodeConvertCommand(), newNodeRevertCommand())
	return cmd
}

func newNodeReleaseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "release (NODE... | --selector SELECTOR)",
		Short: "Drain nodes and take them out of their pools",
		Long: `Release cordons and drains each node, then marks it and removes its pool labels in one write.
A released Node can rejoin only the pool that it left. It needs OpenYurt 1.7, which then reverts
and uncordons an edge node. Any other node stays cordoned, and keeps its yurthub.`,
		Example: "  yurtgate node release store-17",
	}
	bindNodeOperation(cmd, (*nodeops.Cluster).Release).addControlPlaneFlag(cmd).addDrainFlags(cmd)
	return cmd
}

func newNodeMoveCommand() *cobra.Command {
	var options nodeops.MoveOptions
	cmd := &cobra.Command{
		Use:   "move (NODE... | --selector SELECTOR) --to POOL",
		Short: "Drain and delete nodes, and print how their hosts join another pool",
		Long: `Move tries each node's join in a dry run, and leaves a node alone if a rule refuses that. It then
drains the node, deletes the Node and prints the commands that reset its host and join it to the
target. It refuses a control-plane node, and a name that has no Node unless you pass --deleted.
A node that has registered in the target is left alone. One that got there by a relabel, or runs
yurthub in the wrong mode, is moved again.

To try the join as the host would, you need the right to impersonate users and groups. Without it,
the plan says what was not tried. The commands name the CRI socket that kubeadm noted, or else the
usual one of the node's runtime, so check it. If neither is known, they need $CRI_SOCKET.`,
		Example: "  yurtgate node move store-17 --to berlin --wait",
	}
	cmd.Flags().StringVar(&options.To, "to", "", "The pool to move to (required)")
	cmd.Flags().StringVar(&options.NewName, "new-name", "", "The name under which the one node joins, where names belong to pools")
	cmd.Flags().BoolVar(&options.Wait, "wait", false, "Wait for each node to register in that pool")
	cmd.Flags().BoolVar(&options.Deleted, "deleted", false, "Also print the commands for a name whose Node an earlier run deleted")
	cmd.Flags().StringVar(&options.JoinAddress, "join-address", "",
		"HOST:PORT of the API server in the join command (default: what the cluster publishes)")
	cobra.CheckErr(cmd.MarkFlagRequired("to"))
	bindNodeOperation(cmd, func(cluster *nodeops.Cluster, ctx context.Context, nodes nodeops.Selection) (nodeops.Plan, error) {
		return cluster.Move(ctx, nodes, options)
	}).addDrainFlags(cmd)
	return cmd
}

func newNodeConvertCommand() *cobra.Command {
	var options nodeops.ConvertOptions
	cmd := &cobra.Command{
		Use:   "convert (NODE... | --selector SELECTOR) [--pool POOL]",
		Short: "Put nodes in a pool and bring yurthub up in its mode",
		Long: `Convert puts each node in the pool and brings yurthub up in the pool's working mode, edge nodes
first. For an Edge pool on OpenYurt 1.7 it follows the conversion controller. Elsewhere it runs a
privileged Job per node, with a bootstrap token that it deletes afterwards. It does not drain, although
OpenYurt 1.7's controller restarts every container of the node.` + triedOn,
		Example: "  yurtgate node convert --selector site=berlin --pool berlin",
	}
	cmd.Flags().StringVar(&options.Pool, "pool", "", "The pool to join (default: the one that each node is in, or was released from)")
	cmd.Flags().BoolVar(&options.InstallYurthub, "install-yurthub", false,
		"On OpenYurt 1.7, install it even on a cloud node that looks joined by yurtadm")
	bindNodeOperation(cmd, func(cluster *nodeops.Cluster, ctx context.Context, nodes nodeops.Selection) (nodeops.Plan, error) {
		return cluster.Convert(ctx, nodes, options)
	}).addControlPlaneFlag(cmd).addServantFlag(cmd)
	return cmd
}

func newNodeRevertCommand() *cobra.Command {
	var options nodeops.RevertOptions
	cmd := &cobra.Command{
		Use:   "revert (NODE... | --selector SELECTOR)",
		Short: "Remove yurthub from nodes and undo their convert",
		Long: `Revert removes yurthub, cloud nodes first, and puts back the labels, annotations, taints and
cordon that the convert changed. It also cleans up a convert that failed. The result names
what has to stay. It leaves a yurthub pod that yurtgate did not install. It does not drain,
although OpenYurt 1.7's controller restarts every container of the node.` + triedOn,
		Example: "  yurtgate node revert store-17",
	}
	cmd.Flags().BoolVar(&options.ConvertedByServant, "converted-by-servant", false,
		"Also remove a yurthub pod that yurtgate did not install. This cuts off a host that yurtadm joined")
	bindNodeOperation(cmd, func(cluster *nodeops.Cluster, ctx context.Context, nodes nodeops.Selection) (nodeops.Plan, error) {
		return cluster.Revert(ctx, nodes, options)
	}).addControlPlaneFlag(cmd).addServantFlag(cmd)
	return cmd
}
