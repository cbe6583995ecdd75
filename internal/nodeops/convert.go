package nodeops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/yurtgate/yurtgate/internal/nodeops/journal"
	"github.com/yurtgate/yurtgate/internal/nodeops/servant"
	"github.com/yurtgate/yurtgate/internal/nodeops/yurtmanager"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// ConvertOptions say what nodes become.
type ConvertOptions struct {
	// Pool is the pool to join; if empty, the one that each node is in or was released from.
	Pool string
	// InstallYurthub is for cloud nodes on 1.7 that have a role label, yet were not joined by yurtadm.
	InstallYurthub bool
}

// Convert plans to put nodes in a pool and bring yurthub up in its mode, edge nodes first.
func (c *Cluster) Convert(ctx context.Context, selection Selection, options ConvertOptions) (Plan, error) {
	if options.Pool != "" {
		if _, err := c.readTarget(ctx, options.Pool); err != nil {
			return nil, err
		}
	}
	return c.planSurveyed(ctx, selection, func(task *Task, node *corev1.Node, seen survey) error {
		name := cmp.Or(options.Pool, seen.pool, node.Annotations[names.ReleasedFrom])
		if name == "" {
			return errors.New("it is in no pool: name one with --pool")
		}
		target, err := c.readTarget(ctx, name)
		if err != nil {
			return err
		}
		installer, err := seen.installerFor(target, options.InstallYurthub)
		if err != nil {
			return err
		}
		return conversion{c, task, node, target, installer}.plan(ctx, seen)
	})
}

// conversion plans one node's convert.
type conversion struct {
	*Cluster
	task      *Task
	node      *corev1.Node
	target    pool
	installer installer
}

func (c conversion) plan(ctx context.Context, seen survey) error {
	c.task.Outcome = fmt.Sprintf("in pool %s, with yurthub in %s mode", c.target.name, c.target.mode)
	if c.target.mode == yurtmanager.Cloud {
		c.task.wave = 1
	}
	if c.installer == byYurtadm {
		c.task.Outcome = "in pool " + c.target.name
		c.task.note("its label %s=false suggests that yurtadm installed yurthub; if not, pass --install-yurthub", c.edgeLabel)
	}
	if c.isDone(seen) {
		return c.planLeftovers(ctx, c.task, c.node)
	}
	rehearsal := journalled(func(node *corev1.Node, entry *journal.Entry) {
		c.begin(node, entry)
		c.finish(node, entry)
	})
	if err := c.rehearse(ctx, c.node, rehearsal); err != nil {
		return err
	}

	noteCordonOnFailure(c.task, c.node)
	beginText := "record its labels, annotations, taints and cordon"
	if c.node.Labels[c.poolLabel] != c.target.name {
		beginText += ", and put it in pool " + c.target.name
	}
	if seen.round == yurtmanager.Reverting {
		c.planRoundsEnd(c.task, c.node)
	}
	c.task.add(beginText, func(ctx context.Context) error { return c.update(ctx, c.node, journalled(c.begin)) })
	if err := c.planInstall(ctx, seen.pods); err != nil {
		return err
	}
	finishText := "put its cordon back as it was"
	if !c.OpenYurt.Release.Converts() {
		finishText = fmt.Sprintf("label it %s=%s, and %s", c.edgeLabel, c.role(), finishText)
	}
	c.task.add(finishText, func(ctx context.Context) error { return c.conclude(ctx, c.node, c.finish) })
	return nil
}

func (c conversion) isDone(seen survey) bool {
	switch {
	case seen.entry.Unfinished() || c.node.Labels[c.poolLabel] != c.target.name || c.installer == byOurJob:
		return false
	case c.installer == byController:
		return c.isEdgeWorker(c.node) && !seen.round.Open()
	}
	return c.OpenYurt.Release.Converts() || seen.role == c.role()
}

func (c conversion) planInstall(ctx context.Context, pods int) error {
	if c.installer == byController || c.installer == byOurJob {
		noteIfNotReady(c.task, c.node, c.installer == byController)
	}
	if c.installer == byController {
		c.task.add(followText("installs", pods), func(ctx context.Context) error { return c.followConversion(ctx, c.node) })
		noteCrictl(c.task)
		noteEmptyFlags(c.task, c.node)
		noteBoot(c.task)
	}
	if c.installer != byOurJob {
		return nil
	}
	if err := c.tryCertificate(ctx, c.task, arrival{name: c.node.Name, pool: c.target}); err != nil {
		return err
	}
	target, err := c.joinTarget(ctx, c.target)
	if err != nil {
		c.task.note("yurthub gets no hash of the cluster's CA, which it needs after OpenYurt 1.7.0: %v", err)
	}
	manifest, err := c.servant.Manifest(ctx, target)
	if err != nil {
		return err
	}
	notePodsKeepTheirAddress(c.task, pods, "pods that started before the convert bypass yurthub")
	c.task.note("%s", servant.UpgradeWarning)
	text := fmt.Sprintf("cordon it, and install yurthub with a privileged Job (%s, %s)",
		c.servant.Image.Name, servant.Configuration(c.target.mode))
	c.task.add(text, func(ctx context.Context) error {
		if err := c.update(ctx, c.node, setCordon(true)); err != nil {
			return err
		}
		return c.servant.Install(ctx, c.node, c.target.name, manifest, c.target.mode)
	})
	return servant.CheckKubelet(c.node, manifest)
}

func (c conversion) role() string { return strconv.FormatBool(c.target.mode == yurtmanager.Edge) }

func (c conversion) begin(node *corev1.Node, entry *journal.Entry) {
	entry.Begin(journal.Converting, node, c.poolLabel)
	entry.StaticPod = entry.StaticPod || c.installer == byOurJob
	metav1.SetMetaDataLabel(&node.ObjectMeta, c.poolLabel, c.target.name)
	if node.Annotations[names.ReleasedFrom] == c.target.name {
		delete(node.Annotations, names.ReleasedFrom)
	}
}

func (c conversion) finish(node *corev1.Node, entry *journal.Entry) {
	entry.Phase = journal.Converted
	entry.EndCordoned = false
	if !c.OpenYurt.Release.Converts() {
		metav1.SetMetaDataLabel(&node.ObjectMeta, c.edgeLabel, c.role())
	}
}
