package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/judge"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

func newInventoryCommand() *cobra.Command {
	var paths []string
	var poolLabel string
	var files fileReader
	cmd := &cobra.Command{
		Use:   "inventory -f PATH",
		Short: "Print the membership records of a snapshot, for stock gator",
		Long: `Print the NodePoolMembership records that the controller would keep for these
pools and nodes, as YAML documents. A gator suite takes them as its inventory.`,
		Example: "  kubectl get nodepools,nodes -o yaml | yurtgate inventory -f - > records.yaml",
		Args:    cobra.NoArgs,
		RunE: files.around(func(cmd *cobra.Command, _ []string) error {
			files.builder.Reader.OmitNodeImages = true
			whole, err := files.readExports(cmd.Context(), paths)
			if err = cmp.Or(err, files.finish()); err != nil {
				return err
			}
			state, err := judge.StateOf(whole).Fleet(poolLabel)
			if err != nil {
				return err
			}
			if !state.Has(names.PoolGroupKind) {
				return errors.New("the input holds no NodePool: export both, with kubectl get nodepools,nodes")
			}
			for _, record := range state.Records() {
				text, err := yaml.Marshal(record)
				if err != nil {
					return err
				}
				if _, err := fmt.Fprintf(cmd.OutOrStdout(), "---\n%s", text); err != nil {
					return err
				}
			}
			return nil
		}),
	}
	cmd.Flags().StringArrayVarP(&paths, "filename", "f", nil, "A file, a folder or - with pools and nodes")
	cmd.Flags().StringVar(&poolLabel, "pool-label", names.PoolLabel, "The label that names a node's pool")
	files.addTo(cmd)
	cobra.CheckErr(cmd.MarkFlagRequired("filename"))
	return cmd
}
