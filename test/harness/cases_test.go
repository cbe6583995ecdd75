package harness_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/policy/fixture"
	"github.com/yurtgate/yurtgate/internal/policy/rulesource"
)

// The pack and the examples are built and tested by the commands that users have.
func TestRulesAreBuiltAndPassTheirTests(t *testing.T) {
	t.Parallel()
	for _, dir := range []string{root, root + "/examples/rules"} {
		for _, command := range [][]string{{"build", "--check"}, {"test"}} {
			var printed strings.Builder
			code := cli.Run(t.Context(), slices.Concat([]string{"rule", "--dir", dir}, command), nil, &printed, &printed)
			assert.Equal(t, cli.ExitOK, code, printed.String())
			assert.NotContains(t, printed.String(), "skipped")
		}
	}
}

// A message that did not fit would be cut, and lose its way out.
func TestMessagesFitWithTheLongestNames(t *testing.T) {
	longest := strings.NewReplacer(
		`"n1"`, `"`+strings.Repeat("n", 253)+`"`,
		`:n1"`, `:`+strings.Repeat("n", 253)+`"`,
		`"m1"`, `"`+strings.Repeat("m", 253)+`"`,
		`"edge-a"`, `"`+strings.Repeat("a", 63)+`"`,
		`"edge-b"`, `"`+strings.Repeat("b", 63)+`"`,
		`"cloud-a"`, `"`+strings.Repeat("c", 63)+`"`,
		`"gone"`, `"`+strings.Repeat("g", 63)+`"`,
		`tier`, strings.Repeat("t", 250),
	)
	lengthen := func(text []byte) []byte {
		if text == nil {
			return nil
		}
		return []byte(longest.Replace(string(text)))
	}
	eachRule(t, func(t *testing.T, rule *rulesource.Rule) {
		framework := newCompactFramework(t)
		for _, c := range slices.DeleteFunc(slices.Clone(rule.Cases), func(c fixture.Case) bool { return len(c.Violations) == 0 }) {
			request := c.Review().DeepCopy()
			request.Object.Raw, request.OldObject.Raw = lengthen(request.Object.Raw), lengthen(request.OldObject.Raw)
			c.Records = slices.Concat(c.Records, c.Inventory)
			for i := range c.Records {
				c.Records[i] = lengthen(c.Records[i])
			}
			var messages []string
			for _, violation := range review(t, engineFor(t, c.Constraint, c.Records...), request) {
				messages = append(messages, violation.Message)
			}
			require.Len(t, messages, len(c.Violations), c.Name)
			if rule.Default != nil {
				for _, violation := range framework.review(t, folded(t, rule.ID, c.Constraint), c.Records, request) {
					messages = append(messages, violation.Message)
				}
				require.Len(t, messages, 2*len(c.Violations), c.Name)
			}
			for _, message := range messages {
				assert.LessOrEqual(t, len(message), 256, message)
				assert.Regexp(t, `[^.]\.$`, message)
				assert.NotRegexp(t, `is\simmutable|immutable\sfield|%!`, message)
			}
		}
	})
}
