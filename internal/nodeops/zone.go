package nodeops

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/nodeops/journal"
	"github.com/yurtgate/yurtgate/internal/nodeops/yurtmanager"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/poolapi"
)

// After 1.7.0, OpenYurt's convert gives a node without a zone label the pool's name for one,
// and its revert deletes any zone label that names a pool, the node's own too.

func (c *Cluster) namesAPool(ctx context.Context, node *corev1.Node, zone string) (bool, error) {
	if zone == "" || zone == node.Annotations[names.ReleasedFrom] {
		return zone != "", nil
	}
	err := c.client.Get(ctx, client.ObjectKey{Name: zone}, poolapi.New(c.poolVersion))
	return err == nil, client.IgnoreNotFound(err)
}

// noteZoneAtRisk is for a zone label that OpenYurt's revert will delete, and that we will not put back.
func (c *Cluster) noteZoneAtRisk(ctx context.Context, task *Task, node *corev1.Node) error {
	zone := node.Labels[corev1.LabelTopologyZone]
	atRisk, err := c.namesAPool(ctx, node, zone)
	if atRisk {
		label := corev1.LabelTopologyZone + "=" + zone
		task.note("OpenYurt after 1.7.0 deletes its label %s, which names a pool. "+
			"If that is the node's own, put it back after the revert: `kubectl label node %s %s`",
			label, node.Name, label)
	}
	return err
}

// restoreZone puts back the own zone label that the journal has kept.
func (r *reversion) restoreZone(ctx context.Context) error {
	node := r.node
	entry, err := journal.Read(node)
	if err != nil || yurtmanager.RoundOf(node) != yurtmanager.Reverted {
		return err
	}
	if atRisk, err := r.namesAPool(ctx, node, entry.Zone); !atRisk {
		return err
	}
	patience := controllerPatience
	if !r.followController { // its round ended before this run began
		patience = time.Second
	}
	return r.outlastRound(ctx, node, patience, func(node *corev1.Node) error {
		if !metav1.HasLabel(node.ObjectMeta, corev1.LabelTopologyZone) {
			metav1.SetMetaDataLabel(&node.ObjectMeta, corev1.LabelTopologyZone, entry.Zone)
		}
		return nil
	})
}
