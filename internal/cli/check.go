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
	"github.com/yurtgate/yurtgate/internal/source/gitrev"
	"github.com/yurtgate/yurtgate/internal/source/input"
	"github.com/yurtgate/yurtgate/internal/source/kube"
	"github.com/yurtgate/yurtgate/internal/source/live"
	"github.com/yurtgate/yurtgate/internal/source/tree"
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

Kustomizations and Helm charts are built in both revisions, and each is judged on
its own. A change becomes creates, updates and deletions: pools before their
nodes, deletions last. With --state or --live, an update is what kubectl apply
would make of the stored object, and the report also shows the change's effects
on the nodes. A cluster is read only with --live, and never written.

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
	c.files.addTo(cmd)
	c.files.addValidate(cmd)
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
	if err := errors.Join(c.output.parse(), c.files.start(cmd)); err != nil {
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
	c.files.intake.Account(&result)
	result.Source.Inputs, result.Source.Policy = displayPaths(c.requests, c.before, c.after, paths, c.state), s.origin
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
	c.files.intake.Scopes.Ask = s.cluster.Scope
	s.pack, s.origin, err = c.policy.forWebhook(ctx, s.cluster, &c.files.intake)
	return s, err
}

func (c *checkCommand) checkRequests(ctx context.Context, s setting) (result judge.Result, err error) {
	reviews, err := c.files.readKinds(ctx, input.Kinds{{Group: admissionv1.GroupName, Kind: "AdmissionReview"}, {Group: input.Any, Kind: input.Any}}, c.requests...)
	if err != nil {
		return result, err
	}
	if len(reviews) == 0 {
		return result, errNoObjects(c.requests...)
	}
	requests, err := c.files.intake.Requests(reviews)
	if err != nil {
		return result, err
	}
	var state *judge.State
	if c.files.OmitNodeImages = s.pack.AllShipped(); c.live {
		state, err = requests.ReadState(ctx, s.cluster, s.pack)
	} else {
		state, err = c.files.readState(ctx, c.state)
	}
	if err != nil {
		return result, err
	}
	return requests.Judge(ctx, s.pack, state)
}

func (c *checkCommand) checkChange(ctx context.Context, s setting, paths []string) (result judge.Result, err error) {
	before, after := tree.Beside(c.before, c.after, c.files.values), tree.Beside(c.after, c.before, c.files.values)
	if c.base != "" {
		checkout, err := gitrev.Open(ctx, c.base, paths, c.files.values)
		if err != nil {
			return result, err
		}
		defer checkout.Close()
		before, after = checkout.Before, checkout.After
		// Flux prunes a path that it newly ignores. One that it never deployed was named for another reason.
		before.IgnoresNamed = after.IsIgnored() && !before.IsIgnored() && before.Paths[0].Disk != ""
		after.IgnoresNamed = before.IgnoresNamed
	}
	plan, err := c.plan(ctx, s.pack, before, after)
	if err != nil {
		return result, err
	}
	if c.live && plan.HasRequests() && c.deployer.Username == "" && len(c.deployer.Groups) == 0 {
		if c.deployer, err = s.cluster.Self(ctx); err != nil {
			return result, err
		}
	}
	var state *judge.State
	if c.files.OmitNodeImages = !plan.ReadsNodeImages(); c.live {
		state, err = plan.ReadState(ctx, s.cluster)
	} else {
		state, err = c.files.readState(ctx, c.state)
	}
	if err != nil {
		return result, err
	}
	return plan.Judge(ctx, state, authenticated(c.deployer))
}

func (c *checkCommand) plan(ctx context.Context, p *pack.Pack, revisions ...tree.Revision) (*judge.Plan, error) {
	var trees []*tree.Tree
	var paths []string
	isEmpty := true
	for _, revision := range revisions {
		revision.State = c.state
		t, err := c.files.read(ctx, revision)
		if err != nil {
			return nil, err
		}
		whole, _ := t.Whole() // The plan tells which revision's faults matter.
		trees, isEmpty = append(trees, t), isEmpty && len(whole.Objects) == 0
		for _, path := range revision.Paths {
			paths = append(paths, path.Name)
		}
	}
	plan, err := c.files.intake.Plan(ctx, p, trees[0], trees[1])
	if err == nil && isEmpty {
		err = errNoObjects(slices.Compact(slices.Sorted(slices.Values(paths)))...)
	}
	return plan, err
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
