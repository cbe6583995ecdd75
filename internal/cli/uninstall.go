package cli

import (
	"context"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"

	"github.com/yurtgate/yurtgate/internal/cluster/install"
)

func newUninstallCommand() *cobra.Command {
	var target installTarget
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove the rules, the controller and its finalizers",
		Long: `Uninstall removes the webhooks, the constraints and the controller in that order, then our
finalizer from every pool, then the rest. It works while Gatekeeper is down, and is safe to repeat.

A pool that is being deleted goes at once, even if it has nodes.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return target.run(cmd, "Uninstalled", func(ctx context.Context, config *rest.Config) error {
				return install.Uninstall(ctx, config, cmd.OutOrStdout())
			})
		},
	}
	target.addTo(cmd)
	return cmd
}
