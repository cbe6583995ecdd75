package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/source/deploy"
	"github.com/yurtgate/yurtgate/internal/source/input"
	"github.com/yurtgate/yurtgate/internal/source/live"
)

// knownCluster is what the deployers' model may ask of --state or --live.
type knownCluster interface {
	deploy.Cluster
	// kubeVersion is "" if nothing tells it.
	kubeVersion() string
}

// exports are a cluster as its files tell it.
type exports struct {
	objects []input.Object
	byID    map[input.ID]input.Object
}

func newExports(contents input.Contents) knownCluster {
	e := exports{objects: contents.Objects, byID: map[input.ID]input.Object{}}
	for _, object := range e.objects {
		e.byID[object.ID()] = object
	}
	return e
}

func (e exports) Get(_ context.Context, id input.ID) (input.Object, bool) {
	object, ok := e.byID[id]
	return object, ok
}

func (e exports) List(_ context.Context, kind schema.GroupKind) []input.Object {
	return input.Kinds{kind}.Only(e.objects)
}

// kubeVersion is the newest kubelet's: none may be newer than the API server.
func (e exports) kubeVersion() string {
	var newest *version.Version
	for _, object := range (input.Kinds{names.NodeGroupKind}).Only(e.objects) {
		var node struct {
			Status struct {
				NodeInfo struct{ KubeletVersion string }
			}
		}
		_ = json.Unmarshal(object.JSON, &node) // A node of another shape tells nothing.
		if v, err := version.ParseGeneric(node.Status.NodeInfo.KubeletVersion); err == nil && (newest == nil || newest.LessThan(v)) {
			newest = v
		}
	}
	return plainVersion(newest)
}

// plainVersion leaves out a vendor's suffix, which a chart's kubeVersion would take for a pre-release.
func plainVersion(v *version.Version) string {
	if v == nil {
		return ""
	}
	return fmt.Sprintf("v%d.%d.%d", v.Major(), v.Minor(), v.Patch())
}

// liveCluster lists the pools, and reads any other object once and by its name.
// It drops errors, which are reported when the state is read.
type liveCluster struct {
	*live.Cluster
	mutex sync.Mutex
	pools knownCluster
	read  map[input.ID]*input.Object
}

func newLiveCluster(cluster *live.Cluster) knownCluster {
	return &liveCluster{Cluster: cluster, read: map[input.ID]*input.Object{}}
}

func (c *liveCluster) Get(ctx context.Context, id input.ID) (input.Object, bool) {
	if id.GroupKind == names.PoolGroupKind {
		return c.listPools(ctx).Get(ctx, id)
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if _, isRead := c.read[id]; !isRead {
		c.read[id] = nil
		if object, err := c.Cluster.Get(ctx, id); err == nil {
			c.read[id] = &object
		}
	}
	if c.read[id] == nil {
		return input.Object{}, false
	}
	return *c.read[id], true
}

func (c *liveCluster) List(ctx context.Context, kind schema.GroupKind) []input.Object {
	if kind != names.PoolGroupKind {
		return nil
	}
	return c.listPools(ctx).List(ctx, kind)
}

func (c *liveCluster) listPools(ctx context.Context) knownCluster {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.pools == nil {
		served, _ := c.PreferredVersion(names.PoolGroupKind)
		pools, _ := c.ListKind(ctx, names.PoolGroupKind.WithVersion(served))
		c.pools = newExports(input.Contents{Objects: pools})
	}
	return c.pools
}

func (c *liveCluster) kubeVersion() string {
	text, _ := c.Version()
	v, _ := version.ParseGeneric(text)
	return plainVersion(v)
}
