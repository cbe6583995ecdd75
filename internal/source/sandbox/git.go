package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

// repositoryVariables aim Git at one repository. A hook is given them, and they would override the folder that we mean.
var repositoryVariables = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_OBJECT_DIRECTORY", "GIT_IMPLICIT_WORK_TREE",
}

// Git is how git may be run in a folder whose files are not trusted.
type Git struct {
	folder string
	// Env is the whole environment.
	Env []string
	// Filters are the user's filter programs, which Env switches off: any .gitattributes could call for one.
	Filters []string
}

// NewGit switches off every program that files could make Git run. It may fetch over the given protocols alone.
func NewGit(ctx context.Context, folder string, protocols []string, extra ...string) (Git, error) {
	g := Git{folder: folder, Env: slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(repositoryVariables, name)
	})}
	g.Env = append(g.Env, "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "GIT_LITERAL_PATHSPECS=1", "SSH_ASKPASS_REQUIRE=never")
	g.Env = append(g.Env, extra...)
	settings := [][2]string{
		{"core.hooksPath", os.DevNull}, {"core.fsmonitor", "false"}, {"safe.bareRepository", "explicit"},
		{"gc.auto", "0"}, {"maintenance.auto", "false"}, {"checkout.workers", "0"},
		// A split index would be written into the repository, and a sparse one would leave files out.
		{"core.splitIndex", "false"}, {"core.sparseCheckout", "false"},
		{"protocol.allow", "never"},
	}
	for _, protocol := range []string{"ext", "git", "http", "https", "ssh"} {
		if slices.Contains(protocols, protocol) {
			settings = append(settings, [2]string{"protocol." + protocol + ".allow", "always"})
		} else {
			settings = append(settings, [2]string{"protocol." + protocol + ".allow", "never"})
		}
	}
	// The user's own insteadOf may lead to a mirror on disk. A submodule may not.
	settings = append(settings, [2]string{"protocol.file.allow", "user"})

	keys, err := g.Ask(ctx, "config", "--null", "--name-only", "--get-regexp", `^filter\..*\.(clean|smudge|process)$`)
	// Where there is no git, there is no filter to fear.
	if err != nil && !errors.Is(err, exec.ErrNotFound) {
		return Git{}, err
	}
	for _, key := range strings.FieldsFunc(keys, func(r rune) bool { return r == 0 }) {
		filter := key[len("filter."):strings.LastIndex(key, ".")]
		g.Filters = append(g.Filters, filter)
		settings = append(settings, [2]string{key, ""}, [2]string{"filter." + filter + ".required", "false"})
	}

	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT")) // The user's own settings come first.
	for _, setting := range settings {
		g.Env = append(g.Env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, setting[0]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, setting[1]))
		count++
	}
	g.Env = append(g.Env, fmt.Sprint("GIT_CONFIG_COUNT=", count))
	return g, nil
}

// With adds to the environment.
func (g Git) With(env ...string) Git {
	g.Env = slices.Concat(g.Env, env)
	return g
}

// Ask is for the commands that exit 1 to say that there is no such thing. Any other failure is no answer.
func (g Git) Ask(ctx context.Context, args ...string) (string, error) {
	answer, err := g.Run(ctx, args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return "", ctx.Err()
	}
	return answer, err
}

// Run returns what a command prints, without the last line break.
func (g Git) Run(ctx context.Context, args ...string) (string, error) {
	return g.Feed(ctx, "", args...)
}

// Feed is Run with a standard input.
func (g Git) Feed(ctx context.Context, stdin string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = g.folder
	cmd.Env = g.Env
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stderr = &stderr
	// The end of the context kills all that git started, since they would hold its pipes open.
	// A WaitDelay would not do: it also runs after a normal exit, and fails a good run on a busy machine.
	cmd.SysProcAttr = newFamily()
	cmd.Cancel = func() error {
		killFamily(cmd.Process.Pid)
		return nil
	}
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}
