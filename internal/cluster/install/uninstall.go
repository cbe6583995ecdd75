package install

import (
	"context"
	"fmt"
	"io"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/poolapi"
	"github.com/yurtgate/yurtgate/internal/source/kube/poll"
)

var (
	mutatingPolicyKind  = schema.GroupKind{Group: webhooksKind.Group, Kind: "MutatingAdmissionPolicy"}
	mutatingBindingKind = schema.GroupKind{Group: webhooksKind.Group, Kind: "MutatingAdmissionPolicyBinding"}

	rbacAPI   = schema.GroupVersion{Group: "rbac.authorization.k8s.io", Version: "v1"}
	rbacKinds = []schema.GroupVersionKind{
		rbacAPI.WithKind("ClusterRoleBinding"), rbacAPI.WithKind("RoleBinding"), rbacAPI.WithKind("ClusterRole"), rbacAPI.WithKind("Role"),
	}

	syncSetKind = schema.GroupVersionKind{Group: "syncset.gatekeeper.sh", Version: "v1alpha1", Kind: "SyncSet"}
	podKind     = schema.GroupVersionKind{Version: "v1", Kind: "Pod"}
	crdKind     = schema.GroupVersionKind{Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition"}
	// What goes last, in this order.
	remainingKinds = []schema.GroupVersionKind{
		syncSetKind,
		crdKind,
		{Version: "v1", Kind: "ServiceAccount"},
		namespaceKind,
	}
)

// webhookStageKinds has every version, since an upgrade of Kubernetes may have withdrawn the one that was installed.
func webhookStageKinds() []schema.GroupVersionKind {
	kinds := []schema.GroupVersionKind{webhooksKind}
	for _, version := range MutatingPolicyVersions {
		kinds = append(kinds, mutatingBindingKind.WithVersion(version), mutatingPolicyKind.WithVersion(version))
	}
	return kinds
}

// UninstallOptions are the flags of an uninstall.
type UninstallOptions struct {
	// DryRun only names each change.
	DryRun bool
	// Force also removes an install that a Helm release manages.
	Force bool
}

// Uninstall removes an install of any level, finished or not. It needs neither
// Gatekeeper nor the controller to be running, and leaves Nodes as they are.
func Uninstall(ctx context.Context, config *rest.Config, options UninstallOptions, progress io.Writer) error {
	c, err := connect(config, progress)
	if err != nil {
		return err
	}
	if !options.Force {
		if err := c.checkHelmIsDone(ctx); err != nil {
			return err
		}
	}
	c.dryRun = options.DryRun
	return c.perform(ctx, []step{
		c.removeWebhooksStep(),
		{"Removing the constraints", func(ctx context.Context) error { return c.pruneConstraints(ctx, nil) }},
		{"Removing the controller", c.removeController},
		{"Removing any finalizers", c.removeFinalizers},
		{"Removing the templates, the SyncSet, the records and the namespace", func(ctx context.Context) error {
			if err := c.disownCRDs(ctx); err != nil {
				return err
			}
			if err := c.pruneTemplates(ctx, nil); err != nil {
				return err
			}
			return c.prune(ctx, stageBase, slices.Concat(rbacKinds, remainingKinds), nil)
		}},
	})
}

func (c *cluster) removeWebhooksStep() step {
	return step{"Removing any webhooks", func(ctx context.Context) error { return c.prune(ctx, stageWebhooks, webhookStageKinds(), nil) }}
}

func (c *cluster) ourTemplates(ctx context.Context) ([]object, error) {
	return c.list(ctx, templateKind, client.MatchingLabels{names.StageLabel: stageBase})
}

func constraintKind(template object) schema.GroupVersionKind {
	kind, _, _ := unstructured.NestedString(template.Object, "spec", "crd", "spec", "names", "kind")
	return constraintAPI.WithKind(kind)
}

func (c *cluster) pruneConstraints(ctx context.Context, keep []object) error {
	live, err := c.ourConstraints(ctx)
	if err != nil {
		return err
	}
	return c.delete(ctx, without(live, keep))
}

// pruneTemplates spares a template that a user's own constraints use, since they would go with it.
func (c *cluster) pruneTemplates(ctx context.Context, keep []object) error {
	templates, err := c.ourTemplates(ctx)
	if err != nil {
		return err
	}
	for _, template := range without(templates, keep) {
		inUse, err := c.list(ctx, constraintKind(template))
		if err != nil {
			return err
		}
		if len(inUse) > 0 {
			fmt.Fprintf(c.progress, "Keeping %s: your %s uses it\n", describe(template), describe(inUse[0]))
		} else if err := c.delete(ctx, []object{template}); err != nil {
			return err
		}
	}
	return nil
}

// removeController returns once no pod is left that could put a finalizer back.
func (c *cluster) removeController(ctx context.Context) error {
	if err := c.prune(ctx, stageBase, []schema.GroupVersionKind{deploymentKind}, nil); err != nil || c.dryRun {
		return err
	}
	return poll.Until(ctx, func() (string, error) {
		pods, err := c.list(ctx, podKind, client.InNamespace(names.Namespace), client.MatchingLabels{"app.kubernetes.io/name": names.Controller})
		if len(pods) > 0 {
			return describe(pods[0]) + " to stop", nil
		}
		return "", err
	})
}

// removeFinalizers returns after a list in which no pool has ours.
func (c *cluster) removeFinalizers(ctx context.Context) error {
	return poll.Until(ctx, func() (string, error) {
		version, err := poolapi.StoredVersion(ctx, c.client)
		if err != nil || version == "" {
			return "", err
		}
		pools, err := c.list(ctx, poolapi.New(version).GroupVersionKind())
		if err != nil {
			return "", err
		}
		pending := ""
		for _, pool := range pools {
			if !controllerutil.ContainsFinalizer(pool, names.Finalizer) {
				continue
			}
			if c.dryRun {
				c.announceFreeing(pool)
				continue
			}
			err := poolapi.Patch(ctx, c.client, c.client, pool, func(pool object) { controllerutil.RemoveFinalizer(pool, names.Finalizer) })
			switch {
			case apierrors.IsForbidden(err), apierrors.IsInternalError(err): // the constraint or the webhook may still be in force
				pending = fmt.Sprintf("%s to accept the change: %v", describe(pool), err)
			case err != nil && !apierrors.IsConflict(err) && !apierrors.IsNotFound(err):
				return "", fmt.Errorf("%s: %w", describe(pool), err)
			case pending == "":
				pending = describe(pool) + " to stop getting the finalizer back"
			}
		}
		return pending, nil
	})
}

func (c *cluster) announceFreeing(pool object) {
	consequence := ""
	if pool.GetDeletionTimestamp() != nil && len(pool.GetFinalizers()) == 1 {
		consequence = ", which is being deleted and would go at once, even if it has nodes"
	}
	fmt.Fprintf(c.progress, "  would take the finalizer off %s%s\n", describe(pool), consequence)
}
