package doctor

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"k8s.io/utils/ptr"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/controller/jobs"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/engine"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
)

const fixController = "See why it does not work: kubectl -n " + names.Namespace + " logs deployment/" + names.Controller

func checkLease(_ context.Context, in *installation) Result {
	lease := in.lease.Spec
	holder := ptr.Deref(lease.HolderIdentity, "")
	switch {
	case in.controller.Name == "":
		return failed("the Deployment "+names.Controller+" is missing", fixInstall)
	case holder == "" || lease.RenewTime == nil:
		return failed("no replica of "+names.Controller+" holds the lease", fixController)
	}
	age := time.Since(lease.RenewTime.Time)
	if age > time.Duration(ptr.Deref(lease.LeaseDurationSeconds, 0))*time.Second {
		return failed(fmt.Sprintf("%s last renewed the lease %s ago, by this machine's clock", holder, age.Round(time.Second)), fixController)
	}
	return passed("held by %s", holder)
}

func checkJobs(_ context.Context, in *installation) Result {
	running := jobs.Of(&in.controller)
	var faults []string
	for _, constraint := range in.pack.Constraints {
		for _, job := range jobsNeededBy(constraint) {
			if !slices.Contains(running, job) {
				faults = append(faults, fmt.Sprintf("the rule %s is on, but the job %s is off", constraint.GetName(), job))
			}
		}
	}
	if len(faults) > 0 {
		return failed(some(faults), "Include that job's component from deploy/components, which also grants its RBAC, or set the rule to dryrun.")
	}
	// A rule that has no constraint at all leaves its job unguarded too.
	for _, template := range in.pack.Templates {
		needs := template.Needs
		isGuard := func(c *pack.Constraint) bool { return c.Template == template && denies(c) }
		if needs.UnguardedJob != "" && slices.Contains(running, needs.JobToDeny) && !slices.ContainsFunc(in.pack.Constraints, isGuard) {
			faults = append(faults, fmt.Sprintf("the job %s is on, but %s does not deny, so %s", needs.JobToDeny, template.Rule, needs.UnguardedJob))
		}
	}
	if len(faults) > 0 {
		return failed(some(faults), "Set the rule to deny, or turn the job off by leaving its component out.")
	}
	return passed("every rule has the jobs that it needs")
}

func jobsNeededBy(c *pack.Constraint) (needed []string) {
	if c.Template.Annotations[policy.SyncDataAnnotation] != "" {
		needed = append(needed, jobs.Records)
	}
	if job := c.Template.Needs.JobToAudit; job != "" && c.ActionAt(engine.Audit) != "" {
		needed = append(needed, job)
	}
	if job := c.Template.Needs.JobToDeny; job != "" && denies(c) {
		needed = append(needed, job)
	}
	return needed
}

func checkPoolLabel(_ context.Context, in *installation) Result {
	label := in.pack.PoolLabel
	var others []string
	for _, container := range in.controller.Spec.Template.Spec.Containers {
		for _, arg := range container.Args {
			if value, ok := strings.CutPrefix(arg, "--pool-label="); ok && value != label {
				others = append(others, "the controller reads "+value)
			}
		}
	}
	for _, c := range in.pack.Constraints {
		if c.Template.Takes("poolLabel") && cmp.Or(c.PoolLabel(), names.PoolLabel) != label {
			others = append(others, "the constraint "+c.GetName()+" sets no poolLabel")
		}
	}
	for _, webhook := range in.webhooks.Webhooks {
		for _, condition := range webhook.MatchConditions {
			if condition.Name == "pool-keys" && !strings.Contains(condition.Expression, "'"+label+"'") {
				others = append(others, "the webhook "+webhook.Name+" watches another")
			}
			// A change of role is sent by this webhook alone, since Gatekeeper's own sees every other write.
			if condition.Name == "pool-keys" && webhook.Name == "node-status.yurtgate.io" &&
				!strings.Contains(condition.Expression, "'"+in.edgeLabel()+"'") {
				others = append(others, "the webhook "+webhook.Name+" does not watch "+in.edgeLabel())
			}
		}
	}
	if len(others) > 0 {
		return failed(fmt.Sprintf("the constraints read %s, but %s", label, some(others)),
			"Set the labels in one place: yurtgate install --pool-label and --edge-label, or the overlay custom-labels.")
	}
	return passed("all parts read %s", label)
}

func checkRecords(_ context.Context, in *installation) Result {
	truth := in.state.Records()
	var faults []string
	for _, want := range truth {
		have, ok := in.state.Published(want.Name)
		switch {
		case !ok:
			faults = append(faults, "pool "+want.Name+" has no record")
		case have.Count != want.Spec.Count:
			faults = append(faults, fmt.Sprintf("the record of %s counts %d nodes, the cluster %d", want.Name, have.Count, want.Spec.Count))
		case !have.CountOnly && !maps.EqualFunc(have.Members, want.Spec.Members, func(a, b v1alpha1.Member) bool { return a.UID == b.UID }):
			faults = append(faults, "the record of "+want.Name+" lists other nodes than the cluster has")
		case !reflect.DeepEqual(have.Pool, want.Spec.Pool):
			faults = append(faults, "the record of "+want.Name+" has outdated facts of the pool")
		}
	}
	if len(faults) > 0 {
		return failed(some(faults), fixController)
	}
	return passed("all %d match the live pools and nodes", len(truth))
}
