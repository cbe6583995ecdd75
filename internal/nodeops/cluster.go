// Package nodeops releases, moves, converts and reverts nodes the way that the rules and OpenYurt allow.
//
// Each operation first plans a Task per node, from what the cluster shows and without changing it.
// So a run that was interrupted is simply planned again, and only what is left remains.
package nodeops

import (
	"cmp"
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/nodeops/servant"
	"github.com/yurtgate/yurtgate/internal/nodeops/yurtmanager"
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
	Drain   DrainOptions
	// AllowControlPlane lets a release, a convert or a revert change control-plane nodes.
	AllowControlPlane bool
}

// Cluster plans operations on one cluster.
type Cluster struct {
	OpenYurt yurtmanager.Installation

	config      *rest.Config
	client      client.Client
	evictor     evictor
	servant     servant.Runner
	poolLabel   string
	edgeLabel   string
	poolVersion string

	allowControlPlane bool
}

// Connect learns what the cluster runs.
func Connect(ctx context.Context, config *rest.Config, options Options) (c *Cluster, err error) {
	c = &Cluster{config: rest.CopyConfig(config), evictor: evictor{options: options.Drain}, allowControlPlane: options.AllowControlPlane}
	c.poolLabel = cmp.Or(options.PoolLabel, names.PoolLabel)
	c.edgeLabel = cmp.Or(options.EdgeLabel, names.EdgeWorkerLabel)
	if err := c.dial(); err != nil {
		return nil, err
	}
	if c.poolVersion, err = poolapi.StoredVersion(ctx, c.client); err != nil {
		return nil, err
	}
	if c.poolVersion == "" {
		return nil, errors.New("the cluster has no NodePool API: install OpenYurt first")
	}
	if c.OpenYurt, err = yurtmanager.Detect(ctx, c.client, options.OpenYurtVersion, options.OpenYurtNamespace, c.poolVersion); err != nil {
		return nil, err
	}
	c.servant = servant.Runner{Client: c.client, Witness: &servant.Witness{Core: c.evictor.client.CoreV1()}, Limit: options.Timeout}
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
	c.evictor.client, err = kubernetes.NewForConfig(c.config)
	return err
}

// isEdgeWorker reads the role as OpenYurt does.
func (c *Cluster) isEdgeWorker(node *corev1.Node) bool { return node.Labels[c.edgeLabel] == "true" }
