package install_test

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/cluster/install"
	"github.com/yurtgate/yurtgate/internal/controller/jobs"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/version"
)

func render(t *testing.T, options install.Options) install.Stages {
	t.Helper()
	stages, err := install.Render(options)
	require.NoError(t, err)
	return stages
}

func find[T any](t *testing.T, stages install.Stages, kind string) *T {
	t.Helper()
	for _, object := range stages.All() {
		if object.GetKind() == kind {
			var typed T
			require.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &typed))
			return &typed
		}
	}
	require.FailNow(t, "no "+kind)
	return nil
}

// actionsOf maps each constraint to its action, or its scoped actions joined by a slash.
func actionsOf(stages install.Stages) map[string]string {
	actions := map[string]string{}
	for _, constraint := range stages.Constraints {
		action, _, _ := unstructured.NestedString(constraint.Object, "spec", "enforcementAction")
		scoped, _, _ := unstructured.NestedSlice(constraint.Object, "spec", "scopedEnforcementActions")
		for _, item := range scoped {
			action += "/" + item.(map[string]any)["action"].(string)
		}
		actions[constraint.GetName()] = action
	}
	return actions
}

func TestEachLevelSetsEveryRule(t *testing.T) {
	always := map[string]string{"node-pool-required": "scoped/dryrun", "node-yurthub": "scoped/dryrun"}
	for level, special := range map[string]map[string]string{
		install.DryRun: {"node-pool-exists": "scoped/dryrun/dryrun"},
		install.Warn:   {"node-pool-exists": "scoped/warn/warn", "node-own-attributes": "dryrun"},
		install.Deny:   {"node-pool-exists": "scoped/warn/deny"},
	} {
		got, want := actionsOf(render(t, install.Options{Enforcement: level})), map[string]string{}
		for rule := range got {
			want[rule] = level
		}
		maps.Copy(want, always)
		maps.Copy(want, special)
		assert.Equal(t, want, got, level)
	}
}

func TestOnlyDenyHasWebhooksAndWritingJobs(t *testing.T) {
	for _, level := range install.Levels {
		stages := render(t, install.Options{Enforcement: level})
		running := jobs.Of(find[appsv1.Deployment](t, stages, "Deployment"))
		if level == install.Deny {
			assert.ElementsMatch(t, jobs.All, running)
			assert.Len(t, stages.Webhooks, 1)
		} else {
			assert.Equal(t, []string{jobs.Records, jobs.Yurthub}, running)
			assert.Empty(t, stages.Webhooks)
		}
	}
}

func TestSyncWavesFollowTheStages(t *testing.T) {
	stages := render(t, install.Options{Enforcement: install.Deny, MutatingPolicy: true})
	for wave, objects := range map[string][]*unstructured.Unstructured{"0": stages.Base, "1": stages.Constraints, "2": stages.Webhooks} {
		require.NotEmpty(t, objects)
		for _, object := range objects {
			assert.Equal(t, wave, object.GetAnnotations()["argocd.argoproj.io/sync-wave"], object.GetName())
		}
	}
	for _, constraint := range stages.Constraints {
		assert.Equal(t, "SkipDryRunOnMissingResource=true", constraint.GetAnnotations()["argocd.argoproj.io/sync-options"])
	}
}

func TestTheDefaultImageIsThisRelease(t *testing.T) {
	deployment := find[appsv1.Deployment](t, render(t, install.Options{Enforcement: install.DryRun}), "Deployment")
	assert.Equal(t, names.Controller+":"+version.Pack, deployment.Spec.Template.Spec.Containers[0].Image)
}

func TestOptionsReachTheManifests(t *testing.T) {
	stages := render(t, install.Options{
		Enforcement: install.Deny, Image: "example.com/sync@sha256:0123", PoolLabel: "123", EdgeLabel: "example.com/edge",
		GatekeeperNamespace: "policy", GatekeeperService: "admit", GatekeeperWebhooks: "theirs",
	})
	container := find[appsv1.Deployment](t, stages, "Deployment").Spec.Template.Spec.Containers[0]
	assert.Equal(t, "example.com/sync@sha256:0123", container.Image)
	assert.Subset(t, container.Args, []string{"--pool-label=123", "--gatekeeper-webhook-configuration=theirs"})
	for _, webhook := range find[admissionv1.ValidatingWebhookConfiguration](t, stages, "ValidatingWebhookConfiguration").Webhooks {
		assert.Equal(t, &admissionv1.ServiceReference{Namespace: "policy", Name: "admit", Path: new("/v1/admit")}, webhook.ClientConfig.Service)
	}
	for _, constraint := range stages.Constraints {
		label, _, _ := unstructured.NestedString(constraint.Object, "spec", "parameters", "poolLabel")
		assert.Equal(t, "123", label, constraint.GetName())
		label, _, _ = unstructured.NestedString(constraint.Object, "spec", "parameters", "edgeLabel")
		assert.Equal(t, "example.com/edge", label, constraint.GetName())
	}
	webhooks, err := yaml.Marshal(stages.Webhooks)
	require.NoError(t, err)
	assert.NotContains(t, string(webhooks), names.PoolLabel)
	assert.Contains(t, string(webhooks), "'example.com/edge']")
	assert.NotContains(t, string(webhooks), names.EdgeWorkerLabel)
	affinity := find[appsv1.Deployment](t, stages,
		"Deployment").Spec.Template.Spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	assert.Equal(t, "example.com/edge", affinity.NodeSelectorTerms[0].MatchExpressions[0].Key)
}

func TestBadOptionsAreNamed(t *testing.T) {
	for want, options := range map[string]install.Options{
		`--enforcement "block"`:          {Enforcement: "block"},
		`--pool-label "it's"`:            {Enforcement: install.Deny, PoolLabel: "it's"},
		`--gatekeeper-namespace "A B"`:   {Enforcement: install.Deny, GatekeeperNamespace: "A B"},
		`--gatekeeper-url "http://x"`:    {Enforcement: install.Deny, GatekeeperURL: "http://x"},
		`--mutating-policy-version "v2"`: {Enforcement: install.Deny, MutatingPolicy: true, MutatingPolicyVersion: "v2"},
		"--mutating-policy needs":        {Enforcement: install.Warn, MutatingPolicy: true},
	} {
		_, err := install.Render(options)
		assert.ErrorContains(t, err, want)
	}
}
