package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/yurtgate/yurtgate/internal/cluster/install"
	"github.com/yurtgate/yurtgate/test/testcluster"
)

const fleet = "examples/cluster.yaml"

// scene is a kubectl command, and the rule that must refuse it, if any.
type scene struct{ caption, command, refusedBy string }

var scenes = []scene{
	{"The controller keeps one small record per pool for Gatekeeper.", "get nodepoolmemberships", ""},
	{"A node cannot change pool.", "label node berlin-till-1 apps.openyurt.io/nodepool=store-lyon --overwrite", "node-pool-fixed"},
	{"Nor by dropping the label first.", "label node berlin-till-1 apps.openyurt.io/nodepool-", "node-pool-fixed"},
	{
		"Nor through the status subresource, which every kubelet may write.",
		`patch node berlin-till-1 --subresource=status -p {"metadata":{"labels":{"apps.openyurt.io/nodepool":"store-lyon"}}}`,
		"node-pool-fixed",
	},
	{"A pool that has nodes cannot be deleted.", "delete nodepool store-berlin --wait=false", "pool-occupied"},
	{
		"An old client cannot reset what it does not know.",
		"label nodepools.v1beta1.apps.openyurt.io store-berlin team=retail",
		"pool-api-version",
	},
	{"A node leaves its pool by a release: cordon, mark, unlabel.", "cordon berlin-till-2", ""},
	{"", "annotate node berlin-till-2 yurtgate.io/released-from=store-berlin", ""},
	{"", "label node berlin-till-2 apps.openyurt.io/nodepool-", ""},
}

func tour(ctx context.Context, cluster *testcluster.Cluster) error {
	fmt.Println("Loading", fleet, "and installing yurtgate with enforcement deny.")
	if _, err := cluster.Kubectl(ctx, "", "create", "-f", fleet); err != nil {
		return err
	}
	if err := cluster.Install(ctx, install.Options{Enforcement: install.Deny}); err != nil {
		return err
	}
	if err := wait.PollUntilContextTimeout(ctx, time.Second, time.Minute, true, func(ctx context.Context) (bool, error) {
		printed, _ := cluster.Kubectl(ctx, "", "delete", "nodepool", "store-berlin", "--dry-run=server")
		return strings.Contains(printed, "it has 2 nodes"), nil
	}); err != nil {
		return fmt.Errorf("wait for Gatekeeper to know the fleet: %w", err)
	}
	for _, s := range scenes {
		if err := s.play(ctx, cluster); err != nil {
			return err
		}
	}
	return nil
}

func (s scene) play(ctx context.Context, cluster *testcluster.Cluster) error {
	if s.caption != "" {
		fmt.Println("\n#", s.caption)
	}
	printed, err := cluster.Kubectl(ctx, "", strings.Fields(s.command)...)
	fmt.Printf("$ kubectl %s\n%s", quoteJSON(s.command), printed)
	if s.refusedBy == "" {
		return err
	}
	if err == nil || !strings.Contains(printed, "["+s.refusedBy+"]") {
		return fmt.Errorf("%s should have refused that", s.refusedBy)
	}
	return nil
}

// quoteJSON makes a command that ends in a JSON argument fit to paste into a shell.
func quoteJSON(command string) string {
	if before, after, found := strings.Cut(command, " {"); found {
		return before + " '{" + after + "'"
	}
	return command
}
