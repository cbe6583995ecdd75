// Package chart_test holds the Helm chart to deploy/, so that the two cannot drift.
package chart_test

import (
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/yurtgate/yurtgate/internal/cluster/install"
	"github.com/yurtgate/yurtgate/test/helm"
)

type objects map[string]*unstructured.Unstructured

func (all objects) add(object *unstructured.Unstructured) {
	all[object.GetKind()+"/"+object.GetName()] = object
}

func parse(t *testing.T, text string) objects {
	t.Helper()
	all, decoder := objects{}, yaml.NewYAMLToJSONDecoder(strings.NewReader(text))
	for {
		var object unstructured.Unstructured
		err := decoder.Decode(&object)
		if errors.Is(err, io.EOF) {
			return all
		}
		require.NoError(t, err)
		all.add(&object)
	}
}

func template(t *testing.T, values string, flags ...string) (string, error) {
	t.Helper()
	helm.OnPath(t)
	cmd := exec.CommandContext(t.Context(), "helm",
		append([]string{"template", "../../charts/yurtgate", "--kube-version=1.30.0", "--values=-"}, flags...)...)
	cmd.Stdin = strings.NewReader(values)
	printed, err := cmd.CombinedOutput()
	return string(printed), err
}

func render(t *testing.T, values string, flags ...string) objects {
	t.Helper()
	printed, err := template(t, values, flags...)
	require.NoError(t, err, printed)
	return parse(t, printed)
}

func typed[T any](t *testing.T, object *unstructured.Unstructured) (value T) {
	t.Helper()
	require.NotNil(t, object)
	require.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(object.Object, &value, true))
	return value
}

// lasting leaves out the hooks' Jobs and their rights. The namespace is a hook too, but stays.
func lasting(all objects) objects {
	maps.DeleteFunc(all, func(name string, _ *unstructured.Unstructured) bool { return strings.Contains(name, "/yurtgate-hook-") })
	return all
}

// meaning leaves out the deployers' annotations, and spells one way what the two forms spell differently.
func meaning(t *testing.T, all objects) map[string]string {
	t.Helper()
	meanings := map[string]string{}
	for name, object := range all {
		for _, key := range []string{
			"argocd.argoproj.io/sync-wave", "argocd.argoproj.io/sync-options", "yurtgate.io/installed-action", "yurtgate.io/level",
			"helm.sh/hook", "helm.sh/hook-delete-policy",
		} {
			unstructured.RemoveNestedField(object.Object, "metadata", "annotations", key)
		}
		if len(object.GetAnnotations()) == 0 {
			object.SetAnnotations(nil)
		}
		var whole any = object
		switch scopes, _, _ := unstructured.NestedSlice(object.Object, "spec", "scopedEnforcementActions"); {
		case object.GetKind() == "ConstraintTemplate":
			continue // A hook applies them, as install does.
		case object.GetKind() == "Deployment":
			deployment := typed[appsv1.Deployment](t, object)
			deployment.Spec.Template.Annotations = nil
			container := &deployment.Spec.Template.Spec.Containers[0]
			container.Args = slices.DeleteFunc(container.Args, func(arg string) bool {
				return strings.HasSuffix(arg, "=gatekeeper-validating-webhook-configuration")
			})
			container.Args = strings.Fields(strings.ReplaceAll(strings.Join(container.Args, " "), ",", " --jobs="))
			whole = deployment
		case object.GetKind() == "ConfigMap":
			dashboard := typed[corev1.ConfigMap](t, object)
			var parsed map[string]any
			require.NoError(t, json.Unmarshal([]byte(dashboard.Data["yurtgate.json"]), &parsed))
			object.Object["data"] = parsed
		case len(scopes) == 2 && scopes[0].(map[string]any)["action"] == scopes[1].(map[string]any)["action"]:
			unstructured.RemoveNestedField(object.Object, "spec", "scopedEnforcementActions")
			require.NoError(t, unstructured.SetNestedField(object.Object, scopes[0].(map[string]any)["action"], "spec", "enforcementAction"))
		}
		text, err := json.MarshalIndent(whole, "", " ")
		require.NoError(t, err)
		meanings[name] = string(text)
	}
	return meanings
}

func assertSame(t *testing.T, want, got objects) {
	t.Helper()
	wanted, rendered := meaning(t, want), meaning(t, got)
	for name := range rendered {
		assert.NotEmpty(t, wanted[name], "deploy/ has no %s", name)
	}
	for name := range wanted {
		assert.Equal(t, wanted[name], rendered[name], name)
	}
}

func TestTheChartInstallsWhatDeployDoes(t *testing.T) {
	cases := map[string]install.Options{
		"{}": {Enforcement: install.DryRun, Compact: true},
		"{enforcement: deny, compact: false, labels: {pool: example.com/site, edge: " +
			"example.com/edge}, image: {repository: 'example.com:5000/sync', tag: '1'}," +
			" gatekeeper: {namespace: policy, service: admit, webhookConfiguration: theirs}}": {
			Enforcement: install.Deny, PoolLabel: "example.com/site", EdgeLabel: "example.com/edge", Image: "example.com:5000/sync:1",
			GatekeeperNamespace: "policy", GatekeeperService: "admit", GatekeeperWebhooks: "theirs",
		},
	}
	for _, level := range install.Levels {
		cases["enforcement: "+level] = install.Options{Enforcement: level, Compact: true}
		cases["{compact: false, enforcement: "+level+"}"] = install.Options{Enforcement: level}
	}
	for values, options := range cases {
		t.Run(values, func(t *testing.T) {
			stages, err := install.Render(options)
			require.NoError(t, err)
			want := objects{}
			for _, object := range stages.All() {
				want.add(object)
			}
			assertSame(t, want, lasting(render(t, values)))
		})
	}
}

func TestTheChartsOptionalPartsAreDeploys(t *testing.T) {
	for part, folder := range map[string]string{"monitoring": "../../deploy/monitoring", "reports": "../../deploy/components/reports"} {
		built, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(filesys.MakeFsOnDisk(), folder)
		require.NoError(t, err)
		text, err := built.AsYaml()
		require.NoError(t, err)
		assertSame(t, parse(t, string(text)), render(t, part+": {enabled: true}", "--show-only=templates/"+part+".yaml"))
	}
}

func TestARulesValuesReachItsConstraint(t *testing.T) {
	const values = `
enforcement: deny
rules:
  node-role: {action: warn, writers: [ops], exemptions: [{node: "007", reason: "{{ 1 }}: text", expires: 2030-01-01T00:00:00Z}]}
  node-pool-required: {action: deny}
`
	const parameters = `"exemptions":[{"expires":"2030-01-01T00:00:00Z","node":"007","reason":"{{ 1 }}: text"}]`
	spec := func(object *unstructured.Unstructured) string {
		text, err := json.Marshal(object.Object["spec"])
		require.NoError(t, err)
		return string(text)
	}
	compact := render(t, values)
	assert.Contains(t, spec(compact["YurtgateRules/yurtgate-warn"]), `"node-role":{`+parameters+`,"writers":["ops"]}`)
	assert.Contains(t, spec(compact["YurtgateRules/yurtgate-deny"]), "node-pool-required")
	assert.NotContains(t, spec(compact["YurtgateRules/yurtgate-deny"]), "node-role")

	perRule := render(t, values+"compact: false")
	assert.Regexp(t, `^{"enforcementAction":"warn",.*"writers":\["ops"\]`, spec(perRule["YurtgateNodeRole/node-role"]))
	assert.Contains(t, spec(perRule["YurtgateNodeRole/node-role"]), parameters)
	assert.Regexp(t, `^{"enforcementAction":"deny",`, spec(perRule["YurtgateNodePoolRequired/node-pool-required"]))
}

func TestJobsBringTheirRightsAndPlacementReachesEveryPod(t *testing.T) {
	all := render(t,
		`{controller: {jobs: {yurthub: false, type-label: true}}, reports: {enabled: true}, cliImage: {repository: example.com/cli, tag: x},
  nodeSelector: {zone: a}, tolerations: [{key: mine}], imagePullSecrets: [{name: pull}], affinity: {podAffinity: {}}}`)
	assert.Contains(t, all, "ClusterRole/yurtgate-sync-type-label")
	assert.NotContains(t, all, "Role/yurtgate-sync-yurthub")
	controller := typed[appsv1.Deployment](t, all["Deployment/yurtgate-sync"]).Spec.Template.Spec
	assert.Contains(t, controller.Containers[0].Args, "--jobs=records,type-label")

	pods := []corev1.PodSpec{controller, typed[batchv1.CronJob](t, all["CronJob/yurtgate-reports"]).Spec.JobTemplate.Spec.Template.Spec}
	for _, hook := range []string{"templates", "constraints", "finalizers", "uninstall"} {
		pods = append(pods, typed[batchv1.Job](t, all["Job/yurtgate-hook-"+hook]).Spec.Template.Spec)
	}
	for i, pod := range pods {
		assert.Equal(t, i > 0, pod.Containers[0].Image == "example.com/cli:x")
		assert.Equal(t, map[string]string{"kubernetes.io/os": "linux", "zone": "a"}, pod.NodeSelector)
		assert.Len(t, pod.Tolerations, 2)
		assert.Equal(t, []corev1.LocalObjectReference{{Name: "pull"}}, pod.ImagePullSecrets)
		assert.Nil(t, pod.Affinity.NodeAffinity)
	}
}

func TestTheHooksKnowWhetherAnyRuleDenies(t *testing.T) {
	for values, want := range map[string]string{
		"rules: {pool-spec: {action: warn}, node-role: {}}": "--denies=false",
		"rules: {pool-spec: {action: deny}, node-role: {}}": "--denies=true",
		"enforcement: deny": "--denies=true",
	} {
		all := render(t, values)
		for _, hook := range []string{"templates", "constraints"} {
			assert.Contains(t, typed[batchv1.Job](t, all["Job/yurtgate-hook-"+hook]).Spec.Template.Spec.Containers[0].Args, want, values)
		}
	}
}

func TestValuesAsPeopleWriteThem(t *testing.T) {
	const emptied = "{enabled: true, rules: , tolerations: , nodeSelector: " +
		", affinity: , imagePullSecrets: , controller: {jobs: , extraArgs: }}"
	assertSame(t, render(t, "{}"), render(t, emptied))

	all := render(t, "{enforcement: deny, rules: {node-own-attributes: {action: warn}}, image: {repository: 'example.com/sync@sha256:abc'}}")
	container := typed[appsv1.Deployment](t, all["Deployment/yurtgate-sync"]).Spec.Template.Spec.Containers[0]
	assert.Equal(t, "example.com/sync@sha256:abc", container.Image)
	assert.Contains(t, container.Args, "--jobs=records,yurthub,finalizer,type-label,ca-bundle", "the job goes with its rule")
}

func TestWrongValuesAreRefused(t *testing.T) {
	for values, cause := range map[string]string{
		"enforcment: deny":                                                 "enforcment",
		"enforcement: audit":                                               "enforcement",
		"rules: {pool-ocupied: {}}":                                        "pool-ocupied",
		"rules: {pool-spec: {writers: [a]}}":                               "writers",
		"rules: {pool-spec: {action: block}}":                              "action",
		"rules: {pool-spec: {exemptions: [{pool: a}]}}":                    "reason",
		"rules: {pool-spec: {exemptions: [{pool: a, usr: b, reason: c}]}}": "usr",
		"labels: {pool: \"it's\"}":                                         "pool",
		"controller: {jobs: {own-attributes: true}}":                       "a kubelet can forge its record",
		"controller: {jobs: {records: false}}":                             "records",
		"rules: {node-own-attributes: {action: deny}}":                     "Set controller.jobs.own-attributes to true",
		"{enforcement: deny, controller: {jobs: {own-attributes: false}}}": "rules.node-own-attributes.action to warn",
	} {
		printed, err := template(t, values)
		require.Error(t, err, values)
		assert.Contains(t, printed, cause, values)
	}
}
