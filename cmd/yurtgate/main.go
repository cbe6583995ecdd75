// Command yurtgate audits OpenYurt NodePools, judges changes to them, and installs the rules that guard them.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/yurtgate/yurtgate/internal/cli"
)

func main() {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	// To listen for it would undo nohup.
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	// The first signal lets a command clean up; a second one ends the process.
	context.AfterFunc(ctx, stop)
	os.Exit(cli.Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
