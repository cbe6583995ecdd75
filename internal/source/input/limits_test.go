package input

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// bomb multiplies a mapping nine times at each of twelve levels.
func bomb(levelFormat string) string {
	text := nodeYAML + "l0: &l0 {a: b}\n"
	for level := 1; level <= 12; level++ {
		text += fmt.Sprintf("l%d: &l%[1]d "+levelFormat+"\n", level, strings.Repeat(fmt.Sprintf("*l%d,", level-1), 9))
	}
	return text
}

func TestInputPastALimitIsRefused(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	huge := strings.Repeat("x", maxObjectBytes+2*sniffBytes)
	for name, tc := range map[string]struct {
		text string
		want error
	}{
		"aliases that multiply": {bomb("[%[2]s]"), errAliasesTooBig},
		"merges that multiply":  {bomb("{<<: [%[2]s]}"), errAliasesTooBig},
		"an alias of itself":    {nodeYAML + "a: &a [*a]\n", errAliasesTooBig},
		"a merge of itself":     {nodeYAML + "a: &a {<<: *a}\n", errAliasesTooBig},
		"deep flow YAML":        {nodeYAML + "a: " + nested(maxDepth), errTooDeep},
		"deep block YAML":       {nodeYAML + "a:\n" + strings.Repeat("- ", 1000) + "x\n", errTooDeep},
		"deep JSON":             {nodeJSON[:len(nodeJSON)-1] + `,"a":` + nested(maxDepth) + "}", errTooDeep},
		"a long string, often":  {nodeYAML + "a: &a " + huge[:1<<20] + "\nb: [" + strings.Repeat("*a,", 40) + "]", errAliasesTooBig},
		"many small values":     {nodeYAML + "a: [" + strings.Repeat("0,", maxYAMLValues) + "]", errTooManyValues},
		"a deep bystander":      {"a: " + nested(maxDepth), errTooDeep},
		"a huge line":           {nodeYAML + "a: " + huge, errObjectTooLarge},
		"a huge document":       {nodeYAML + strings.Repeat("# "+huge[:1021]+"\n", maxObjectBytes>>10), errObjectTooLarge},
		"a huge JSON item":      {`{"items":["` + huge + `"]}`, errObjectTooLarge},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Reader{}.Scan("in.yaml", strings.NewReader(tc.text))
			require.ErrorIs(t, err, tc.want)
			require.Regexp(t, `^in\.yaml:\d+: `, err.Error())
		})
	}
	_, err := parse(nodeYAML + "a: " + nested(maxDepth-1))
	require.NoError(t, err)
}

func TestAStreamPastTheFileLimitFails(t *testing.T) {
	_, err := io.ReadAll(&cappedReader{Reader: strings.NewReader("abcd"), left: 3})
	require.ErrorIs(t, err, ErrFileTooLarge)
	_, err = io.ReadAll(&cappedReader{Reader: strings.NewReader("abc"), left: 3})
	require.NoError(t, err)
}

func TestTooManyObjectsAreRefused(t *testing.T) {
	_, err := parse(`{"items":[` + strings.Repeat("0,", maxObjects) + "0]}")
	require.ErrorIs(t, err, errTooManyObjects)
}
