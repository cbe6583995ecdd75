package install

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/source/kube"
	"github.com/yurtgate/yurtgate/internal/source/kube/poll"
)

func (c *cluster) apply(ctx context.Context, objects []object) error {
	for _, wanted := range objects {
		err := poll.Until(ctx, func() (string, error) {
			applied := wanted.DeepCopy()
			err := c.applyOver(ctx, applied)
			switch {
			case kube.IsAbsent(err) && isConstraint(wanted):
				return "Gatekeeper to create its CRD", nil
			case isGatekeeperDown(err):
				return c.doWithout(ctx, wanted, err), nil
			case kube.IsUndeclaredField(err) && isConstraint(wanted):
				return c.awaitSchema(err)
			case err == nil && applied.GetDeletionTimestamp() != nil:
				return "an earlier one to be deleted", nil
			case err == nil && isConstraint(wanted):
				return "", c.resetEdgeLabel(ctx, wanted, applied)
			}
			return "", err
		})
		if err != nil {
			return fmt.Errorf("%s: %w", describe(wanted), err)
		}
	}
	return nil
}

func hasParameter(constraint object, name string) bool {
	_, found, _ := unstructured.NestedFieldNoCopy(constraint.Object, "spec", "parameters", name)
	return found
}

// awaitSchema waits for Gatekeeper to give a constraint's CRD a new parameter, unless it is known to be down.
func (c *cluster) awaitSchema(refusal error) (pending string, err error) {
	if c.gaveUp {
		return "", fmt.Errorf("its CRD is an earlier release's, which Gatekeeper must upgrade; bring Gatekeeper back and run this again: %w",
			refusal)
	}
	return "Gatekeeper to upgrade its CRD, which is an earlier release's: " + refusal.Error(), nil
}

// resetEdgeLabel removes an edgeLabel that someone else has set. An install with the default label omits that field,
// so its apply would leave theirs in place.
func (c *cluster) resetEdgeLabel(ctx context.Context, wanted, live object) error {
	if hasParameter(wanted, "edgeLabel") || !hasParameter(live, "edgeLabel") {
		return nil
	}
	removal := client.RawPatch(types.MergePatchType, []byte(`{"spec":{"parameters":{"edgeLabel":null}}}`))
	if err := c.client.Patch(ctx, live, removal); err != nil {
		return err
	}
	c.announce("Resetting your spec.parameters.edgeLabel of " + describe(live))
	return nil
}

func (c *cluster) announce(notices ...string) {
	for _, notice := range notices {
		if !slices.Contains(c.announced, notice) {
			c.announced = append(c.announced, notice)
			fmt.Fprintln(c.progress, notice)
		}
	}
}

// applyOver applies an object by force, and announces each change by someone else that this undoes.
func (c *cluster) applyOver(ctx context.Context, applied object) error {
	err := c.client.Apply(ctx, client.ApplyConfigurationFromUnstructured(applied))
	var refusal *apierrors.StatusError
	if !apierrors.HasStatusCause(err, metav1.CauseTypeFieldManagerConflict) || !errors.As(err, &refusal) {
		return err
	}
	var notices []string
	for _, conflict := range refusal.Status().Details.Causes {
		notices = append(notices, fmt.Sprintf("Resetting your %s of %s", strings.TrimPrefix(conflict.Field, "."), describe(applied)))
	}
	if err := c.client.Apply(ctx, client.ApplyConfigurationFromUnstructured(applied), client.ForceOwnership); err != nil {
		return err
	}
	c.announce(notices...)
	return nil
}

// isGatekeeperDown recognises a webhook of Gatekeeper's that fails closed, as the one for namespaces does.
func isGatekeeperDown(err error) bool {
	return strings.HasSuffix(kube.UnreachedWebhook(err), ".gatekeeper.sh")
}

// doWithout handles a write that failed because Gatekeeper is down. A trial goes on if the object is its namespace and that
// exists already. Any other write must wait.
func (c *cluster) doWithout(ctx context.Context, wanted object, refusal error) (pending string) {
	live := wanted.DeepCopy()
	mayKeep := c.isTrial && wanted.GroupVersionKind() == namespaceKind
	if mayKeep && c.client.Get(ctx, client.ObjectKeyFromObject(live), live) == nil && live.GetDeletionTimestamp() == nil {
		c.giveUpOnGatekeeper("its webhook does not answer")
		return ""
	}
	return "Gatekeeper to answer: " + refusal.Error()
}

func isConstraint(o object) bool { return o.GroupVersionKind().Group == constraintAPI.Group }
