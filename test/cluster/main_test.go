// Package cluster_test tests yurtgate on a real API server with a real Gatekeeper.
//
// All tests of a run share one cluster with a deny install, and leave it as they found it.
// A test that stops or reconfigures a part must not call t.Parallel.
package cluster_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"testing"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/cluster/install"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/test/manual"
	"github.com/yurtgate/yurtgate/test/testcluster"
)

var (
	cluster *testcluster.Cluster
	// admin has all rights, and OpenYurt's webhooks do not see its requests. They do see those of
	// cluster.Client, kubectl, yurtgate, the kubelets and the controller.
	admin client.WithWatch
	// asController has all rights under the controller's name, which our webhooks let pass.
	asController client.WithWatch

	usualInstall = install.Options{Enforcement: install.Deny}
)

func TestMain(m *testing.M) {
	manual.ActAsYurtgate()
	flag.Parse()
	if err := runOnCluster(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runOnCluster(m *testing.M) (err error) {
	ctx := context.Background()
	cluster, err = testcluster.Start(ctx, testcluster.Options{
		// The settle time, like the default guard delay, still outlasts the 3 s that Gatekeeper's webhook may take.
		ControllerArgs: []string{"--settle-time=5s", "--nudge-interval=2s"},
		AuditInterval:  10 * time.Second,
	})
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			err = fmt.Errorf("%s\n%w", cluster.LogTails(), err)
		}
		err = errors.Join(err, cluster.Stop())
	}()

	fmt.Println(cluster.Versions())
	if admin, err = cluster.ClientFor("tester", "system:masters", testcluster.PastOpenYurt); err != nil {
		return err
	}
	if asController, err = cluster.ClientFor(names.ControllerUser, "system:masters", testcluster.PastOpenYurt); err != nil {
		return err
	}
	if err := startOpenYurt(); err != nil {
		return err
	}
	if err := cluster.Install(ctx, usualInstall); err != nil {
		return err
	}
	if m.Run() != 0 {
		return errors.New("tests failed; the logs' last lines are above")
	}
	return nil
}
