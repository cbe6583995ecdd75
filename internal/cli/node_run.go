package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/rest"

	"github.com/yurtgate/yurtgate/internal/cluster/install"
	"github.com/yurtgate/yurtgate/internal/nodeops"
	"github.com/yurtgate/yurtgate/internal/source/kube"
)

// nodePlanner has the shape of a method of nodeops.Cluster.
type nodePlanner func(*nodeops.Cluster, context.Context, nodeops.Selection) (nodeops.Plan, error)

// nodeOperation is what the node commands share: plan, ask, run, report.
type nodeOperation struct {
	plan        nodePlanner
	cluster     kube.Flags
	options     nodeops.Options
	selector    string
	parallel    int
	yes, dryRun bool
}

func bindNodeOperation(cmd *cobra.Command, plan nodePlanner) *nodeOperation {
	o := &nodeOperation{plan: plan}
	cmd.RunE = o.run
	flags := cmd.Flags()
	flags.StringVarP(&o.selector, "selector", "l", "", "Choose the nodes by label")
	flags.BoolVarP(&o.yes, "yes", "y", false, "Do not ask")
	flags.BoolVar(&o.dryRun, "dry-run", false, "Show the plan and change nothing")
	flags.DurationVar(&o.options.Timeout, "timeout", 10*time.Minute, "How long each node may take")
	flags.IntVar(&o.parallel, "parallel", 1, "How many nodes to work on at once")
	flags.StringVar(&o.options.EdgeLabel, "edge-label", "",
		"The label that marks an edge worker (default: what the installed constraints say)")
	flags.StringVar(&o.options.PoolLabel, "pool-label", "", "The label that names a node's pool (default: what the installed constraints say)")
	flags.StringVar(&o.options.OpenYurtVersion, "openyurt-version", "", "OpenYurt's release, such as 1.6 (default: detected)")
	flags.StringVar(&o.options.OpenYurtNamespace, "openyurt-namespace", "",
		"The namespace of yurt-manager and the yurthub chart (default: detected)")
	o.cluster.AddTo(flags)
	return o
}

func (o *nodeOperation) addControlPlaneFlag(cmd *cobra.Command) *nodeOperation {
	cmd.Flags().BoolVar(&o.options.AllowControlPlane, "allow-control-plane", false, "Also change control-plane nodes")
	return o
}

func (o *nodeOperation) addDrainFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	drain := &o.options.Drain
	flags.BoolVar(&drain.Force, "force", false, "Also evict pods that no controller would recreate")
	flags.BoolVar(&drain.DeleteEmptyDirData, "delete-emptydir-data", false, "Also evict pods with emptyDir volumes, whose data is lost")
	flags.IntVar(&drain.GracePeriod, "grace-period", -1, "Seconds that a pod gets to end; if negative, its own setting")
	flags.IntVar(&drain.SkipWaitForDeleteTimeout, "skip-wait-for-delete-timeout", 0,
		"Stop waiting for a pod this many seconds after it should have ended, as on an offline node")
}

func (o *nodeOperation) addServantFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.options.ServantImage, "servant-image", "",
		"OpenYurt's node-servant, 1.4 to 1.6 (default: beside yurt-manager's image)")
}

func (o *nodeOperation) run(cmd *cobra.Command, names []string) error {
	ctx := cmd.Context()
	out := &nodePrinter{out: cmd.OutOrStdout(), progress: cmd.ErrOrStderr()}
	plan, err := o.showPlan(ctx, out, nodeops.Selection{Names: names, Selector: o.selector})
	if err != nil {
		return err
	}
	if o.dryRun {
		out.line("\nDry run: nothing was changed.")
		return verdictOn(plan)
	}
	if plan.Changes() && !o.yes {
		if terminal, ok := cmd.InOrStdin().(io.Writer); !ok || !isTerminal(terminal) {
			return errors.New("there is no terminal to ask on, so nothing was changed: pass --yes")
		}
		if err := confirm(ctx, cmd.InOrStdin(), cmd.ErrOrStderr()); err != nil {
			return err
		}
	}
	// A terminal that closes sends SIGHUP twice, and a lost pipe SIGPIPE. Either would end the process with a node still cordoned.
	absorbed := make(chan os.Signal, 1)
	signal.Notify(absorbed, syscall.SIGHUP, syscall.SIGPIPE)
	defer signal.Stop(absorbed)

	runner := nodeops.Runner{Parallel: o.parallel, Timeout: o.options.Timeout, Progress: out.step}
	runner.Run(ctx, plan)
	out.commands(plan)
	runner.Await(ctx, plan)
	out.results(plan)
	return verdictOn(plan)
}

func (o *nodeOperation) showPlan(ctx context.Context, out *nodePrinter, selection nodeops.Selection) (nodeops.Plan, error) {
	if err := selection.Validate(); err != nil {
		return nil, err
	}
	if o.parallel < 1 || o.options.Timeout <= 0 {
		return nil, errors.New("--parallel and --timeout must be greater than zero")
	}
	config, err := o.cluster.Config()
	if err != nil {
		return nil, err
	}
	if err := o.chooseLabels(ctx, config); err != nil {
		return nil, err
	}
	cluster, err := nodeops.Connect(ctx, config, o.options)
	if err != nil {
		return nil, err
	}
	plan, err := o.plan(cluster, ctx, selection)
	if err != nil {
		return nil, err
	}
	out.line("Plan for %s, which runs OpenYurt %s (by %s):", o.cluster.Context(), cluster.OpenYurt.Release, cluster.OpenYurt.Evidence)
	out.plan(plan)
	return plan, nil
}

// chooseLabels takes the labels that no flag names from the installed rules.
func (o *nodeOperation) chooseLabels(ctx context.Context, config *rest.Config) error {
	for flag, label := range map[string]string{"--pool-label": o.options.PoolLabel, "--edge-label": o.options.EdgeLabel} {
		if faults := validation.IsQualifiedName(label); label != "" && len(faults) > 0 {
			return fmt.Errorf("%s %q is not a valid label key: %s", flag, label, faults[0])
		}
	}
	if o.options.PoolLabel != "" && o.options.EdgeLabel != "" {
		return nil
	}
	pool, edge, err := install.Labels(ctx, config)
	if err != nil {
		return fmt.Errorf("read the labels from the installed rules, or pass --pool-label and --edge-label: %w", err)
	}
	o.options.PoolLabel = cmp.Or(o.options.PoolLabel, pool)
	o.options.EdgeLabel = cmp.Or(o.options.EdgeLabel, edge)
	return nil
}

func verdictOn(plan nodeops.Plan) error {
	if plan.Failed() {
		return errFindings
	}
	return nil
}

// confirm takes anything but a yes for a no, Ctrl-C included.
func confirm(ctx context.Context, in io.Reader, prompt io.Writer) error {
	fmt.Fprint(prompt, "\nGo ahead? [y/N] ")
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(in).ReadString('\n')
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-answers:
		if answer == "y" || answer == "yes" {
			return nil
		}
	case <-ctx.Done():
	}
	return errors.New("not confirmed, so nothing was changed")
}
