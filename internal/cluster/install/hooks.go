package install

import (
	"context"
	"fmt"
	"io"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/policy/compact"
)

// Release is what the chart's hooks know of the release that Helm is applying.
type Release struct {
	Options
	// Denies is true if any rule does, which one may in a trial too.
	Denies bool
}

// Prepare is what the Helm chart does first. It applies one form's templates, and waits until Gatekeeper has loaded them.
// It removes none, since Helm could not go back to a form whose CRDs had gone.
func (r *Release) Prepare(ctx context.Context, config *rest.Config, progress io.Writer) error {
	stages, err := Render(r.Options)
	if err != nil {
		return err
	}
	c, err := connect(config, progress)
	if err != nil {
		return err
	}
	c.aimAt(r.Options)
	if err := c.checkGatekeeperIsThere(stages); err != nil {
		return err
	}
	webhooks := &unstructured.Unstructured{}
	webhooks.SetGroupVersionKind(webhooksKind)
	webhooks.SetName(names.Webhooks)
	first := step{"Letting Helm set the CA bundle", func(ctx context.Context) error { return c.disown(ctx, webhooks, claimsOnlyTheCA) }}
	if c.isTrial {
		// Helm deletes last, and not at all once a write has failed.
		first = step{"Removing any webhooks", func(ctx context.Context) error { return c.delete(ctx, []object{webhooks}) }}
	}
	templates := ofKind(stages.Base, templateKind)
	return c.perform(ctx, []step{
		first,
		{"Applying the templates", func(ctx context.Context) error { return c.apply(ctx, templates) }},
		{"Waiting for Gatekeeper", func(ctx context.Context) error { return c.awaitGatekeeper(ctx, templates) }},
		{"Holding any constraints of the other form", func(ctx context.Context) error { return r.holdOtherForm(ctx, c) }},
	})
}

// holdOtherForm keeps Helm from deleting the old constraints in the moment in which it creates the new ones.
func (r *Release) holdOtherForm(ctx context.Context, c *cluster) error {
	wanted, other, err := r.constraints(ctx, c)
	if err != nil {
		return err
	}
	if err := c.setKeptByHelm(ctx, wanted, false); err != nil {
		return err
	}
	return c.setKeptByHelm(ctx, other, r.Denies)
}

// Confirm is what the chart does once Helm has applied the constraints: it waits until they are enforced, and removes the other form.
func (r *Release) Confirm(ctx context.Context, config *rest.Config, progress io.Writer) error {
	c, err := connect(config, progress)
	if err != nil {
		return err
	}
	c.aimAt(r.Options)
	wanted, other, err := r.constraints(ctx, c)
	if err != nil {
		return err
	}
	if len(wanted) == 0 {
		return fmt.Errorf("found none of the release's constraints (--compact=%t)", r.Compact)
	}
	var steps []step
	if r.Denies {
		steps = append(steps, step{"Waiting for Gatekeeper", func(ctx context.Context) error { return c.awaitGatekeeper(ctx, wanted) }})
	}
	return c.perform(ctx, append(steps,
		step{"Removing any constraints of the other form", func(ctx context.Context) error { return c.delete(ctx, other) }}))
}

// constraints returns ours by their form. Of the other form it returns only Helm's, since those are to be removed.
func (r *Release) constraints(ctx context.Context, c *cluster) (wanted, other []object, err error) {
	live, err := c.ourConstraints(ctx)
	for _, constraint := range live {
		if (constraint.GetKind() == compact.Kind) == r.Compact {
			wanted = append(wanted, constraint)
		} else if constraint.GetAnnotations()[helmRelease] != "" {
			other = append(other, constraint)
		}
	}
	return wanted, other, err
}

// RemoveFinalizers is what the Helm chart does last, once the controller runs without its finalizer job.
func RemoveFinalizers(ctx context.Context, config *rest.Config, progress io.Writer) error {
	c, err := connect(config, progress)
	if err != nil {
		return err
	}
	return c.perform(ctx, c.freePoolsSteps())
}
