package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/judge/outcome"
)

const checkChange = "check --before b.yaml --after a.yaml --state s.yaml"

func messagesOf(r outcome.Report) (messages []string) {
	for _, effect := range r.Effects {
		if effect.Disruptive {
			effect.Message = "! " + effect.Message
		}
		messages = append(messages, effect.Message)
	}
	return messages
}

func TestEffectsOfAPoolEdit(t *testing.T) {
	member := func(labels, annotations, taints string) string {
		return fmt.Sprintf("---\n{apiVersion: v1, kind: Node, metadata: {name: n1, labels: "+
			"{apps.openyurt.io/nodepool: a, %s}, annotations: {%s}}, spec: {taints: [%s]}}\n",
			labels, annotations, taints)
	}
	const held = `nodepool.openyurt.io/previous-attributes: '{"labels":{"gpu":"none"}}'`
	for name, tc := range map[string]struct{ before, after, node, want string }{
		"a new label":      {"", "labels: {gpu: none}", member("", "", ""), `Node n1 gains the label gpu with the value "none".`},
		"a new annotation": {"", "annotations: {note: x}", member("", "", ""), `Node n1 gains the annotation note with the value "x".`},
		"a new value": {"labels: {gpu: none}", "labels: {gpu: some}", member("gpu: none",
			held, ""), `Node n1 has the label gpu changed to "some". It is now "none".`},
		"a dropped label":  {"labels: {gpu: none}", "", member("gpu: none", held, ""), `Node n1 loses the label gpu. It is now "none".`},
		"an abridged node": {"labels: {gpu: none}", "", member("", "", ""), `Node n1 loses the label gpu. It is now "none".`},
		"a take-over": {
			"", "labels: {gpu: none}", member("gpu: large", "", ""),
			`Node n1 has its own label gpu taken over by the pool, which sets "none". Its own value is "large".`,
		},
		"a return": {
			"labels: {gpu: none}", "", member("gpu: none", held+`, yurtgate.io/own-attributes: '{"labels":{"gpu":"large"}}'`, ""),
			`Node n1 gets back its own label gpu. Its own value is "large".`,
		},
		"a needed key": {
			"labels: {kubernetes.io/hostname: x}", "", member("kubernetes.io/hostname: x", "", ""),
			`! Node n1 loses the label kubernetes.io/hostname, a key that Kubernetes or OpenYurt relies on. It is now "x".`,
		},
		"an eviction": {
			"", "taints: [{key: k, effect: NoExecute}]", member("", "", ""),
			"! Node n1 gains the taint k:NoExecute, so its pods are evicted unless they tolerate it.",
		},
		"a taint that it has": {
			"", "taints: [{key: k, value: pool, effect: NoExecute}]", member("", "", "{key: k, value: own, effect: NoExecute}"),
			`Node n1 has its own taint k:NoExecute taken over by the pool. Its own value is "own".`,
		},
		"another field":  {"", "leaderReplicas: 2", member("", "", ""), ""},
		"a refused edit": {"", "hostNetwork: true, labels: {gpu: none}", member("", "", ""), ""},
		"a variable":     {"labels: {gpu: none}", `labels: {gpu: "${GPU}"}`, member("gpu: none", held, ""), ""},
	} {
		t.Run(name, func(t *testing.T) {
			before := poolIn("v1beta2", "a", tc.before)
			folder{"b.yaml": before, "a.yaml": poolIn("v1beta2", "a", tc.after), "s.yaml": before + pool("b") + tc.node + node("n2", "b")}.enter(t)
			r := reportOf(t, checkChange)
			assert.NotNil(t, r.Effects)
			assert.Equal(t, tc.want, strings.Join(messagesOf(r), "\n"))
		})
	}
}

func TestLikeEffectsTakeOneLineAndFailNothing(t *testing.T) {
	state := pool("a")
	for i := range 500 {
		state += nodeWith(fmt.Sprintf("n%03d", i), fmt.Sprintf("apps.openyurt.io/nodepool: a, rack: r%d", i))
	}
	folder{
		"b.yaml": pool("a"), "a.yaml": poolIn("v1beta2", "a", "labels: {rack: one}, taints: [{key: k, effect: NoExecute}]"), "s.yaml": state,
	}.enter(t)
	for _, format := range []string{"table", "markdown", "html"} {
		o := execute(t, checkChange+" --fail-on dryrun -o "+format)
		assert.Equal(t, cli.ExitOK, o.exit)
		assert.Equal(t, 2, strings.Count(o.stdout, "each of 500 Nodes (n000, n001, n002 and 497 more)"), o.stdout)
		assert.Contains(t, o.stdout, "Disruptive effects")
		assert.Contains(t, o.stdout, "1000 effects on 500 objects, 500 disruptive.")
	}
	assert.Equal(t, []string{"the effects of NodePool a on its nodes / the Nodes, from --state or --live"},
		inputGaps(reportOf(t, "check --before b.yaml --after a.yaml")))
}

func userTemplate(annotations, body string) string {
	return fmt.Sprintf(`---
{apiVersion: templates.gatekeeper.sh/v1, kind: ConstraintTemplate, metadata: {name: mine, annotations: {%s}},
  spec: {crd: {spec: {names: {kind: Mine}}},
  targets: [{target: admission.k8s.gatekeeper.sh, rego: 'package p violation[{"msg": "No."}] { %s }'}]}}
`, annotations, body)
}

func TestEffectsOfAPolicyEdit(t *testing.T) {
	exists := func(spec string) string { return constraint("YurtgateNodePoolExists", "exists", onNodes+spec) }
	naming := func(name string) string {
		return userTemplate("", `input.review.name == "`+name+`"`) + constraint("Mine", "mine", onNodes)
	}
	for name, tc := range map[string]struct{ before, after, want, gap string }{
		"a new constraint": {after: exists("enforcementAction: warn"), want: "n2 gone newly violates exists, at warn"},
		"a harsher action": {
			before: exists("enforcementAction: warn"), after: exists(""), want: "n2 gone violates exists at deny in place of warn",
		},
		"a milder action":      {before: exists(""), after: exists("enforcementAction: warn")},
		"a removed constraint": {before: exists("")},
		"an exemption that ends": {
			before: exists("parameters: {exemptions: [{node: n2, reason: r}]}"), after: exists(""), want: "n2 gone newly violates exists, at deny",
		},
		"an edited template": {before: naming("n2"), after: naming("n1"), want: "n1 a newly violates mine, at deny"},
		"a broken template": {
			before: naming("n2"), after: userTemplate("", "missing(1)") + constraint("Mine", "mine", onNodes), gap: "undefined function missing",
		},
		"a kind that is not known": {
			after: userTemplate("", "true") + constraint("Mine", "mine", "match: {kinds: [{apiGroups: [apps], kinds: [Deployment]}]}"),
			gap:   "objects of the kind Deployment",
		},
	} {
		t.Run(name, func(t *testing.T) {
			folder{"b.yaml": tc.before, "a.yaml": tc.after, "s.yaml": orphaned}.enter(t)
			r := reportOf(t, checkChange)
			var effects []string
			for _, e := range r.Effects {
				effects = append(effects, e.Name+" "+e.Pool+" "+e.Summary)
			}
			assert.Equal(t, tc.want, strings.Join(effects, "\n"))
			if gaps := strings.Join(inputGaps(r), "\n"); tc.gap == "" {
				assert.Empty(t, gaps)
			} else {
				assert.Contains(t, gaps, tc.gap)
			}
			assert.Equal(t, cli.ExitOK, execute(t, checkChange).exit)
		})
	}
}

const needsConfigMaps = `metadata.gatekeeper.sh/requires-sync-data: '[[{"groups":[""],"versions":["v1"],"kinds":["ConfigMap"]}]]'`

func TestALookUpWithoutItsDataIsNamed(t *testing.T) {
	folder{
		"b.yaml": "", "a.yaml": pool("b"), "s.yaml": orphaned,
		"freeze.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: freeze, namespace: ops}}",
		"p.yaml": userTemplate(needsConfigMaps, "data.inventory.namespace.ops.v1.ConfigMap.freeze") +
			constraint("Mine", "mine", "match: {kinds: [{kinds: [NodePool]}]}"),
	}.enter(t)
	r := reportOf(t, checkChange+" --policy p.yaml")
	assert.Empty(t, r.Findings)
	assert.Equal(t, []outcome.Gap{{Rule: "mine", Check: "look-ups of ConfigMap in data.inventory", Needs: "an export of them as v1"}},
		r.Summary.Sources[0].NotEvaluated)

	r = reportOf(t, checkChange+" --policy p.yaml --state freeze.yaml")
	require.Equal(t, []string{"deny mine b"}, findingsOf(r))
	assert.Empty(t, r.Summary.Sources[0].NotEvaluated)
}
