package cli_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/policy"
)

func member(name, pool, annotations, rest string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: Node, metadata: {name: %s, annotations: {%s}, "+
		"labels: {openyurt.io/is-edge-worker: \"true\", apps.openyurt.io/nodepool: %s}}, %s}\n", name, annotations, pool, rest)
}

var busyFleet = pool("quay") + poolIn("v1beta2", "mill", "type: Edge, labels: {tier: a}") + pool("yard") +
	"---\n{apiVersion: apps.openyurt.io/v1beta2, kind: NodePool, metadata: {name: dock, deletionTimestamp: '2026-01-01T00:00:00Z', " +
	"labels: {nodepool.openyurt.io/type: cloud}}, spec: {type: Cloud}}\n" +
	member("quay-1", "quay", "", `status: {conditions: [{type: Ready, status: "True"}]}`) +
	member("quay-2", "quay", "", `spec: {unschedulable: true}, status: {conditions: [{type: YurtNodeConversionFailed, reason: Converting}]}`) +
	member("quay-3", "quay", `yurtgate.io/conversion: '{"version": 1, "phase": "Reverting"}'`,
		`status: {conditions: [{type: Ready, status: "False"}]}`) +
	member("mill-1", "mill", "", "") +
	member("mill-2", "mill", `nodepool.openyurt.io/previous-attributes: '{"labels": {"tier": "a"}}'`, "") +
	member("mill-3", "mill", `nodepool.openyurt.io/previous-attributes: '['`, "") +
	node("lost-1", "gone") +
	"---\n{apiVersion: v1, kind: Node, metadata: {name: left-1}, status: " +
	"{conditions: [{type: YurtNodeConversionFailed, reason: RevertFailed}]}}\n"

// statusOf returns the table with a bar between its columns.
func statusOf(t *testing.T, line string) string {
	t.Helper()
	o := execute(t, "status "+line)
	require.Equal(t, cli.ExitOK, o.exit, o.stderr)
	return regexp.MustCompile(`  +`).ReplaceAllString(o.stdout, "|")
}

func TestStatusShowsWhatIsUnderWay(t *testing.T) {
	folder{"fleet.yaml": busyFleet}.enter(t)
	assert.Contains(t, statusOf(t, "-f fleet.yaml"), `POOL|TYPE|NODES|READY|FINDINGS|STATE
dock|Cloud|0|0|0|terminating
gone|-|1|0|1 deny|no such NodePool
mill|Edge|3|0|1 deny|1 waiting on attributes, 1 with unreadable attributes
quay|Edge|3|1|0|1 converting, 1 cordoned, 1 reverting
yard|Edge|0|0|0|-
(no pool)|-|1|0|1 dryrun|1 failed to revert

NODE|POOL|READY|FINDINGS|STATE
quay-2|quay|Unknown|0|converting, cordoned
quay-3|quay|False|0|reverting
left-1|(no pool)|Unknown|1 dryrun|failed to revert
`)
}

func TestStatusOfOnePool(t *testing.T) {
	folder{"fleet.yaml": busyFleet}.enter(t)
	table := statusOf(t, "-f fleet.yaml gone")
	assert.Contains(t, table, "lost-1|gone|Unknown|1 deny|-\n")
	assert.Contains(t, table, "Way out:")
	assert.NotContains(t, table, "mill")

	var fleet outcome.Fleet
	require.NoError(t, json.Unmarshal([]byte(execute(t, "status -f fleet.yaml -o json gone").stdout), &fleet))
	denied := map[policy.Action]int{policy.Deny: 1}
	assert.Equal(t, []outcome.Pool{{
		Name: "gone", Missing: true, Findings: denied, Members: []outcome.Member{{Name: "lost-1", Ready: "Unknown", Findings: denied}},
	}}, fleet.Pools)
	assert.Equal(t, []string{"deny node-pool-exists lost-1"}, findingsOf(outcome.Report{Findings: fleet.Findings}))
}

func TestStatusDoesNotLookCleanWhereItDidNotLook(t *testing.T) {
	folder{
		"fleet.yaml": pool("quay") + node("lost-1", "gone"), "pools.yaml": pool("quay"),
		"lift.yaml": constraint("YurtgateNodePoolExists", "node-pool-exists",
			`match: {name: break-glass, kinds: [{apiGroups: [""], kinds: [Node]}]}`),
	}.enter(t)
	for _, only := range []string{"", "gone"} {
		assert.Regexp(t, `^LIFTED RULES\n\|node-pool-exists(?s:.*)1 rule lifted`, statusOf(t, "-f fleet.yaml --policy lift.yaml "+only))
	}
	table := statusOf(t, "-f pools.yaml")
	assert.Contains(t, table, "quay|Edge|?|?|0|nodes not read\n")
	assert.Contains(t, table, "whether a pool has nodes (needs Nodes)")
	assert.Contains(t, table, "Admission events\n|Not read")
}

func TestStatusKeepsTextAsText(t *testing.T) {
	folder{"fleet.yaml": poolIn("v1beta2", "quay", `type: "\e[2J\tx\ny"`) + node("n1", `"\e[1A"`)}.enter(t)
	table := statusOf(t, "-f fleet.yaml")
	assert.Contains(t, table, `quay|\x1b[2J\tx\ny|0`)
	assert.NotContains(t, table, "\x1b")
}

func TestStatusAndPublishRefuseWhatTheyCannotDo(t *testing.T) {
	folder{"fleet.yaml": pool("quay"), "nodes.yaml": node("n1", "quay")}.enter(t)
	for line, refusal := range map[string]string{
		"status -f fleet.yaml qauy":     `there is no pool "qauy"`,
		"status -f fleet.yaml -o html":  "choose table or json",
		"status -f nodes.yaml":          "the input holds no NodePool",
		"status":                        "no kubeconfig",
		"audit --publish -f fleet.yaml": "[filename publish]",
	} {
		o := execute(t, line)
		assert.Equal(t, exited{cli.ExitError, "", o.stderr}, o, line)
		assert.Contains(t, o.stderr, refusal)
	}
}
