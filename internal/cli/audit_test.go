package cli_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/policy"
)

var orphaned = pool("a") + node("n1", "a") + node("n2", "gone")

func TestAuditOfFiles(t *testing.T) {
	const line = "audit -f c.yaml"
	wasInA := record("a", "count: 1, members: {n1: {uid: uid-n1}}")
	runScenarios(t, []scenario{
		{name: "an orphan", files: folder{"c.yaml": orphaned}, line: line, findings: []string{"deny node-pool-exists n2"}},
		{name: "standard input", files: folder{"stdin": orphaned}, line: "audit -f -", findings: []string{"deny node-pool-exists n2"}},
		{name: "an exact repeat", files: folder{"c.yaml": orphaned}, line: line + " -f .", findings: []string{"deny node-pool-exists n2"}},
		{name: "state is known but not judged", files: folder{"c.yaml": node("n3", "a"), "s.yaml": orphaned}, line: line + " --state s.yaml"},
		{
			name:  "a move that only a record remembers",
			files: folder{"c.yaml": pool("a") + pool("b") + node("n1", "b") + wasInA + record("b", "count: 0")}, line: line,
			findings: []string{"deny node-pool-fixed n1"},
		},
		{
			name:  "a pool without a record makes no orphans",
			files: folder{"c.yaml": pool("a") + pool("b") + node("n1", "a") + node("n2", "b") + wasInA}, line: line,
			findings: []string{"deny pool-occupied b"},
		},
		{
			name:  "a record outlives its pool",
			files: folder{"c.yaml": pool("b") + record("b", "count: 0") + node("n1", "a") + wasInA}, line: line,
			findings: []string{"deny node-pool-exists n1"},
		},
		{
			name:  "a record of an unknown format",
			files: folder{"c.yaml": pool("a") + strings.Replace(record("a", "members: [n1]"), "format: 1", "format: 9", 1)}, line: line,
			findings: []string{"deny pool-occupied a"},
		},
		{
			name:  "a record tells of yurthub where no pod does",
			files: folder{"c.yaml": pool("a") + node("n1", "a") + record("a", "yurthubObserved: true, members: {n1: {yurthub: cloud}}")}, line: line,
			findings: []string{"dryrun node-yurthub n1"},
		},

		{name: "one empty file among others", files: folder{"c.yaml": orphaned, "e.yaml": ""}, line: line +
			" -f e.yaml", refusal: "e.yaml: no Kubernetes objects"},
		{name: "nodes without pools", files: folder{"c.yaml": node("n1",
			"a")}, line: line, refusal: "c.yaml:2: Node n1: it names a pool, but the input holds no NodePool"},
		{name: "other kinds only", files: folder{
			"c.yaml": "{apiVersion: v1, kind: Secret, metadata: {name: s}}",
		}, line: line, refusal: "nothing to judge"},
		{name: "a misspelt Node", files: folder{"c.yaml": strings.Replace(orphaned, "kind: Node,",
			"kind: node,", 1)}, line: line, refusal: `c.yaml:4: node n1: apiVersion "v1" has no kind "node"`},
		{name: "a misspelt NodePool", files: folder{
			"c.yaml": orphaned + strings.Replace(pool("b"), "NodePool", "Nodepool", 1),
		}, line: line, refusal: "write NodePool"},
		{name: "two revisions", files: folder{"c.yaml": orphaned +
			node("n1", "b")}, line: line, refusal: "c.yaml:8: Node n1: defined twice, and differently: see c.yaml:4"},
		{name: "a field of the wrong type", files: folder{"c.yaml": poolIn("v1beta2",
			"a", `hostNetwork: "yes"`)}, line: line, refusal: "c.yaml:2: NodePool a: "},
		{name: "standard input twice", files: folder{"stdin": orphaned}, line: "audit -f - --state -", refusal: "only once"},
		{name: "an unknown format", line: line + " -o xml", refusal: "xml"},
		{name: "no kubeconfig", line: "audit", refusal: "no kubeconfig"},
	})
}

func TestPolicyFlags(t *testing.T) {
	const line = "audit -f c.yaml --policy p.yaml"
	with := func(policy string) folder { return folder{"c.yaml": orphaned, "p.yaml": policy} }
	exists := func(spec string) string {
		return constraint("YurtgateNodePoolExists", "node-pool-exists", onNodes+spec)
	}
	frozen := func(spec string) folder { return with(constraint("YurtgateImmutableFields", "frozen", spec)) }
	underPrefix := strings.ReplaceAll(cloudA+node("n1", "a"), "openyurt.io/is-edge", "example.com/is-edge")
	bySite := pool("a") + nodeWith("n1", `site: a, openyurt.io/is-edge-worker: "true"`)
	runScenarios(t, []scenario{
		{name: "the same name replaces", files: with(
			exists("enforcementAction: warn")), line: line, findings: []string{"warn node-pool-exists n2"}},
		{
			name: "another name adds", files: with(constraint("YurtgateNodePoolExists", "mine", onNodes)), line: line,
			findings: []string{"deny mine n2", "deny node-pool-exists n2"},
		},
		{name: "no defaults", files: with(constraint("YurtgateNodePoolRequired", "mine", onNodes)), line: line + " --no-defaults"},
		{name: "a pool label by flag", files: folder{"c.yaml": bySite}, line: "audit -f c.yaml --pool-label site"},
		{
			name: "an edge label by flag", files: folder{"c.yaml": underPrefix}, line: "audit -f c.yaml --edge-label example.com/is-edge-worker",
			findings: []string{"deny node-role n1"},
		},
		{
			name:  "an edge label by one constraint",
			files: folder{"c.yaml": underPrefix, "p.yaml": exists("parameters: {edgeLabel: example.com/is-edge-worker}")}, line: line,
			findings: []string{"deny node-role n1"},
		},
		{name: "a pool label by one constraint", files: folder{"c.yaml": bySite, "p.yaml": exists("parameters: {poolLabel: site}")}, line: line},

		{
			name:    "two pool labels",
			files:   with(exists("parameters: {poolLabel: site}") + constraint("YurtgateNodeRole", "role", "parameters: {poolLabel: zone}")),
			line:    line,
			refusal: "its poolLabel is zone, but that of node-pool-exists is site",
		},
		{name: "nothing left", files: with(""), line: "audit -f c.yaml --no-defaults", refusal: "no constraint to judge by"},
		{name: "no policy in the path", files: with(pool("a")), line: line, refusal: "holds no ConstraintTemplate"},
		{name: "an unknown kind", files: with(constraint("Typo", "t", "")), line: line, refusal: "p.yaml:2: Typo t: no ConstraintTemplate"},
		{name: "an unknown action", files: with(exists("enforcementAction: block")), line: line, refusal: "block"},
		{name: "a misspelt parameter", files: with(exists("parameters: {exemption: []}")), line: line, refusal: "exemption"},
		{name: "an exemption without a reason", files: with(
			exists("parameters: {exemptions: [{node: n2}]}")), line: line, refusal: "exemptions[0].reason"},
		{name: "an exemption without a selector", files: with(
			exists("parameters: {exemptions: [{reason: r}]}")), line: line, refusal: "exemptions[0]"},
		{name: "a date for a time", files: with(
			exists("parameters: {exemptions: [{node: n2, reason: r, expires: 2030-01-01}]}")), line: line, refusal: "expires"},
		{name: "no parameters", files: frozen(""), line: line, refusal: "its template requires some"},
		{name: "no fields", files: frozen("parameters: {fields: []}"), line: line, refusal: "at least 1 items"},
		{name: "an unknown mode", files: frozen("parameters: {fields: [{path: a, mode: frozen}]}"), line: line, refusal: "fields[0].mode"},
		{name: "a malformed path", files: frozen(`parameters: {fields: [{path: "spec..a[0]"}]}`), line: line, refusal: "fields[0].path"},
		{
			name: "a template that does not compile",
			files: with(
				`{apiVersion: templates.gatekeeper.sh/v1, kind: ConstraintTemplate, metadata: {name: broken},
  spec: {crd: {spec: {names: {kind: Broken}}},
  targets: [{target: admission.k8s.gatekeeper.sh, rego: "package b\nviolation[{\"msg\": m}] { m := missing(1) }"}]}}`), line: line,
			refusal: "p.yaml:1: ConstraintTemplate broken",
		},
	})
}

func TestUsersTemplatesSeeWholeNodesAndTheInventory(t *testing.T) {
	folder{
		"c.yaml": pool("a") + "---\n{apiVersion: v1, kind: Node, metadata: {name: n1}, status: {images: [{sizeBytes: 7}]}}",
		"p.yaml": `{apiVersion: templates.gatekeeper.sh/v1, kind: ConstraintTemplate, metadata: {name: peek},
  spec: {crd: {spec: {names: {kind: Peek}}},
  targets: [{target: admission.k8s.gatekeeper.sh, rego: "package p\nviolation[{\"msg\": m}] { m := sprintf(\"%v %v\",
    [input.review.object.status.images[0].sizeBytes, data.inventory.cluster[_].NodePool.a.spec.type]) }"}]}}
` + constraint("Peek", "peek", onNodes),
	}.enter(t)
	findings := reportOf(t, "audit -f c.yaml --policy p.yaml --no-defaults").Findings
	require.Len(t, findings, 1)
	assert.Equal(t, "7 Edge", findings[0].Message)
}

func TestExitCodeFollowsFailOn(t *testing.T) {
	folder{"dryrun.yaml": pool("a") + nodeWith("n1", ""), "deny.yaml": orphaned}.enter(t)
	for line, exit := range map[string]int{
		"audit -f deny.yaml":                    cli.ExitFindings,
		"audit -f deny.yaml --fail-on never":    cli.ExitOK,
		"audit -f dryrun.yaml --fail-on warn":   cli.ExitOK,
		"audit -f dryrun.yaml --fail-on dryrun": cli.ExitFindings,
		"audit -f deny.yaml --fail-on always":   cli.ExitError,
	} {
		assert.Equal(t, exit, execute(t, line).exit, line)
	}
}

func TestOnlyNewFindingsFailAgainstABaseline(t *testing.T) {
	folder{"c.yaml": orphaned, "later.yaml": pool("a") + node("n3", "gone")}.enter(t)
	folder{"base.json": execute(t, "audit -f c.yaml -o json").stdout}.write(t)

	assert.Equal(t, cli.ExitOK, execute(t, "audit -f c.yaml --baseline base.json").exit)
	assert.Equal(t, cli.ExitFindings, execute(t, "audit -f later.yaml --baseline base.json").exit)
	assert.Equal(t, &outcome.Comparison{New: 1, Fixed: 1}, reportOf(t, "audit -f later.yaml --baseline base.json").Summary.Baseline)
}

func TestSummaryIsEvidence(t *testing.T) {
	folder{"c.yaml": orphaned, "p.yaml": constraint("YurtgateNodePoolExists", "node-pool-exists", onNodes+
		"parameters: {exemptions: [{node: n2, reason: over, expires: 2020-01-01T00:00:00Z}, {node: n9, reason: open}]}")}.enter(t)
	r := reportOf(t, "audit -f c.yaml --policy p.yaml")

	require.Len(t, r.Findings, 1)
	finding := r.Findings[0]
	assert.Equal(t, []string{"gone", "high", "c.yaml:6"}, []string{finding.Pool, finding.Severity, finding.Place()})
	source := r.Summary.Sources[0]
	assert.Equal(t, map[string]int{"Node": 2, "NodePool": 1}, source.Objects)
	assert.Equal(t, []string{"embedded", "p.yaml"}, source.Policy)
	assert.Len(t, source.NotEvaluated, 3)
	require.Len(t, source.Rules, 12)
	assert.Equal(t, []outcome.Exemption{
		{Exemption: policy.Exemption{Node: "n2", Reason: "over", Expires: "2020-01-01T00:00:00Z", Expired: true}},
		{Exemption: policy.Exemption{Node: "n9", Reason: "open"}, Marks: []outcome.Mark{outcome.NamesNothing, outcome.NeverExpires}},
	}, source.Rules[1].Exemptions)
}

func TestInventoryFeedsAnAuditAfterAMove(t *testing.T) {
	folder{"then.yaml": pool("a") + pool("b") + node("n1", "a"), "now.yaml": pool("a") + pool("b") + node("n1", "b")}.enter(t)
	folder{"records.yaml": execute(t, "inventory -f then.yaml").stdout}.write(t)

	assert.Empty(t, reportOf(t, "audit -f then.yaml -f records.yaml").Findings)
	assert.Equal(t, []string{"deny node-pool-fixed n1"}, findingsOf(reportOf(t, "audit -f now.yaml -f records.yaml")))
	assert.Contains(t, execute(t, "inventory -f records.yaml").stderr, "no NodePool")
}
