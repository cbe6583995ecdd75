// Package cabundle makes our webhooks trust the CA that Gatekeeper's own webhook trusts.
package cabundle

import (
	"bytes"
	"context"
	"fmt"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/yurtgate/yurtgate/internal/controller/jobs"
	"github.com/yurtgate/yurtgate/internal/controller/pacing"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

type reconciler struct {
	client client.Client
	source string
}

// Add registers the job. source names Gatekeeper's ValidatingWebhookConfiguration.
func Add(mgr manager.Manager, source string) error {
	either := handler.EnqueueRequestsFromMapFunc(func(_ context.Context, changed client.Object) []reconcile.Request {
		if name := changed.GetName(); name != source && name != names.Webhooks {
			return nil
		}
		return []reconcile.Request{pacing.Request(names.Webhooks)}
	})
	return builder.ControllerManagedBy(mgr).Named(jobs.CABundle).WithOptions(pacing.Options()).
		Watches(&admissionv1.ValidatingWebhookConfiguration{}, either).
		Complete(reconciler{mgr.GetClient(), source})
}

// bundleOf returns the CA bundle in a ValidatingWebhookConfiguration. Having none is an error.
func bundleOf(ctx context.Context, reader client.Reader, name string) ([]byte, error) {
	var configuration admissionv1.ValidatingWebhookConfiguration
	if err := reader.Get(ctx, client.ObjectKey{Name: name}, &configuration); err != nil {
		return nil, fmt.Errorf("read a CA bundle: %w", err)
	}
	for _, webhook := range configuration.Webhooks {
		if len(webhook.ClientConfig.CABundle) > 0 {
			return webhook.ClientConfig.CABundle, nil
		}
	}
	return nil, fmt.Errorf("ValidatingWebhookConfiguration %s has no CA bundle", name)
}

func (r reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	var ours admissionv1.ValidatingWebhookConfiguration
	if err := r.client.Get(ctx, request.NamespacedName, &ours); err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	bundle, err := bundleOf(ctx, r.client, r.source)
	if err != nil {
		return reconcile.Result{}, err
	}
	updated := ours.DeepCopy()
	stale := false
	for i := range updated.Webhooks {
		config := &updated.Webhooks[i].ClientConfig
		stale = stale || !bytes.Equal(config.CABundle, bundle)
		config.CABundle = bundle
	}
	if !stale {
		return reconcile.Result{}, nil
	}
	log.FromContext(ctx).Info("Copying the CA bundle", "from", r.source)
	return pacing.AfterWrite(jobs.CABundle,
		r.client.Patch(ctx, updated, client.StrategicMergeFrom(&ours, client.MergeFromWithOptimisticLock{})))
}
