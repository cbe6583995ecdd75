// Command demo starts a throwaway cluster on loopback with an example fleet,
// installs yurtgate, shows some refusals, and waits for Ctrl-C. Run it from the repository's root.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/yurtgate/yurtgate/test/testcluster"
)

func main() {
	exit := flag.Bool("exit", false, "Stop after the tour, without waiting for Ctrl-C")
	flag.Parse()
	if err := run(*exit); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(exit bool) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	fmt.Println("Starting etcd, kube-apiserver and Gatekeeper. The first run builds Gatekeeper, which takes minutes.")
	cluster, err := testcluster.Start(ctx, testcluster.Options{ControllerArgs: []string{"--settle-time=5s"}})
	if err != nil {
		return err
	}
	defer func() {
		fmt.Println("\nCleaning up.")
		err = errors.Join(err, cluster.Stop())
	}()

	if err := tour(ctx, cluster); err != nil || exit {
		return err
	}
	fmt.Printf(`
The cluster is yours until Ctrl-C. In another terminal:

  export KUBECONFIG=%s
  alias kubectl=%s
  go run ./cmd/yurtgate audit
`, cluster.Kubeconfig, cluster.KubectlPath())
	<-ctx.Done()
	return nil
}
