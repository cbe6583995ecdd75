package immutable

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var pathCases = map[string]Path{
	"spec":                               {{Key: "spec"}},
	"spec.disks[name=*].a":               {{Key: "spec"}, {Key: "disks", PairBy: "name"}, {Key: "a"}},
	`["a.b/c"].["d"]["e,"]`:              {{Key: "a.b/c"}, {Key: "d"}, {Key: "e,"}},
	`a["b"][k=*]`:                        {{Key: "a"}, {Key: "b", PairBy: "k"}},
	"a[k=*].b[k=*].c[k=*].d[k=*].e[k=*]": nil,
	"":                                   nil, ".a": nil, "a.": nil, "a..b": nil,
	"a b": nil, "a[0]": nil, "a[*]": nil, "a[k=v]": nil, "[k=*]": nil,
	"a[k=*]b": nil, "a[k=*][j=*]": nil, `a[""]`: nil, `a["b\"]`: nil, `["a"]b`: nil, "a\n": nil,
}

func TestParsePath(t *testing.T) {
	for text, want := range pathCases {
		got, err := ParsePath(text)
		assert.Equal(t, want, got, text)
		assert.Equal(t, want == nil, err != nil, text)
	}
}

func FuzzParsePath(f *testing.F) {
	rule, err := os.ReadFile("../../rego/immutable-fields/rule.rego")
	require.NoError(f, err)
	templatePattern := regexp.MustCompile(string(regexp.MustCompile(`pattern: '(.*)'`).FindSubmatch(rule)[1]))
	for text := range pathCases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		path, err := ParsePath(text)
		require.Equal(t, templatePattern.MatchString(text), err == nil, "the template's schema disagrees")
		if err == nil {
			again, err := ParsePath(path.String())
			require.NoError(t, err)
			require.Equal(t, path, again)
		}
	})
}
