package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/yurtgate/yurtgate/internal/cluster/doctor"
	"github.com/yurtgate/yurtgate/internal/judge"
	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/input"
	"github.com/yurtgate/yurtgate/internal/source/kube"
	"github.com/yurtgate/yurtgate/internal/source/live"
)

type auditCommand struct {
	paths, state, contexts []string
	publish                bool

	files   fileReader
	policy  policyFlags
	output  outputFlags
	cluster kube.Flags
}

func newAuditCommand() *cobra.Command {
	var a auditCommand
	cmd := &cobra.Command{
		Use:   "audit [-f PATH]...",
		Short: "List what violates the rules now",
		Long: `List what violates the rules now, as Gatekeeper's audit would, but with no limit on the findings.

With -f it reads files, folders or standard input (-). It builds what their
Flux and Argo CD objects deploy, and the other kustomizations and charts. Without,
it reads the cluster, and judges by the constraints installed there, or by the
embedded ones if there are none of yurtgate's. Constraints on kinds other than
those of yurtgate's rules are named as not evaluated, unless the cluster has no
OpenYurt. A cluster that cannot be read is marked in the report, and makes it exit 2.

Membership records in the input let it find a node that was in another pool, and
yurthub's pods one whose yurthub is missing or in the wrong mode.

On a cluster it needs "list" on nodes, pods, nodepools, nodepoolmemberships,
constrainttemplates, the constraints, validatingwebhookconfigurations, and the
kinds that your rules look up. It uses "get" on the NodePool CRD if it may.
--publish also needs "list", "create", "patch" and "delete" on clusterreports.

Exit 0: nothing at or above --fail-on. 1: findings. 2: it could not judge.`,
		Example: `  yurtgate audit
  kubectl get nodepools,nodes -o yaml | yurtgate audit -f -
  yurtgate audit --context eu --context us --baseline last-week.json -o html > audit.html
  yurtgate audit --history audits --since 30d -o html > month.html`,
		Args: cobra.NoArgs,
		RunE: a.files.around(a.run),
	}
	flags := cmd.Flags()
	flags.StringArrayVarP(&a.paths, "filename", "f", nil, "A file, a folder or - to audit in place of a cluster")
	flags.StringArrayVar(&a.state, "state", nil, "With -f: more of the cluster's objects, known to the rules but not judged")
	flags.StringArrayVar(&a.contexts, "context", nil, "A kubeconfig context to audit; repeat it for one report of several clusters")
	flags.StringVar(&a.output.historyPath, "history", "",
		"A folder of earlier JSON reports: show the trend, and the age of the oldest finding")
	flags.StringVar(&a.output.sinceText, "since", "", "With --history: report the period from this date (2026-11-01), time or days ago (30d)")
	flags.BoolVar(&a.publish, "publish", false, "Also write each cluster's result into it, as OpenReports objects")
	a.files.addTo(cmd)
	a.files.addJudging(cmd)
	a.policy.addTo(cmd)
	a.output.addTo(cmd)
	a.cluster.AddTo(flags)
	cmd.MarkFlagsMutuallyExclusive("filename", "context")
	cmd.MarkFlagsMutuallyExclusive("filename", "publish")
	return cmd
}

func (a *auditCommand) run(cmd *cobra.Command, _ []string) error {
	if err := a.output.parse(a.files.readable); err != nil {
		return err
	}
	if err := a.policy.read(cmd.Context(), &a.files); err != nil {
		return err
	}
	if len(a.paths) == 0 {
		return a.auditClusters(cmd)
	}
	result, _, err := a.auditFiles(cmd.Context())
	if err != nil {
		return err
	}
	return a.output.print(cmd, result)
}

// auditFiles also returns all that the files hold.
func (a *auditCommand) auditFiles(ctx context.Context) (result judge.Result, whole input.Contents, err error) {
	p, origin, err := a.policy.forFiles()
	if err != nil {
		return result, whole, err
	}
	a.files.builder.Reader.OmitNodeImages = p.AllShipped()
	others, err := a.files.readExports(ctx, a.state)
	if err != nil {
		return result, whole, err
	}
	revision, err := a.files.readUnits(ctx, a.files.deployReader(judge.KindsRead(p), newExports(others)), a.paths, a.state)
	if err == nil {
		whole, err = wholeOf(revision, a.paths)
	}
	if err = cmp.Or(err, a.files.finish()); err != nil {
		return result, whole, err
	}
	result, err = a.files.manifests(p).Audit(ctx, revision, others)
	result.Note(a.policy.gaps...)
	result.Source.Inputs = displayPaths(a.paths, a.state)
	result.Source.Policy = origin
	return result, whole, err
}

func (a *auditCommand) auditClusters(cmd *cobra.Command) error {
	if len(a.state) > 0 {
		return errors.New("--state goes with -f: to audit a snapshot, pass it with -f")
	}
	if err := a.files.finish(); err != nil {
		return err
	}
	contexts := slices.Compact(slices.Sorted(slices.Values(a.contexts)))
	if len(contexts) == 0 {
		contexts = []string{""}
	}
	status := newProgress(cmd.ErrOrStderr())
	var results []judge.Result
	var unpublished error
	for _, name := range contexts {
		flags := a.cluster.WithContext(name)
		result, err := a.auditCluster(cmd.Context(), flags, status)
		status.clear()
		// These are no fault of one cluster's.
		if inFile := (*input.Error)(nil); errors.Is(err, kube.ErrNoKubeconfig) || errors.As(err, &inFile) || cmd.Context().Err() != nil {
			return errors.Join(err, cmd.Context().Err())
		}
		if err != nil {
			result = judge.Result{Source: outcome.Source{Time: time.Now().UTC().Truncate(time.Second), Unread: err.Error()}}
		}
		result.Source.Cluster = flags.Context()
		aimCommands(result.Findings, name)
		result.Fleet = nil // or every cluster's objects would stay in memory
		results = append(results, result)
		if a.publish {
			unpublished = errors.Join(unpublished, publishTo(cmd, flags, result))
		}
	}
	err := a.output.print(cmd, results...)
	if unpublished != nil && errors.Is(err, errFindings) {
		return unpublished
	}
	return errors.Join(err, unpublished)
}

func (a *auditCommand) auditCluster(ctx context.Context, flags *kube.Flags, status *progress) (result judge.Result, err error) {
	name := flags.Context()
	status.show(name, "connecting")
	cluster, err := connect(flags)
	if err != nil {
		return result, err
	}
	cluster.Progress = func(resource string, count int) { status.show(name, fmt.Sprintf("read %d %s", count, resource)) }
	p, origin, err := a.policy.forCluster(ctx, cluster)
	if err != nil {
		return result, err
	}
	var judged atomic.Int64
	result, err = judge.AuditCluster(ctx, p, cluster, func(total int) {
		status.show(name, fmt.Sprintf("judged %d of %d objects", judged.Add(1), total))
	})
	if err != nil {
		return result, err
	}
	result.Note(a.policy.gaps...)
	result.Source.Policy = origin
	result.Source.Enforcement = doctor.Enforcement(ctx, cluster, a.policy.ifInstalled(p))
	return result, ctx.Err()
}

// ifInstalled returns a pack if it is the cluster's own, with nothing laid over it.
func (f *policyFlags) ifInstalled(p *pack.Pack) *pack.Pack {
	if p.IsInstalled() && len(f.paths) == 0 && f.options.PoolLabel == "" && f.options.EdgeLabel == "" {
		return p
	}
	return nil
}

// aimCommands keeps a command from being run against another cluster than the one that was named.
func aimCommands(findings []outcome.Finding, context string) {
	for i, finding := range findings {
		switch {
		case finding.Command == "" || context == "":
		case pack.IsPlainWord(context):
			findings[i].Command += " --context " + context
		default:
			findings[i].Command = ""
		}
	}
}

func connect(flags *kube.Flags) (*live.Cluster, error) {
	config, err := flags.Config()
	if err != nil {
		return nil, err
	}
	return live.Connect(config)
}
