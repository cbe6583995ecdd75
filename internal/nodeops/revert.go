package nodeops

import (
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/attributes"
	"github.com/yurtgate/yurtgate/internal/names"
	"github.com/yurtgate/yurtgate/internal/nodeops/journal"
	"github.com/yurtgate/yurtgate/internal/nodeops/openyurt"
	"github.com/yurtgate/yurtgate/internal/nodeops/poll"
)

// Revert plans to remove yurthub from nodes and make them what they were before, cloud nodes first.
func (c *Cluster) Revert(ctx context.Context, selection Selection) (Plan, error) {
	return c.planSurveyed(ctx, selection, func(task *Task, node *corev1.Node, seen survey) (err error) {
		var current pool
		if seen.pool != "" {
			if current, err = c.readPool(ctx, seen.pool); client.IgnoreNotFound(err) != nil {
				return err
			}
		}
		if current.mode != openyurt.Cloud {
			task.wave = 1
		}
		todo, needed := seen.removalFrom(current.mode)
		if !needed {
			task.Outcome = "not converted"
			return c.planLeftovers(ctx, task, node)
		}
		(&reversion{Cluster: c, task: task, node: node, seen: seen}).plan(todo)
		return nil
	})
}

// reversion is one node's revert.
type reversion struct {
	*Cluster
	task *Task
	node *corev1.Node
	seen survey
	// held is what the pool had put on the node. yurtgate-sync erases that list as the node leaves.
	held attributes.Set
}

func (r *reversion) plan(todo removal) {
	r.task.Outcome = "reverted"
	noteCordonOnFailure(r.task, r.node)
	if r.seen.round == openyurt.Converting {
		r.planRoundsEnd(r.task, r.node)
	}
	r.task.add("record that it is being reverted, and cordon it", func(ctx context.Context) error {
		err := r.update(ctx, r.node, journalled(func(node *corev1.Node, entry *journal.Entry) {
			entry.Begin(journal.Reverting, node, r.poolLabel)
			entry.StaticPod = todo.runJob
			node.Spec.Unschedulable = true
		}))
		r.held = journal.HeldByPool(r.node)
		return err
	})
	if todo.runJob {
		r.task.add(fmt.Sprintf("remove yurthub with a privileged Job (%s)", r.servant.Image.Name), func(ctx context.Context) error { return r.servant.Remove(ctx, r.node) })
	}
	if todo.leavePool {
		r.task.add(leaveText(r.seen.pool), func(ctx context.Context) error { return r.updateCordoned(ctx, r.node, r.leavePool) })
	}
	if todo.followController {
		r.task.add("follow OpenYurt's conversion controller as it removes yurthub", func(ctx context.Context) error { return r.followRevert(ctx, r.node) })
	}
	r.task.add("put its labels, annotations, taints and cordon back", r.restore)
}

func (r *reversion) restore(ctx context.Context) error {
	// Only yurtgate-sync may close its record, which is also more recent than our snapshot.
	err := poll.Briefly(ctx, controllerPatience, r.watching(ctx, r.node, func() (string, error) {
		if r.hasOpenRecord() {
			return names.Controller + " to give the node's own attributes back", nil
		}
		return "", nil
	}))
	if err != nil {
		return err
	}
	var before journal.Snapshot
	if r.seen.entry.Before != nil {
		before = *r.seen.entry.Before
	}
	err = r.conclude(ctx, r.node, func(node *corev1.Node, entry *journal.Entry) {
		*entry = journal.Entry{}
		if r.poolOf(node) == "" {
			before.GiveBack(node, r.held)
		}
		if !r.OpenYurt.Release.Converts() {
			restoreRole(node, before.Labels[names.EdgeWorkerLabel])
		}
	})
	if err == nil {
		r.noteWhatStays(before)
	}
	return err
}

func (r *reversion) hasOpenRecord() bool {
	return r.poolOf(r.node) == "" && metav1.HasAnnotation(r.node.ObjectMeta, names.OwnAttributes)
}

// restoreRole leaves out a value that OpenYurt gives no meaning.
func restoreRole(node *corev1.Node, role string) {
	delete(node.Labels, names.EdgeWorkerLabel)
	if role == "true" || role == "false" {
		metav1.SetMetaDataLabel(&node.ObjectMeta, names.EdgeWorkerLabel, role)
	}
}

func (r *reversion) noteWhatStays(before journal.Snapshot) {
	var explained []string
	stays := func(label, why string) {
		if value, ok := r.node.Labels[label]; ok && value != before.Labels[label] {
			r.task.note("stays: label %s=%s (%s)", label, value, why)
			explained = append(explained, label)
		}
	}
	frozen := fmt.Sprintf("OpenYurt %s lets nobody remove it", r.OpenYurt.Release)

	if mark := r.node.Annotations[names.ReleasedFrom]; mark != "" && r.poolOf(r.node) == "" {
		r.task.note("stays: annotation %s=%s (the release mark: this Node can rejoin only that pool)", names.ReleasedFrom, mark)
	}
	if before.Pool == "" {
		stays(r.poolLabel, frozen+", so what the pool sets on its nodes stays too")
		stays(names.PoolTypeLabel, frozen)
	} else if r.poolOf(r.node) == "" {
		r.task.note("it is no longer in pool %s, as it was before the convert", before.Pool)
	}
	stays(names.HostNetworkKey, frozen)
	stays(names.EdgeWorkerLabel, "only the node and OpenYurt's controller may change it, and that does not clear it")
	if r.seen.looksJoinedByYurtadm() && r.node.Labels[names.EdgeWorkerLabel] != "" {
		r.task.note("stays: the yurthub service, if yurtadm installed one (`yurtadm reset` removes it)")
	}
	if r.hasOpenRecord() {
		r.task.note("stays: annotation %s (%s removes it when it runs)", names.OwnAttributes, names.Controller)
	}
	if r.seen.entry.Before == nil {
		return
	}
	if differing := before.Differences(r.node, r.poolLabel, explained...); len(differing) > 0 {
		r.task.note("changed by others since the convert, and left so: %s", strings.Join(differing, ", "))
	}
}
