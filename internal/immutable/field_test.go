package immutable

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"
)

var fieldCases = map[string]string{
	"a": `{"path":"a"}`,
	`a["b,c"],mode="setOnce", emptyIsAbsent=true`: `{"path":"a[\"b,c\"]","mode":"setOnce","emptyIsAbsent":true}`,
	"a,default=10Gi,compare=quantity":             `{"path":"a","compare":"quantity","default":"10Gi"}`,
	`a,default=[b, "c],"],compare=set`:            `{"path":"a","compare":"set","default":["b","c],"]}`,
	`a,default="1"`:                               `{"path":"a","default":"1"}`,
	"a,default=false":                             `{"path":"a","default":false}`,
}

func TestParseField(t *testing.T) {
	for text, want := range fieldCases {
		field, err := ParseField(text)
		require.NoError(t, err)
		got, err := json.Marshal(field)
		require.NoError(t, err)
		require.JSONEq(t, want, string(got))
	}
	for text, want := range map[string]string{
		"a,mode=frozen":           `a: unknown mode "frozen"`,
		"a,compare=loose":         `unknown compare "loose"`,
		"a,setOnce":               `unknown option "setOnce"`,
		"a,mode=":                 "option mode needs a value",
		"a,mode=fixed,mode=fixed": `option "mode" is given twice`,
		"a,emptyIsAbsent=1":       "emptyIsAbsent is true or false",
		"a,default=[":             `default "["`,
		"a.,mode=fixed":           `path "a." is malformed at "."`,
	} {
		_, err := ParseField(text)
		require.ErrorContains(t, err, want)
	}
}

// FuzzParseField covers a marker's options too, and the annotation that -o crd writes them to.
func FuzzParseField(f *testing.F) {
	for text := range fieldCases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		field, err := ParseField(text)
		if err != nil {
			return
		}
		written, err := FormatFieldList([]Field{field})
		if err != nil {
			return
		}
		read, err := parseFieldList(written)
		require.NoError(t, err)
		require.Equal(t, field.Mode, read[0].Mode)
		require.Equal(t, field.HasDefault(), read[0].HasDefault())
		require.Len(t, read[0].Path, len(field.Path))
	})
}
