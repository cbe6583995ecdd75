package chart_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/yurtgate/yurtgate/internal/cluster/install"
)

const optionalRules = `{node-identity: {names: [{pattern: "dc-[0-9]+", pool: dc}]}, pool-in-use: {enabled: true}, pool-standards: {}}`

func TestAValueTurnsARuleOnAsItsComponentDoes(t *testing.T) {
	for _, level := range install.Levels {
		for _, isCompact := range []bool{false, true} {
			values := fmt.Sprintf("{enforcement: %s, compact: %t, rules: %s}", level, isCompact, optionalRules)
			t.Run(fmt.Sprint(level, " compact ", isCompact), func(t *testing.T) {
				rules := []string{"node-identity", "pool-in-use", "pool-standards"}
				stages, err := install.Render(install.Options{Enforcement: level, Compact: isCompact, Rules: rules})
				require.NoError(t, err)
				want := objects{}
				for _, object := range stages.All() {
					want.add(object)
				}

				holder, path := "YurtgateNodeIdentity/node-identity", []string{"spec", "parameters", "names"}
				if isCompact {
					holder, path = "YurtgateRules/yurtgate-"+level, []string{"spec", "parameters", "rules", "node-identity", "names"}
				}
				names := []any{map[string]any{"pattern": "dc-[0-9]+", "pool": "dc"}}
				require.NoError(t, unstructured.SetNestedSlice(want[holder].Object, names, path...))
				assertSame(t, want, lasting(render(t, values)))
			})
		}
	}
}

func TestAnOptionalRuleCanBeTurnedOffAndKeepItsValues(t *testing.T) {
	const off = "rules: {pool-in-use: {enabled: false}, pool-standards: {enabled: false, maxNodes: 3}}"
	assertSame(t, render(t, "{}", "--no-hooks"), render(t, off, "--no-hooks"))
}

func TestWrongValuesOfAnOptionalRuleAreRefused(t *testing.T) {
	for values, cause := range map[string]string{
		"rules: {node-identity: {enabled: true}}":          "needs rules.node-identity.names",
		"rules: {node-identity: {names: [{pool: a}]}}":     "pattern",
		"rules: {pool-standards: {maxNodes: 0}}":           "maxNodes",
		"rules: {pool-occupied: {enabled: false}}":         "enabled",
		"rules: {pool-standards: {namePatern: 'store.*'}}": "namePatern",
	} {
		printed, err := template(t, values)
		require.Error(t, err, values)
		assert.Contains(t, printed, cause, values)
	}
}
