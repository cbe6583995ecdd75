// Package gitrev lays a Git revision beside the work tree, and changes neither that nor the index.
package gitrev

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/yurtgate/yurtgate/internal/source/build"
	"github.com/yurtgate/yurtgate/internal/source/input"
	"github.com/yurtgate/yurtgate/internal/source/sandbox"
)

// Repository is a Git work tree.
type Repository struct {
	Top string
	git sandbox.Git
}

var errNoRepository = errors.New("not a git repository")

// Open finds the repository that a folder lies in. A partial clone may fetch what it lacks, as far as the network allows.
func Open(ctx context.Context, folder string, network build.Network) (*Repository, error) {
	top, ok := build.RepositoryOf(folder)
	var env []string
	// A hook is given GIT_DIR alone. With both, the user has said where a work tree without a .git is.
	tree, gitDir := os.Getenv("GIT_WORK_TREE"), os.Getenv("GIT_DIR")
	if !ok && tree != "" && gitDir != "" {
		located, errTree := build.Locate(tree)
		gitDir, errDir := filepath.Abs(gitDir)
		top = located.Abs
		ok = errors.Join(errTree, errDir) == nil
		env = []string{"GIT_WORK_TREE=" + located.Abs, "GIT_DIR=" + gitDir}
	}
	if !ok {
		return nil, errNoRepository
	}
	git, err := sandbox.NewGit(ctx, top, network.GitProtocols(), env...)
	if err != nil {
		return nil, err
	}
	if _, err := git.Run(ctx, "rev-parse", "--git-dir"); err != nil {
		return nil, err
	}
	return &Repository{Top: top, git: git}, nil
}

// IsPlainFolder tells from Open's error that there is no repository, no git, or a repository that Git refuses, such as another user's.
func IsPlainFolder(err error) bool {
	const fatal = 128
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode() == fatal
	}
	return errors.Is(err, errNoRepository) || errors.Is(err, exec.ErrNotFound)
}

// Remotes returns the URLs of the remotes, as they are written and as Git rewrites them.
func (r *Repository) Remotes(ctx context.Context) (urls []string, err error) {
	written, errWritten := r.git.Ask(ctx, "config", "--get-regexp", `^remote\..*\.(url|pushurl)$`)
	rewritten, errRewritten := r.git.Run(ctx, "remote", "--verbose")
	for line := range strings.Lines(written + "\n" + rewritten) {
		if fields := strings.Fields(line); len(fields) > 1 {
			urls = append(urls, fields[1])
		}
	}
	return urls, cmp.Or(errWritten, errRewritten)
}

// Ignored returns the files and folders that Git ignores.
func (r *Repository) Ignored(ctx context.Context) (map[string]bool, error) {
	status, err := r.git.Run(ctx, "status", "--porcelain", "-z", "--no-renames",
		"--ignored=matching", "--untracked-files=all", "--ignore-submodules")
	ignored := map[string]bool{}
	for entry := range strings.SplitSeq(status, "\x00") {
		if path, ok := strings.CutPrefix(entry, "!! "); ok {
			ignored[filepath.Join(r.Top, path)] = true
		}
	}
	return ignored, err
}

// base returns what the work tree is compared with: the commit where it forked from a revision. That is "" before the first commit.
func (r *Repository) base(ctx context.Context, revision string) (tree string, gaps []input.Gap, err error) {
	id, err := r.find(ctx, revision)
	if err == nil && id != "" {
		tree, err = r.find(ctx, id+"^{tree}")
	}
	switch {
	case err != nil:
		return "", nil, fmt.Errorf("the revision %q: %w", revision, err)
	case id == "" && revision == "HEAD":
		// This works on a branch without commits, and fails on a damaged one.
		_, err := r.git.Run(ctx, "symbolic-ref", "HEAD")
		return "", nil, err
	case tree == "":
		return "", nil, fmt.Errorf("no revision %q (a shallow clone may lack it)", revision)
	}
	if fork, err := r.fork(ctx, id); err != nil || fork != "" {
		return fork, nil, err
	}
	shallow, err := r.git.Run(ctx, "rev-parse", "--is-shallow-repository")
	if shallow == "true" {
		gaps = append(gaps, input.Gap{
			Subject: "where the work tree forked from " + revision, Reason: "so it was compared with that revision itself",
			Needs: "the history that this shallow clone lacks: git fetch --unshallow, or fetch-depth: 0",
		})
	}
	return tree, gaps, err
}

// fork returns the last commit that an object shares with the work tree, or "" if there is none.
func (r *Repository) fork(ctx context.Context, id string) (string, error) {
	commit, errCommit := r.find(ctx, id+"^{commit}")
	head, errHead := r.find(ctx, "HEAD")
	// A merge that is under way has brought the other side's changes into the work tree.
	merging, errMerging := r.find(ctx, "MERGE_HEAD")
	if err := cmp.Or(errCommit, errHead, errMerging); err != nil || commit == "" || head == "" {
		return "", err
	}
	return r.git.Ask(ctx, "merge-base", commit, head, cmp.Or(merging, head))
}

// find returns the id of an object, or "" if there is none.
func (r *Repository) find(ctx context.Context, name string) (string, error) {
	return r.git.Ask(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", name)
}
