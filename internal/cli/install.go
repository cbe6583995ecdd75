package cli

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/cluster/install"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/source/kube"
)

func newInstallCommand() *cobra.Command {
	var (
		options   install.Options
		target    installTarget
		printOnly bool
	)
	cmd := &cobra.Command{
		Use:   "install --enforcement dryrun|warn|deny",
		Short: "Install the rules and the controller, or change their enforcement",
		Long: `Install applies the embedded manifests in order and waits for each step. Run it again to
upgrade, to change the enforcement or the form, or to finish a run that was interrupted. Exemptions and other
parameters that you set on the constraints stay, and what install sets itself is reset, such as
each rule's action. It prints a line for each. If you have set something that the other form has
no place for, such as a match, a change of form stops before its first write.

Every running pod behind Gatekeeper's Service must load each template and constraint. Install
names a pod that it is waiting for; if that hangs, delete it. Where it can list no such pods, it
waits for those that have ever reported, so delete the pod statuses of one that has gone for good.
A trial goes on without a pod that is silent for a minute.

dryrun and warn are trials: they refuse nothing, and write to no Node or NodePool.`,
		Example: "  yurtgate install --enforcement dryrun --image registry.example.com/yurtgate-sync:0.3.0",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if printOnly {
				return printManifests(cmd.OutOrStdout(), options)
			}
			return target.run(cmd, "Installed with enforcement "+options.Enforcement, func(ctx context.Context, config *rest.Config) error {
				return install.Install(ctx, config, options, cmd.OutOrStdout())
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Enforcement, "enforcement", "", "What the rules do: dryrun, warn or deny (required)")
	flags.BoolVar(&options.Compact, "compact", false,
		"Install one constraint for each action in place of one for each rule, which slows other writes less")
	flags.StringVar(&options.Image, "image", "", "Image of yurtgate-sync")
	flags.StringVar(&options.EdgeLabel, "edge-label", names.EdgeWorkerLabel, "Label that marks an edge worker")
	flags.StringVar(&options.PoolLabel, "pool-label", names.PoolLabel, "Label that puts a node in a pool")
	flags.BoolVar(&options.MutatingPolicy, "mutating-policy", false, "Set a pool's type label and finalizer in its create request")
	flags.StringVar(&options.MutatingPolicyVersion, "mutating-policy-version", "",
		"v1 or v1beta1 (default: the newest that the cluster serves; with --print, v1beta1)")
	flags.StringVar(&options.GatekeeperNamespace, "gatekeeper-namespace", install.DefaultGatekeeperNamespace,
		"Namespace of Gatekeeper's webhook service")
	flags.StringVar(&options.GatekeeperService, "gatekeeper-service", install.DefaultGatekeeperService, "Name of Gatekeeper's webhook service")
	flags.StringVar(&options.GatekeeperURL, "gatekeeper-url", "", "URL of /v1/admit, for a Gatekeeper outside the cluster")
	flags.StringVar(&options.GatekeeperWebhooks, "gatekeeper-webhook-configuration", names.GatekeeperWebhooks,
		"Gatekeeper's ValidatingWebhookConfiguration")
	flags.BoolVar(&printOnly, "print", false, "Print the manifests and contact no cluster")
	target.addTo(cmd)
	// With a default, an upgrade that forgot the flag would change the enforcement.
	cobra.CheckErr(cmd.MarkFlagRequired("enforcement"))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("enforcement", cobra.FixedCompletions(install.Levels, cobra.ShellCompDirectiveNoFileComp)))
	return cmd
}

func printManifests(out io.Writer, options install.Options) error {
	stages, err := install.Render(options)
	if err != nil {
		return err
	}
	for _, object := range stages.All() {
		data, err := yaml.Marshal(object)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(out, "---\n%s", data); err != nil {
			return err
		}
	}
	return nil
}

// installTarget is the cluster that install or uninstall changes, and their patience with it.
type installTarget struct {
	cluster kube.Flags
	timeout time.Duration
}

func (t *installTarget) addTo(cmd *cobra.Command) {
	cmd.Flags().DurationVar(&t.timeout, "timeout", 5*time.Minute, "How long to wait for all steps together")
	t.cluster.AddTo(cmd.Flags())
}

func (t *installTarget) run(cmd *cobra.Command, done string, work func(context.Context, *rest.Config) error) error {
	config, err := t.cluster.Config()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(cmd.Context(), t.timeout, fmt.Errorf("gave up after %s (--timeout)", t.timeout))
	defer cancel()
	if err := work(ctx, config); err != nil {
		return err
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), done)
	return err
}
