package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/yurtgate/yurtgate/internal/cluster/publish"
	"github.com/yurtgate/yurtgate/internal/judge"
	"github.com/yurtgate/yurtgate/internal/report"
	"github.com/yurtgate/yurtgate/internal/source/kube"
)

// publishTo writes a cluster's result into that cluster. It does so even if the cluster was not read, to replace a stale report.
func publishTo(cmd *cobra.Command, flags *kube.Flags, result judge.Result) error {
	parts, err := report.Published(reportOn(cmd, result))
	if err != nil {
		return err
	}
	config, err := flags.Config()
	if err == nil {
		err = publish.Replace(cmd.Context(), config, parts)
	}
	if err != nil {
		return fmt.Errorf("the report of cluster %s was not published, so any that it holds is out of date: %w", result.Source.Cluster, err)
	}
	return nil
}
