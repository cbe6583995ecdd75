package harness_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/policy/fixture"
)

func TestCasesGiveTheirExactViolations(t *testing.T) {
	eachRule(t, func(t *testing.T, cases []fixture.Case) {
		for _, c := range cases {
			t.Run(c.Name, func(t *testing.T) {
				got := []fixture.Violation{}
				for _, v := range review(t, engineFor(t, c.Constraint, c.Records...), requestOf(t, c)) {
					got = append(got, fixture.Violation{Message: v.Message, Details: v.Details})
				}
				// Both sides' details are compact JSON with sorted keys.
				assert.ElementsMatch(t, c.Violations, got)
			})
		}
	})
}

func TestEveryRuleHasARefusedAnAdmittedAndAnExemptCase(t *testing.T) {
	eachRule(t, func(t *testing.T, cases []fixture.Case) {
		has := func(test func(fixture.Case) bool) bool { return slices.ContainsFunc(cases, test) }
		assert.True(t, has(func(c fixture.Case) bool { return len(c.Violations) > 0 }), "no refused case")
		assert.True(t, has(func(c fixture.Case) bool { return len(c.Violations) == 0 }), "no admitted case")
		assert.True(t, has(isExempt), "no exempt case")
	})
}

func isExempt(c fixture.Case) bool {
	return len(c.Violations) == 0 && bytes.Contains(c.Constraint, []byte(`"reason"`))
}

func TestAnExemptCaseIsRefusedWithoutItsExemption(t *testing.T) {
	eachRule(t, func(t *testing.T, cases []fixture.Case) {
		for _, c := range cases {
			if isExempt(c) {
				strict, err := jsonpatch.MergePatch(c.Constraint, []byte(`{"spec":{"parameters":{"exemptions":null}}}`))
				require.NoError(t, err)
				assert.NotEmpty(t, review(t, engineFor(t, strict, c.Records...), requestOf(t, c)), c.Name)
			}
		}
	})
}

// A message that did not fit would take its violation with it, so the count matters as much as the length.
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
	eachRule(t, func(t *testing.T, cases []fixture.Case) {
		for _, c := range slices.DeleteFunc(cases, func(c fixture.Case) bool { return len(c.Violations) == 0 }) {
			request := requestOf(t, c)
			request.Object.Raw, request.OldObject.Raw = lengthen(request.Object.Raw), lengthen(request.OldObject.Raw)
			for i := range c.Records {
				c.Records[i] = lengthen(c.Records[i])
			}
			violations := review(t, engineFor(t, c.Constraint, c.Records...), request)
			require.Len(t, violations, len(c.Violations), c.Name)
			for _, violation := range violations {
				assert.LessOrEqual(t, len(violation.Message), 256, violation.Message)
				assert.Regexp(t, `\.$`, violation.Message)
				assert.NotRegexp(t, `is\simmutable|immutable\sfield|%!`, violation.Message)
			}
		}
	})
}
