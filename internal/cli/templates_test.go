package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
)

func manifest(apiVersion, kind, metadata, rest string) string {
	return fmt.Sprintf("---\n{apiVersion: %s, kind: %s, metadata: {name: %s}, %s}\n", apiVersion, kind, metadata, rest)
}

func podIn(namespace string) string {
	return manifest("v1", "Pod", "p, namespace: '"+namespace+"'", "")
}

// refusing is a rule that objects to all that it matches.
func refusing(match string) string {
	return userTemplate("", "true") + constraint("Mine", "mine", "match: {"+match+"}")
}

func expansionOf(group, kind, source, into string) string {
	return manifest("expansion.gatekeeper.sh/v1alpha1", "ExpansionTemplate", strings.ToLower(kind),
		fmt.Sprintf("spec: {applyTo: [{groups: [%s], versions: [v1], kinds: [%s]}], templateSource: %s, generatedGVK: %s}",
			group, kind, source, into))
}

func excluding(processes string) string {
	return manifest("config.gatekeeper.sh/v1alpha1", "Config", "config",
		"spec: {match: [{excludedNamespaces: [kube-*], processes: ["+processes+"]}]}")
}

const onPods = `kinds: [{apiGroups: [""], kinds: [Pod]}], `

var (
	cronJob    = manifest("batch/v1", "CronJob", "c, namespace: shop", "spec: {jobTemplate: {spec: {template: {spec: {}}}}}")
	cronToPods = expansionOf("batch", "CronJob", "spec.jobTemplate", "{group: batch, version: v1, kind: Job}") +
		expansionOf("batch", "Job", "spec.template", "{version: v1, kind: Pod}")
)

// told lists a report's findings, and what it says was not looked at.
func told(r outcome.Report) (lines []string) {
	for _, f := range r.Findings {
		lines = append(lines, fmt.Sprintf("%s %s: %s", f.Action, f.Object(), f.Message))
	}
	for _, gap := range r.Summary.Sources[0].NotEvaluated {
		lines = append(lines, "not evaluated: "+gap.Check)
	}
	for _, skipped := range r.Summary.Sources[0].Skipped {
		if strings.Contains(skipped.Reason, "Config") {
			lines = append(lines, "excluded: "+skipped.Name)
		}
	}
	return lines
}

func TestOtherTemplatesGetTheClustersVerdict(t *testing.T) {
	const (
		edgeOnly   = onPods + "namespaceSelector: {matchLabels: {tier: edge}}"
		shopByName = onPods + "namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: shop}}"
		inShop     = "deny Pod/shop/p: No."
		noShop     = "not evaluated: objects in the namespace shop"
	)
	shop := func(labels string) string { return manifest("v1", "Namespace", "shop, labels: {"+labels+"}", "") }
	widget := func(metadata string) string { return manifest("example.com/v1", "Widget", "w"+metadata, "") }
	widgets := func(scope string) string {
		return manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets.example.com",
			"spec: {group: example.com, names: {kind: Widget}, scope: "+scope+"}")
	}
	scoped := func(scope string) string {
		return refusing("kinds: [{kinds: [Widget, Pod, ClusterRole]}], scope: " + scope)
	}
	for name, tc := range map[string]struct {
		policy, objects, flags string
		want                   []string
	}{
		"no namespace is the default one": {scoped("Namespaced"), podIn(""), "", []string{"deny Pod/default/p: No."}},
		"or the one of the flag":          {refusing(onPods + "namespaces: [shop]"), podIn(""), "-n shop", []string{inShop}},
		"and not every one":               {refusing(onPods + "namespaces: [shop]"), podIn(""), "", nil},
		"the flag moves nothing":          {scoped("Namespaced"), podIn("shop"), "-n other", []string{inShop}},
		"a stray namespace": {scoped("Cluster"), manifest("rbac.authorization.k8s.io/v1",
			"ClusterRole", "r, namespace: shop", ""), "", []string{"deny ClusterRole/r: No."}},
		"a custom kind with its definition": {
			scoped("Namespaced"), widgets("Namespaced") + widget(""), "", []string{"deny Widget/default/w: No."},
		},
		"a cluster-scoped one": {
			scoped("Cluster"), widgets("Cluster") + widget(", namespace: shop"), "", []string{"deny Widget/w: No."},
		},
		"one of unknown scope": {
			scoped("Namespaced"), widget(""), "", []string{"not evaluated: objects in no stated namespace, of the kind Widget"},
		},

		"a selected Namespace":          {refusing(edgeOnly), shop("tier: edge") + podIn("shop"), "", []string{inShop}},
		"another one":                   {refusing(edgeOnly), shop("") + podIn("shop"), "", nil},
		"a missing one":                 {refusing(edgeOnly), podIn("shop"), "", []string{noShop}},
		"a missing one beside the name": {refusing(edgeOnly + ", name: other"), podIn("shop"), "", nil},
		"the name label":                {refusing(shopByName), shop("") + podIn("shop"), "", []string{inShop}},
		"the name label alone":          {refusing(shopByName), podIn("shop"), "", []string{inShop}},
		"the name label on itself": {
			refusing("labelSelector: {matchLabels: {kubernetes.io/metadata.name: shop}}"), shop(""), "", []string{"deny Namespace/shop: No."},
		},
		"code that reads a missing one": {
			userTemplate("", "not input.review.namespaceObject.metadata.labels.tier") + constraint("Mine", "mine", ""),
			podIn("shop"), "", []string{noShop},
		},

		"two expansions in a row": {refusing(onPods) + cronToPods, cronJob, "", []string{"deny CronJob/shop/c: [Implied by job] No."}},
		"an expansion's action": {
			refusing(onPods) + strings.ReplaceAll(cronToPods, "templateSource", "enforcementAction: warn, templateSource"), cronJob, "",
			[]string{"warn CronJob/shop/c: [Implied by job] No."},
		},
		"a rule for originals":           {refusing(onPods+"source: Original") + cronToPods, cronJob + podIn("shop"), "", []string{inShop}},
		"an expansion with no Namespace": {refusing(edgeOnly) + cronToPods, cronJob, "", []string{noShop}},
		"an excluded namespace": {
			refusing(onPods) + excluding("'*'"), podIn("kube-system") + podIn("shop"), "", []string{inShop, "excluded: p"},
		},
		"excluded from something else": {
			refusing(onPods) + excluding("mutation-webhook"), podIn("kube-system"), "", []string{"deny Pod/kube-system/p: No."},
		},
		"a mutator": {
			manifest("mutations.gatekeeper.sh/v1", "Assign", "a", "") + refusing(onPods), podIn("shop"), "",
			[]string{inShop, "not evaluated: what is changed by Assign a (p.yaml:2)"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			folder{"p.yaml": tc.policy, "a.yaml": tc.objects, "none.yaml": ""}.enter(t)
			for _, command := range []string{"audit -f a.yaml", "check --before none.yaml --after a.yaml"} {
				assert.Equal(t, tc.want, told(reportOf(t, command+" --no-defaults --policy p.yaml "+tc.flags)), command)
			}
		})
	}
}

func TestARuleThatLacksEveryNamespaceIsNotEvaluated(t *testing.T) {
	folder{"p.yaml": refusing(onPods + "namespaceSelector: {matchLabels: {a: b}}"), "a.yaml": podIn("shop")}.enter(t)
	assert.Equal(t, outcome.NotEvaluated, ruleNamed(reportOf(t, "audit -f a.yaml --policy p.yaml"), "mine").Status)
}

func TestTheConfigExcludesByProcess(t *testing.T) {
	peek := userTemplate("", `data.inventory.namespace["kube-system"]`) + constraint("Mine", "mine", "")
	const flags = " --no-defaults --policy p.yaml"
	files := func(policy string) folder {
		return folder{"p.yaml": policy, "a.yaml": podIn("kube-system"), "b.yaml": podIn("shop"), "none.yaml": ""}
	}
	runScenarios(t, []scenario{
		{name: "the audit", files: files(refusing("") + excluding("audit")), line: "audit -f a.yaml" + flags},
		{name: "not admission", files: files(refusing("") + excluding("audit")), line: "check --before none.yaml --after a.yaml" +
			flags, findings: []string{"deny mine p"}},
		{name: "the cache", files: files(peek + excluding("sync")), line: "audit -f b.yaml --state a.yaml" + flags},
		{name: "not the cache", files: files(peek + excluding("audit")), line: "audit -f b.yaml --state a.yaml" +
			flags, findings: []string{"deny mine p"}},
		{name: "another name", files: files(peek + strings.Replace(excluding("audit"), "name: config", "name: c", 1)), line: "audit -f a.yaml" +
			flags, refusal: "only under the name config"},
	})
}

func TestRequestsAndChangesOfOtherKinds(t *testing.T) {
	const request, change = "check --request r.yaml --policy p.yaml", "check --before b.yaml --after a.yaml --state s.yaml --policy p.yaml"
	onUpdate := userTemplate("", `input.review.operation == "UPDATE"; input.review.namespace == input.review.object.metadata.namespace`) +
		constraint("Mine", "mine", "match: {"+onPods+"scope: Namespaced}")
	readsOld := userTemplate("", "input.review.oldObject.spec") + constraint("Mine", "mine", "")
	edit := func(stored string) folder {
		return folder{"p.yaml": onUpdate, "b.yaml": podIn(""), "a.yaml": manifest("v1", "Pod", "p", "spec: {}"), "s.yaml": pool("a") + stored}
	}
	unchanged := manifest("v1", "Namespace", "shop, labels: {a: b}", "")
	runScenarios(t, []scenario{
		{name: "an update with no old object", files: folder{
			"p.yaml": onUpdate, "r.yaml": review("UPDATE", "", podIn("")),
		}, line: request, findings: []string{"deny mine p"}},
		{name: "a rule that reads it", files: folder{
			"p.yaml": readsOld, "r.yaml": review("UPDATE", "", podIn("")),
		}, line: request, refusal: "request.oldObject is missing, and mine reads it"},
		{name: "stored in the default namespace", files: edit(podIn("default")), line: change, findings: []string{"deny mine p"}},
		{name: "stored in another", files: edit(podIn("shop")), line: change, refusal: "pass --namespace"},
		{name: "which the flag names", files: edit(podIn("shop")), line: change + " -n shop", findings: []string{"deny mine p"}},
		{name: "no name of a namespace", files: edit(""), line: change + " -n A_B", refusal: "is not a valid namespace name"},
		{
			name: "a Namespace that only the manifests have", line: change, findings: []string{"deny mine p"},
			files: folder{"p.yaml": refusing(onPods + "namespaceSelector: {matchLabels: {a: b}}"), "b.yaml": unchanged, "a.yaml": unchanged +
				podIn("shop"), "s.yaml": pool("a")},
		},
		{
			name: "an expansion that does not fit", line: "audit -f a.yaml --policy p.yaml",
			refusal: "CronJob shop/c: its ExpansionTemplate does not fit it",
			files: folder{
				"p.yaml": refusing(onPods) + expansionOf("batch", "CronJob", "spec.template", "{version: v1, kind: Pod}"), "a.yaml": cronJob,
			},
		},
	})
}

func TestPolicyAmongTheManifestsIsNamed(t *testing.T) {
	folder{"r/a.yaml": pool("a"), "r/p.yaml": refusing(onPods) + cronToPods, "old/p.yaml": refusing(onPods) + cronToPods}.enter(t)
	const gap = "not evaluated: the policy among the manifests: ConstraintTemplate mine (r/p.yaml:2) and its like (4 in all)"
	for _, command := range []string{"audit -f r", "check --before old --after r"} {
		assert.Contains(t, told(reportOf(t, command)), gap)
		assert.NotContains(t, strings.Join(told(reportOf(t, command+" --policy r")), "\n"), "among the manifests")
	}
}

func TestABaselineFromBeforeNamespacesWereFilledIn(t *testing.T) {
	const line = "audit -f a.yaml --no-defaults --policy p.yaml"
	folder{"p.yaml": refusing(onPods), "a.yaml": podIn("")}.enter(t)
	now := execute(t, line+" -o json").stdout
	then := strings.Replace(now, `"namespace": "default"`, `"namespace": ""`, 1)
	require.NotEqual(t, now, then)
	folder{"base.json": then}.write(t)
	assert.Equal(t, &outcome.Comparison{Known: 1}, reportOf(t, line+" --baseline base.json").Summary.Baseline)
}
