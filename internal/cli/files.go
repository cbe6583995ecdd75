package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/yurtgate/yurtgate/internal/judge"
	"github.com/yurtgate/yurtgate/internal/openyurt/poolversion"
	"github.com/yurtgate/yurtgate/internal/source/input"
	"github.com/yurtgate/yurtgate/internal/source/tree"
)

// fileReader reads all the paths of one command line.
type fileReader struct {
	tree.Reader
	intake   judge.Intake
	values   []string
	validate bool

	stdinUsed, hasChart bool
}

func (r *fileReader) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&r.Exclude, "exclude", nil, "Leave out the files and folders that match this pattern, written as in .gitignore")
	flags.StringArrayVar(&r.values, "values", nil, "A values file to render every Helm chart with")
	flags.StringVar(&r.ReleaseName, "release-name", "", "The release name to render every Helm chart with")
}

// addValidate is for the commands that judge manifests.
func (r *fileReader) addValidate(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&r.validate, "validate", true, "Refuse a NodePool with a field or an API version that OpenYurt 1.4 to 1.7 do not have")
	cmd.Flags().StringVarP(&r.Namespace, "namespace", "n", "", "The namespace of the manifests that name none, and of every Helm release (default \"default\")")
}

// start checks the flags before any work is done.
func (r *fileReader) start(cmd *cobra.Command) error {
	r.Stdin, r.intake.AnyFields = cmd.InOrStdin(), !r.validate
	if faults := validation.IsDNS1123Label(r.Namespace); r.Namespace != "" && len(faults) > 0 {
		return fmt.Errorf("--namespace %q is not a valid namespace name: %s", r.Namespace, strings.Join(faults, "; "))
	}
	r.intake.Scopes.Namespace = r.Namespace
	r.APIVersions = append(poolversion.APIVersions(), "templates.gatekeeper.sh/v1", "constraints.gatekeeper.sh/v1beta1")
	for _, pattern := range r.Exclude {
		if _, err := path.Match(pattern, ""); err != nil || strings.Trim(pattern, "./") == "" || strings.HasPrefix(pattern, "!") {
			return fmt.Errorf("--exclude %q is not a pattern of paths to leave out", pattern)
		}
	}
	return nil
}

// finish refuses values that nothing was rendered with: the user expects them to count.
func (r *fileReader) finish() error {
	if len(r.values) > 0 && !r.hasChart {
		return errors.New("--values was given, but no path holds a Helm chart")
	}
	return nil
}

func (r *fileReader) read(ctx context.Context, revision tree.Revision) (*tree.Tree, error) {
	for _, path := range revision.Paths {
		if path.Name == "-" {
			if r.stdinUsed {
				return nil, errors.New("standard input (-) can be read only once")
			}
			r.stdinUsed = true
		}
	}
	t, err := r.Read(ctx, revision)
	r.hasChart = r.hasChart || err == nil && t.HasChart()
	return t, err
}

// readKinds returns the objects of some kinds, from all roots together.
func (r *fileReader) readKinds(ctx context.Context, kinds input.Kinds, paths ...string) ([]input.Object, error) {
	t, err := r.read(ctx, tree.OnDisk(paths, r.values))
	if err != nil {
		return nil, err
	}
	return r.intake.Whole(t, kinds)
}

// readStored reads exports. An empty one is an export that failed, not an empty cluster.
func (r *fileReader) readStored(ctx context.Context, paths []string) (*tree.Tree, input.Contents, error) {
	t, err := r.read(ctx, tree.OnDisk(paths, r.values))
	if err != nil {
		return nil, input.Contents{}, err
	}
	whole, err := t.Whole()
	if err != nil {
		return nil, whole, err
	}
	for i, path := range paths {
		if found := t.Under(i); len(found.Objects)+len(found.Listed) == 0 {
			_, _, err := found.Select(input.Kinds{{Group: input.Any, Kind: input.Any}})
			return nil, whole, cmp.Or(err, errNoObjects(path))
		}
	}
	return t, whole, nil
}

// readState returns nil without paths.
func (r *fileReader) readState(ctx context.Context, paths []string) (*judge.State, error) {
	_, whole, err := r.readStored(ctx, paths)
	if err != nil || len(paths) == 0 {
		return nil, err
	}
	return r.intake.State(whole), nil
}

func errNoObjects(paths ...string) error {
	return fmt.Errorf("%s: no Kubernetes objects to read", strings.Join(displayPaths(paths), ", "))
}

func displayPaths(paths ...[]string) []string {
	all := slices.Concat(paths...)
	if i := slices.Index(all, "-"); i >= 0 {
		all[i] = input.StdinName
	}
	return all
}
