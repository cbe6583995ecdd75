package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/yurtgate/yurtgate/internal/version"
)

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version of the program and of its policy pack",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "yurtgate %s\npack %s\n", version.Build(), version.Pack)
			return err
		},
	}
}
