package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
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
	Cluster string `json:"cluster"`
	// Enforced is true only if every check passed or merely warns.
	Enforced bool            `json:"enforced"`
	Checks   []doctor.Result `json:"checks"`
}

func newDoctorCommand() *cobra.Command {
	var (
		cluster     kube.Flags
		options     doctor.Options
		format      string
		acceptTrial bool
	)
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Prove that the rules are enforced, without changing anything",
		Long: `Doctor checks every part of an install, then sends server-side dry runs that must
be refused: a relabel, a relabel through nodes/status, and the deletion of an
occupied pool. Only a refusal by our own rule is a pass. Where OpenYurt refuses first,
doctor checks that our webhook matches the request, and runs the installed rule itself.

Exit 0: every check passed or merely warns. 1: one did not. 2: the cluster could not be read.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			write, ok := map[string]func(diagnosis, io.Writer) error{"table": diagnosis.writeTable, "json": diagnosis.writeJSON}[format]
			if !ok {
				return fmt.Errorf("unknown output format %q: use table or json", format)
			}
			config, err := cluster.Config()
			if err != nil {
				return err
			}
			d := diagnosis{Cluster: cluster.Context()}
			if d.Checks, err = doctor.Examine(cmd.Context(), config, options); err != nil {
				return err
			}
			d.Enforced = d.count(doctor.Pass, doctor.Warning) == len(d.Checks)
			if err := write(d, cmd.OutOrStdout()); err != nil {
				return err
			}
			if d.Enforced || acceptTrial && d.count(doctor.Pass, doctor.Warning, doctor.Trial) == len(d.Checks) {
				return nil
			}
			return errFindings
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&format, "output", "o", "table", "Output format: table, json")
	flags.BoolVar(&acceptTrial, "trial", false, "Exit 0 for a healthy dryrun or warn install, although it enforces nothing")
	flags.DurationVar(&options.Settle, "settle", 5*time.Second, "How long to retry a failing check, since records and statuses lag")
	flags.StringVar(&options.GatekeeperWebhooks, "gatekeeper-webhook-configuration", names.GatekeeperWebhooks, "Gatekeeper's ValidatingWebhookConfiguration")
	cluster.AddTo(flags)
	return cmd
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
	verdict := "Enforcement is proven"
	if !d.Enforced {
		verdict = "Enforcement is not proven"
	}
	fmt.Fprintf(table, "\n%s on %s: %d passed, %d failed, %d inconclusive, %d in trial, %d with a warning.\n", verdict, report.Printable(d.Cluster),
		d.count(doctor.Pass), d.count(doctor.Fail), d.count(doctor.Inconclusive), d.count(doctor.Trial), d.count(doctor.Warning))
	return table.Flush()
}
