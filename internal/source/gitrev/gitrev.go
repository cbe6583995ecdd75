// Package gitrev reads manifests from a Git revision and from the work tree, and changes neither that nor the index.
package gitrev

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/yurtgate/yurtgate/internal/source/input"
)

// Read returns the objects under the paths at a revision, and in the work tree.
// A path may be missing from one of them. Files are named as the paths were given.
func Read(ctx context.Context, revision string, paths []string) (before, after []input.Object, err error) {
	top, err := git(ctx, nearestFolder(paths[0]), nil, "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, nil, err
	}
	scratch, err := os.MkdirTemp("", "yurtgate-base-")
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(scratch)
	tree, err := export(ctx, top, revision, scratch)
	if err != nil {
		return nil, nil, err
	}

	for _, path := range paths {
		inRepository, err := relativeTo(top, path)
		if err != nil {
			return nil, nil, err
		}
		if err := refuseSubmodules(ctx, top, revision, inRepository); err != nil {
			return nil, nil, err
		}
		exported := filepath.Join(tree, inRepository)
		if !exists(exported) && !exists(path) {
			return nil, nil, fmt.Errorf("%s is neither in the work tree nor at %s", path, revision)
		}
		old, err := readAs(exported, path)
		if err != nil {
			return nil, nil, fmt.Errorf("at %s: %w", revision, err)
		}
		current, err := readAs(path, path)
		if err != nil {
			return nil, nil, err
		}
		before, after = append(before, old...), append(after, current...)
	}
	return before, after, nil
}

// export checks the revision out through an index of its own. Unlike git archive,
// that keeps export-ignored files, and runs the filters that the work tree went through.
func export(ctx context.Context, top, revision, scratch string) (string, error) {
	id, err := git(ctx, top, nil, "rev-parse", "--verify", "--end-of-options", revision+"^{tree}")
	if err != nil {
		return "", fmt.Errorf("no revision %q (a shallow clone may lack it): %w", revision, err)
	}
	tree := filepath.Join(scratch, "tree")
	env := []string{"GIT_INDEX_FILE=" + filepath.Join(scratch, "index")}
	if _, err := git(ctx, top, env, "read-tree", id); err != nil {
		return "", err
	}
	_, err = git(ctx, top, env, "checkout-index", "--all", "--prefix="+filepath.ToSlash(tree)+"/")
	return tree, err
}

func git(ctx context.Context, folder string, env []string, args ...string) (string, error) {
	// A split index would be written into the repository, and a sparse one would leave files out.
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false"}, args...)...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stderr = folder, append(os.Environ(), env...), &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

// readAs reads a path, if it exists, under another name.
func readAs(path, name string) ([]input.Object, error) {
	if !exists(path) {
		return nil, nil
	}
	rename := func(file string) string {
		if inside, err := filepath.Rel(path, file); err == nil {
			return filepath.Join(name, inside)
		}
		return file
	}
	objects, err := input.Reader{}.Read(path)
	if fault := (*input.Error)(nil); errors.As(err, &fault) {
		fault.File = rename(fault.File)
	}
	for i := range objects {
		objects[i].File = rename(objects[i].File)
	}
	return objects, err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func nearestFolder(path string) string {
	for filepath.Dir(path) != path {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			break
		}
		path = filepath.Dir(path)
	}
	return path
}

// relativeTo resolves links on the way into the repository, as Git did for top.
// One inside it stays as written, since it may point elsewhere at the revision.
func relativeTo(top, path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	found := ""
	for entry := absolute; ; entry = filepath.Dir(entry) {
		resolved, _ := filepath.EvalSymlinks(entry)
		if inside, err := filepath.Rel(top, resolved); err == nil && filepath.IsLocal(inside) {
			rest, _ := filepath.Rel(entry, absolute)
			found = filepath.Join(inside, rest)
		}
		if entry == filepath.Dir(entry) {
			break
		}
	}
	if found == "" {
		return "", fmt.Errorf("%s is outside the repository %s", path, top)
	}
	return found, nil
}

// refuseSubmodules keeps their files, which an export leaves out, from passing for new ones.
func refuseSubmodules(ctx context.Context, top, revision, path string) error {
	entries, err := git(ctx, top, []string{"GIT_LITERAL_PATHSPECS=1"}, "ls-tree", "-r", "--end-of-options", revision, filepath.ToSlash(path))
	for entry := range strings.Lines(entries) {
		if details, name, _ := strings.Cut(strings.TrimSpace(entry), "\t"); strings.Contains(details, " commit ") {
			return fmt.Errorf("%s is a submodule, which --base cannot read: check out both revisions, and pass --before and --after", name)
		}
	}
	return err
}
