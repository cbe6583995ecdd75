package sandbox

import (
	"context"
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
	// Env is the whole environment.
	Env []string
	// Filters are the user's filter programs, which Env switches off: any .gitattributes could call for one.
	Filters []string
}

// NewGit switches off every program that files could make Git run. It may fetch over the given protocols alone.
func NewGit(ctx context.Context, folder string, protocols []string, extra ...string) Git {
	g := Git{Env: slices.DeleteFunc(os.Environ(), func(entry string) bool {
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

	list := g.Command(ctx, folder, "config", "--null", "--name-only", "--get-regexp", `^filter\..*\.(clean|smudge|process)$`)
	keys, _ := list.Output() // It fails where there is none, and any other fault comes again.
	for _, key := range strings.FieldsFunc(string(keys), func(r rune) bool { return r == 0 }) {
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
	return g
}

// Command is git in a folder. The end of the context kills it with all that it started, since they would hold its pipes open.
// A WaitDelay would not do: it also runs after a normal exit, and fails a good run on a busy machine.
func (g Git) Command(ctx context.Context, folder string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = folder
	cmd.Env = g.Env
	cmd.SysProcAttr = newFamily()
	cmd.Cancel = func() error {
		killFamily(cmd.Process.Pid)
		return nil
	}
	return cmd
}
