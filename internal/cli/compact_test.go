package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate"
	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/policy/compact"
)

func compactConstraint(action, rules string) string {
	return constraint(compact.Kind, "yurtgate-"+action, "enforcementAction: "+action+", parameters: {rules: {"+rules+"}}")
}

var faultyFleet = pool("a") + poolIn("v1beta2", "b", "type: Cloud") +
	node("orphan", "gone") + node("misplaced", "b") + nodeWith("homeless", "")

// enterWithPack adds a copy of the pack, as users keep one.
func enterWithPack(t *testing.T, files folder) {
	t.Helper()
	files.enter(t)
	require.NoError(t, os.CopyFS("pack", yurtgate.Files))
}

func TestBothFormsGiveTheSameReport(t *testing.T) {
	enterWithPack(t, folder{"state.yaml": faultyFleet, "edit.yaml": node("misplaced", "a") + node("lost", "gone") + nodeWith("new", "")})
	for _, level := range []string{"dryrun", "warn", "deny"} {
		for _, command := range []string{"audit -f state.yaml", "check --before /dev/null --after edit.yaml --state state.yaml"} {
			perRule := reportOf(t, command+" --no-defaults --policy pack/deploy/overlays/"+level)
			folded := reportOf(t, command+" --no-defaults --policy pack/deploy/overlays/compact-"+level)
			assert.Contains(t, strings.Join(findingsOf(perRule), "\n"), "dryrun node-pool-required", "it is off admission, and still reported")
			assert.Equal(t, perRule.Findings, folded.Findings, level, command)
			assert.Equal(t, perRule.Summary.Sources[0].Rules, folded.Summary.Sources[0].Rules, level, command)
			assert.Equal(t, perRule.Summary.Sources[0].NotEvaluated, folded.Summary.Sources[0].NotEvaluated, level, command)
		}
	}

	folder{"baseline.json": execute(t, "audit -f state.yaml -o json").stdout}.write(t)
	assert.Equal(t, cli.ExitFindings, execute(t, "audit -f state.yaml --policy pack/deploy/overlays/compact-deny").exit)
	succeed(t, "audit -f state.yaml --policy pack/deploy/overlays/compact-deny --baseline baseline.json")
}

func TestCompactConstraints(t *testing.T) {
	const line = "audit -f state.yaml --no-defaults --policy policy.yaml"
	with := func(policy string) folder { return folder{"state.yaml": faultyFleet, "policy.yaml": policy} }
	runScenarios(t, []scenario{
		{name: "a key's place is its action", files: with(
			compactConstraint("warn", "node-role: {}")), line: line, findings: []string{"warn node-role misplaced"}},
		{
			name: "exemptions are each rule's own", line: line, findings: []string{"deny node-pool-exists orphan"},
			files: with(
				compactConstraint("deny", "node-pool-exists: {}, node-role: {exemptions: [{node: misplaced, reason: r}, {node: orphan, reason: r}]}")),
		},
		{
			name: "a rule in two constraints runs in both", line: line,
			findings: []string{"deny node-role misplaced", "warn node-role.yurtgate-warn misplaced"},
			files:    with(compactConstraint("warn", "node-role: {}") + compactConstraint("deny", "node-role: {}")),
		},
		{
			name: "rules that an apply has emptied", line: line, findings: []string{"warn node-role misplaced"},
			files: with(compactConstraint("warn", "node-role: {}") + constraint(compact.Kind, "emptied", "parameters: {rules: null}")),
		},
		{name: "an unknown id", files: with(compactConstraint("deny", "node-roles: {}")), line: line, refusal: "policy.yaml:2: YurtgateRules"},
		{name: "a key without a value", files: with(compactConstraint("deny", "node-role: null")), line: line, refusal: "write node-role: {}"},
		{name: "another rule's parameter", files: with(
			compactConstraint("deny", "pool-spec: {writers: [a]}")), line: line, refusal: "rule pool-spec: it has no parameter writers"},
		{
			name: "one rule's pool label", files: with(compactConstraint("deny", "node-role: {poolLabel: example.com/pool}")), line: line,
			refusal: "rule node-role: poolLabel is the same for all rules",
		},
		{
			name: "one rule's edge label", files: with(compactConstraint("deny", "node-role: {edgeLabel: example.com/edge}")), line: line,
			refusal: "set it once, as spec.parameters.edgeLabel",
		},
		{name: "an exemption without a reason", files: with(
			compactConstraint("deny", "pool-spec: {exemptions: [{pool: a}]}")), line: line, refusal: "reason"},
		{name: "exemptions for all rules", files: with(
			constraint(compact.Kind, "all", "parameters: {exemptions: []}")), line: line, refusal: "go under its id"},
		{name: "a kind that is not matched", files: with(
			constraint(compact.Kind, "all", onNodes+"parameters: {rules: {pool-spec: {}}}")), line: line, refusal: "judges the kind NodePool"},
	})
}

func TestALiftedKeyIsALiftedRule(t *testing.T) {
	folder{"state.yaml": faultyFleet, "policy.yaml": compactConstraint("deny", "node-role: {lifted: true}, pool-spec: {}")}.enter(t)
	r := reportOf(t, "audit -f state.yaml --no-defaults --policy policy.yaml")
	assert.Empty(t, r.Findings)
	rules := r.Summary.Sources[0].Rules
	assert.Equal(t, []outcome.RuleStatus{outcome.Lifted, outcome.Checked}, []outcome.RuleStatus{rules[0].Status, rules[1].Status})
}

func TestAnotherReleasesCompactTemplateGivesItsOwnVerdict(t *testing.T) {
	enterWithPack(t, folder{"state.yaml": faultyFleet, "policy.yaml": compactConstraint("deny", "node-role: {}, node-pool-exists: {}")})
	template := filepath.Join("pack", compact.TemplateFile)
	edit(t, template, "cannot be an edge worker", "must not be an edge worker")
	edit(t, template, `_input_of("node-pool-exists")`, `_input_of("never")`)
	r := reportOf(t, "audit -f state.yaml --no-defaults --policy policy.yaml --policy "+template)
	require.Equal(t, []string{"deny node-role misplaced"}, findingsOf(r))
	assert.Regexp(t, "^Node misplaced must not be an edge worker", r.Findings[0].Message)
	assert.JSONEq(t, `{"cause":"edge-worker-in-cloud-pool"}`, string(r.Findings[0].Details))
}

func TestMovingAKeyShowsWhoWouldBeRefused(t *testing.T) {
	folder{
		"state.yaml": faultyFleet,
		"old.yaml":   compactConstraint("deny", "pool-spec: {}") + compactConstraint("warn", "node-role: {}, node-pool-exists: {}"),
		"new.yaml":   compactConstraint("deny", "pool-spec: {}, node-role: {}") + compactConstraint("warn", "node-pool-exists: {}"),
	}.enter(t)
	effects := reportOf(t, "check --before old.yaml --after new.yaml --state state.yaml --policy old.yaml").Effects
	require.Len(t, effects, 1)
	assert.Contains(t, effects[0].Message, "Node misplaced violates node-role at deny in place of warn")
}
