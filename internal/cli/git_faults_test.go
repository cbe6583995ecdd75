//go:build unix

package cli_test

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"al.essio.dev/pkg/shellescape"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/cli"
)

const killed = "kill -KILL $$"

// gitAfter puts a git on the PATH that runs a line of shell first, whenever its arguments match a pattern of the shell's.
func gitAfter(t *testing.T, pattern, line string) {
	t.Helper()
	realGit, err := exec.LookPath("git")
	require.NoError(t, err)
	bin := t.TempDir()
	script := "#!/bin/sh\ncase \"$*\" in " + pattern + ") " + line + "\n;; esac\nexec " + shellescape.Quote(realGit) + " \"$@\"\n"
	require.NoError(t, os.WriteFile(filepath.Join(bin, "git"), []byte(script), 0o700))
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
}

func deleteAnOccupiedPool(t *testing.T) {
	t.Helper()
	loose.with(occupiedA).enter(t)
	commitAll(t)
	folder{"pools/a.yaml": removed}.write(t)
}

func assertGitEnds(t *testing.T, command string) {
	t.Helper()
	o := execute(t, command)
	assert.Equal(t, cli.ExitError, o.exit, command)
	assert.Regexp(t, `git [a-z-]+: (signal: killed|exit status 128)`, o.stderr, command)
}

// A child that holds the pipes for a while stands for a machine that is too busy to read them.
func TestGitsOutputIsWaitedFor(t *testing.T) {
	deleteAnOccupiedPool(t)
	gitAfter(t, "rev-parse*HEAD", "sleep 0.5 &")
	assert.Equal(t, []string{"deny pool-occupied a"}, findingsOf(reportOf(t, checkAll)))
}

func TestAFailureOfGitIsNoAnswer(t *testing.T) {
	calls := []string{
		"config*filter*", "*--git-dir", "config*remote*", "remote*", "status*",
		"rev-parse*HEAD", "*tree}", "*commit}", "*MERGE_HEAD", "merge-base*", "read-tree*", "ls-files*",
	}
	for _, call := range calls {
		for _, failure := range []string{killed, "exit 128"} {
			t.Run(call+" "+failure, func(t *testing.T) {
				deleteAnOccupiedPool(t)
				gitAfter(t, call, failure)
				assertGitEnds(t, checkAll)
			})
		}
	}
}

// Without the remotes, no deployer object is followed. Without the ignored files, more is read than a deployer would see.
func TestAFailureOfGitIsNoAnswerWithoutABase(t *testing.T) {
	for _, call := range []string{"config*filter*", "*--git-dir", "config*remote*", "remote*", "status*"} {
		t.Run(call, func(t *testing.T) {
			deleteAnOccupiedPool(t)
			gitAfter(t, call, killed)
			assertGitEnds(t, "audit -f .")
			if call != "status*" {
				assertGitEnds(t, "check --state state.yaml --before pools --after pools")
			}
		})
	}
}

func TestNoRemoteBaseIsFetchedWhileTheFiltersAreUnknown(t *testing.T) {
	deleteAnOccupiedPool(t)
	repository, err := os.Getwd()
	require.NoError(t, err)
	folder{"kustomization.yaml": lists("file://" + repository)}.enter(t)
	gitAfter(t, "config*filter*", killed)
	assertGitEnds(t, "audit -f . --allow-protocol file")
}

// Each of these is usual in a container.
func TestAWorkTreeThatGitCannotOpenIsAPlainFolder(t *testing.T) {
	for name, spoil := range map[string]func(*testing.T){
		"no git": func(t *testing.T) { t.Setenv("PATH", t.TempDir()) },
		"another owner": func(t *testing.T) {
			gitAfter(t, "*", "export GIT_TEST_ASSUME_DIFFERENT_OWNER=1 GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1")
		},
		"a linked work tree without its repository": func(t *testing.T) {
			require.NoError(t, os.RemoveAll(".git"))
			folder{".git": "gitdir: elsewhere\n"}.write(t)
		},
	} {
		t.Run(name, func(t *testing.T) {
			folder{"state.yaml": pool("a") + node("n1", "a"), "old/a.yaml": pool("a"), "new/b.yaml": pool("b")}.enter(t)
			commitAll(t)
			spoil(t)
			assert.Equal(t, []string{"deny pool-occupied a"}, findingsOf(reportOf(t, "check --state state.yaml --before old --after new")))
			assert.Equal(t, cli.ExitError, execute(t, checkAll).exit)
		})
	}
}

func TestADamagedBranchIsNotTakenForANewOne(t *testing.T) {
	deleteAnOccupiedPool(t)
	branch := strings.TrimSpace(git(t, "symbolic-ref", "HEAD"))
	folder{".git/" + branch: "damaged\n"}.write(t)
	assert.Equal(t, cli.ExitError, execute(t, checkAll).exit)
}

func TestATreeCanBeTheBase(t *testing.T) {
	deleteAnOccupiedPool(t)
	assert.Equal(t, []string{"deny pool-occupied a"}, findingsOf(reportOf(t, checkAll+" --base HEAD^{tree}")))
}

func TestAnInterruptEndsWhatGitStarted(t *testing.T) {
	deleteAnOccupiedPool(t)
	pipe := filepath.Join(t.TempDir(), "pipe")
	require.NoError(t, syscall.Mkfifo(pipe, 0o600))
	gitAfter(t, "read-tree*", "sleep 3600 >"+shellescape.Quote(pipe)+" & wait")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	exit := make(chan int)
	go func() { exit <- cli.Run(ctx, strings.Fields(checkAll), strings.NewReader(""), io.Discard, io.Discard) }()

	// The pipe opens once the child runs, and ends when the child does.
	child, err := os.Open(pipe)
	require.NoError(t, err)
	defer child.Close()
	interrupt()
	_, err = io.ReadAll(child)
	require.NoError(t, err)
	assert.Equal(t, cli.ExitError, <-exit)
}
