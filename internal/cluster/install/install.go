package install

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
)

// Install brings a cluster to the state that options describe, from any state
// that an earlier or interrupted run left. It waits for each step until ctx ends.
func Install(ctx context.Context, config *rest.Config, options Options, progress io.Writer) error {
	options = options.withDefaults()
	if err := options.validate(); err != nil {
		return err
	}
	c, err := connect(config, progress)
	if err == nil && options.MutatingPolicy {
		options.MutatingPolicyVersion, err = c.mutatingPolicyVersion(options.MutatingPolicyVersion)
	}
	if err != nil {
		return err
	}
	if options.Rules, err = c.withRulesThatAreOn(ctx, options.Rules); err != nil {
		return err
	}
	stages, err := Render(options)
	if err != nil {
		return err
	}
	c.aimAt(options)
	if !c.isTrial {
		return c.perform(ctx, c.enforcingSteps(stages, options))
	}
	options.Compact = !options.Compact
	otherForm, err := Render(options)
	if err != nil {
		return err
	}
	return c.perform(ctx, c.trialSteps(stages, otherForm))
}

// enforcingSteps start nothing that refuses before the controller that it relies on is ready.
func (c *cluster) enforcingSteps(stages Stages, options Options) []step {
	return []step{
		{"Checking the cluster", func(ctx context.Context) error {
			if err := c.checkCluster(ctx, stages); err != nil {
				return err
			}
			return c.checkWebhookTarget(ctx, options)
		}},
		c.baseStep(stages),
		{"Waiting for the controller", c.awaitController},
		c.constraintsStep(stages),
		{"Applying the webhooks", func(ctx context.Context) error {
			return c.putWebhooks(ctx, stages.Webhooks, options.GatekeeperWebhooks)
		}},
		c.pruneStep(stages),
	}
}

// trialSteps first undo what a deny install refuses, whether or not Gatekeeper runs or the controller can start.
func (c *cluster) trialSteps(stages, otherForm Stages) []step {
	return append([]step{
		{"Checking the cluster", func(ctx context.Context) error { return c.checkCluster(ctx, stages) }},
		c.removeWebhooksStep(),
		{"Lowering any constraints", func(ctx context.Context) error {
			return c.lower(ctx, slices.Concat(stages.Constraints, otherForm.Constraints))
		}},
		c.baseStep(stages),
		c.constraintsStep(stages),
		c.pruneStep(stages),
	}, c.freePoolsSteps()...)
}

// freePoolsSteps wait first, since a controller that still has the job would put the finalizers back.
func (c *cluster) freePoolsSteps() []step {
	return []step{{"Waiting for the controller", c.awaitController}, {"Removing any finalizers", c.removeFinalizers}}
}

func (c *cluster) baseStep(stages Stages) step {
	return step{"Applying the controller, the SyncSet and the templates", func(ctx context.Context) error {
		if err := c.apply(ctx, stages.Base); err != nil {
			return err
		}
		return c.awaitGatekeeper(ctx, ofKind(stages.Base, templateKind))
	}}
}

func (c *cluster) constraintsStep(stages Stages) step {
	return step{"Applying the constraints", func(ctx context.Context) error {
		return c.putConstraints(ctx, stages.Constraints, c.awaitGatekeeper)
	}}
}

func (c *cluster) pruneStep(stages Stages) step {
	return step{"Removing what this install no longer has", func(ctx context.Context) error {
		return errors.Join(
			c.prune(ctx, stageWebhooks, webhookStageKinds(), stages.Webhooks),
			c.pruneConstraints(ctx, stages.Constraints),
			c.pruneTemplates(ctx, stages.Base),
			c.prune(ctx, stageBase, rbacKinds, stages.Base),
			c.prune(ctx, stageBase, []schema.GroupVersionKind{syncSetKind}, stages.Base),
		)
	}}
}

// checkCluster fails before the first write if the cluster lacks a kind that no step creates, or a user would lose a setting.
func (c *cluster) checkCluster(ctx context.Context, stages Stages) error {
	if err := c.checkGatekeeperIsThere(stages); err != nil {
		return err
	}
	if err := c.checkNotHelms(ctx); err != nil {
		return err
	}
	return c.checkForm(ctx, stages.Constraints)
}

func (c *cluster) checkGatekeeperIsThere(stages Stages) error {
	for _, wanted := range ofKind(stages.All(), templateKind, syncSetKind) {
		kind := wanted.GroupVersionKind()
		_, err := c.client.RESTMapper().RESTMapping(kind.GroupKind(), kind.Version)
		switch {
		case meta.IsNoMatchError(err):
			return fmt.Errorf("the cluster does not serve %s: install Gatekeeper 3.19 or later first", kind.Kind)
		case err != nil:
			return err
		}
	}
	return nil
}

// mutatingPolicyVersion returns the chosen version, or else the newest, if the cluster serves it.
func (c *cluster) mutatingPolicyVersion(chosen string) (string, error) {
	versions := MutatingPolicyVersions
	if chosen != "" {
		versions = []string{chosen}
	}
	for _, version := range versions {
		if _, err := c.client.RESTMapper().RESTMapping(mutatingPolicyKind, version); !meta.IsNoMatchError(err) {
			return version, err
		}
	}
	return "", fmt.Errorf("the cluster does not serve %s %s: leave out --mutating-policy",
		mutatingPolicyKind.Kind, strings.Join(versions, " or "))
}
