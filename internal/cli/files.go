package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/yurtgate/yurtgate/internal/judge"
	"github.com/yurtgate/yurtgate/internal/openyurt/poolversion"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/build"
	"github.com/yurtgate/yurtgate/internal/source/deploy"
	"github.com/yurtgate/yurtgate/internal/source/input"
	"github.com/yurtgate/yurtgate/internal/source/sandbox"
)

const allowReadUsage = "A folder outside the Git work tree that the files may refer to"

// fileReader reads all the paths of one command line.
type fileReader struct {
	exclude, values, readable, sources, apiVersions, destinations []string
	release, kubeVersion                                          string
	timeout                                                       time.Duration
	validate                                                      bool
	network                                                       build.Network
	scopes                                                        input.Scopes

	builder             *build.Builder
	stdinUsed, hasChart bool
}

// addBounds adds the flags that say what the files may cause.
func (r *fileReader) addBounds(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&r.readable, "allow-read", nil, allowReadUsage)
	flags.StringSliceVar(&r.network.Protocols, "allow-protocol", nil, "Also fetch remote bases and charts over http or file")
	flags.BoolVar(&r.network.Offline, "offline", false, "Fetch no remote base and no chart, and name each as not evaluated")
	flags.DurationVar(&r.timeout, "build-timeout", sandbox.DefaultTimeout, "The time that one kustomization or chart may take to build")
}

func (r *fileReader) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&r.exclude, "exclude", nil, "Leave out the files and folders that match this pattern, written as in .gitignore")
	flags.StringArrayVar(&r.values, "values", nil, "A values file for every Helm chart that no Flux or Argo CD object deploys")
	flags.StringVar(&r.release, "release-name", "", "The release name for every such chart")
	flags.StringVar(&r.kubeVersion, "kube-version", "",
		"The Kubernetes version that charts are rendered for (default: the state's, or else Helm's)")
	flags.StringSliceVar(&r.apiVersions, "api-versions", nil, "More API versions for charts to find in .Capabilities")
	r.addBounds(cmd)
}

// addDeployers is for the commands that follow Flux and Argo CD.
func (r *fileReader) addDeployers(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVarP(&r.scopes.Namespace, "namespace", "n", "",
		"The namespace of the manifests that name none, and of every such chart (default \"default\")")
	flags.StringArrayVar(&r.sources, "source", nil, "Another URL of this repository, or a Flux source that holds it, as KIND/NAMESPACE/NAME")
	flags.StringArrayVar(&r.destinations, "destination", nil,
		"Take only the Applications that go to this cluster; give its name, its server, or both")
}

// addJudging is for the commands that judge manifests.
func (r *fileReader) addJudging(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&r.validate, "validate", true, "Refuse a NodePool with a field or an API version that OpenYurt 1.4 to 1.7 do not have")
	r.addDeployers(cmd)
}

// around checks the flags before a command, and cleans up after it.
func (r *fileReader) around(run runner) runner {
	return func(cmd *cobra.Command, args []string) error {
		if err := r.check(); err != nil {
			return err
		}
		r.builder = &build.Builder{Box: sandbox.New(r.timeout), Network: r.network, Stdin: cmd.InOrStdin()}
		defer r.builder.Box.Close()
		return interruptible(run)(cmd, args)
	}
}

func (r *fileReader) check() error {
	if namespace := r.scopes.Namespace; namespace != "" && len(validation.IsDNS1123Label(namespace)) > 0 {
		return fmt.Errorf("--namespace %q is not a valid namespace name: %s", namespace, strings.Join(validation.IsDNS1123Label(namespace), "; "))
	}
	for _, pattern := range r.exclude {
		if _, err := path.Match(pattern, ""); err != nil || strings.Trim(pattern, "./") == "" || strings.HasPrefix(pattern, "!") {
			return fmt.Errorf("--exclude %q is not a pattern of paths to leave out", pattern)
		}
	}
	for _, protocol := range r.network.Protocols {
		if !slices.Contains(build.OptionalProtocols, protocol) {
			return fmt.Errorf("--allow-protocol %q: choose %s", protocol, strings.Join(build.OptionalProtocols, " or "))
		}
	}
	if _, err := version.ParseGeneric(r.kubeVersion); r.kubeVersion != "" && err != nil {
		return fmt.Errorf("--kube-version %q is not a version, such as 1.34.0", r.kubeVersion)
	}
	if r.timeout <= 0 {
		return errors.New("--build-timeout must be greater than zero")
	}
	return nil
}

// finish removes the temporary files. Call it before any output, since a closed pipe ends the program at once.
// It also refuses --values if no chart was rendered with them, since the user expects them to count.
func (r *fileReader) finish() error {
	r.builder.Box.Close()
	if len(r.values) > 0 && !r.hasChart {
		return errors.New("--values was given, but no path holds a Helm chart, other than those whose values Flux or Argo CD sets")
	}
	return nil
}

func (r *fileReader) manifests(p *pack.Pack) judge.Manifests {
	return judge.Manifests{Pack: p, AnyFields: !r.validate}
}

// deployReader follows the deployers. cluster may be nil.
func (r *fileReader) deployReader(kinds input.Kinds, cluster knownCluster) deploy.Reader {
	reader := deploy.Reader{
		Builder:     r.builder,
		Kinds:       kinds,
		Watched:     judge.WorkloadKinds,
		Scopes:      r.scopes,
		Exclude:     r.exclude,
		Release:     r.release,
		Destination: r.destinations,
	}
	reader.Capabilities = build.Capabilities{
		KubeVersion: r.kubeVersion,
		APIVersions: slices.Concat(poolversion.APIVersions(),
			[]string{"templates.gatekeeper.sh/v1", "constraints.gatekeeper.sh/v1beta1"}, r.apiVersions),
	}
	if cluster != nil {
		reader.Cluster = cluster
		reader.Capabilities.KubeVersion = cmp.Or(r.kubeVersion, cluster.kubeVersion())
	}
	return reader
}

func (r *fileReader) readUnits(ctx context.Context, reader deploy.Reader, paths, state []string) (*deploy.Revision, error) {
	files, err := r.onDisk(paths, r.values, state)
	if err != nil {
		return nil, err
	}
	if !reader.PlainOnly {
		hasFolder := slices.ContainsFunc(files.Paths, func(path build.Path) bool { return files.IsFolder(path.Abs) })
		if err := r.askGit(ctx, &files, hasFolder); err != nil {
			return nil, err
		}
	}
	revision, err := reader.Read(ctx, files)
	r.hasChart = r.hasChart || err == nil && revision.HasPlainChart()
	return revision, err
}

// readPlain builds kustomizations and charts, and follows no deployer.
func (r *fileReader) readPlain(ctx context.Context, kinds input.Kinds, paths ...string) (*deploy.Revision, error) {
	reader := r.deployReader(kinds, nil)
	reader.PlainOnly = true
	reader.Destination = nil
	return r.readUnits(ctx, reader, paths, nil)
}

// readKinds returns the objects of some kinds as they are written, from all roots together.
func (r *fileReader) readKinds(ctx context.Context, kinds input.Kinds, paths ...string) ([]input.Object, []input.Gap, error) {
	revision, err := r.readPlain(ctx, kinds, paths...)
	if err != nil {
		return nil, nil, err
	}
	whole, err := revision.Whole()
	objects, _, invalid := whole.Select(kinds)
	return objects, revision.Gaps, cmp.Or(err, invalid)
}

// readPolicy is readKinds for one path. If that is a kustomization or a chart, only what it deploys counts.
func (r *fileReader) readPolicy(ctx context.Context, path string) (objects []input.Object, gaps []input.Gap, err error) {
	revision, err := r.readPlain(ctx, judge.PolicyKinds, path)
	if err != nil {
		return nil, nil, err
	}
	isTop := func(u *deploy.Unit) bool { return u.Root != "" && filepath.Clean(u.Root) == filepath.Clean(path) }
	hasTop := slices.ContainsFunc(revision.Units, isTop)
	gaps = revision.Gaps
	for _, u := range revision.Units {
		found, _, invalid := u.Select(judge.PolicyKinds)
		fault := cmp.Or(u.Err, invalid)
		if !hasTop || isTop(u) {
			objects = append(objects, found...)
			err = errors.Join(err, fault)
		} else if len(found) > 0 || fault != nil {
			gaps = append(gaps, input.Gap{
				Subject: "the policy in " + cmp.Or(u.Root, "loose files"),
				Needs:   "to be deployed by " + path + ", or a --policy of its own",
			})
		}
	}
	return objects, gaps, err
}

// readExports reads what a cluster has stored, which also tells which kinds have namespaces.
func (r *fileReader) readExports(ctx context.Context, paths []string) (input.Contents, error) {
	if len(paths) == 0 {
		return input.Contents{}, nil
	}
	revision, err := r.readPlain(ctx, nil, paths...)
	if err != nil {
		return input.Contents{}, err
	}
	whole, err := wholeOf(revision, paths)
	if len(revision.Gaps) > 0 {
		// What is missing would pass for what the cluster does not have.
		err = cmp.Or(err, fmt.Errorf("%s is not read, which needs %s", revision.Gaps[0].What(), revision.Gaps[0].Needs))
	}
	r.scopes = r.scopes.With(whole.Objects, true)
	whole.Objects = r.scopes.PlaceAll(whole.Objects)
	return whole, err
}

// wholeOf refuses a path that holds nothing. That is an export that failed, not an empty cluster.
func wholeOf(revision *deploy.Revision, paths []string) (input.Contents, error) {
	whole, err := revision.Whole()
	for i, path := range paths {
		if found := revision.Under(i); err == nil && len(found.Objects)+len(found.Listed)+len(revision.Gaps) == 0 {
			_, _, err := found.Select(input.Kinds{{Group: input.Any, Kind: input.Any}})
			return whole, cmp.Or(err, errNoObjects(path))
		}
	}
	return whole, err
}

func errNoObjects(paths ...string) error {
	return fmt.Errorf("%s: no Kubernetes objects to read", strings.Join(displayPaths(paths), ", "))
}

func displayPaths(paths ...[]string) []string {
	all := slices.Concat(paths...)
	if i := slices.Index(all, build.Stdin); i >= 0 {
		all[i] = input.StdinName
	}
	return all
}
