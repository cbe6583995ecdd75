package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/yurtgate/yurtgate/internal/cluster/doctor"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/report"
	"github.com/yurtgate/yurtgate/internal/source/kube"
)

// diagnosis is what `doctor -o json` prints.
type diagnosis struct {
	Cluster string    `json:"cluster"`
	Time    time.Time `json:"time"`
	// Enforced is true only if every check passed or merely warns, and no default rule is weakened.
	Enforced bool `json:"enforced"`
	// Weakened is what the default rules lack.
	Weakened []doctor.Weakness `json:"weakened"`
	Checks   []doctor.Result   `json:"checks"`
}

type doctorCommand struct {
	format      string
	acceptTrial bool
	options     doctor.Options

	files   fileReader
	policy  policyFlags
	cluster kube.Flags
}

func newDoctorCommand() *cobra.Command {
	var c doctorCommand
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Prove that the rules are enforced, without changing anything",
		Long: `Doctor checks every part of an install, then sends server-side dry runs that must
be refused: a relabel, a relabel through nodes/status, and the deletion of an
occupied pool. Only a refusal by our own rule is a pass. Where OpenYurt refuses first,
doctor checks that our webhook matches the request, and runs the installed rule itself.

It warns of each default rule that is missing, lowered, narrowed or exempt for
everyone. With --policy, any difference between that and the cluster fails.

Exit 0: every check passed or merely warns. 1: one did not. 2: the cluster or --policy could not be read.`,
		Example: `  yurtgate doctor
  yurtgate doctor --policy clusters/north/policy -o json`,
		Args: cobra.NoArgs,
		RunE: c.files.around(c.run),
	}
	flags := cmd.Flags()
	flags.StringVarP(&c.format, "output", "o", "table", "Output format: table, json")
	flags.StringArrayVar(&c.policy.paths, "policy", nil, "The constraints as Git has them: fail on any difference in the cluster")
	flags.BoolVar(&c.acceptTrial, "trial", false, "Exit 0 for a healthy dryrun or warn install, although it enforces nothing")
	flags.DurationVar(&c.options.Settle, "settle", 5*time.Second, "How long to retry a failing check, since records and statuses lag")
	flags.StringVar(&c.options.GatekeeperWebhooks, "gatekeeper-webhook-configuration", names.GatekeeperWebhooks,
		"Gatekeeper's ValidatingWebhookConfiguration")
	c.files.addTo(cmd)
	c.cluster.AddTo(flags)
	return cmd
}

func (c *doctorCommand) run(cmd *cobra.Command, _ []string) error {
	write, ok := map[string]func(diagnosis, io.Writer) error{"table": diagnosis.writeTable, "json": diagnosis.writeJSON}[c.format]
	if !ok {
		return fmt.Errorf("unknown output format %q: use table or json", c.format)
	}
	if err := c.readPolicy(cmd.Context()); err != nil {
		return err
	}
	config, err := c.cluster.Config()
	if err != nil {
		return err
	}
	d := diagnosis{Cluster: c.cluster.Context(), Weakened: []doctor.Weakness{}}
	if d.Checks, err = doctor.Examine(cmd.Context(), config, c.options); err != nil {
		return err
	}
	d.Time = time.Now().UTC().Truncate(time.Second)
	for _, check := range d.Checks {
		d.Weakened = append(d.Weakened, check.Weakened...)
	}
	d.Enforced = d.isSound() && len(d.Weakened) == 0
	if err := write(d, cmd.OutOrStdout()); err != nil {
		return err
	}
	if d.isSound() || c.acceptTrial && d.count(doctor.Pass, doctor.Warning, doctor.Trial) == len(d.Checks) {
		return nil
	}
	return errFindings
}

// readPolicy refuses one that was not read whole, since the comparison would pass over the rest.
func (c *doctorCommand) readPolicy(ctx context.Context) (err error) {
	if len(c.policy.paths) == 0 {
		return nil
	}
	if err := cmp.Or(c.policy.read(ctx, &c.files), c.files.finish()); err != nil {
		return err
	}
	if gaps := c.policy.gaps; len(gaps) > 0 {
		return fmt.Errorf("--policy was not read whole: %s (needs %s)", gaps[0].What(), gaps[0].Needs)
	}
	c.policy.options.NoDefaults = true
	c.options.Policy, _, err = c.policy.forFiles()
	return err
}

func (d diagnosis) isSound() bool {
	return d.count(doctor.Pass, doctor.Warning) == len(d.Checks)
}

func (d diagnosis) count(statuses ...doctor.Status) (n int) {
	for _, check := range d.Checks {
		if slices.Contains(statuses, check.Status) {
			n++
		}
	}
	return n
}

func (d diagnosis) writeJSON(out io.Writer) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(d)
}

func (d diagnosis) writeTable(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, check := range d.Checks {
		fmt.Fprintf(table, "%s\t%s\t%s\n", check.Status, check.Check, report.Printable(check.Detail))
		if check.Fix != "" {
			fmt.Fprintf(table, "\t\tFix: %s\n", report.Printable(check.Fix))
		}
	}
	fmt.Fprintf(table, "\n%s\n", report.Printable(d.verdict()))
	return table.Flush()
}

func (d diagnosis) verdict() string {
	state := "proven"
	if !d.isSound() {
		state = "not proven"
	} else if len(d.Weakened) > 0 {
		state = "weakened"
	}
	line := fmt.Sprintf("Enforcement is %s on %s: %d passed, %d failed, %d inconclusive, %d in trial, %d with a warning.", state, d.Cluster,
		d.count(doctor.Pass), d.count(doctor.Fail), d.count(doctor.Inconclusive), d.count(doctor.Trial), d.count(doctor.Warning))
	var rules []string
	for _, w := range d.Weakened {
		rules = append(rules, fmt.Sprintf("%s (%s)", w.Rule, w.How))
	}
	if len(rules) > 0 {
		line += " Default rules that are weakened: " + strings.Join(slices.Compact(rules), ", ") + "."
	}
	return line
}
