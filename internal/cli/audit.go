package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/yurtgate/yurtgate/internal/judge"
	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/snapshot"
	"github.com/yurtgate/yurtgate/internal/source/input"
	"github.com/yurtgate/yurtgate/internal/source/kube"
	"github.com/yurtgate/yurtgate/internal/source/live"
)

type auditCommand struct {
	files, state, contexts []string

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

With -f it reads files, folders or standard input (-). Without, it reads the
cluster, and judges by the constraints installed there.

Exit 0: nothing at or above --fail-on. 1: findings. 2: it could not judge.`,
		Example: `  yurtgate audit
  kubectl get nodepools,nodes -o yaml | yurtgate audit -f -
  yurtgate audit --context eu --context us --baseline last-week.json -o html > audit.html`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.run(cmd) },
	}
	flags := cmd.Flags()
	flags.StringArrayVarP(&a.files, "filename", "f", nil, "A file, a folder or - to audit in place of a cluster")
	flags.StringArrayVar(&a.state, "state", nil, "With -f: more of the cluster's objects, known to the rules but not judged")
	flags.StringArrayVar(&a.contexts, "context", nil, "A kubeconfig context to audit; repeat it for one report of several clusters")
	a.policy.addTo(cmd)
	a.output.addTo(cmd)
	a.cluster.AddTo(flags)
	cmd.MarkFlagsMutuallyExclusive("filename", "context")
	return cmd
}

func (a *auditCommand) run(cmd *cobra.Command) error {
	files := newFileReader(cmd)
	if err := errors.Join(a.output.parse(), a.policy.read(files)); err != nil {
		return err
	}
	if len(a.files) == 0 {
		return a.auditClusters(cmd)
	}
	result, err := a.auditFiles(cmd.Context(), files)
	if err != nil {
		return err
	}
	return a.output.print(cmd, result)
}

func (a *auditCommand) auditFiles(ctx context.Context, files *fileReader) (result judge.Result, err error) {
	p, origin, err := a.policy.forFiles()
	if err != nil {
		return result, err
	}
	files.OmitNodeImages = p.AllShipped()
	subjects, err := files.readStored(a.files)
	if err != nil {
		return result, err
	}
	others, err := files.readStored(a.state)
	if err != nil {
		return result, err
	}
	state, err := snapshot.New(p.PoolLabel, slices.Concat(others, subjects))
	if err != nil {
		return result, err
	}
	result, err = judge.Audit(ctx, p, subjects, state, nil)
	result.Source.Inputs, result.Source.Policy = displayPaths(a.files, a.state), origin
	return result, err
}

func (a *auditCommand) auditClusters(cmd *cobra.Command) error {
	if len(a.state) > 0 {
		return errors.New("--state goes with -f: to audit a snapshot, pass it with -f")
	}
	contexts := slices.Compact(slices.Sorted(slices.Values(a.contexts)))
	if len(contexts) == 0 {
		contexts = []string{""}
	}
	status := newProgress(cmd.ErrOrStderr())
	var results []judge.Result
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
		results = append(results, result)
	}
	return a.output.print(cmd, results...)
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
	p, gaps := judge.ForPoolsAndNodes(p)
	read, err := snapshot.Read(ctx, cluster, snapshot.Scope{Pods: true, OmitNodeImages: p.AllShipped()})
	if err != nil {
		return result, err
	}
	state, err := snapshot.New(p.PoolLabel, read.Objects, read.Listed...)
	if err != nil {
		return result, err
	}
	subjects := slices.DeleteFunc(read.Objects, func(object input.Object) bool {
		return object.ID().GroupKind != names.NodeGroupKind && object.ID().GroupKind != names.PoolGroupKind
	})
	var judged atomic.Int64
	result, err = judge.Audit(ctx, p, subjects, state, func() {
		status.show(name, fmt.Sprintf("judged %d of %d objects", judged.Add(1), len(subjects)))
	})
	result.Source.Policy, result.Source.NotEvaluated = origin, append(result.Source.NotEvaluated, gaps...)
	return result, err
}

func connect(flags *kube.Flags) (*live.Cluster, error) {
	config, err := flags.Config()
	if err != nil {
		return nil, err
	}
	return live.Connect(config)
}
