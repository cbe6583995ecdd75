package cli

import (
	"context"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"

	"github.com/yurtgate/yurtgate/internal/cluster/install"
)

func newHookCommand() *cobra.Command {
	var (
		options install.Options
		target  installTarget
	)
	hook := &cobra.Command{Use: "hook", Short: "The steps of an install that the Helm chart runs in Jobs", Hidden: true}
	add := func(name, short, done string, work func(context.Context, *rest.Config) error) *cobra.Command {
		cmd := &cobra.Command{
			Use: name, Short: short, Args: cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error { return target.run(cmd, done, work) },
		}
		target.addTo(cmd)
		hook.AddCommand(cmd)
		return cmd
	}
	add("finalizers", "Wait for the controller, then take our finalizer off every pool", "No pool has the finalizer",
		func(ctx context.Context, config *rest.Config) error {
			return install.RemoveFinalizers(ctx, config, hook.OutOrStdout())
		})
	flags := add("templates", "Apply the templates, and wait for Gatekeeper", "The templates are applied",
		func(ctx context.Context, config *rest.Config) error {
			return install.ApplyTemplates(ctx, config, options, hook.OutOrStdout())
		}).Flags()
	flags.StringVar(&options.Enforcement, "enforcement", "", "The chart's enforcement. A trial goes on without a silent Gatekeeper")
	flags.BoolVar(&options.Compact, "compact", false, "Apply the compact form's templates")
	return hook
}
