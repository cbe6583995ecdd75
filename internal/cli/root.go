// Package cli defines yurtgate's commands: their flags, help and exit codes.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/yurtgate/yurtgate/internal/report"
)

// The exit codes of every command.
const (
	ExitOK       = 0
	ExitFindings = 1
	ExitError    = 2
)

// errFindings ends a command that did its work and has already printed what is wrong.
var errFindings = errors.New("findings")

// Run executes one command line and returns its exit code.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := NewCommand()
	root.SetArgs(args)
	root.SetIn(stdin)
	out := &report.Console{Out: stdout}
	root.SetOut(out)
	root.SetErr(&report.Console{Out: stderr, IsPlain: true})

	err := root.ExecuteContext(ctx)
	err = cmp.Or(out.Flush(), err)
	switch {
	case err == nil:
		return ExitOK
	case errors.Is(err, errFindings):
		return ExitFindings
	default:
		fmt.Fprintln(root.ErrOrStderr(), "yurtgate:", err)
		return ExitError
	}
}

type runner = func(cmd *cobra.Command, args []string) error

// interruptible is for a command that reads files, and so has nothing to undo. After an interrupt it
// gives up on work that cannot be told to stop, such as a read from a silent pipe.
func interruptible(run runner) runner {
	const grace = 400 * time.Millisecond
	return func(cmd *cobra.Command, args []string) error {
		done := make(chan error, 1)
		go func() { done <- run(cmd, args) }()
		select {
		case err := <-done:
			return err
		case <-cmd.Context().Done():
		}
		select {
		case err := <-done:
			return err
		case <-time.After(grace):
			return cmd.Context().Err()
		}
	}
}

// NewCommand returns the root of all commands.
func NewCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "yurtgate",
		Short:         "Guard OpenYurt NodePools with Gatekeeper",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	if strings.HasPrefix(filepath.Base(os.Args[0]), "kubectl-") {
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl yurtgate"}
	}
	root.AddCommand(
		newAuditCommand(),
		newHookCommand(),
		newCheckCommand(),
		newRenderCommand(),
		newStatusCommand(),
		newDoctorCommand(),
		newInventoryCommand(),
		newInstallCommand(),
		newUninstallCommand(),
		newRuleCommand(),
		newImmutableCommand(),
		newNodeCommand(),
		newVersionCommand(),
	)
	return root
}
