package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"
	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apiserver/pkg/authentication/serviceaccount"
	"k8s.io/apiserver/pkg/authentication/user"

	"github.com/yurtgate/yurtgate/internal/judge"
	"github.com/yurtgate/yurtgate/internal/judge/change"
	"github.com/yurtgate/yurtgate/internal/openyurt/snapshot"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/gitrev"
	"github.com/yurtgate/yurtgate/internal/source/input"
	"github.com/yurtgate/yurtgate/internal/source/kube"
)

type checkCommand struct {
	requests, before, after, state []string
	base                           string
	live                           bool
	deployer                       authenticationv1.UserInfo

	policy  policyFlags
	output  outputFlags
	cluster kube.Flags
}

// setting is what a check is judged by and against. state is nil where none is known.
type setting struct {
	pack   *pack.Pack
	origin []string
	state  *snapshot.Snapshot
}

func newCheckCommand() *cobra.Command {
	var c checkCommand
	cmd := &cobra.Command{
		Use:   "check (--request FILE | --before PATH --after PATH | --base REV PATH...)",
		Short: "Say whether a request or a change would be admitted",
		Long: `Say whether the cluster would admit an AdmissionReview, or a change to some manifests.

A change becomes creates, updates and deletions: pools before their nodes,
deletions last. With --state or --live, an update is what kubectl apply would
make of the stored object. A cluster is read only with --live, and never written.

Exit 0: nothing at or above --fail-on. 1: findings. 2: it could not judge.`,
		Example: `  yurtgate check --base origin/main pools/ --state snapshot.yaml
  yurtgate check --before old/ --after new/ --live --as flux -o markdown
  yurtgate check --request review.json --state snapshot.yaml`,
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&c.requests, "request", nil, "An AdmissionReview to judge")
	flags.StringArrayVar(&c.before, "before", nil, "The manifests as they are deployed")
	flags.StringArrayVar(&c.after, "after", nil, "The manifests as they are to be")
	flags.StringVar(&c.base, "base", "", "Judge the change to PATH... from this Git revision to the work tree")
	flags.StringArrayVar(&c.state, "state", nil, "A snapshot of the cluster: kubectl get nodepools,nodes -o yaml")
	flags.BoolVar(&c.live, "live", false, "Read the state and the constraints from the cluster")
	flags.StringVar(&c.deployer.Username, "as", "", "The user who deploys the change (default with --live: you)")
	flags.StringArrayVar(&c.deployer.Groups, "as-group", nil, "A group of the deployer's")
	c.policy.addTo(cmd)
	c.output.addTo(cmd)
	c.cluster.AddTo(flags)
	cmd.MarkFlagsOneRequired("request", "before", "base")
	cmd.MarkFlagsRequiredTogether("before", "after")
	for _, exclusive := range [][]string{{"request", "before", "base"}, {"state", "live"}, {"request", "as"}, {"request", "as-group"}} {
		cmd.MarkFlagsMutuallyExclusive(exclusive...)
	}
	return cmd
}

func (c *checkCommand) run(cmd *cobra.Command, paths []string) error {
	if (c.base != "") != (len(paths) > 0) || cmd.Flags().Changed("base") && c.base == "" {
		return errors.New("--base takes a revision and one or more paths, and nothing else takes a bare path")
	}
	if !c.live && (cmd.Flags().Changed("context") || cmd.Flags().Changed("kubeconfig")) {
		return errors.New("check reads a cluster only with --live")
	}
	files := newFileReader(cmd)
	if err := errors.Join(c.output.parse(), c.policy.read(files)); err != nil {
		return err
	}
	check := c.checkChange
	if len(c.requests) > 0 {
		check = c.checkRequests
	}
	result, err := check(cmd.Context(), files, paths)
	if err != nil {
		return err
	}
	result.Source.Inputs = displayPaths(c.requests, c.before, c.after, paths, c.state)
	if c.live {
		result.Source.Cluster = c.cluster.Context()
	}
	return c.output.print(cmd, result)
}

func (c *checkCommand) checkRequests(ctx context.Context, files *fileReader, _ []string) (result judge.Result, err error) {
	reviews, err := files.readAll(c.requests)
	if err != nil {
		return result, err
	}
	if len(reviews) == 0 {
		return result, errNoObjects(c.requests...)
	}
	s, err := c.setting(ctx, files, nil)
	if err != nil {
		return result, err
	}
	result, err = judge.Requests(ctx, s.pack, reviews, s.state)
	result.Source.Policy = s.origin
	return result, err
}

func (c *checkCommand) checkChange(ctx context.Context, files *fileReader, paths []string) (result judge.Result, err error) {
	before, after, err := c.revisions(ctx, files, paths)
	if err != nil {
		return result, err
	}
	if len(before)+len(after) == 0 {
		return result, errNoObjects(slices.Concat(c.before, c.after, paths)...)
	}
	stages, err := change.Diff(before, after)
	if err != nil {
		return result, err
	}
	s, err := c.setting(ctx, files, slices.Concat(stages...))
	if err != nil {
		return result, err
	}
	result, err = judge.Change(ctx, s.pack, judge.Deployment{Before: before, Stages: stages, Deployer: authenticated(c.deployer)}, s.state)
	result.Source.Policy = s.origin
	return result, err
}

func (c *checkCommand) revisions(ctx context.Context, files *fileReader, paths []string) (before, after []input.Object, err error) {
	if c.base != "" {
		return gitrev.Read(ctx, c.base, paths)
	}
	if before, err = files.readAll(c.before); err != nil {
		return nil, nil, err
	}
	after, err = files.readAll(c.after)
	return before, after, err
}

func (c *checkCommand) setting(ctx context.Context, files *fileReader, edits []change.Edit) (s setting, err error) {
	if c.live {
		return c.liveSetting(ctx, edits)
	}
	if s.pack, s.origin, err = c.policy.forFiles(); err != nil {
		return s, err
	}
	files.OmitNodeImages = s.pack.AllShipped()
	s.state, err = files.readState(s.pack, c.state)
	return s, err
}

func (c *checkCommand) liveSetting(ctx context.Context, edits []change.Edit) (s setting, err error) {
	cluster, err := connect(&c.cluster)
	if err != nil {
		return s, err
	}
	if s.pack, s.origin, err = c.policy.forCluster(ctx, cluster); err != nil {
		return s, err
	}
	if len(edits) > 0 && c.deployer.Username == "" && len(c.deployer.Groups) == 0 {
		if c.deployer, err = cluster.Self(ctx); err != nil {
			return s, err
		}
	}
	state, err := snapshot.Read(ctx, cluster, snapshot.Scope{OmitNodeImages: s.pack.AllShipped()})
	if err != nil {
		return s, err
	}
	manifests := make([]input.Object, len(edits))
	for i, edit := range edits {
		manifests[i] = edit.Manifest()
	}
	if err := cluster.AddStored(ctx, &state, manifests); err != nil {
		return s, err
	}
	s.state, err = snapshot.New(s.pack.PoolLabel, state.Objects, state.Listed...)
	return s, err
}

// authenticated adds the groups that the API server gives such a user.
func authenticated(deployer authenticationv1.UserInfo) authenticationv1.UserInfo {
	groups := append(slices.Clone(deployer.Groups), user.AllAuthenticated)
	if namespace, _, err := serviceaccount.SplitUsername(deployer.Username); err == nil {
		groups = append(groups, serviceaccount.MakeGroupNames(namespace)...)
	}
	deployer.Groups = slices.Compact(slices.Sorted(slices.Values(groups)))
	return deployer
}
