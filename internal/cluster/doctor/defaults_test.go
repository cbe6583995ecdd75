package doctor

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

const (
	ofNodes = `match: {kinds: [{apiGroups: [""], kinds: [Node]}]}`
	label   = "poolLabel: apps.openyurt.io/nodepool"
)

// defaultsWith returns the default pack with some constraints of node-role's kind, each given as its name and its spec.
func defaultsWith(t *testing.T, specs map[string]string) *pack.Pack {
	var text strings.Builder
	for name, spec := range specs {
		text.WriteString("---\n{apiVersion: constraints.gatekeeper.sh/v1beta1, kind: YurtgateNodeRole, metadata: {name: " + name + "}, ")
		text.WriteString("spec: {" + spec + "}}\n")
	}
	objects, err := input.Reader{}.Parse("policy.yaml", strings.NewReader(text.String()))
	require.NoError(t, err)
	p, err := pack.Load(pack.Options{Policy: objects})
	require.NoError(t, err)
	return p
}

func exempting(selectors string) string {
	return ofNodes + ", parameters: {" + label + ", exemptions: [{reason: r, " + selectors + "}]}"
}

func TestEachWeakeningOfADefaultRuleIsNamed(t *testing.T) {
	const onlyAt = ofNodes + ", enforcementAction: scoped, scopedEnforcementActions: [{action: deny, enforcementPoints: [{name: "
	for spec, want := range map[string]string{
		ofNodes:                                               "",
		ofNodes + ", enforcementAction: warn":                 "node-role is lowered to warn",
		onlyAt + "audit.gatekeeper.sh}]}]":                    "node-role is lowered to no action",
		onlyAt + "validation.gatekeeper.sh}]}]":               "node-role is lowered to no action in the audit",
		"match: {name: break-glass}":                          "node-role is lifted by break-glass",
		"match: {name: n1}":                                   `node-role is narrowed to {"name":"n1"}`,
		"match: {kinds: [{kinds: [Pod]}]}":                    "node-role is narrowed to match no Node",
		exempting("group: system:authenticated"):              "node-role is exempt for everyone",
		exempting(`node: "*"`):                                "node-role is exempt for everyone",
		exempting(`pool: "**"`):                               "node-role is exempt for everyone",
		exempting(`pool: "lab-*"`):                            "",
		exempting("group: system:authenticated, pool: lab"):   "",
		exempting(`node: "*", expires: 2020-01-01T00:00:00Z`): "",
	} {
		weak, err := weaknessesOf(t.Context(), defaultsWith(t, map[string]string{"node-role": spec}))
		require.NoError(t, err)
		assert.Equal(t, want, strings.Join(describe(weak), "; "), spec)
	}
}

func TestARuleIsWholeUnderAnyName(t *testing.T) {
	p := defaultsWith(t, map[string]string{"node-role": "match: {name: n1}", "ours": ofNodes})
	weak, err := weaknessesOf(t.Context(), p.Without(func(c *pack.Constraint) bool { return c.GetName() == "pool-spec" }))
	require.NoError(t, err)
	assert.Equal(t, []string{"pool-spec is missing"}, describe(weak))
}

func TestARuleThatReadsAnotherPoolLabelIsNotWhole(t *testing.T) {
	custom := ofNodes + ", parameters: {poolLabel: example.com/pool}"
	p := defaultsWith(t, map[string]string{"node-role": ofNodes, "ours": custom + ", enforcementAction: warn"})
	weak, err := weaknessesOf(t.Context(), p.Without(func(c *pack.Constraint) bool { return c.GetName() == "ours" }))
	require.NoError(t, err)
	assert.Equal(t, []string{"node-role is narrowed to another pool label than example.com/pool"}, describe(weak))
}

func TestAnyDifferenceFromThePolicyFails(t *testing.T) {
	inGit := exempting("node: n1")
	wanted := defaultsWith(t, map[string]string{"node-role": inGit})
	for want, specs := range map[string]map[string]string{
		"pass: the cluster has all":                         {"node-role": inGit + ", enforcementAction: deny"},
		"fail: node-role is at warn at admission, not deny": {"node-role": inGit + ", enforcementAction: warn"},
		`fail: node-role has {"node":"n2","reason":"r"} in parameters.exemptions; node-role lacks {"node":"n1"`: {"node-role": exempting(
			"node: n2")},
		`fail: node-role has "n1" in match.name`: {"node-role": strings.Replace(inGit, "match: {", "match: {name: n1, ", 1)},
		"fail: extra is only in the cluster":     {"node-role": inGit, "extra": inGit},
	} {
		result := checkPolicy(t.Context(), &installation{wanted: wanted, all: defaultsWith(t, specs)})
		assert.Contains(t, string(result.Status)+": "+result.Detail, want)
	}
	lacking := wanted.Without(func(c *pack.Constraint) bool { return c.GetName() == "pool-spec" })
	assert.Equal(t, "pool-spec is not in the cluster", checkPolicy(t.Context(), &installation{wanted: wanted, all: lacking}).Detail)
}
