package manual

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/cli"
)

// ActAsYurtgate turns the test binary into the command line if a Shell started it so, which saves linking another program.
// Call it first in TestMain.
func ActAsYurtgate() {
	if filepath.Base(os.Args[0]) == "yurtgate" {
		os.Exit(cli.Run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
}

// Shell runs a page's blocks in turn. It starts in a scratch checkout, and keeps its folder from one block to the next.
type Shell struct {
	home, dir, kubeconfig string
}

// NewShell links the checkout at root into a scratch folder.
// Its PATH has no kubectl or helm unless you Provide one, so that a block which lacks its mark fails before it dials anything.
func NewShell(t testing.TB, root, kubeconfig string) *Shell {
	home := t.TempDir()
	s := &Shell{home: home, dir: filepath.Join(home, "yurtgate"), kubeconfig: kubeconfig}
	require.NoError(t, os.Mkdir(s.dir, 0o700))
	require.NoError(t, os.Mkdir(filepath.Join(home, "bin"), 0o700))
	root, err := filepath.Abs(root)
	require.NoError(t, err)
	for _, folder := range []string{"examples", "deploy", "templates", "constraints", "charts"} {
		require.NoError(t, os.Symlink(filepath.Join(root, folder), filepath.Join(s.dir, folder)))
	}
	self, err := os.Executable()
	require.NoError(t, err)
	s.Provide(t, "yurtgate", self)
	for _, name := range []string{"git", "cp", "date", "mkdir", "rm", "sed"} {
		path, err := exec.LookPath(name)
		require.NoError(t, err)
		s.Provide(t, name, path)
	}
	return s
}

// Provide puts a program on the shell's PATH.
func (s *Shell) Provide(t testing.TB, name, path string) {
	require.NoError(t, os.Symlink(path, filepath.Join(s.home, "bin", name)))
}

// Run requires the exit code that the block's mark names, or else 0, and each line of the output that the page shows.
// In those lines, "..." stands for any text.
func (s *Shell) Run(t testing.TB, block Block) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "bash", "-e", "-o", "pipefail", "-c", "trap 'pwd > ~/pwd' EXIT\n"+block.Script)
	cmd.Dir = s.dir
	cmd.Env = []string{
		"HOME=" + s.home, "KUBECONFIG=" + s.kubeconfig, "PATH=" + filepath.Join(s.home, "bin"),
		"GIT_AUTHOR_NAME=reader", "GIT_COMMITTER_NAME=reader", "EMAIL=reader@example.com",
	}
	printed, err := cmd.CombinedOutput()
	want := cli.ExitOK
	if strings.HasSuffix(block.Mark, "exits 1") {
		want = cli.ExitFindings
	}
	require.Equal(t, want, cmd.ProcessState.ExitCode(), "line %d: %v\n%s\n%s", block.Line, err, block.Script, printed)
	for line := range strings.Lines(block.Output) {
		pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(line)), `\.\.\.`, ".*")
		require.Regexp(t, pattern, string(printed), "the output below line %d", block.Line)
	}
	dir, err := os.ReadFile(filepath.Join(s.home, "pwd"))
	require.NoError(t, err)
	s.dir = strings.TrimSpace(string(dir))
}
