package gitrev

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// checkout is a revision in a temporary folder.
type checkout struct {
	revision, top, folder string
	// outside holds the paths, in either tree, that are not Git's to compare. Its values are nil for those that Git ignores.
	outside map[string]error
}

// export checks the revision out through an index of its own. Unlike git archive,
// that keeps export-ignored files, and runs the filters that the work tree went through.
func export(ctx context.Context, top, revision, scratch string) (*checkout, error) {
	id, err := git(ctx, top, nil, "rev-parse", "--verify", "--end-of-options", revision+"^{tree}")
	if err != nil {
		return nil, fmt.Errorf("no revision %q (a shallow clone may lack it): %w", revision, err)
	}
	c := &checkout{revision: revision, top: top, folder: filepath.Join(scratch, "tree"), outside: map[string]error{}}
	// The empty .git marks the top for whatever looks upwards for ignore files.
	if err := os.MkdirAll(filepath.Join(c.folder, ".git"), 0o700); err != nil {
		return nil, err
	}
	env := []string{"GIT_INDEX_FILE=" + filepath.Join(scratch, "index")}
	if _, err := git(ctx, top, env, "read-tree", id); err != nil {
		return nil, err
	}
	if _, err := git(ctx, top, env, "checkout-index", "--all", "--prefix="+filepath.ToSlash(c.folder)+"/"); err != nil {
		return nil, err
	}
	folder, err := os.OpenRoot(c.folder)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return c, errors.Join(c.shareSubmodules(ctx, folder, id), c.shareIgnored(ctx, folder))
}

// shareIgnored lends the revision what Git ignores, such as a chart's fetched dependencies.
// It is no part of the change, but a build may need it on both sides.
func (c *checkout) shareIgnored(ctx context.Context, folder *os.Root) error {
	status, err := git(ctx, c.top, nil, "status", "--porcelain", "-z", "--no-renames", "--ignored=matching", "--untracked-files=all", "--ignore-submodules")
	for entry := range strings.SplitSeq(status, "\x00") {
		if path, ok := strings.CutPrefix(entry, "!! "); ok {
			path = filepath.Clean(path)
			c.outside[filepath.Join(c.top, path)] = nil
			// The link fails where the revision has the path itself.
			if folder.MkdirAll(filepath.Dir(path), 0o700) == nil && folder.Symlink(filepath.Join(c.top, path), path) == nil {
				c.outside[filepath.Join(c.folder, path)] = nil
			}
		}
	}
	return err
}

// shareSubmodules lends the revision those that have not changed. The files of any other would pass for new ones.
func (c *checkout) shareSubmodules(ctx context.Context, folder *os.Root, id string) error {
	entries, err := git(ctx, c.top, nil, "ls-tree", "-r", "-z", id)
	for entry := range strings.SplitSeq(entries, "\x00") {
		details, name, _ := strings.Cut(entry, "\t")
		if !strings.Contains(details, " commit ") {
			continue
		}
		path := filepath.Clean(name)
		_, differs := git(ctx, c.top, []string{"GIT_LITERAL_PATHSPECS=1"}, "diff-index", "--quiet", "--ignore-submodules=none", id, "--", name)
		if differs != nil || folder.Remove(path) != nil || folder.Symlink(filepath.Join(c.top, path), path) != nil {
			c.outside[filepath.Join(c.folder, path)] = fmt.Errorf("%s is a submodule that has changed, which --base cannot read: "+
				"check out both revisions and pass --before and --after, or leave it out with --exclude", name)
		}
	}
	return err
}

func (c *checkout) versioned(disk string) (bool, error) {
	for ; disk != filepath.Dir(disk); disk = filepath.Dir(disk) {
		if err, isOutside := c.outside[disk]; isOutside {
			return false, err
		}
	}
	return true, nil
}

func git(ctx context.Context, folder string, env []string, args ...string) (string, error) {
	// A split index would be written into the repository, and a sparse one would leave files out.
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false"}, args...)...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stderr = folder, append(append(os.Environ(), "GIT_OPTIONAL_LOCKS=0"), env...), &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}
