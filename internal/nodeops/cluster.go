// Package nodeops releases, moves, converts and reverts nodes the way that the rules and OpenYurt allow.
//
// Each operation first plans a Task per node, from what the cluster shows and without changing it.
// So a run that was interrupted is simply planned again, and only what is left remains.
package nodeops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/kubernetes"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/nodeops/evict"
	"github.com/yurtgate/yurtgate/internal/nodeops/openyurt"
	"github.com/yurtgate/yurtgate/internal/nodeops/servant"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/poolapi"
)

const requestTimeout = time.Minute

// Options hold for every operation. Connect finds out the strings that are left empty.
type Options struct {
	PoolLabel         string
	EdgeLabel         string
	OpenYurtVersion   string
	OpenYurtNamespace string
	ServantImage      string
	// Timeout is the time that each node gets.
	Timeout time.Duration
	Drain   evict.Options
	// AllowControlPlane lets a release, a convert or a revert change control-plane nodes.
	AllowControlPlane bool
}

// Cluster plans operations on one cluster.
type Cluster struct {
	OpenYurt openyurt.Installation

	config      *rest.Config
	client      client.Client
	evictor     evict.Evictor
	servant     servant.Runner
	poolLabel   string
	edgeLabel   string
	poolVersion string

	allowControlPlane bool
}

// Connect learns what the cluster runs.
func Connect(ctx context.Context, config *rest.Config, options Options) (c *Cluster, err error) {
	c = &Cluster{config: rest.CopyConfig(config), evictor: evict.Evictor{Options: options.Drain}, allowControlPlane: options.AllowControlPlane}
	if err := c.dial(); err != nil {
		return nil, err
	}
	if c.poolVersion, err = poolapi.StoredVersion(ctx, c.client); err != nil {
		return nil, err
	}
	if c.poolVersion == "" {
		return nil, errors.New("the cluster has no NodePool API: install OpenYurt first")
	}
	if c.poolLabel, err = c.chooseLabel(ctx, "pool", options.PoolLabel, names.PoolLabel); err != nil {
		return nil, err
	}
	if c.edgeLabel, err = c.chooseLabel(ctx, "edge", options.EdgeLabel, names.EdgeWorkerLabel); err != nil {
		return nil, err
	}
	if c.OpenYurt, err = openyurt.Detect(ctx, c.client, options.OpenYurtVersion, options.OpenYurtNamespace, c.poolVersion); err != nil {
		return nil, err
	}
	c.servant = servant.Runner{Client: c.client, Limit: options.Timeout}
	c.servant.Image, err = servant.ChooseImage(c.OpenYurt, options.ServantImage)
	return c, err
}

func (c *Cluster) dial() (err error) {
	c.config.Timeout = cmp.Or(c.config.Timeout, requestTimeout)
	c.config.WarningHandlerWithContext = rest.NoWarnings{}
	scheme := runtime.NewScheme()
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return err
	}
	if c.client, err = client.New(c.config, client.Options{Scheme: scheme}); err != nil {
		return err
	}
	c.evictor.Client, err = kubernetes.NewForConfig(c.config)
	return err
}

// chooseLabel returns the override, else the pool or edge label that the installed rules read, else OpenYurt's.
func (c *Cluster) chooseLabel(ctx context.Context, which, override, usual string) (string, error) {
	if override != "" {
		if faults := validation.IsQualifiedName(override); len(faults) > 0 {
			return "", fmt.Errorf("--%s-label %q is no label key: %s", which, override, faults[0])
		}
		return override, nil
	}
	var constraint unstructured.Unstructured
	constraint.SetAPIVersion("constraints.gatekeeper.sh/v1beta1")
	constraint.SetKind("YurtgateNodePoolFixed")
	if err := c.client.Get(ctx, client.ObjectKey{Name: "node-pool-fixed"}, &constraint); err != nil && !isAbsent(err) {
		return "", fmt.Errorf("read the %s label, or pass --%[1]s-label: %[2]w", which, err)
	}
	label, _, err := unstructured.NestedString(constraint.Object, "spec", "parameters", which+"Label")
	return cmp.Or(label, usual), err
}

// isAbsent is true if the object does not exist, or not even its kind.
func isAbsent(err error) bool { return apierrors.IsNotFound(err) || meta.IsNoMatchError(err) }

// isEdgeWorker reads the role as OpenYurt does.
func (c *Cluster) isEdgeWorker(node *corev1.Node) bool { return node.Labels[c.edgeLabel] == "true" }
