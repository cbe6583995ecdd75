package install

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/source/kube"
)

const fieldManager = "yurtgate-install"

var (
	deploymentKind = schema.GroupVersionKind{Group: "apps", Version: "v1", Kind: "Deployment"}
	namespaceKind  = schema.GroupVersionKind{Version: "v1", Kind: "Namespace"}
	templateKind   = schema.GroupVersionKind{Group: "templates.gatekeeper.sh", Version: "v1", Kind: "ConstraintTemplate"}
	webhooksKind   = schema.GroupVersionKind{Group: "admissionregistration.k8s.io", Version: "v1", Kind: "ValidatingWebhookConfiguration"}
	constraintAPI  = schema.GroupVersion{Group: "constraints.gatekeeper.sh", Version: "v1beta1"}
)

// cluster holds the verbs that Install and Uninstall are written in. Each is safe to repeat.
type cluster struct {
	client   client.Client
	progress io.Writer
	// gatekeeper is the Service in front of the pods that serve admission.
	gatekeeper client.ObjectKey
	// isTrial lets an install finish without Gatekeeper, which gaveUp says that it does.
	isTrial, gaveUp bool
	patience        time.Duration
	// announced holds the notices that were printed, since a trial applies a constraint twice.
	announced []string
	// In a dry run, spared stands for what was deleted.
	dryRun bool
	spared []object
}

// step is one announced part of the work.
type step struct {
	title string
	run   func(context.Context) error
}

func connect(config *rest.Config, progress io.Writer) (*cluster, error) {
	config = rest.CopyConfig(config)
	config.WarningHandlerWithContext = rest.NoWarnings{}
	api, err := client.New(config, client.Options{FieldOwner: fieldManager})
	return &cluster{client: api, progress: progress, patience: trialPatience}, err
}

// aimAt sets which Gatekeeper to wait for, and for how long.
func (c *cluster) aimAt(options Options) {
	c.gatekeeper = options.withDefaults().gatekeeperService()
	c.isTrial = options.Enforcement != Deny
}

func (c *cluster) perform(ctx context.Context, steps []step) error {
	for _, step := range steps {
		fmt.Fprintln(c.progress, step.title)
		if err := step.run(ctx); err != nil {
			return fmt.Errorf("%s: %w", step.title, err)
		}
	}
	return nil
}

func (c *cluster) delete(ctx context.Context, objects []object) error {
	for _, doomed := range objects {
		if c.dryRun {
			c.spared = append(c.spared, doomed)
			fmt.Fprintln(c.progress, "  would delete", describe(doomed))
		} else if err := c.client.Delete(ctx, doomed); err != nil && !kube.IsAbsent(err) {
			return fmt.Errorf("%s: %w", describe(doomed), err)
		}
	}
	return nil
}

// prune deletes what an install of any level or release put in a stage, but for keep.
func (c *cluster) prune(ctx context.Context, stage string, kinds []schema.GroupVersionKind, keep []object) error {
	for _, kind := range kinds {
		found, err := c.list(ctx, kind, client.MatchingLabels{names.StageLabel: stage})
		if err != nil {
			return err
		}
		// Gatekeeper's CRD for a template has the template's labels, but is Gatekeeper's to delete.
		found = slices.DeleteFunc(found, func(o object) bool { return len(o.GetOwnerReferences()) > 0 })
		if err := c.delete(ctx, without(found, keep)); err != nil {
			return err
		}
	}
	return nil
}

// list finds nothing of a kind that the cluster does not serve.
func (c *cluster) list(ctx context.Context, kind schema.GroupVersionKind, options ...client.ListOption) ([]object, error) {
	var list unstructured.UnstructuredList
	list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
	if err := c.client.List(ctx, &list, options...); err != nil && !kube.IsAbsent(err) {
		return nil, fmt.Errorf("list %s: %w", kind.Kind, err)
	}
	found := make([]object, len(list.Items))
	for i := range list.Items {
		found[i] = &list.Items[i]
	}
	return without(found, c.spared), nil
}

func describe(o object) string { return o.GetKind() + " " + o.GetName() }

func without(objects, others []object) []object {
	return slices.DeleteFunc(objects, func(o object) bool {
		return slices.ContainsFunc(others, func(other object) bool {
			return describe(o) == describe(other) && o.GetNamespace() == other.GetNamespace()
		})
	})
}

func ofKind(objects []object, kinds ...schema.GroupVersionKind) []object {
	return slices.DeleteFunc(slices.Clone(objects), func(o object) bool { return !slices.Contains(kinds, o.GroupVersionKind()) })
}
