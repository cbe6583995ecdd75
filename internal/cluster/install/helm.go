package install

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// Helm's annotations.
const (
	helmRelease   = "meta.helm.sh/release-name"
	helmNamespace = "meta.helm.sh/release-namespace"
	helmPolicy    = "helm.sh/resource-policy"
)

// findHelmRelease returns the release that manages the install. Its name is empty if none does.
func (c *cluster) findHelmRelease(ctx context.Context) (release client.ObjectKey, err error) {
	var controller appsv1.Deployment
	err = c.client.Get(ctx, client.ObjectKey{Namespace: names.Namespace, Name: names.Controller}, &controller)
	if err != nil || controller.DeletionTimestamp != nil {
		return release, client.IgnoreNotFound(err)
	}
	return client.ObjectKey{Namespace: controller.Annotations[helmNamespace], Name: controller.Annotations[helmRelease]}, nil
}

// checkNotHelms keeps Install from taking over objects that Helm's next upgrade would fight for.
func (c *cluster) checkNotHelms(ctx context.Context) error {
	release, err := c.findHelmRelease(ctx)
	if release.Name == "" {
		return err
	}
	return fmt.Errorf("the Helm release %s manages this install: change its values and run `helm upgrade` instead", release.Name)
}

// checkHelmIsDone keeps Uninstall from removing the constraints' CRDs, without which Helm cannot read its own release.
func (c *cluster) checkHelmIsDone(ctx context.Context) error {
	release, err := c.findHelmRelease(ctx)
	if release.Name == "" {
		return err
	}
	return fmt.Errorf("the Helm release %[1]s manages this install: run `helm uninstall %[1]s --namespace %[2]s` instead. "+
		"If Helm cannot, pass --force, and then run `kubectl delete secrets --namespace %[2]s -l owner=helm,name=%[1]s`",
		release.Name, release.Namespace)
}

func (c *cluster) setKeptByHelm(ctx context.Context, objects []object, kept bool) error {
	for _, live := range objects {
		changed := live.DeepCopy()
		annotations := changed.GetAnnotations()
		if kept == (annotations[helmPolicy] == "keep") {
			continue
		}
		if kept {
			annotations[helmPolicy] = "keep"
		} else {
			delete(annotations, helmPolicy)
		}
		changed.SetAnnotations(annotations)
		if err := c.client.Patch(ctx, changed, client.MergeFrom(live)); err != nil {
			return fmt.Errorf("%s: %w", describe(live), err)
		}
	}
	return nil
}

// disown drops some writers' claims on an object's fields, and changes no value.
// Helm 4 applies server-side without force, so it fails where it would change a field that another has claimed.
func (c *cluster) disown(ctx context.Context, live object, drop func(metav1.ManagedFieldsEntry) bool) error {
	return client.IgnoreNotFound(retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		err := c.client.Get(ctx, client.ObjectKeyFromObject(live), live)
		if err != nil || !slices.ContainsFunc(live.GetManagedFields(), drop) {
			return err
		}
		changed := live.DeepCopy()
		changed.SetManagedFields(slices.DeleteFunc(live.GetManagedFields(), drop))
		return c.client.Patch(ctx, changed, client.MergeFromWithOptions(live, client.MergeFromWithOptimisticLock{}))
	}))
}

func claims(entry metav1.ManagedFieldsEntry, field string) bool {
	return entry.FieldsV1 != nil && bytes.Contains(entry.FieldsV1.GetRawBytes(), []byte(`"f:`+field+`"`))
}

// claimsOnlyTheCA is true of whoever has copied a new CA into our webhooks, over which a rollback applies an old one.
func claimsOnlyTheCA(entry metav1.ManagedFieldsEntry) bool {
	return claims(entry, "caBundle") && !claims(entry, "rules")
}

// disownCRDs lets the chart's placeholders go over the constraints' CRDs that outlast an uninstall:
// those of the templates that are still in use, and the others until they are collected.
func (c *cluster) disownCRDs(ctx context.Context) error {
	crds, err := c.list(ctx, crdKind, client.MatchingLabels{names.StageLabel: stageBase, "gatekeeper.sh/constraint": "yes"})
	if err != nil || c.dryRun {
		return err
	}
	for _, crd := range crds {
		if err := c.disown(ctx, crd, func(entry metav1.ManagedFieldsEntry) bool { return claims(entry, "versions") }); err != nil {
			return fmt.Errorf("%s: %w", describe(crd), err)
		}
	}
	return nil
}
