package judge_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	authenticationv1 "k8s.io/api/authentication/v1"

	"github.com/yurtgate/yurtgate/internal/judge"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/deploy"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

func parse(t *testing.T, text string) []input.Object {
	t.Helper()
	objects, err := input.Reader{}.Parse("f.yaml", strings.NewReader(text))
	require.NoError(t, err)
	return objects
}

func pool(name, spec string) string {
	return fmt.Sprintf("---\n{apiVersion: apps.openyurt.io/v1beta2, kind: NodePool, metadata: {name: %s}, spec: {%s}}\n", name, spec)
}

func namespace(labels string) string {
	return "---\n{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {" + labels + "}}}\n"
}

// ownRule is a user's rule on Namespaces.
func ownRule(annotations, body string) string {
	return fmt.Sprintf(`---
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata: {name: mine, annotations: {%s}}
spec:
  crd: {spec: {names: {kind: Mine}}}
  targets: [{target: admission.k8s.gatekeeper.sh, rego: 'package mine

    violation[{"msg": "no"}] { %s }'}]
---
{apiVersion: constraints.gatekeeper.sh/v1beta1, kind: Mine, metadata: {name: mine}, spec: {match: {kinds: [{kinds: [Namespace]}]}}}
`, annotations, body)
}

func TestEachRequestOfADeployer(t *testing.T) {
	const (
		member     = "---\n{apiVersion: v1, kind: Node, metadata: {name: n1, uid: u, labels: {apps.openyurt.io/nodepool: a}}}\n"
		definition = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: " +
			"{name: d}, spec: {group: apps.openyurt.io, names: {kind: %s}}}"
		quotas  = `metadata.gatekeeper.sh/requires-sync-data: '[[{"groups": [""], "versions": ["v1"], "kinds": ["ResourceQuota"]}]]'`
		noQuota = `not data.inventory.namespace[input.review.name].v1.ResourceQuota`
		quota   = "---\n{apiVersion: v1, kind: ResourceQuota, metadata: {name: q, namespace: office}}\n"
	)
	a, b, cloud := pool("a", ""), pool("b", ""), func(name string) string { return pool(name, "type: Cloud") }
	fleet := pool("a", "interConnectivity: true") + b + member
	onDeletion := ownRule("", `input.review.operation == "DELETE"; input.review.oldObject.metadata.labels.keep`)
	unlabelled := ownRule("", `not input.review.object.metadata.labels.owner`)

	for name, tc := range map[string]struct {
		action        deploy.Action
		before, after string
		policy, state string
		// findings are "rule name", effects their summaries, and gaps a part of each.
		findings, effects, gaps []string
	}{
		"a deletion": {action: deploy.Action{Verb: deploy.Delete}, before: a, findings: []string{"pool-occupied a"}},
		"a kept pool": {
			action: deploy.Action{Verb: deploy.Keep, Why: "of a mark"}, before: a, effects: []string{"because of a mark"},
		},
		"an occupied pool is recreated": {
			action: deploy.Action{Verb: deploy.Recreate}, before: a, after: a, findings: []string{"pool-occupied a"},
		},
		"an empty one may change type": {action: deploy.Action{Verb: deploy.Recreate}, before: b, after: cloud("b")},
		"but must be valid": {
			action: deploy.Action{Verb: deploy.Recreate}, before: b, after: pool("b", "labels: {a b: c}"), findings: []string{"pool-spec b"},
		},
		"a create leaves what is there": {action: deploy.Action{Verb: deploy.Create}, after: cloud("a")},
		"an apply keeps others' fields": {action: deploy.Action{Verb: deploy.Apply}, before: a, after: pool("a", "leaderReplicas: 2")},
		"a replace drops them": {
			action: deploy.Action{Verb: deploy.Replace}, before: a, after: pool("a", "leaderReplicas: 2"), findings: []string{"pool-fields-fixed a"},
		},
		"a deletion that waits": {
			action: deploy.Action{Verb: deploy.Delete, When: "later"}, before: a,
			effects: []string{"is deleted later"}, gaps: []string{"is sent only later, and would then meet a deny"},
		},
		"a harmless write that waits": {action: deploy.Action{Verb: deploy.Apply, When: "later"}, before: a, after: pool("a", "labels: {k: v}")},
		"the pools' definition": {
			action: deploy.Action{Verb: deploy.Delete}, before: fmt.Sprintf(definition, "NodePool"), findings: []string{"pool-occupied a"},
		},
		"a kept definition":  {action: deploy.Action{Verb: deploy.Keep}, before: fmt.Sprintf(definition, "NodePool")},
		"another definition": {action: deploy.Action{Verb: deploy.Delete}, before: fmt.Sprintf(definition, "YurtAppSet")},

		"a user's rule on deletions": {
			action: deploy.Action{Verb: deploy.Delete}, before: namespace("keep: it"), policy: onDeletion, findings: []string{"mine shop"},
		},
		"which admits this one": {action: deploy.Action{Verb: deploy.Delete}, before: namespace(""), policy: onDeletion},
		"a user's rule on contents": {
			action: deploy.Action{Verb: deploy.Delete}, before: namespace(""), policy: unlabelled, gaps: []string{"violates it already"},
		},

		"a rule that lacks its data": {action: deploy.Action{Verb: deploy.Apply}, after: namespace(""), policy: ownRule(quotas,
			noQuota), gaps: []string{"look-ups of ResourceQuota"}},
		"a rule that has it": {action: deploy.Action{Verb: deploy.Apply}, after: namespace(""), policy: ownRule(quotas,
			noQuota), state: quota, findings: []string{"mine shop"}},
		"one that does not declare it": {action: deploy.Action{Verb: deploy.Apply}, after: namespace(""), policy: ownRule("",
			noQuota), gaps: []string{"look-ups of ResourceQuota", "other kinds than"}},
		"one that only says inventory": {action: deploy.Action{Verb: deploy.Apply}, after: namespace(""), policy: ownRule("",
			`not input.review.object.metadata.labels.inventory`), findings: []string{"mine shop"}},
	} {
		t.Run(name, func(t *testing.T) {
			p, err := pack.Load(pack.Options{Policy: parse(t, tc.policy)})
			require.NoError(t, err)
			rollout := &deploy.Rollout{IsChanged: true, Requests: []deploy.Request{{Action: tc.action}}}
			rollout.Before.Objects = parse(t, tc.before)
			if tc.before != "" {
				rollout.Requests[0].Before = &rollout.Before.Objects[0]
			}
			rollout.After.Objects = parse(t, tc.after)
			if tc.after != "" {
				rollout.Requests[0].After = &rollout.After.Objects[0]
			}
			change, err := judge.Manifests{Pack: p}.NewCheck(&deploy.Change{Rollouts: []*deploy.Rollout{rollout}})
			require.NoError(t, err)
			result, err := change.Judge(t.Context(), judge.StateOf(input.Contents{Objects: parse(t, fleet+tc.state)}), authenticationv1.UserInfo{})
			require.NoError(t, err)

			var findings, effects, gaps []string
			for _, f := range result.Findings {
				findings = append(findings, f.Rule+" "+f.Name)
			}
			for _, effect := range result.Effects {
				effects = append(effects, effect.Summary)
			}
			for _, gap := range result.Source.NotEvaluated {
				gaps = append(gaps, gap.Check)
			}
			assert.ElementsMatch(t, tc.findings, findings)
			assertParts(t, tc.effects, effects)
			assertParts(t, tc.gaps, gaps)
		})
	}
}

func assertParts(t *testing.T, parts, texts []string) {
	t.Helper()
	assert.Len(t, texts, len(parts))
	for _, part := range parts {
		assert.Contains(t, strings.Join(texts, "\n"), part)
	}
}
