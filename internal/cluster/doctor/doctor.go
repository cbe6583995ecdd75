// Package doctor proves that an install enforces, or names what keeps it from doing so. It changes nothing.
package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/client-go/rest"

	"github.com/yurtgate/yurtgate/internal/policy/pack"
)

// Status is how a check ended.
type Status string

// The statuses. Only Pass is proof.
const (
	Pass Status = "pass"
	Fail Status = "fail"
	// Inconclusive means that the check could show nothing either way.
	Inconclusive Status = "inconclusive"
	// Trial means that the rules behind the check are set to dryrun or warn.
	Trial Status = "trial"
	// Warning names a risk that does not keep the rules from being enforced now.
	Warning Status = "warning"
)

// Result is the outcome of one check.
type Result struct {
	Check  string `json:"check"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
	// Weakened is set by the check of the default rules.
	Weakened []Weakness `json:"-"`
}

// Options say where to look, and how long.
type Options struct {
	// GatekeeperWebhooks names Gatekeeper's ValidatingWebhookConfiguration.
	GatekeeperWebhooks string
	// Settle is how long a failure may last before it counts: records and statuses lag on a healthy cluster too.
	Settle time.Duration
	// Policy, unless nil, is what the cluster must have.
	Policy *pack.Pack
}

const (
	fixInstall = "Run yurtgate install, or sync the manifests again."
	fixAbove   = "Fix the failures above. If there are none, see whether the constraint's match or exemptions leave out this object or you."
	retryEvery = time.Second

	defaultsCheck = "defaults"
)

type check struct {
	name string
	run  func(context.Context, *installation) Result
}

var standardChecks = []check{
	{"templates", checkTemplates},
	{"constraints", checkConstraints},
	{defaultsCheck, checkDefaults},
	{"webhooks", checkWebhooks},
	{"break-glass", checkBreakGlass},
	{"ca-bundle", checkCABundle},
	{"placement", checkPlacement},
	{"syncset", checkSyncSet},
	{"lease", checkLease},
	{"jobs", checkJobs},
	{"pool-label", checkPoolLabel},
	{"records", checkRecords},
	{"relabel", probeRelabel},
	{"relabel-status", probeRelabelThroughStatus},
	{"delete-pool", probeDeletion},
}

// Examine runs every check. An error means that the cluster could not be read.
func Examine(ctx context.Context, config *rest.Config, options Options) ([]Result, error) {
	checks := slices.Clone(standardChecks)
	if options.Policy != nil {
		checks = append(checks, check{"policy", checkPolicy})
	}
	results := make([]Result, len(checks))
	for deadline := time.Now().Add(options.Settle); ; {
		found, err := read(ctx, config, options)
		if err != nil {
			return nil, err
		}
		failed := false
		for i, check := range checks {
			// What has passed stays so, but the default rules must be told of as they are at the end.
			if results[i].Status == "" || results[i].Status == Fail || check.name == defaultsCheck {
				results[i] = check.run(ctx, found)
				results[i].Check = check.name
			}
			failed = failed || results[i].Status == Fail
		}
		if !failed || time.Now().After(deadline) {
			return results, ctx.Err()
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(retryEvery):
		}
	}
}

func passed(format string, args ...any) Result {
	return Result{Status: Pass, Detail: fmt.Sprintf(format, args...)}
}

func failed(detail, fix string) Result {
	return Result{Status: Fail, Detail: detail, Fix: fix}
}

// some joins the first few of many faults.
func some(faults []string) string {
	const shown = 5
	if len(faults) > shown {
		return fmt.Sprintf("%s; and %d more", strings.Join(faults[:shown], "; "), len(faults)-shown)
	}
	return strings.Join(faults, "; ")
}
