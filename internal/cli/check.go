package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"

	admissionv1 "k8s.io/api/admission/v1"

	"github.com/spf13/cobra"
	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apiserver/pkg/authentication/serviceaccount"
	"k8s.io/apiserver/pkg/authentication/user"

	"github.com/yurtgate/yurtgate/internal/judge"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/deploy"
	"github.com/yurtgate/yurtgate/internal/source/input"
	"github.com/yurtgate/yurtgate/internal/source/kube"
	"github.com/yurtgate/yurtgate/internal/source/live"
)

type checkCommand struct {
	requests, before, after, state []string
	base                           string
	live                           bool
	deployer                       authenticationv1.UserInfo

	files   fileReader
	policy  policyFlags
	output  outputFlags
	cluster kube.Flags
}

// setting is what a check is judged by. cluster is nil without --live.
type setting struct {
	pack    *pack.Pack
	origin  []string
	cluster *live.Cluster
}

func newCheckCommand() *cobra.Command {
	var c checkCommand
	cmd := &cobra.Command{
		Use:   "check (--request FILE | --before PATH --after PATH | --base REV PATH...)",
		Short: "Say whether a request or a change would be admitted",
		Long: `Say whether the cluster would admit an AdmissionReview, or a change to some manifests.

A change is judged as Flux or Argo CD would deploy it. Their objects under the
paths, or pointing into them, are followed through the repository; other
kustomizations and charts are built as they are. Each unit is judged on its own:
pools before their nodes, deletions last. With --state or --live, an update is
what kubectl apply would make of the stored object, and the report also shows the
change's effects on the nodes. A cluster is read only with --live, and never written.

The change is judged by its own constraints only if you pass them with --policy.
--as names the deployer for exemptions and "writers", and impersonates nobody.
With --before and --after, several paths are paired by their last names if those
agree, and otherwise in order.

Exit 0: nothing at or above --fail-on. 1: findings. 2: it could not judge.`,
		Example: `  yurtgate check --base origin/main pools/ --state snapshot.yaml
  yurtgate check --before old/ --after new/ --live --as flux -o markdown
  yurtgate check --request review.json --state snapshot.yaml`,
		RunE: c.files.around(c.run),
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&c.requests, "request", nil, "An AdmissionReview to judge")
	flags.StringArrayVar(&c.before, "before", nil, "The manifests as they are deployed")
	flags.StringArrayVar(&c.after, "after", nil, "The manifests as they are to be")
	flags.StringVar(&c.base, "base", "", "Judge the change to PATH... from where it forked off this Git revision to the work tree")
	flags.StringArrayVar(&c.state, "state", nil, "A snapshot of the cluster: kubectl get nodepools,nodes -o yaml")
	flags.BoolVar(&c.live, "live", false, "Read the state and the constraints from the cluster")
	flags.StringVar(&c.deployer.Username, "as", "", "The user who deploys the change (default with --live: you)")
	flags.StringArrayVar(&c.deployer.Groups, "as-group", nil, "A group of the deployer's")
	c.files.addTo(cmd)
	c.files.addJudging(cmd)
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
	if err := c.output.parse(c.files.readable); err != nil {
		return err
	}
	s, err := c.setting(cmd.Context())
	if err != nil {
		return err
	}
	var result judge.Result
	if len(c.requests) > 0 {
		result, err = c.checkRequests(cmd.Context(), s)
	} else {
		result, err = c.checkChange(cmd.Context(), s, paths)
	}
	if err = cmp.Or(err, c.files.finish()); err != nil {
		return err
	}
	result.Note(c.policy.gaps...)
	result.Source.Inputs = displayPaths(c.requests, c.before, c.after, paths, c.state)
	result.Source.Policy = s.origin
	if c.live {
		result.Source.Cluster = c.cluster.Context()
	}
	return c.output.print(cmd, result)
}

func (c *checkCommand) setting(ctx context.Context) (s setting, err error) {
	if err := c.policy.read(ctx, &c.files); err != nil {
		return s, err
	}
	if !c.live {
		s.pack, s.origin, err = c.policy.forFiles()
		return s, err
	}
	if s.cluster, err = connect(&c.cluster); err != nil {
		return s, err
	}
	c.files.scopes.Ask = s.cluster.Scope
	s.pack, s.origin, err = c.policy.forWebhook(ctx, s.cluster)
	return s, err
}

func (c *checkCommand) checkRequests(ctx context.Context, s setting) (result judge.Result, err error) {
	kinds := input.Kinds{{Group: admissionv1.GroupName, Kind: "AdmissionReview"}, {Group: input.Any, Kind: input.Any}}
	reviews, gaps, err := c.files.readKinds(ctx, kinds, c.requests...)
	if err != nil {
		return result, err
	}
	if len(reviews) == 0 {
		return result, errNoObjects(c.requests...)
	}
	c.files.builder.Reader.OmitNodeImages = s.pack.AllShipped()
	state, err := c.readState(ctx)
	if err != nil {
		return result, err
	}
	requests, err := judge.NewRequests(reviews, c.files.scopes)
	if err == nil && c.live {
		state, err = requests.ReadState(ctx, s.cluster, s.pack)
	}
	if err != nil {
		return result, err
	}
	result, err = requests.Judge(ctx, s.pack, state)
	result.Note(gaps...)
	return result, err
}

// readState is nil without --state.
func (c *checkCommand) readState(ctx context.Context) (*judge.State, error) {
	exports, err := c.files.readExports(ctx, c.state)
	if err != nil || len(c.state) == 0 {
		return nil, err
	}
	return judge.StateOf(exports), nil
}

func (c *checkCommand) checkChange(ctx context.Context, s setting, paths []string) (result judge.Result, err error) {
	state, err := c.readState(ctx)
	if err != nil {
		return result, err
	}
	var cluster knownCluster
	if c.live {
		cluster = newLiveCluster(s.cluster)
	} else if state != nil {
		cluster = newExports(state.Contents)
	}
	change, err := c.compare(ctx, c.files.deployReader(slices.Concat(judge.KindsRead(s.pack), judge.PolicyKinds), cluster), paths)
	if err != nil {
		return result, err
	}
	// A user's template may bring the program down, and must leave nothing behind then.
	if s.pack.AllShipped() {
		go c.files.builder.Box.Close()
	} else {
		c.files.builder.Box.Close()
	}
	check, err := c.files.manifests(s.pack).NewCheck(change)
	if err == nil && change.IsEmpty {
		err = errNoObjects(slices.Compact(slices.Sorted(slices.Values(slices.Concat(paths, c.before, c.after))))...)
	}
	if err == nil && c.live && check.HasRequests() && c.deployer.Username == "" && len(c.deployer.Groups) == 0 {
		c.deployer, err = s.cluster.Self(ctx)
	}
	if err == nil && c.live {
		state, err = check.ReadState(ctx, s.cluster)
	}
	if err != nil {
		return result, err
	}
	return check.Judge(ctx, state, authenticated(c.deployer))
}

func (c *checkCommand) compare(ctx context.Context, reader deploy.Reader, paths []string) (*deploy.Change, error) {
	var sides revisions
	var err error
	if c.base != "" {
		sides, err = c.files.sinceFork(ctx, c.base, paths, c.state)
	} else {
		sides, err = c.files.beside(ctx, c.before, c.after, c.state)
	}
	if err != nil {
		return nil, err
	}
	change, err := reader.Compare(ctx, sides.before, sides.after)
	if err != nil {
		return nil, err
	}
	c.files.hasChart = c.files.hasChart || change.HasPlainChart
	change.Gaps = append(change.Gaps, sides.gaps...)
	return change, nil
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
