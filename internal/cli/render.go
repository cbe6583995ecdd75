package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/yurtgate/yurtgate/internal/report"
	"github.com/yurtgate/yurtgate/internal/source/deploy"
	"github.com/yurtgate/yurtgate/internal/source/input"
	"github.com/yurtgate/yurtgate/internal/source/kube"
)

type renderCommand struct {
	unit, root string
	state      []string
	live       bool

	files   fileReader
	cluster kube.Flags
}

func newRenderCommand() *cobra.Command {
	var r renderCommand
	cmd := &cobra.Command{
		Use:   "render PATH...",
		Short: "Show the units that check and audit find, or one unit's objects",
		Long: `List the units that lie under the paths or point into them: each Flux
Kustomization and HelmRelease, each Argo CD Application and ApplicationSet, and
the kustomizations, charts and loose files that none of those deploys.

With --unit or --root it prints the objects of one of them, as they are judged.
The values of Secrets are left out.

Exit 0: it printed them. 2: a unit that was asked for does not build.`,
		Example: `  yurtgate render clusters/north
  yurtgate render clusters/north --unit flux-system/pools --state snapshot.yaml`,
		Args: cobra.MinimumNArgs(1),
		RunE: r.files.around(r.run),
	}
	flags := cmd.Flags()
	flags.StringVar(&r.unit, "unit", "", "Print the objects of this unit: NAME, NAMESPACE/NAME or KIND/NAMESPACE/NAME, or \"plain\"")
	flags.StringVar(&r.root, "root", "", "Print the objects of the unit that is built from this folder")
	flags.StringArrayVar(&r.state, "state", nil, "A snapshot of the cluster, for its ConfigMaps and its version")
	flags.BoolVar(&r.live, "live", false, "Read those from the cluster")
	r.files.addTo(cmd)
	r.files.addDeployers(cmd)
	r.cluster.AddTo(flags)
	cmd.MarkFlagsMutuallyExclusive("state", "live")
	return cmd
}

func (r *renderCommand) run(cmd *cobra.Command, paths []string) error {
	exports, err := r.files.readExports(cmd.Context(), r.state)
	if err != nil {
		return err
	}
	cluster := newExports(exports)
	if r.live {
		connection, err := connect(&r.cluster)
		if err != nil {
			return err
		}
		cluster = newLiveCluster(connection)
		r.files.scopes.Ask = connection.Scope
	}
	reader := r.files.deployReader(input.Kinds{{Group: input.Any, Kind: input.Any}}, cluster)
	revision, err := r.files.readUnits(cmd.Context(), reader, paths, r.state)
	if err = cmp.Or(err, r.files.finish()); err != nil {
		return err
	}
	units := slices.DeleteFunc(slices.Clone(revision.Units), func(u *deploy.Unit) bool {
		isEmpty := u.Label == deploy.Label{} && len(u.Objects) == 0 && u.Err == nil
		return isEmpty || !r.isAskedFor(u)
	})
	switch {
	case r.unit == "" && r.root == "" && len(units) == 0:
		return errNoObjects(paths...)
	case r.unit == "" && r.root == "":
		return report.WriteUnits(cmd.OutOrStdout(), summaries(units))
	case len(units) == 0:
		return errors.New("there is no such unit: without --unit and --root it lists them")
	case len(units) > 1:
		var labels []string
		for _, u := range units {
			labels = append(labels, u.String())
		}
		return fmt.Errorf("that fits %d units, so give --unit and --root, or a narrower path: %s", len(units), strings.Join(labels, ", "))
	case units[0].Err != nil:
		return units[0].Err
	}
	for _, gap := range units[0].Unfollowed() {
		fmt.Fprintf(cmd.ErrOrStderr(), "Not evaluated: %s (needs %s)\n", gap.What(), gap.Needs)
	}
	return report.WriteObjects(cmd.OutOrStdout(), documentsOf(units[0].Objects))
}

const plainUnit = "plain"

func unitName(u *deploy.Unit) string {
	return cmp.Or(strings.Replace(u.Owner, " ", "/", 1), plainUnit)
}

func (r *renderCommand) isAskedFor(u *deploy.Unit) bool {
	isName := r.unit == "" || strings.HasSuffix("/"+unitName(u), "/"+r.unit)
	return isName && (r.root == "" || filepath.Clean(r.root) == filepath.Clean(u.Root))
}

func summaries(units []*deploy.Unit) (rows []report.Unit) {
	for _, u := range units {
		row := report.Unit{Name: unitName(u), Root: u.Root, Destination: u.Destination(), Objects: len(u.Objects)}
		if u.Owner != "" {
			row.Place = fmt.Sprintf("%s:%d", u.Declaration.File, u.Declaration.Line)
		}
		for _, gap := range u.Unfollowed() {
			row.Notes = append(row.Notes, fmt.Sprintf("%s (needs %s)", gap.What(), gap.Needs))
		}
		if u.Err != nil {
			cause, _, _ := strings.Cut(u.Err.Error(), "\n")
			row.Notes = append(row.Notes, cause)
		}
		rows = append(rows, row)
	}
	return rows
}

func documentsOf(objects []input.Object) (documents []report.Document) {
	for _, object := range objects {
		documents = append(documents, report.Document{
			Place: fmt.Sprintf("%s:%d", object.File, object.Line), JSON: object.JSON, IsSecret: object.APIVersion == "v1" && object.Kind == "Secret",
		})
	}
	return documents
}
