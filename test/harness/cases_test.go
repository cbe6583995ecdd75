package harness_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/policy/fixture"
	"github.com/yurtgate/yurtgate/internal/policy/project"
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
	eachRule(t, func(t *testing.T, rule *project.Rule) {
		for _, c := range slices.DeleteFunc(slices.Clone(rule.Cases), func(c fixture.Case) bool { return len(c.Violations) == 0 }) {
			request := c.Review().DeepCopy()
			request.Object.Raw, request.OldObject.Raw = lengthen(request.Object.Raw), lengthen(request.OldObject.Raw)
			c.Records = slices.Clone(c.Records)
			for i := range c.Records {
				c.Records[i] = lengthen(c.Records[i])
			}
			violations := review(t, engineFor(t, c.Constraint, c.Records...), request)
			require.Len(t, violations, len(c.Violations), c.Name)
			for _, violation := range violations {
				assert.LessOrEqual(t, len(violation.Message), 256, violation.Message)
				assert.Regexp(t, `[^.]\.$`, violation.Message)
				assert.NotRegexp(t, `is\simmutable|immutable\sfield|%!`, violation.Message)
			}
		}
	})
}
