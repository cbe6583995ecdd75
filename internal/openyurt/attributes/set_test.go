package attributes_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/openyurt/attributes"
)

var (
	readable = []string{
		`{}`,
		`{"labels":{"a":""},"annotations":{"b":"<\"é\">"}}`,
		`{"taints":[{"key":"k","value":"v","effect":"NoExecute","timeAdded":"2026-01-02T03:04:05Z"}]}`,
	}
	unreadable = []string{
		``, `null`, `[]`, `"x"`, `{"labels":`, `{} {}`, `{"labels":[]}`, `{"labels":{"a":1}}`, `{"annotations":{"a":null}}`,
		`{"taints":{}}`, `{"taints":[null]}`, `{"taints":[{"key":"k","value":null}]}`, `{"taints":[{"timeAdded":"noon"}]}`,
	}
)

func TestParse(t *testing.T) {
	for _, text := range readable {
		set, err := attributes.Parse(text)
		require.NoError(t, err, text)
		assert.Equal(t, text, set.String())
	}
	for _, text := range unreadable {
		_, err := attributes.Parse(text)
		assert.Error(t, err, text)
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range append(readable, unreadable...) {
		f.Add(text)
	}
	f.Add(`{"taints":[{"timeAdded":"0001-01-01T00:00:00Z"},{"timeAdded":"9999-12-31T23:59:59-10:00"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		set, err := attributes.Parse(text)
		if err != nil {
			return
		}
		require.True(t, json.Valid([]byte(text)))
		again, err := attributes.Parse(set.String())
		require.NoError(t, err, "what is written must be readable")
		require.Equal(t, set.String(), again.String())
	})
}
