package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"

	"github.com/yurtgate/yurtgate/internal/judge"
	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/nodeops/journal"
	"github.com/yurtgate/yurtgate/internal/nodeops/yurtmanager"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/report"
)

type statusCommand struct {
	auditCommand
	format string
}

func newStatusCommand() *cobra.Command {
	var s statusCommand
	cmd := &cobra.Command{
		Use:   "status [-f PATH]... [POOL]",
		Short: "Show the pools at a glance, and who was refused what",
		Long: `Show each pool's type, nodes, findings and what is under way in it. With a
pool's name, list its members and their findings.

A node is "waiting on attributes" until OpenYurt has applied its pool's labels,
annotations and taints. "Converting" and "reverting" also stand for a command that
was interrupted. An unreadable journal or attribute record is a damaged annotation.

Without -f it reads the cluster, and also sums up who was refused what. For that,
give Gatekeeper's webhook pods --emit-admission-events=true, and yourself "list"
on events. Events are only a sample, so an empty list does not prove that deny
is safe:

  - The API server drops one an hour after its last repeat. For a longer history,
    collect the logs of Gatekeeper's --log-denies.
  - Requests with the same message share an event, which names only the first
    user. Such a count has a *. After many events, the user can be (unknown).
  - A request that reaches Gatekeeper through its own webhook and ours counts twice.
    One that only ours would send leaves no event in a trial.
  - The API server may ask again about an object that has just changed, and that counts too.
  - Dry runs count, except those of "yurtgate doctor".

Exit 0, whatever it shows; audit is the command that fails on findings. 2: it could not read the fleet.`,
		Example: `  yurtgate status
  yurtgate status store-berlin
  kubectl get nodepools,nodes -o yaml | yurtgate status -f - -o json`,
		Args: cobra.MaximumNArgs(1),
		RunE: s.files.around(s.run),
	}
	flags := cmd.Flags()
	flags.StringArrayVarP(&s.paths, "filename", "f", nil, "A file, a folder or - with one cluster's pools and nodes")
	flags.StringVarP(&s.format, "output", "o", "table", "Output format: table or json")
	s.files.addTo(cmd)
	s.files.addJudging(cmd)
	s.policy.addTo(cmd)
	s.cluster.AddTo(flags)
	cmd.MarkFlagsMutuallyExclusive("filename", "context")
	return cmd
}

func (s *statusCommand) run(cmd *cobra.Command, args []string) error {
	write := report.FleetWriters[s.format]
	if write == nil {
		return fmt.Errorf("unknown format %q: choose table or json", s.format)
	}
	if err := s.policy.read(cmd.Context(), &s.files); err != nil {
		return err
	}
	read := s.readCluster
	if len(s.paths) > 0 {
		read = s.readFiles
	}
	result, admission, err := read(cmd)
	if err = cmp.Or(err, s.files.finish()); err != nil {
		return err
	}
	audit := reportOn(cmd, result)
	fleet := &outcome.Fleet{Summary: audit.Summary, Findings: audit.Findings, Exempted: audit.Exempted, Admission: admission}
	if fleet.Pools, err = judge.Pools(result.Fleet, audit.Findings, operationOn); err != nil {
		return err
	}
	if len(fleet.Pools) == 0 {
		return errors.New("the input holds no NodePool and no Node")
	}
	if len(args) > 0 {
		if err := narrow(fleet, args[0]); err != nil {
			return err
		}
	}
	return write(cmd.OutOrStdout(), fleet, report.Options{Color: wantsColor(cmd)})
}

func (s *statusCommand) readFiles(cmd *cobra.Command) (result judge.Result, admission outcome.Admission, err error) {
	admission = outcome.Admission{Unread: "they come from a cluster, and not from files", Events: []outcome.AdmissionEvent{}}
	result, whole, err := s.auditFiles(cmd.Context())
	if err != nil {
		return result, admission, err
	}
	p, _, err := s.policy.forFiles()
	if err == nil {
		result.Fleet, err = judge.StateOf(whole).Fleet(p.PoolLabel)
	}
	return result, admission, err
}

func (s *statusCommand) readCluster(cmd *cobra.Command) (judge.Result, outcome.Admission, error) {
	progress := newProgress(cmd.ErrOrStderr())
	defer progress.clear()
	result, err := s.auditCluster(cmd.Context(), &s.cluster, progress)
	if err != nil {
		return result, outcome.Admission{}, err
	}
	result.Source.Cluster = s.cluster.Context()
	aimCommands(result.Findings, cmd.Flag("context").Value.String())

	events, err := s.readEvents(cmd.Context())
	admission := judge.SumEvents(events)
	if err != nil {
		admission.Unread = err.Error()
	}
	return result, admission, cmd.Context().Err()
}

func (s *statusCommand) readEvents(ctx context.Context) ([]corev1.Event, error) {
	cluster, err := connect(&s.cluster)
	if err != nil {
		return nil, err
	}
	return cluster.AdmissionEvents(ctx)
}

// narrow keeps what is about one pool and its members.
func narrow(fleet *outcome.Fleet, name string) error {
	i := slices.IndexFunc(fleet.Pools, func(pool outcome.Pool) bool { return pool.Name == name })
	if i < 0 || name == "" {
		return fmt.Errorf("there is no pool %q, and no node names it", name)
	}
	fleet.Only = name
	fleet.Pools = fleet.Pools[i : i+1]
	isElsewhere := func(f outcome.Finding) bool { return f.Pool != name }
	fleet.Findings = slices.DeleteFunc(fleet.Findings, isElsewhere)
	fleet.Exempted = slices.DeleteFunc(fleet.Exempted, isElsewhere)
	fleet.Admission.Events = slices.DeleteFunc(fleet.Admission.Events, func(e outcome.AdmissionEvent) bool {
		if e.Kind == names.NodeGroupKind.Kind {
			return !slices.ContainsFunc(fleet.Pools[0].Members, func(member outcome.Member) bool { return member.Name == e.Name })
		}
		return e.Kind != names.PoolKind || e.Name != name
	})
	return nil
}

// operationOn names a conversion or a revert that has not ended. It asks OpenYurt's condition first, and then our journal.
func operationOn(node *corev1.Node) string {
	switch round := yurtmanager.RoundOf(node); {
	case round.Running():
		return strings.ToLower(string(round))
	case round == yurtmanager.ConvertFailed:
		return "failed to convert"
	case round == yurtmanager.RevertFailed:
		return "failed to revert"
	}
	entry, err := journal.Read(node)
	if err != nil {
		return "with an unreadable journal"
	}
	if entry.Unfinished() {
		return strings.ToLower(string(entry.Phase))
	}
	return ""
}
