package nodeops

import (
	"context"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/nodeops/yurtmanager"
	"github.com/yurtgate/yurtgate/internal/openyurt/membership"
	"github.com/yurtgate/yurtgate/internal/openyurt/poolapi"
)

type pool struct {
	name        string
	mode        yurtmanager.Mode
	terminating bool
}

func (c *Cluster) readPool(ctx context.Context, name string) (pool, error) {
	object := poolapi.New(c.poolVersion)
	if err := c.client.Get(ctx, client.ObjectKey{Name: name}, object); err != nil {
		return pool{}, fmt.Errorf("pool %s: %w", name, err)
	}
	facts, err := membership.FactsOf(object)
	if err != nil {
		return pool{}, err
	}
	mode, known := map[string]yurtmanager.Mode{"Edge": yurtmanager.Edge, "Cloud": yurtmanager.Cloud}[facts.Type]
	if !known {
		return pool{}, fmt.Errorf("pool %s has the type %q, which is neither Edge nor Cloud", name, facts.Type)
	}
	return pool{name, mode, facts.Terminating}, nil
}

// readTarget is readPool for a pool that nodes are to join.
func (c *Cluster) readTarget(ctx context.Context, name string) (pool, error) {
	target, err := c.readPool(ctx, name)
	if target.terminating {
		return pool{}, fmt.Errorf("pool %s is being deleted", name)
	}
	return target, err
}
