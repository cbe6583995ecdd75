// Package install puts the embedded manifests into a cluster, and takes them out again.
package install

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/compact"
)

// The enforcement levels. Each is an overlay in deploy/overlays.
const (
	DryRun = "dryrun"
	Warn   = "warn"
	Deny   = "deny"
)

// Levels lists the enforcement levels, mildest first.
var Levels = []string{DryRun, Warn, Deny}

// MutatingPolicyVersions lists the versions of MutatingAdmissionPolicy, newest first.
var MutatingPolicyVersions = []string{"v1", "v1beta1"}

// Where a stock Gatekeeper serves its webhook.
const (
	DefaultGatekeeperNamespace = "gatekeeper-system"
	DefaultGatekeeperService   = "gatekeeper-webhook-service"
)

// Options choose an overlay and adjust it. An empty field keeps the overlay's value.
type Options struct {
	Enforcement string
	// Compact chooses one constraint for each action over one for each rule.
	Compact bool
	// Rules are the optional rules to turn on. Install adds those that are on already.
	Rules          []string
	Image          string
	PoolLabel      string
	EdgeLabel      string
	MutatingPolicy bool
	// MutatingPolicyVersion is by default the newest that the cluster serves, and for Render v1beta1.
	MutatingPolicyVersion string

	GatekeeperNamespace string
	GatekeeperService   string
	// GatekeeperURL replaces the service, for a Gatekeeper outside the cluster.
	GatekeeperURL string
	// GatekeeperWebhooks names Gatekeeper's ValidatingWebhookConfiguration.
	GatekeeperWebhooks string
}

func (o Options) withDefaults() Options {
	o.PoolLabel = cmp.Or(o.PoolLabel, names.PoolLabel)
	o.EdgeLabel = cmp.Or(o.EdgeLabel, names.EdgeWorkerLabel)
	o.GatekeeperNamespace = cmp.Or(o.GatekeeperNamespace, DefaultGatekeeperNamespace)
	o.GatekeeperService = cmp.Or(o.GatekeeperService, DefaultGatekeeperService)
	o.GatekeeperWebhooks = cmp.Or(o.GatekeeperWebhooks, names.GatekeeperWebhooks)
	return o
}

func (o Options) gatekeeperService() types.NamespacedName {
	return types.NamespacedName{Namespace: o.GatekeeperNamespace, Name: o.GatekeeperService}
}

func (o Options) overlay() string {
	if o.Compact {
		return "compact-" + o.Enforcement
	}
	return o.Enforcement
}

// optionalRules is the folder of the components for this form.
func (o Options) optionalRules() string {
	if o.Compact {
		return compact.OptionalRules
	}
	return policy.OptionalRules
}

func (o Options) validate() error {
	if !slices.Contains(Levels, o.Enforcement) {
		return fmt.Errorf("--enforcement %q: use one of %s", o.Enforcement, strings.Join(Levels, ", "))
	}
	if o.MutatingPolicy && o.Enforcement != Deny {
		return errors.New("--mutating-policy needs --enforcement deny: a trial would never remove the finalizer that the policy sets")
	}
	if v := o.MutatingPolicyVersion; v != "" && (!o.MutatingPolicy || !slices.Contains(MutatingPolicyVersions, v)) {
		return fmt.Errorf("--mutating-policy-version %q: use %s, with --mutating-policy", v, strings.Join(MutatingPolicyVersions, " or "))
	}
	if address, err := url.Parse(o.GatekeeperURL); o.GatekeeperURL != "" && (err != nil || address.Scheme != "https" || address.Host == "") {
		return fmt.Errorf("--gatekeeper-url %q: use the form https://host:port/v1/admit", o.GatekeeperURL)
	}
	return errors.Join(
		check("--pool-label", o.PoolLabel, validation.IsQualifiedName),
		check("--edge-label", o.EdgeLabel, validation.IsQualifiedName),
		check("--gatekeeper-namespace", o.GatekeeperNamespace, validation.IsDNS1123Label),
		check("--gatekeeper-service", o.GatekeeperService, validation.IsDNS1123Label),
	)
}

func check(flag, value string, validate func(string) []string) error {
	if problems := validate(value); len(problems) > 0 {
		return fmt.Errorf("%s %q: %s", flag, value, problems[0])
	}
	return nil
}
