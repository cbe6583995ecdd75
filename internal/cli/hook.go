package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"

	"github.com/yurtgate/yurtgate/internal/cluster/install"
)

func newHookCommand() *cobra.Command {
	var (
		release install.Release
		target  installTarget
	)
	hook := &cobra.Command{Use: "hook", Short: "The steps of an install that the Helm chart runs in Jobs", Hidden: true}
	add := func(name, short, done string, work func(context.Context, *rest.Config, io.Writer) error) *cobra.Command {
		cmd := &cobra.Command{
			Use: name, Short: short, Args: cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error {
				return target.run(cmd, done, func(ctx context.Context, config *rest.Config) error {
					return work(ctx, config, cmd.OutOrStdout())
				})
			},
		}
		target.addTo(cmd)
		hook.AddCommand(cmd)
		return cmd
	}
	add("finalizers", "Wait for the controller, then take our finalizer off every pool", "No pool has the finalizer",
		install.RemoveFinalizers)
	for _, cmd := range []*cobra.Command{
		add("templates", "Apply the templates, and wait for Gatekeeper", "The templates are applied", release.Prepare),
		add("constraints", "Wait for Gatekeeper, then remove the other form's constraints", "The constraints are applied", release.Confirm),
	} {
		flags := cmd.Flags()
		flags.StringVar(&release.Enforcement, "enforcement", "", "The chart's enforcement. A trial goes on without a silent Gatekeeper")
		flags.BoolVar(&release.Compact, "compact", false, "The release has the compact form")
		flags.BoolVar(&release.Denies, "denies", false, "Some rule of the release denies, so a change of form must leave no gap")
		flags.StringVar(&release.GatekeeperNamespace, "gatekeeper-namespace", "", "Namespace of Gatekeeper's webhook service")
		flags.StringVar(&release.GatekeeperService, "gatekeeper-service", "", "Name of Gatekeeper's webhook service")
	}
	return hook
}
