package nodeops

import (
	"context"
	"errors"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/yurtgate/yurtgate/internal/nodeops/servant"
	"github.com/yurtgate/yurtgate/internal/nodeops/yurtmanager"
	"github.com/yurtgate/yurtgate/internal/source/kube/poll"
)

// This file follows the rounds of OpenYurt 1.7's conversion controller.

// controllerPatience is ample for a controller that runs, and bounds the wait for one that does not.
const controllerPatience = 20 * time.Second

func (c *Cluster) conversionJob(ctx context.Context, node *corev1.Node) (*batchv1.Job, error) {
	return servant.FindJob(ctx, c.client, c.OpenYurt.Namespace, yurtmanager.ConversionJob(node.Name))
}

// planRoundsEnd adds a wait if the controller is at work on the node.
func (c *Cluster) planRoundsEnd(task *Task, node *corev1.Node) {
	if !yurtmanager.RoundOf(node).Running() {
		return
	}
	task.add("wait for OpenYurt to end its work on it", func(ctx context.Context) error {
		return poll.Until(ctx, c.watching(ctx, node, func() (string, error) {
			if round := yurtmanager.RoundOf(node); round.Running() {
				return "OpenYurt's conversion controller, which reports " + string(round), nil
			}
			return "", nil
		}))
	})
}

func noteCrictl(task *Task) {
	task.note("OpenYurt's Job needs crictl on the host, and without it fails only after it has switched the kubelet over")
}

// startYurthubAtBoot is needed since the unit that OpenYurt 1.7 writes has no [Install] section, and so cannot be enabled.
const startYurthubAtBoot = "systemctl add-wants multi-user.target yurthub.service"

func noteBoot(task *Task) {
	task.note("OpenYurt's yurthub does not start at boot, so a reboot cuts the node off: afterwards run `%s` on the host", startYurthubAtBoot)
}

// noteEmptyFlags goes by the kubelet's version, since the cluster does not show the file.
func noteEmptyFlags(task *Task, node *corev1.Node) {
	if servant.KubeletIsAtLeast(node, 35) {
		task.note(`OpenYurt's Job fails if the host's %s has KUBELET_KUBEADM_ARGS="", as kubeadm writes it from 1.35 on: `+
			"put a space between the quotes first", servant.KubeletFlagsFile)
	}
}

// followConversion waits until the controller has made a pool's new member an edge worker.
func (c *Cluster) followConversion(ctx context.Context, node *corev1.Node) error {
	if err := c.deleteConversionJobIf(ctx, node, servant.Failed); err != nil {
		return err
	}
	return c.followRound(ctx, node, true)
}

// followRevert waits until the controller has reverted a node that left its pool.
func (c *Cluster) followRevert(ctx context.Context, node *corev1.Node) error {
	job, err := c.conversionJob(ctx, node)
	if err := errors.Join(err, c.deleteConversionJobIf(ctx, node, servant.Failed), c.refresh(ctx, node)); err != nil {
		return err
	}
	if yurtmanager.RoundOf(node).Failed() && !c.isEdgeWorker(node) && (job == nil || servant.Failed(job)) {
		image := c.OpenYurt.ServantImage(c.OpenYurt.Release)
		if job != nil {
			image = job.Spec.Template.Spec.Containers[0].Image
		}
		if err := c.client.Create(ctx, servant.RollBackJob(node, c.OpenYurt.Namespace, image, c.servant.Limit)); err != nil {
			return err
		}
	}
	return c.followRound(ctx, node, false)
}

func (c *Cluster) followRound(ctx context.Context, node *corev1.Node, toEdgeWorker bool) error {
	return poll.Until(ctx, c.watching(ctx, node, func() (string, error) {
		round := yurtmanager.RoundOf(node)
		switch {
		case round.Failed():
			// Without a failed Job, the condition is still that of the round before.
			job, err := c.conversionJob(ctx, node)
			return "OpenYurt's conversion controller to try again", errors.Join(err, c.servant.Witness.Failure(ctx, job))
		case round.Running():
			job, err := c.conversionJob(ctx, node)
			if job == nil {
				return "OpenYurt's conversion controller to create its Job", err
			}
			return c.servant.Witness.Progress(ctx, job), nil
		case c.isEdgeWorker(node) != toEdgeWorker:
			return "OpenYurt's conversion controller to start; check that yurt-manager runs it", nil
		}
		return "", nil
	}))
}

// deleteConversionJobIf ends a round for good: the controller acts on a finished Job for as long as it exists.
func (c *Cluster) deleteConversionJobIf(ctx context.Context, node *corev1.Node, finished func(*batchv1.Job) bool) error {
	job, err := c.conversionJob(ctx, node)
	if !finished(job) {
		return err
	}
	if err := servant.DeleteJob(ctx, c.client, job); err != nil {
		return err
	}
	return poll.Until(ctx, func() (string, error) {
		current, err := c.conversionJob(ctx, node)
		if current == nil || current.UID != job.UID {
			return "", err
		}
		return "the deletion of the Job " + job.Namespace + "/" + job.Name, nil
	})
}

// outlastRound makes a change that the controller would undo again for as long as its finished Job exists.
// The controller's last step is to uncordon the node, for which this waits at most patience.
func (c *Cluster) outlastRound(ctx context.Context, node *corev1.Node, patience time.Duration, edit nodeEdit) error {
	if job, err := c.conversionJob(ctx, node); !servant.Succeeded(job) {
		return errors.Join(err, c.update(ctx, node, edit))
	}
	err := poll.Briefly(ctx, patience, c.watching(ctx, node, func() (string, error) {
		if node.Spec.Unschedulable {
			return "the controller's last step", nil
		}
		return "", nil
	}))
	if err != nil {
		return err
	}
	if err := c.deleteConversionJobIf(ctx, node, servant.Succeeded); err != nil {
		return err
	}
	// The controller may have read the Job just before it went, so look again after a pause.
	return poll.Until(ctx, c.watching(ctx, node, func() (string, error) {
		seen := node.ResourceVersion
		if err := c.update(ctx, node, edit); err != nil || node.ResourceVersion == seen {
			return "", err
		}
		return "the controller to leave the node alone", nil
	}))
}
