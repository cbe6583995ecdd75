package nodeops

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/openyurt/membership"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/source/kube/poll"
)

var (
	errReplaced   = errors.New("the node has registered again since the plan was made: run this again")
	errUncordoned = errors.New("the node was uncordoned")

	// Heartbeats and three controllers write the same Node.
	conflictBackoff = wait.Backoff{Steps: 20, Duration: 50 * time.Millisecond, Jitter: 2}
)

// nodeEdit changes a Node in memory.
type nodeEdit func(*corev1.Node) error

func (c *Cluster) poolOf(node *corev1.Node) string {
	return membership.PoolOf(node.Labels, c.poolLabel)
}

// refresh reads node again, provided that it is still the same object.
func (c *Cluster) refresh(ctx context.Context, node *corev1.Node) error {
	var current corev1.Node
	if err := c.client.Get(ctx, client.ObjectKeyFromObject(node), &current); err != nil {
		return err
	}
	if current.UID != node.UID {
		return errReplaced
	}
	*node = current
	return nil
}

// update makes a change in one write, if it changes anything, and leaves node up to date.
func (c *Cluster) update(ctx context.Context, node *corev1.Node, edit nodeEdit, options ...client.PatchOption) error {
	return retry.RetryOnConflict(conflictBackoff, func() error {
		if err := c.refresh(ctx, node); err != nil {
			return err
		}
		changed := node.DeepCopy()
		if err := edit(changed); err != nil || equality.Semantic.DeepEqual(node, changed) {
			return err
		}
		// A write that is cut short could still land, after an undo has looked for it.
		patch := client.MergeFromWithOptions(node, client.MergeFromWithOptimisticLock{})
		if err := c.client.Patch(context.WithoutCancel(ctx), changed, patch, options...); err != nil {
			return err
		}
		return c.refresh(ctx, node)
	})
}

// rehearse lets the rules and OpenYurt refuse a change now, not once pods or the host have been touched.
func (c *Cluster) rehearse(ctx context.Context, node *corev1.Node, edit nodeEdit) error {
	err := c.update(ctx, node, edit, client.DryRunAll)
	pool := c.poolOf(node)
	if err == nil || pool == "" {
		return err
	}
	if _, poolErr := c.readPool(ctx, pool); apierrors.IsNotFound(poolErr) {
		return fmt.Errorf(
			"its pool %s does not exist, and OpenYurt refuses any change of such a node, a cordon too: create the pool again first (%w)", pool, err)
	}
	return err
}

// updateCordoned is update for a write that the rules admit only on a node that is cordoned already.
func (c *Cluster) updateCordoned(ctx context.Context, node *corev1.Node, edit nodeEdit, options ...client.PatchOption) error {
	return poll.Until(ctx, func() (string, error) {
		if err := c.update(ctx, node, setCordon(true)); err != nil {
			return "", err
		}
		err := c.update(ctx, node, func(node *corev1.Node) error {
			if !node.Spec.Unschedulable {
				return errUncordoned
			}
			return edit(node)
		}, options...)
		if errors.Is(err, errUncordoned) {
			return "the cordon to hold", nil
		}
		return "", err
	})
}

// watching turns a question about the node's latest state into a check for package poll.
func (c *Cluster) watching(ctx context.Context, node *corev1.Node, pending func() (string, error)) func() (string, error) {
	return func() (string, error) {
		if err := c.refresh(ctx, node); err != nil {
			return "", err
		}
		return pending()
	}
}

func setCordon(cordoned bool) nodeEdit {
	return func(node *corev1.Node) error {
		node.Spec.Unschedulable = cordoned
		return nil
	}
}

// leavePool removes both labels at once, or OpenYurt would fill the one from the other.
func (c *Cluster) leavePool(node *corev1.Node) error {
	if pool := c.poolOf(node); pool != "" {
		metav1.SetMetaDataAnnotation(&node.ObjectMeta, names.ReleasedFrom, pool)
		delete(node.Labels, c.poolLabel)
		delete(node.Labels, names.DesiredPoolLabel)
	}
	return nil
}
