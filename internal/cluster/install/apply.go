package install

import (
	"context"
	"errors"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func (c *cluster) apply(ctx context.Context, objects []object) error {
	for _, wanted := range objects {
		err := until(ctx, func(ctx context.Context) error {
			applied := wanted.DeepCopy()
			err := c.applyOver(ctx, applied)
			switch {
			case isAbsent(err) && isConstraint(wanted):
				return pendingf("Gatekeeper has not created the CRD for %s", describe(wanted))
			case isGatekeeperDown(err):
				return c.doWithout(ctx, wanted, err)
			case err == nil && applied.GetDeletionTimestamp() != nil:
				return pendingf("an earlier %s is still being deleted", describe(wanted))
			}
			return err
		})
		if err != nil {
			return fmt.Errorf("%s: %w", describe(wanted), err)
		}
	}
	return nil
}

// applyOver keeps the parameters that others have set, such as exemptions, and names every other change that it undoes.
func (c *cluster) applyOver(ctx context.Context, applied object) error {
	err := c.client.Apply(ctx, client.ApplyConfigurationFromUnstructured(applied))
	var refusal *apierrors.StatusError
	if !apierrors.HasStatusCause(err, metav1.CauseTypeFieldManagerConflict) || !errors.As(err, &refusal) {
		return err
	}
	var notices strings.Builder
	for _, conflict := range refusal.Status().Details.Causes {
		verb := "Resetting"
		// The label keys are flags of install, since the controller and the webhooks must read the same.
		if parameter, ok := strings.CutPrefix(conflict.Field, ".spec.parameters."); ok && isConstraint(applied) && parameter != "poolLabel" && parameter != "edgeLabel" {
			verb = "Keeping"
			parameter, _, _ = strings.Cut(parameter, ".")
			unstructured.RemoveNestedField(applied.Object, "spec", "parameters", parameter)
		}
		fmt.Fprintf(&notices, "%s your %s of %s\n", verb, strings.TrimPrefix(conflict.Field, "."), describe(applied))
	}
	if err := c.client.Apply(ctx, client.ApplyConfigurationFromUnstructured(applied), client.ForceOwnership); err != nil {
		return err
	}
	fmt.Fprint(c.progress, notices.String())
	return nil
}

// isGatekeeperDown recognises a webhook of Gatekeeper's that fails closed, as the one for namespaces does.
func isGatekeeperDown(err error) bool {
	return apierrors.IsInternalError(err) && strings.Contains(err.Error(), "failed calling webhook") && strings.Contains(err.Error(), `.gatekeeper.sh"`)
}

// doWithout lets a trial go on with the namespace that it has. Any other write must wait for Gatekeeper.
func (c *cluster) doWithout(ctx context.Context, wanted object, refusal error) error {
	live := wanted.DeepCopy()
	if c.isTrial && wanted.GroupVersionKind() == namespaceKind && c.client.Get(ctx, client.ObjectKeyFromObject(live), live) == nil && live.GetDeletionTimestamp() == nil {
		c.giveUpOnGatekeeper("its webhook does not answer")
		return nil
	}
	return pending{refusal}
}

func isConstraint(o object) bool { return o.GroupVersionKind().Group == constraintAPI.Group }
