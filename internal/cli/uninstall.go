package cli

import (
	"context"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"

	"github.com/yurtgate/yurtgate/internal/cluster/install"
)

func newUninstallCommand() *cobra.Command {
	var (
		target  installTarget
		options install.UninstallOptions
	)
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove the rules, the controller and its finalizers",
		Long: `Uninstall removes the webhooks, the constraints and the controller in that order, then our
finalizer from every pool, then the rest. It works while Gatekeeper is down, and is safe to repeat.

A pool that is being deleted goes at once, even if it has nodes.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			done := "Uninstalled"
			if options.DryRun {
				done = "Dry run: nothing was changed."
			}
			return target.run(cmd, done, func(ctx context.Context, config *rest.Config) error {
				return install.Uninstall(ctx, config, options, cmd.OutOrStdout())
			})
		},
	}
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "Name what would be removed, and change nothing")
	cmd.Flags().BoolVar(&options.Force, "force", false, "Also remove the install of a Helm release that Helm can no longer uninstall")
	target.addTo(cmd)
	return cmd
}
