package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/cli"
)

var poolInUse = constraint("YurtgatePoolInUse", "pool-in-use",
	`match: {kinds: [{apiGroups: [apps.openyurt.io], kinds: [NodePool, YurtAppSet]}]}, parameters: {}`)

func appSet(spec string) string {
	return fmt.Sprintf("---\n{apiVersion: apps.openyurt.io/v1beta1, kind: YurtAppSet, metadata: {name: till, namespace: shop}, spec: {%s}}\n",
		spec)
}

func poolOfTier(tier string) string {
	return strings.Replace(pool("a"), "labels: {", "labels: {tier: "+tier+", ", 1)
}

func TestTheOptionalRulesAreOffByDefault(t *testing.T) {
	folder{
		"b.yaml": pool("a") + pool("b"), "a.yaml": pool("a"), "s.yaml": pool("a") + pool("b") + node("n1", "a") + appSet("pools: [b]"),
	}.enter(t)
	r := reportOf(t, checkChange)
	assert.Empty(t, r.Findings)
	for _, id := range []string{"node-identity", "pool-in-use", "pool-standards"} {
		assert.Empty(t, ruleNamed(r, id).Name)
	}
}

func TestANameInAnotherUnitHoldsItsPool(t *testing.T) {
	named := appSet("pools: [a, b]")
	apps := strings.Replace(fluxKustomization("apps"), "name: pools", "name: apps", 1)
	base := fluxFleet.with(folder{"north/apps.yaml": apps, "apps/till.yaml": named})
	for name, test := range map[string]struct {
		stored string
		edit   folder
		want   []string
	}{
		"the name stays":                 {named, nil, []string{"deny pool-in-use b"}},
		"the name goes too":              {named, folder{"apps/till.yaml": appSet("pools: [a]")}, nil},
		"the YurtAppSet goes too":        {named, folder{"apps/till.yaml": removed, "apps/other.yaml": podIn("shop")}, nil},
		"only the manifest is known":     {"", nil, []string{"deny pool-in-use b"}},
		"the name comes with the change": {appSet("pools: [a]"), folder{"apps/till.yaml": appSet("pools: [b]")}, []string{"deny pool-in-use b"}},
		"a tweak by hand keeps that name": {appSet("pools: [a, b], workload: {workloadTweaks: [{pools: [b]}]}"), folder{"apps/till.yaml": appSet(
			"pools: [a]")}, []string{"deny pool-in-use b"}},
	} {
		t.Run(name, func(t *testing.T) {
			base.with(folder{"state.yaml": occupiedA["state.yaml"] + test.stored, "policy.yaml": poolInUse}).enter(t)
			commitAll(t)
			folder{"pools/b.yaml": removed}.with(test.edit).write(t)
			assert.Equal(t, test.want, findingsOf(reportOf(t, checkAll+" --policy policy.yaml")))
		})
	}
}

func TestADeletionIsNotCleanWhileItsUsersAreUnknown(t *testing.T) {
	state := pool("a") + pool("b") + node("n1", "a") + appSet("pools: [a]")
	folder{"b.yaml": pool("a") + pool("b"), "a.yaml": pool("a"), "s.yaml": state, "p.yaml": poolInUse}.enter(t)
	o := execute(t, checkChange+" --policy p.yaml --fail-on-gaps")
	assert.Equal(t, cli.ExitError, o.exit)
	assert.Contains(t, o.stdout, "whether a stored Gateway or PlatformAdmin names a deleted pool")
}

func TestEffectsOfAPoolsOwnLabels(t *testing.T) {
	selecting := func(tier string) string { return appSet("nodepoolSelector: {matchLabels: {tier: " + tier + "}}") }
	const subject = "YurtAppSet shop/till "
	for name, test := range map[string]struct{ before, after, want string }{
		"it stops": {
			selecting("gold"), selecting("gold"), "! " + subject + "stops selecting pool a, so OpenYurt deletes its workload there.",
		},
		"it starts":      {selecting("silver"), selecting("silver"), subject + "starts selecting pool a, so OpenYurt runs its workload there."},
		"it never does":  {selecting("tin"), selecting("tin"), ""},
		"it selects all": {appSet("nodepoolSelector: {}"), appSet("nodepoolSelector: {}"), ""},
		"it names it too": {
			appSet("pools: [a], nodepoolSelector: {matchLabels: {tier: gold}}"),
			appSet("pools: [a], nodepoolSelector: {matchLabels: {tier: gold}}"), "",
		},
		"it follows": {
			selecting("gold"), selecting("silver"),
			subject + "follows pool a to its new labels, but may lose its workload there between the two writes.",
		},
	} {
		t.Run(name, func(t *testing.T) {
			before := poolOfTier("gold") + test.before
			folder{"b.yaml": before, "a.yaml": poolOfTier("silver") + test.after, "s.yaml": before + pool("b") + node("n1", "b")}.enter(t)
			assert.Equal(t, test.want, strings.Join(messagesOf(reportOf(t, checkChange)), "\n"))
		})
	}
}

func TestARelabellingSaysThatNoYurtAppSetWasRead(t *testing.T) {
	folder{"b.yaml": poolOfTier("gold"), "a.yaml": poolOfTier("silver"), "s.yaml": poolOfTier("gold") + node("n1", "a")}.enter(t)
	skipped := reportOf(t, checkChange+" --fail-on-gaps").Summary.Sources[0].Skipped
	require.Len(t, skipped, 1)
	assert.Equal(t, "YurtAppSet", skipped[0].Kind)
	assert.Contains(t, skipped[0].Reason, "none was read")
}

func TestABadPatternIsRefusedWhenItIsLoaded(t *testing.T) {
	var scenarios []scenario
	for _, pattern := range []string{"(", "x)|(.*", `\Qa`} {
		names := fmt.Sprintf("parameters: {names: [{pattern: '%s', pool: a}]}", pattern)
		scenarios = append(scenarios, scenario{
			name:    pattern,
			files:   folder{"s.yaml": pool("a") + node("n1", "a"), "p.yaml": constraint("YurtgateNodeIdentity", "node-identity", onNodes+names)},
			line:    "audit -f s.yaml --policy p.yaml",
			refusal: "must be a regular expression",
		})
	}
	runScenarios(t, scenarios)
}
