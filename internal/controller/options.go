package controller

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/yurtgate/yurtgate/internal/controller/jobs"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// Options are the flags of yurtgate-sync.
type Options struct {
	Jobs               []string
	PoolLabel          string
	YurthubNamespace   string
	GatekeeperWebhooks string

	SettleTime    time.Duration
	GuardDelay    time.Duration
	NudgeInterval time.Duration

	LeaderElect    bool
	HealthAddress  string
	MetricsAddress string
}

// AddTo registers the flags.
func (o *Options) AddTo(flags *pflag.FlagSet) {
	flags.StringSliceVar(&o.Jobs, jobs.Flag, nil, "Jobs to run, of "+strings.Join(jobs.All, ", ")+"; adds up when repeated")
	flags.StringVar(&o.PoolLabel, "pool-label", names.PoolLabel, "Label that puts a node in a pool")
	flags.StringVar(&o.YurthubNamespace, "yurthub-namespace", "kube-system",
		"Namespace of yurthub's mirror pods; the Role yurtgate-sync-yurthub and its binding must be there too")
	flags.StringVar(&o.GatekeeperWebhooks, "gatekeeper-webhook-configuration", names.GatekeeperWebhooks,
		"ValidatingWebhookConfiguration to copy the CA bundle from")
	flags.DurationVar(&o.SettleTime, "settle-time", 35*time.Second,
		"How long a deleted pool waits for joins in flight; must outlast the admission of a Node")
	flags.DurationVar(&o.GuardDelay, "guard-delay", 4*time.Second,
		"How long a pool stays unchanged, with the finalizer, before it may be deleted; must outlast the webhook's timeout")
	flags.DurationVar(&o.NudgeInterval, "nudge-interval", 30*time.Second,
		"How often to touch one node of a pool that OpenYurt is late to propagate")
	flags.BoolVar(&o.LeaderElect, "leader-elect", true, "Work only while holding the lease")
	flags.StringVar(&o.HealthAddress, "health-address", ":8081", "Address of /healthz and /readyz, or 0 for none")
	flags.StringVar(&o.MetricsAddress, "metrics-address", ":8080", "Address of /metrics, or 0 for none")
}

// Validate names the first flag that cannot work.
func (o *Options) Validate() error {
	if len(o.Jobs) == 0 {
		return fmt.Errorf("--jobs: name at least one of %s", strings.Join(jobs.All, ", "))
	}
	for _, job := range o.Jobs {
		if !slices.Contains(jobs.All, job) {
			return fmt.Errorf("--jobs: %q is not one of %s", job, strings.Join(jobs.All, ", "))
		}
		if (job == jobs.Finalizer || job == jobs.Yurthub) && !o.runs(jobs.Records) {
			return fmt.Errorf("--jobs: %s needs %s", job, jobs.Records)
		}
	}
	if problems := validation.IsQualifiedName(o.PoolLabel); len(problems) > 0 {
		return fmt.Errorf("--pool-label: %q is not a valid label key: %s", o.PoolLabel, problems[0])
	}
	if min(o.SettleTime, o.GuardDelay, o.NudgeInterval) <= 0 {
		return errors.New("--settle-time, --guard-delay and --nudge-interval must be above zero")
	}
	return nil
}

func (o *Options) runs(job string) bool { return slices.Contains(o.Jobs, job) }
