package pack_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/engine"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

const fleetMatch = `match: {kinds: [{apiGroups: [""], kinds: [Node]}, {apiGroups: [apps.openyurt.io], kinds: [NodePool]}]}`

func constraint(kind, name, spec string) string {
	return fmt.Sprintf("{apiVersion: constraints.gatekeeper.sh/v1beta1, kind: %s, metadata: {name: %s}, spec: {%s}}", kind, name, spec)
}

func occupied(spec string) string { return constraint("YurtgatePoolOccupied", "pool-occupied", spec) }

func compactRules(name, action, rules string) string {
	return constraint("YurtgateRules", name, fmt.Sprintf("enforcementAction: %s, %s, parameters: {rules: {%s}}", action, fleetMatch, rules))
}

// ownTemplate defines the kind Own, whose rule fires on a condition.
func ownTemplate(condition string) string {
	return `apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata: {name: own}
spec:
  crd: {spec: {names: {kind: Own}}}
  targets:
    - target: admission.k8s.gatekeeper.sh
      rego: |
        package own
        violation[{"msg": "no"}] { ` + condition + ` }`
}

func objects(t *testing.T, documents ...string) []input.Object {
	t.Helper()
	parsed, err := input.Reader{}.Parse("policy.yaml", strings.NewReader(strings.Join(documents, "\n---\n")))
	require.NoError(t, err)
	return parsed
}

func load(t *testing.T, options pack.Options) *pack.Pack {
	t.Helper()
	p, err := pack.Load(options)
	require.NoError(t, err)
	return p
}

func loadOnly(t *testing.T, documents ...string) *pack.Pack {
	t.Helper()
	return load(t, pack.Options{Policy: objects(t, documents...), NoDefaults: true})
}

// actionsOf gives each constraint's action at admission, by its name.
func actionsOf(p *pack.Pack) map[string]policy.Action {
	actions := map[string]policy.Action{}
	for _, c := range p.Constraints {
		actions[c.GetName()] = c.ActionAt(engine.Admission)
	}
	return actions
}

func TestTheDefaultsAreShippedAndLeaveOutTheOptionalRules(t *testing.T) {
	p := load(t, pack.Options{})
	assert.True(t, p.AllShipped())
	assert.Equal(t, names.PoolLabel, p.PoolLabel)
	assert.Equal(t, policy.Deny, actionsOf(p)["pool-occupied"])
	assert.NotContains(t, actionsOf(p), "node-identity")
	assert.Contains(t, p.Templates, "YurtgateNodeIdentity", "a constraint alone turns it on")
}

func TestALaterSourceReplacesAnEarlierOne(t *testing.T) {
	want := actionsOf(load(t, pack.Options{}))
	want["pool-occupied"] = policy.Warn
	warning := objects(t, occupied("enforcementAction: warn"))
	assert.Equal(t, want, actionsOf(load(t, pack.Options{Policy: warning})))

	installed := objects(t, compactRules("all", "deny", "pool-occupied: {}, node-role: {}"))
	want = map[string]policy.Action{"pool-occupied": policy.Warn, "node-role": policy.Deny}
	assert.Equal(t, want, actionsOf(load(t, pack.Options{Installed: installed, Policy: warning})))
}

func TestARuleThatRunsTwiceKeepsItsIDForTheStrongerAction(t *testing.T) {
	p := loadOnly(t, compactRules("soft", "warn", "pool-occupied: {}"), compactRules("hard", "deny", "pool-occupied: {}"))
	assert.Equal(t, map[string]policy.Action{"pool-occupied": policy.Deny, "pool-occupied.soft": policy.Warn}, actionsOf(p))
}

func TestLoadRefusesWhatItCouldNotJudgeBy(t *testing.T) {
	otherLabel := constraint("YurtgateNodeRole", "node-role", "parameters: {poolLabel: b}")
	for want, documents := range map[string][]string{
		"there is no constraint to judge by":               {ownTemplate("true")},
		"no ConstraintTemplate defines the kind Own":       {constraint("Own", "a", "")},
		"spec.parameters is missing":                       {constraint("YurtgateNodeIdentity", "a", "")},
		"there is no rule pool-ocupied":                    {compactRules("all", "deny", "pool-ocupied: {}")},
		"rule pool-occupied: it has no parameter maxNodes": {compactRules("all", "deny", "pool-occupied: {maxNodes: 1}")},
		"which spec.match.kinds leaves out":                {compactRules("all", "deny", "pool-in-use: {}")},
		"its poolLabel is a, but that of node-role is b":   {occupied("parameters: {poolLabel: a}"), otherLabel},
		`the poolLabel "a b" is not a valid label key`:     {occupied("parameters: {poolLabel: a b}")},
	} {
		_, err := pack.Load(pack.Options{Policy: objects(t, documents...), NoDefaults: true})
		assert.ErrorContains(t, err, want)
	}
}

func TestAllRulesReadOnePoolLabel(t *testing.T) {
	given := objects(t, occupied("parameters: {poolLabel: example.com/own}"))
	for override, want := range map[string]string{"": "example.com/own", "example.com/flag": "example.com/flag"} {
		p := load(t, pack.Options{Policy: given, PoolLabel: override})
		assert.Equal(t, want, p.PoolLabel)
		for _, c := range p.Constraints {
			assert.Contains(t, fmt.Sprint(c.Object["spec"]), "poolLabel:"+want, c.GetName())
		}
	}
}

func TestActionAtTakesTheStrongestOfAScopedConstraint(t *testing.T) {
	c := loadOnly(t, ownTemplate("true"), constraint("Own", "a", `enforcementAction: scoped, scopedEnforcementActions: [
		{action: warn, enforcementPoints: [{name: validation.gatekeeper.sh}, {name: audit.gatekeeper.sh}]},
		{action: deny, enforcementPoints: [{name: audit.gatekeeper.sh}]}]`)).Constraints[0]
	assert.Equal(t, policy.Warn, c.ActionAt(engine.Admission))
	assert.Equal(t, policy.Deny, c.ActionAt(engine.Audit))
	assert.Empty(t, c.ActionAt(engine.Gator))
}

func TestAnExemptionExpiresAtItsEnd(t *testing.T) {
	c := loadOnly(t, occupied(`parameters: {exemptions: [{pool: a, reason: r, expires: "2030-01-01T00:00:00Z"}]}`)).Constraints[0]
	end := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	assert.True(t, c.Exemptions(end)[0].Expired)
	assert.False(t, c.Exemptions(end.Add(-time.Second))[0].Expired)
}

func TestATemplateThatLooksUpUndeclaredKindsReadsThemAll(t *testing.T) {
	secrets := schema.GroupKind{Kind: "Secret"}
	assert.False(t, loadOnly(t, ownTemplate("true"), constraint("Own", "a", fleetMatch)).Reads().Has(secrets))

	p := loadOnly(t, ownTemplate(`data.inventory.namespace[_]["v1"]["Service"][_]`), constraint("Own", "a", fleetMatch))
	assert.False(t, p.AllShipped())
	assert.Equal(t, []string{"Service"}, p.Templates["Own"].LookedUpKinds())
	assert.False(t, p.Judges().Has(secrets))
	assert.True(t, p.Reads().Has(secrets))
}

func TestATemplateWithoutAConstraintIsIdle(t *testing.T) {
	template := objects(t, ownTemplate("true"))
	assert.Equal(t, template, load(t, pack.Options{Policy: template}).Idle)
	assert.Empty(t, loadOnly(t, ownTemplate("true"), constraint("Own", "a", "")).Idle)
}

func TestRevisedHoldsOnlyWhatAnEditTouches(t *testing.T) {
	p := load(t, pack.Options{})
	before := objects(t, occupied("enforcementAction: warn"))
	edited := []input.ID{before[0].ID()}

	old, updated, err := p.Revised(edited, before, objects(t, occupied("enforcementAction: deny")))
	require.NoError(t, err)
	assert.Equal(t, map[string]policy.Action{"pool-occupied": policy.Warn}, actionsOf(old))
	assert.Equal(t, map[string]policy.Action{"pool-occupied": policy.Deny}, actionsOf(updated))

	_, updated, err = p.Revised(edited, before, nil)
	require.NoError(t, err)
	assert.Nil(t, updated, "the default does not come back in place of a deleted constraint")
}

func TestOnlyPlainWordsGoIntoACommand(t *testing.T) {
	causes := `[{"ids": ["a"], "wayOut": "Label it.", "command": "label <name> <details.key>"}]`
	annotated := fmt.Sprintf("{name: own, annotations: {%s: '%s'}}", policy.CausesAnnotation, causes)
	c := loadOnly(t, strings.Replace(ownTemplate("true"), "{name: own}", annotated, 1), constraint("Own", "a", "")).Constraints[0]
	for key, want := range map[string]string{`"tier"`: "label n1 tier", `"a; b"`: "", `"--all"`: "", `7`: ""} {
		wayOut, command := c.WayOutOf("n1", json.RawMessage(`{"cause": "a", "key": `+key+`}`))
		assert.Equal(t, "Label it.", wayOut)
		assert.Equal(t, want, command, key)
	}
}
