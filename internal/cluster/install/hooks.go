package install

import (
	"context"
	"errors"
	"io"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// ApplyTemplates is what the Helm chart does first: it applies one form's templates, and waits until Gatekeeper has loaded them.
// It removes none, since Helm could not go back to a form whose CRDs had gone.
func ApplyTemplates(ctx context.Context, config *rest.Config, options Options, progress io.Writer) error {
	stages, err := Render(options)
	if err != nil {
		return err
	}
	c, err := connect(config, progress)
	if err != nil {
		return err
	}
	c.aimAt(options)
	if err := c.checkGatekeeperIsThere(stages); err != nil {
		return err
	}
	templates := ofKind(stages.Base, templateKind)
	return c.perform(ctx, []step{
		{"Applying the templates", func(ctx context.Context) error { return c.apply(ctx, templates) }},
		{"Waiting for Gatekeeper", func(ctx context.Context) error { return c.awaitGatekeeper(ctx, templates) }},
	})
}

// RemoveFinalizers is what the Helm chart does last, once the controller runs without its finalizer job.
func RemoveFinalizers(ctx context.Context, config *rest.Config, progress io.Writer) error {
	c, err := connect(config, progress)
	if err != nil {
		return err
	}
	return c.perform(ctx, c.freePoolsSteps())
}

// checkNotHelms keeps Install from taking over objects that Helm's next upgrade would fight for.
func (c *cluster) checkNotHelms(ctx context.Context) error {
	var controller appsv1.Deployment
	if err := c.client.Get(ctx, client.ObjectKey{Namespace: names.Namespace, Name: names.Controller}, &controller); err != nil {
		return client.IgnoreNotFound(err)
	}
	if release := controller.Annotations["meta.helm.sh/release-name"]; release != "" {
		return errors.New("the Helm release " + release + " manages this install: change its values and run `helm upgrade` instead")
	}
	return nil
}
