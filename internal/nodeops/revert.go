package nodeops

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/nodeops/journal"
	"github.com/yurtgate/yurtgate/internal/nodeops/yurtmanager"
	"github.com/yurtgate/yurtgate/internal/openyurt/attributes"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/poolapi"
	"github.com/yurtgate/yurtgate/internal/source/kube/poll"
)

// RevertOptions say what the cluster cannot show.
type RevertOptions struct {
	// ConvertedByServant vouches that node-servant, not yurtadm, installed a yurthub pod that our journal does not know.
	ConvertedByServant bool
}

// Revert plans to remove yurthub from nodes and make them what they were before, cloud nodes first.
func (c *Cluster) Revert(ctx context.Context, selection Selection, options RevertOptions) (Plan, error) {
	return c.planSurveyed(ctx, selection, func(task *Task, node *corev1.Node, seen survey) (err error) {
		var current pool
		if seen.pool != "" {
			current, err = c.readPool(ctx, seen.pool)
			if client.IgnoreNotFound(err) != nil {
				return err
			}
		}
		if current.mode != yurtmanager.Cloud {
			task.wave = 1
		}
		todo, err := seen.removalFrom(current.mode, options)
		if err != nil {
			return err
		}
		if todo == nil || !todo.runJob {
			noteForeignYurthub(task, node, seen)
		}
		if todo == nil {
			task.Outcome = "not converted by yurtgate"
			return c.planLeftovers(ctx, task, node)
		}
		return (&reversion{Cluster: c, removal: *todo, task: task, node: node, seen: seen}).plan(ctx)
	})
}

// reversion is one node's revert.
type reversion struct {
	*Cluster
	removal
	task *Task
	node *corev1.Node
	seen survey
	// before is empty if yurtgate did not convert the node.
	before journal.Snapshot
	// held is what the pool had put on the node. yurtgate-sync erases that list as the node leaves.
	held attributes.Set
	// claims is what the pool itself says that it sets, which no kubelet can forge.
	claims attributes.Set
}

func (r *reversion) plan(ctx context.Context) error {
	if r.seen.entry.Before != nil {
		r.before = *r.seen.entry.Before
	}
	if err := r.readClaims(ctx); err != nil {
		return err
	}
	rehearsal := journalled(func(node *corev1.Node, entry *journal.Entry) {
		r.begin(node, entry)
		r.finish(node, entry)
	})
	if err := r.rehearse(ctx, r.node, rehearsal); err != nil {
		return err
	}

	r.task.Outcome = "reverted"
	noteCordonOnFailure(r.task, r.node)
	if r.runJob || r.followController {
		noteIfNotReady(r.task, r.node, r.followController)
	}
	if r.seen.round == yurtmanager.Converting {
		r.planRoundsEnd(r.task, r.node)
	}
	r.task.add("record that it is being reverted, and cordon it", r.start)
	if r.runJob {
		r.task.add(fmt.Sprintf("remove yurthub with a privileged Job (%s)", r.servant.Image.Name), func(ctx context.Context) error {
			return r.servant.Remove(ctx, r.node)
		})
	}
	if r.leavesPool {
		r.task.add(leaveText(r.seen.pool), func(ctx context.Context) error { return r.updateCordoned(ctx, r.node, r.leavePool) })
	}
	if r.followController {
		r.task.add(followText("removes", r.seen.pods), func(ctx context.Context) error { return r.followRevert(ctx, r.node) })
		noteCrictl(r.task)
	}
	r.task.add("put its labels, annotations, taints and cordon back", r.restore)
	if !r.followController {
		if r.runJob {
			notePodsKeepTheirAddress(r.task, r.seen.pods, "pods that started under yurthub still point at it, and cannot reach the API server")
		}
		return nil
	}
	if r.seen.entry.Before == nil && r.node.Labels[corev1.LabelTopologyZone] == r.seen.pool {
		return r.noteZoneAtRisk(ctx, r.task, r.node)
	}
	return nil
}

func (r *reversion) readClaims(ctx context.Context) error {
	pool := poolapi.New(r.poolVersion)
	name := cmp.Or(r.seen.pool, r.node.Annotations[names.ReleasedFrom])
	if name == "" {
		return nil
	}
	err := r.client.Get(ctx, client.ObjectKey{Name: name}, pool)
	if err == nil {
		r.claims, err = attributes.OfPool(pool)
	}
	return client.IgnoreNotFound(err)
}

// start rehearses leaving the pool, which the rules admit only once the node is cordoned. If that fails, it takes back its write.
func (r *reversion) start(ctx context.Context) error {
	var wasCordoned bool
	err := r.update(ctx, r.node, journalled(func(node *corev1.Node, entry *journal.Entry) {
		wasCordoned = node.Spec.Unschedulable
		r.begin(node, entry)
	}))
	r.held, _ = attributes.Held(r.node) // An unreadable list names nothing to give back.
	if err != nil || !r.leavesPool {
		return err
	}
	err = r.updateCordoned(ctx, r.node, r.leavePool, client.DryRunAll)
	if err == nil {
		return nil
	}
	takeBack := journalled(func(node *corev1.Node, entry *journal.Entry) {
		*entry = r.seen.entry
		node.Spec.Unschedulable = wasCordoned
	})
	return errors.Join(err, poll.Regardless(ctx, func(ctx context.Context) error { return r.update(ctx, r.node, takeBack) }))
}

func (r *reversion) begin(node *corev1.Node, entry *journal.Entry) {
	entry.Begin(journal.Reverting, node, r.poolLabel)
	entry.StaticPod = r.runJob
	node.Spec.Unschedulable = true
}

func (r *reversion) finish(node *corev1.Node, entry *journal.Entry) {
	*entry = journal.Entry{}
	if r.poolOf(node) == "" {
		attributes.Restore(node, r.before.Set, r.held, r.claims, r.poolLabel)
	}
	if !r.OpenYurt.Release.Converts() {
		r.restoreRole(node, r.before.Labels[r.edgeLabel])
	}
}

func (r *reversion) restore(ctx context.Context) error {
	// Only yurtgate-sync may close its record, which is also more recent than our snapshot.
	err := poll.Briefly(ctx, controllerPatience, r.watching(ctx, r.node, func() (string, error) {
		if r.hasOpenRecord() {
			return names.Controller + " to give the node's own attributes back", nil
		}
		return "", nil
	}))
	if err == nil {
		err = r.restoreZone(ctx)
	}
	if err != nil {
		return err
	}
	err = r.conclude(ctx, r.node, r.finish)
	if err == nil {
		r.noteDifferences(r.noteWhatStays())
	}
	return err
}

func (r *reversion) hasOpenRecord() bool {
	return r.poolOf(r.node) == "" && metav1.HasAnnotation(r.node.ObjectMeta, names.OwnAttributes)
}

// restoreRole leaves out a value that OpenYurt gives no meaning.
func (r *reversion) restoreRole(node *corev1.Node, role string) {
	delete(node.Labels, r.edgeLabel)
	if role == "true" || role == "false" {
		metav1.SetMetaDataLabel(&node.ObjectMeta, r.edgeLabel, role)
	}
}
