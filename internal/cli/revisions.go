package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/yurtgate/yurtgate/internal/source/build"
	"github.com/yurtgate/yurtgate/internal/source/deploy"
	"github.com/yurtgate/yurtgate/internal/source/gitrev"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// revisions are the two sides of a change.
type revisions struct {
	before, after deploy.Files
	gaps          []input.Gap
}

// locate turns what the user named into a revision, whether or not it exists.
func (r *fileReader) locate(paths, values, state []string) (files deploy.Files, err error) {
	for _, path := range paths {
		if path == build.Stdin && r.stdinUsed {
			return files, errors.New("standard input (-) can be read only once")
		}
		r.stdinUsed = r.stdinUsed || path == build.Stdin
	}
	if files.Tree, err = build.NewTree(paths, r.readable); err != nil {
		return files, fmt.Errorf("--allow-read: %w", err)
	}
	for i, name := range slices.Concat(values, state) {
		path, err := build.Locate(name)
		if err != nil {
			return files, err
		}
		if i < len(values) {
			files.Allow(path.Abs)
			files.Values = append(files.Values, path.Abs)
		} else {
			files.State = append(files.State, path.Abs)
		}
	}
	files.Sources = slices.Clone(r.sources)
	return files, nil
}

// onDisk is the revision that some paths are now.
func (r *fileReader) onDisk(paths, values, state []string) (deploy.Files, error) {
	files, err := r.locate(paths, values, state)
	for i := 0; err == nil && i < len(paths); i++ {
		if path := files.Paths[i]; path.Abs != "" {
			if _, err := files.Stat(path.Abs); err != nil {
				return files, input.InFile(path.Name, err)
			}
		}
	}
	return files, err
}

// askGit adds what Git knows of a folder, if that lies in a repository that it can open.
func (r *fileReader) askGit(ctx context.Context, files *deploy.Files, forIgnored bool) error {
	if files.Top == "" {
		return nil
	}
	repository, err := gitrev.Open(ctx, files.Top, r.network)
	if gitrev.IsPlainFolder(err) {
		return nil
	}
	if err != nil {
		return err
	}
	return addFromGit(ctx, repository, files, forIgnored)
}

// addFromGit adds a repository's remotes and, with forIgnored, the files that it ignores.
func addFromGit(ctx context.Context, repository *gitrev.Repository, files *deploy.Files, forIgnored bool) error {
	remotes, err := repository.Remotes(ctx)
	if err != nil {
		return err
	}
	files.Sources = append(files.Sources, remotes...)
	if forIgnored {
		files.Ignored, err = repository.Ignored(ctx)
	}
	return err
}

// sinceFork is the work tree, and the commit where it forked from a revision. A path or a values file may be missing on one side.
func (r *fileReader) sinceFork(ctx context.Context, revision string, paths, state []string) (sides revisions, err error) {
	after, err := r.locate(paths, r.values, state)
	if err != nil {
		return sides, err
	}
	repository, err := gitrev.Open(ctx, after.Paths[0].Abs, r.network)
	if err != nil {
		return sides, fmt.Errorf("%s: %w", paths[0], err)
	}
	if _, isFound := build.RepositoryOf(after.Top); isFound && after.Top != repository.Top {
		return sides, fmt.Errorf("%s is outside the repository %s", paths[0], after.Top)
	}
	after.Top = repository.Top
	after.OnlyVersioned = true
	if err := addFromGit(ctx, repository, &after, true); err != nil {
		return sides, err
	}
	scratch, err := r.builder.Box.Folder()
	if err != nil {
		return sides, err
	}
	// The temporary folder may lie in the work tree.
	after.Ignored[filepath.Dir(scratch)] = true
	before := after
	if before.Tree, sides.gaps, err = repository.Earlier(ctx, after.Tree, revision, scratch); err != nil {
		return sides, err
	}
	for _, path := range after.Paths {
		if !build.Within(after.Top, path.Abs) {
			return sides, fmt.Errorf("%s is outside the repository %s", path.Name, after.Top)
		}
	}
	named := slices.Clone(after.Paths)
	for i, path := range after.Values {
		named = append(named, build.Path{Name: r.values[i], Abs: path})
	}
	for _, path := range named {
		if isAbsent(before, path.Abs) && isAbsent(after, path.Abs) {
			return sides, fmt.Errorf("%s is neither in the work tree nor at %s", path.Name, revision)
		}
		for _, side := range []deploy.Files{after, before} {
			if _, err := side.Stat(path.Abs); build.IsRefusal(err) {
				return sides, err
			}
		}
	}
	sides.before, sides.after = withoutAbsentValues(before), withoutAbsentValues(after)
	return sides, nil
}

func isAbsent(files deploy.Files, path string) bool {
	_, err := files.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func withoutAbsentValues(files deploy.Files) deploy.Files {
	files.Values = slices.DeleteFunc(slices.Clone(files.Values), func(path string) bool { return isAbsent(files, path) })
	return files
}

// beside returns the revisions of --before and --after, which are two copies of a repository.
// A values file that lies in one copy is read from each copy for its own revision.
func (r *fileReader) beside(ctx context.Context, before, after, state []string) (sides revisions, err error) {
	// Paths are paired in their order, unless both copies have the same names.
	byName := func(paths []string) []string {
		return slices.SortedStableFunc(slices.Values(paths), func(a, b string) int { return cmp.Compare(filepath.Base(a), filepath.Base(b)) })
	}
	if slices.EqualFunc(byName(before), byName(after), func(a, b string) bool { return filepath.Base(a) == filepath.Base(b) }) {
		before, after = byName(before), byName(after)
	}
	if sides.before, err = r.onDisk(before, r.values, state); err != nil {
		return sides, err
	}
	if sides.after, err = r.onDisk(after, r.values, state); err != nil {
		return sides, err
	}
	build.SeparateTops(sides.before.Tree, sides.after.Tree)
	for _, pair := range [][2]*deploy.Files{{&sides.before, &sides.after}, {&sides.after, &sides.before}} {
		own, other := pair[0], pair[1]
		if err := r.askGit(ctx, own, false); err != nil {
			return sides, err
		}
		var values []string
		for _, path := range own.Values {
			// One copy may lie in the other, and the nearer one holds the file.
			isOthers := build.Within(other.Top, path) && (!build.Within(own.Top, path) || len(other.Top) > len(own.Top)) && !isAbsent(*other, path)
			if isOthers {
				path = other.Counterpart(path, own.Tree)
			}
			if !isOthers || !isAbsent(*own, path) {
				values = append(values, path)
			}
		}
		own.Values = values
	}
	// A copy that is no clone has the remotes of the one that is.
	sides.before.Sources = slices.Concat(sides.before.Sources, sides.after.Sources)
	sides.after.Sources = sides.before.Sources
	return sides, nil
}

// vouch refuses paths that hold a link out of their repository.
func vouch(readable []string, paths ...string) error {
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return path == "" }) {
		tree, err := build.NewTree([]string{path}, readable)
		if err == nil {
			err = tree.Vouch(tree.Paths[0].Abs)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
