package nodeops

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"github.com/yurtgate/yurtgate/internal/nodeops/journal"
	"github.com/yurtgate/yurtgate/internal/nodeops/servant"
)

// journalled returns a change that edits the node together with its journal.
func journalled(edit func(*corev1.Node, *journal.Entry)) nodeEdit {
	return func(node *corev1.Node) error {
		entry, err := journal.Read(node)
		if err != nil {
			return err
		}
		edit(node, &entry)
		if entry.Phase == "" {
			delete(node.Annotations, journal.Annotation)
			return nil
		}
		return entry.Write(node)
	}
}

// conclude makes the last write of a convert or a revert, which returns the administrator's cordon.
// The Jobs go only after it: until then they tell a resumed run what is done.
func (c *Cluster) conclude(ctx context.Context, node *corev1.Node, edit func(*corev1.Node, *journal.Entry)) error {
	entry, err := journal.Read(node)
	if err == nil && entry.EndCordoned && c.OpenYurt.Release.Converts() {
		err = c.outlastRound(ctx, node, controllerPatience, setCordon(true))
	}
	if err != nil {
		return err
	}
	err = c.update(ctx, node, journalled(func(node *corev1.Node, entry *journal.Entry) {
		node.Spec.Unschedulable = entry.EndCordoned
		edit(node, entry)
	}))
	if err == nil && c.OpenYurt.Release.Converts() {
		// For the two hours that its Job would stay, the controller would undo any cordon.
		err = c.deleteConversionJobIf(ctx, node, servant.Succeeded)
	}
	if err != nil {
		return err
	}
	return c.servant.Clear(ctx, node)
}

// noteCordonOnFailure leaves a host that may be half changed cordoned, as OpenYurt does, and says so.
func noteCordonOnFailure(task *Task, node *corev1.Node) {
	task.undo = func(context.Context) error {
		if node.Spec.Unschedulable {
			task.note("it stays cordoned until `yurtgate node convert` or `revert` succeeds on it")
		}
		return nil
	}
}

// planLeftovers is the plan for a node that is done, but for what a killed run may have left.
func (c *Cluster) planLeftovers(ctx context.Context, task *Task, node *corev1.Node) error {
	found, err := c.servant.HasLeftovers(ctx, node)
	if found {
		task.add("delete the Job and the token of an earlier run", func(ctx context.Context) error { return c.servant.Clear(ctx, node) })
	}
	return err
}
