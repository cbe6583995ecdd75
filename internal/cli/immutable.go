package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/yurtgate/yurtgate/internal/immutable"
	"github.com/yurtgate/yurtgate/internal/immutable/generate"
	"github.com/yurtgate/yurtgate/internal/immutable/gotypes"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

var (
	immutableOutputs = []string{"constraint", "crd"}
	immutableActions = []string{"deny", "warn", "dryrun"}
)

func newImmutableCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "immutable",
		Short: "Guard fields of any custom resource against change",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newImmutableGenerateCommand())
	return cmd
}

type immutableFlags struct {
	reader        fileReader
	files, fields []string
	output        string
	options       generate.Options
}

func newImmutableGenerateCommand() *cobra.Command {
	var f immutableFlags
	cmd := &cobra.Command{
		Use:   "generate [GO_PACKAGE...] [-f CRD_PATH]...",
		Short: "Write constraints, or CEL rules, for the fields that must not change",
		Long: `Write a Gatekeeper constraint for each kind, or with -o crd its CRD with CEL transition rules.

The fields are those marked +immutable or +k8s:immutable in Go API types, listed in a CRD's annotation
` + immutable.FieldsAnnotation + `, kept from changing by a transition rule already, or given with --field.

What the output cannot express is named on stderr. The exit code is 1 if that leaves a field unguarded.`,
		Example: `  yurtgate immutable generate ./api/...
  yurtgate immutable generate -f crds/ -o crd
  yurtgate immutable generate -f crds/ --kind Cluster --field spec.controlPlaneEndpoint,mode=setOnce`,
		RunE: f.reader.around(f.run),
	}
	flags := cmd.Flags()
	flags.StringArrayVarP(&f.files, "filename", "f", nil, "a file or folder of CRDs, or - for stdin")
	flags.StringVarP(&f.output, "output", "o", "constraint", "what to write: constraint or crd")
	flags.StringSliceVar(&f.options.Kinds, "kind", nil, "only these kinds")
	flags.StringArrayVar(&f.fields, "field", nil,
		"also guard `PATH[,option=value...]`; the options are mode, compare, default and emptyIsAbsent")
	flags.BoolVar(&f.options.ClusterAPIDryRun, "cluster-api-dry-run", false, "admit the dry runs of Cluster API's topology controller")
	flags.StringVar(&f.options.EnforcementAction, "enforcement", "deny", "the constraints' action: deny, warn or dryrun")
	f.reader.addBounds(cmd)
	cobra.CheckErr(errors.Join(
		cmd.RegisterFlagCompletionFunc("output", cobra.FixedCompletions(immutableOutputs, cobra.ShellCompDirectiveNoFileComp)),
		cmd.RegisterFlagCompletionFunc("enforcement", cobra.FixedCompletions(immutableActions, cobra.ShellCompDirectiveNoFileComp)),
	))
	return cmd
}

func (f *immutableFlags) run(cmd *cobra.Command, packages []string) error {
	options, err := f.parse()
	if err != nil {
		return err
	}
	sources, err := f.sources(cmd, packages)
	if err != nil {
		return err
	}
	result, err := generate.Run(cmd.Context(), sources, options)
	if err != nil {
		return err
	}
	if _, err := cmd.OutOrStdout().Write(result.YAML); err != nil {
		return err
	}
	for _, note := range result.Notes {
		fmt.Fprintln(cmd.ErrOrStderr(), note)
	}
	if result.Incomplete {
		return errFindings
	}
	return nil
}

func (f *immutableFlags) parse() (generate.Options, error) {
	options := f.options
	options.AsCRD = f.output == "crd"
	switch action := options.EnforcementAction; {
	case !slices.Contains(immutableOutputs, f.output):
		return options, fmt.Errorf("unknown output %q: use constraint or crd", f.output)
	case !slices.Contains(immutableActions, action):
		return options, fmt.Errorf("unknown enforcement %q: use deny, warn or dryrun", action)
	case options.AsCRD && action != "deny":
		return options, fmt.Errorf("--enforcement %s needs a constraint: a CEL rule always refuses", action)
	}
	for _, text := range f.fields {
		field, err := immutable.ParseField(text)
		if err != nil {
			return options, fmt.Errorf("--field: %w", err)
		}
		options.Fields = append(options.Fields, field)
	}
	return options, nil
}

func (f *immutableFlags) sources(cmd *cobra.Command, packages []string) ([]immutable.Source, error) {
	if len(packages)+len(f.files) == 0 {
		return nil, errors.New("name Go packages, such as ./api/..., or CRDs with -f")
	}
	objects, gaps, err := f.reader.readKinds(cmd.Context(), input.Kinds{input.DefinitionKind}, f.files...)
	if err != nil {
		return nil, err
	}
	for _, gap := range gaps {
		cmd.PrintErrf("yurtgate: not read: %s (needs %s)\n", gap.What(), gap.Needs)
	}
	sources, err := immutable.SourcesIn(objects)
	if err != nil || len(packages) == 0 {
		return sources, err
	}
	typed, err := gotypes.Load(packages...)
	return append(sources, typed...), err
}
