package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/input"
	"github.com/yurtgate/yurtgate/internal/source/live"
)

// Gatekeeper's packages log through controller-runtime, which prints a stack trace if no logger is ever set.
func init() {
	log.SetLogger(logr.Discard())
}

// policyFlags choose the rules that audit and check judge by.
type policyFlags struct {
	paths    []string
	embedded bool
	options  pack.Options
	// gaps are what of the policy could not be read.
	gaps []input.Gap
}

func (f *policyFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.paths, "policy", nil,
		"Add the templates, constraints, ExpansionTemplates and Config at this path, replacing those of the same kind and name")
	flags.BoolVar(&f.options.NoDefaults, "no-defaults", false, "Judge by the constraints of --policy alone")
	flags.BoolVar(&f.embedded, "embedded", false, "In a cluster, judge by the embedded pack and not by the constraints installed there")
	flags.StringVar(&f.options.EdgeLabel, "edge-label", "", "The label that marks an edge worker (default: what the constraints say)")
	flags.StringVar(&f.options.PoolLabel, "pool-label", "", "The label that names a node's pool (default: what the constraints say)")
}

// read takes in the --policy paths, once for all clusters.
func (f *policyFlags) read(ctx context.Context, files *fileReader) error {
	for _, path := range f.paths {
		objects, gaps, err := files.readPolicy(ctx, path)
		f.gaps = append(f.gaps, gaps...)
		if err != nil {
			return err
		}
		if len(objects) == 0 {
			return fmt.Errorf("--policy %s holds no ConstraintTemplate and no constraint", path)
		}
		f.options.Policy = append(f.options.Policy, objects...)
	}
	return nil
}

// forFiles returns the pack for a run without a cluster, and says what it is made of.
func (f *policyFlags) forFiles() (*pack.Pack, []string, error) {
	return f.load(nil)
}

// forCluster prefers what is installed there. Before an install, the embedded pack shows what it would find.
func (f *policyFlags) forCluster(ctx context.Context, cluster *live.Cluster) (*pack.Pack, []string, error) {
	if f.embedded || f.options.NoDefaults {
		return f.load(nil)
	}
	installed, err := pack.Installed(ctx, cluster)
	if err != nil {
		return nil, nil, fmt.Errorf("%w (--embedded judges without the installed constraints)", err)
	}
	return f.load(installed)
}

// forWebhook is forCluster with Gatekeeper's settings added.
// It skips them if all constraints are about pools and nodes, on which no setting has an effect.
func (f *policyFlags) forWebhook(ctx context.Context, cluster *live.Cluster) (*pack.Pack, []string, error) {
	p, origin, err := f.forCluster(ctx, cluster)
	coversOtherKinds := func(c *pack.Constraint) bool { return !c.CoversOnly(names.NodeGroupKind.Kind, names.PoolKind) }
	if err != nil || !slices.ContainsFunc(p.Constraints, coversOtherKinds) {
		return p, origin, err
	}
	settings, err := pack.InstalledSettings(ctx, cluster)
	if apierrors.IsForbidden(err) {
		f.gaps = append(f.gaps, input.Gap{Subject: "the cluster's ExpansionTemplates, mutators and Config", Needs: "the right to list them"})
		return p, origin, nil
	} else if err != nil {
		return nil, nil, err
	}
	p, err = p.Under(settings)
	return p, origin, err
}

func (f *policyFlags) load(installed []input.Object) (*pack.Pack, []string, error) {
	options := f.options
	options.Installed = installed
	var origin []string
	if installed != nil {
		origin = []string{"installed"}
	} else if !options.NoDefaults {
		origin = []string{"embedded"}
	}
	p, err := pack.Load(options)
	return p, append(origin, f.paths...), err
}
