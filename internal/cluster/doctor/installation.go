package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	syncsetv1alpha1 "github.com/open-policy-agent/gatekeeper/v3/apis/syncset/v1alpha1"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/cluster/podstatus"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/snapshot"
	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/engine"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/input"
	"github.com/yurtgate/yurtgate/internal/source/kube"
	"github.com/yurtgate/yurtgate/internal/source/live"
)

// installation is one reading of a cluster. An object that does not exist has no name.
type installation struct {
	// dryRun cannot store anything.
	dryRun client.Client
	user   authenticationv1.UserInfo

	policy []input.Object
	// all is empty if yurtgate has no constraints there, or if packFault says why they cannot be used. pack has only ours.
	all, pack *pack.Pack
	packFault error
	// wanted is Options.Policy.
	wanted  *pack.Pack
	state   *snapshot.Snapshot
	reports podstatus.Reports

	webhooks, gatekeeperWebhooks admissionv1.ValidatingWebhookConfiguration
	syncSets                     syncsetv1alpha1.SyncSetList
	controller                   appsv1.Deployment
	lease                        coordinationv1.Lease
}

func read(ctx context.Context, config *rest.Config, options Options) (*installation, error) {
	cluster, err := live.Connect(config)
	if err != nil {
		return nil, err
	}
	in := &installation{wanted: options.Policy}
	if err := in.readPolicy(ctx, cluster); err != nil {
		return nil, err
	}
	if in.user, err = cluster.Self(ctx); err != nil {
		return nil, err
	}
	state, err := snapshot.Read(ctx, cluster, snapshot.Scope{OmitNodeImages: true})
	if err != nil {
		return nil, err
	}
	if in.state, err = snapshot.New(in.pack.PoolLabel, state.Objects, state.Listed...); err != nil {
		return nil, err
	}
	return in, in.readParts(ctx, config, options)
}

func (in *installation) readPolicy(ctx context.Context, cluster *live.Cluster) (err error) {
	in.all = &pack.Pack{PoolLabel: names.PoolLabel}
	in.pack = in.all
	in.policy, err = pack.Installed(ctx, cluster)
	if in.policy == nil {
		return err
	}
	loaded, fault := pack.Load(pack.Options{Installed: in.policy})
	if fault != nil {
		in.packFault = fault
		return nil //nolint:nilerr // The checks report it.
	}
	in.all = loaded
	in.pack = loaded.Without(func(c *pack.Constraint) bool { return !c.Template.IsOurs() })
	return nil
}

func (in *installation) readParts(ctx context.Context, config *rest.Config, options Options) error {
	types := runtime.NewScheme()
	if err := (&runtime.SchemeBuilder{scheme.AddToScheme, syncsetv1alpha1.AddToScheme}).AddToScheme(types); err != nil {
		return err
	}
	config = rest.CopyConfig(config)
	config.WarningHandler = rest.NoWarnings{}
	reader, err := client.New(config, client.Options{Scheme: types})
	if err != nil {
		return err
	}
	in.dryRun = client.NewDryRunClient(reader)

	controller := client.ObjectKey{Namespace: names.Namespace, Name: names.Controller}
	for _, err := range []error{
		reader.Get(ctx, client.ObjectKey{Name: names.Webhooks}, &in.webhooks),
		reader.Get(ctx, client.ObjectKey{Name: options.GatekeeperWebhooks}, &in.gatekeeperWebhooks),
		reader.Get(ctx, controller, &in.controller),
		reader.Get(ctx, controller, &in.lease),
		reader.List(ctx, &in.syncSets),
	} {
		if err != nil && !kube.IsAbsent(err) {
			return fmt.Errorf("reading the install: %w", err)
		}
	}
	in.reports, err = podstatus.Read(ctx, reader)
	return err
}

// refusing returns the installed rules that must refuse one of the probes.
func (in *installation) refusing(request string) *pack.Pack {
	return in.pack.Without(func(c *pack.Constraint) bool { return c.Template.Needs.Refuses != request })
}

func denies(c *pack.Constraint) bool {
	return c.ActionAt(engine.Admission) == policy.Deny
}

// isTrial reports whether the rules that need our webhooks are installed, and none of them denies.
func (in *installation) isTrial() bool {
	guards := slices.Concat(in.refusing(relabel).Constraints, in.refusing(deletePool).Constraints)
	return len(guards) > 0 && !slices.ContainsFunc(guards, denies)
}

func (in *installation) edgeLabel() string {
	return cmp.Or(in.pack.EdgeLabel, names.EdgeWorkerLabel)
}
