package gitrev

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yurtgate/yurtgate/internal/source/build"
	"github.com/yurtgate/yurtgate/internal/source/input"
	"github.com/yurtgate/yurtgate/internal/source/sandbox"
)

const checkOutBoth = "check out both revisions and pass --before and --after, or leave it out with --exclude"

// Earlier lays into an empty folder the revision that a work tree forked from, with the same paths named in it.
func (r *Repository) Earlier(ctx context.Context, now *build.Tree, revision, scratch string) (*build.Tree, []input.Gap, error) {
	id, gaps, err := r.base(ctx, revision)
	if err != nil {
		return nil, nil, err
	}
	then := &build.Tree{
		Top: now.Top, Paths: now.Paths, Readable: now.Readable, Checkout: filepath.Join(scratch, "tree"),
		Lent: map[string]bool{}, Ignored: map[string]bool{}, Withheld: map[string]string{},
	}
	if err := os.Mkdir(then.Checkout, 0o700); err != nil {
		return nil, nil, err
	}
	if id != "" {
		if err := r.export(ctx, id, then, filepath.Join(scratch, "index")); err != nil {
			return nil, nil, err
		}
	}
	checkout, err := os.OpenRoot(then.Checkout)
	if err != nil {
		return nil, nil, err
	}
	defer checkout.Close()
	// What Git ignores is no part of the change, but a build may need it on both sides, such as a chart's fetched dependencies.
	for path := range now.Ignored {
		rel, _ := filepath.Rel(r.Top, path) // Git gave it from there.
		if _, err := checkout.Lstat(rel); err != nil && checkout.MkdirAll(filepath.Dir(rel), 0o700) == nil {
			then.Lent[path], then.Ignored[path] = true, true
		}
	}
	return then, gaps, nil
}

// export goes through an index of its own. Unlike git archive, that keeps export-ignored files.
func (r *Repository) export(ctx context.Context, id string, then *build.Tree, index string) error {
	git := r.git.With("GIT_INDEX_FILE=" + index)
	if _, err := git.Run(ctx, "read-tree", id); err != nil {
		return err
	}
	if _, err := git.Run(ctx, "checkout-index", "--all", "--prefix="+filepath.ToSlash(then.Checkout)+"/"); err != nil {
		return err
	}
	opaque, err := opaqueIn(ctx, git)
	if len(opaque) == 0 || err != nil {
		return err
	}
	// The work tree can lend those that have not changed. Any other would pass for something that it is not.
	changed, err := r.git.Run(ctx, "diff-index", "--name-only", "-z", "--ignore-submodules=none", id)
	differing := strings.Split(changed, "\x00")
	for name, what := range opaque {
		path := filepath.Join(r.Top, name)
		if slices.Contains(differing, name) {
			then.Withheld[path] = fmt.Sprintf("%s is %s that has changed, which --base cannot read: %s", name, what, checkOutBoth)
		} else {
			then.Lent[path] = true
		}
	}
	return err
}

// opaqueIn describes the entries of an index whose content a checkout does not give: submodules, and what needs a filter program.
func opaqueIn(ctx context.Context, git sandbox.Git) (map[string]string, error) {
	entries, err := git.Run(ctx, "ls-files", "--stage", "-z")
	opaque := map[string]string{}
	var names strings.Builder
	for entry := range strings.SplitSeq(entries, "\x00") {
		details, name, _ := strings.Cut(entry, "\t")
		if strings.HasPrefix(details, "160000 ") {
			opaque[name] = "a submodule"
		} else if name != "" {
			names.WriteString(name + "\x00")
		}
	}
	if err != nil || len(git.Filters) == 0 {
		return opaque, err
	}
	attributes, err := git.Feed(ctx, names.String(), "check-attr", "--cached", "--stdin", "-z", "filter")
	for triple := range slices.Chunk(strings.Split(attributes, "\x00"), 3) {
		if len(triple) == 3 && slices.Contains(git.Filters, triple[2]) {
			opaque[triple[0]] = "a file under the Git filter " + triple[2]
		}
	}
	return opaque, err
}
