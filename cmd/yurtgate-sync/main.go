// Command yurtgate-sync publishes each NodePool's membership to Gatekeeper, and
// backs the rules with a finalizer and a record of nodes' own attributes.
package main

import (
	"flag"
	"fmt"
	"os"

	"github.com/spf13/pflag"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"

	"github.com/yurtgate/yurtgate/internal/controller"
	"github.com/yurtgate/yurtgate/internal/version"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "yurtgate-sync:", err)
		os.Exit(1)
	}
}

func run() error {
	var (
		options controller.Options
		logging zap.Options
	)
	logging.BindFlags(flag.CommandLine)
	options.AddTo(pflag.CommandLine)
	pflag.CommandLine.AddGoFlagSet(flag.CommandLine)
	pflag.Parse()
	if pflag.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q", pflag.Arg(0))
	}
	if err := options.Validate(); err != nil {
		return err
	}

	logger := zap.New(zap.UseFlagOptions(&logging))
	log.SetLogger(logger)
	klog.SetLogger(logger)
	logger.Info("Starting", "version", version.Build(), "jobs", options.Jobs)

	cluster, err := config.GetConfig()
	if err != nil {
		return err
	}
	return controller.Run(signals.SetupSignalHandler(), cluster, options)
}
