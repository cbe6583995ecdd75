package cli

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/rulegen"
	"github.com/yurtgate/yurtgate/internal/policy/rulesource"
	"github.com/yurtgate/yurtgate/internal/policy/ruletest"
	"github.com/yurtgate/yurtgate/internal/report"
)

func newRuleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rule",
		Short: "Write, build and test rules of your own",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	dir := cmd.PersistentFlags().String("dir", ".", "The folder that holds rego/, constraints/ and test/cases/")
	readable := cmd.PersistentFlags().StringArray("allow-read", nil, allowReadUsage)
	cmd.PersistentPreRunE = func(*cobra.Command, []string) error {
		var folders []string
		for _, name := range []string{"rego", "constraints", "templates", "test/cases", "test/suites", "docs/rules"} {
			folders = append(folders, filepath.Join(*dir, name))
		}
		return vouch(*readable, folders...)
	}
	for _, sub := range []*cobra.Command{newRuleNewCommand(dir), newRuleBuildCommand(dir), newRuleTestCommand(dir)} {
		sub.RunE = interruptible(sub.RunE)
		cmd.AddCommand(sub)
	}
	return cmd
}

func newRuleNewCommand(dir *string) *cobra.Command {
	var action string
	cmd := &cobra.Command{
		Use:     "new ID",
		Short:   "Write a small working rule, with its constraint and tests, to start from",
		Example: "  yurtgate rule new pool-owner --dir policy",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !slices.Contains(policy.Actions, policy.Action(action)) {
				return fmt.Errorf("--enforcement %q: use dryrun, warn or deny", action)
			}
			files, err := rulesource.NewRule(*dir, args[0], policy.Action(action))
			for _, file := range files {
				fmt.Fprintln(cmd.OutOrStdout(), "Wrote", file)
			}
			if err == nil {
				fmt.Fprintln(cmd.OutOrStdout(),
					"The rule demands an owner label on each pool. Make it yours, then run `yurtgate rule test` and `yurtgate rule build`.")
			}
			return err
		},
	}
	cmd.Flags().StringVar(&action, "enforcement", string(policy.Dryrun), "What the rule's constraint does: dryrun, warn or deny")
	return cmd
}

func newRuleBuildCommand(dir *string) *cobra.Command {
	var checkOnly bool
	cmd := &cobra.Command{
		Use:   "build",
		Short: "Write the rules' templates, gator suites and pages",
		Long: `Build writes templates/, test/suites/, docs/rules/ and constraints/Kustomization. It replaces and
removes only files that it wrote itself.`,
		Example: "  yurtgate rule build --dir policy --check",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			p, built, err := buildRules(cmd.Context(), *dir)
			if err != nil {
				return err
			}
			compare := built.Write
			if checkOnly {
				compare = built.Drift
			}
			drift, err := compare()
			switch {
			case err != nil:
				return err
			case len(drift) == 0:
				fmt.Fprintln(cmd.OutOrStdout(), "The generated files are up to date.")
			case !checkOnly:
				fmt.Fprintf(cmd.OutOrStdout(), "Brought the generated files up to date: %d changed.\n", len(drift))
			default:
				for _, change := range drift {
					fmt.Fprintln(cmd.OutOrStdout(), change.State, report.Printable(p.Path(change.Name)))
				}
				fmt.Fprintln(cmd.OutOrStdout(), staleAdvice)
				return errFindings
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&checkOnly, "check", false, "Write nothing, and exit 1 if a generated file is out of date")
	return cmd
}

const staleAdvice = "The generated files are out of date. Run `yurtgate rule build`."

func buildRules(ctx context.Context, dir string) (*rulesource.Project, *rulegen.Output, error) {
	p, err := rulesource.Open(dir)
	if err != nil {
		return nil, nil, err
	}
	built, err := rulegen.Generate(ctx, p)
	return p, built, err
}

func newRuleTestCommand(dir *string) *cobra.Command {
	var format string
	writers := map[string]func(io.Writer, []ruletest.Suite) error{"table": ruletest.WriteText, "junit": ruletest.WriteJUnit}
	cmd := &cobra.Command{
		Use:     "test [ID...]",
		Short:   "Run the rules' unit tests and cases, and show their line coverage",
		Example: "  yurtgate rule test --dir policy -o junit > rules.xml",
		RunE: func(cmd *cobra.Command, ids []string) error {
			if writers[format] == nil {
				return fmt.Errorf("--output %q: use table or junit", format)
			}
			p, built, err := buildRules(cmd.Context(), *dir)
			if err != nil {
				return err
			}
			suites, err := ruletest.Run(cmd.Context(), p, ids...)
			if err != nil {
				return err
			}
			if err := writers[format](&report.Console{Out: cmd.OutOrStdout(), IsPlain: true}, suites); err != nil {
				return err
			}
			// What passed is the Rego, and what gets deployed is the templates.
			if drift, err := built.Drift(); err != nil || len(drift) > 0 {
				fmt.Fprintln(cmd.ErrOrStderr(), staleAdvice)
			}
			if _, failed, _ := ruletest.Count(suites...); failed > 0 {
				return errFindings
			}
			return nil
		},
	}
	cmd.Flags().StringVarP(&format, "output", "o", "table", "Output format: table, junit")
	return cmd
}
