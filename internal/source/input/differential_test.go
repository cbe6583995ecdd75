package input

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	yamlv3 "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"
)

var words = []string{
	"a", "kubelet is posting ready status", "yes", "No", "on", "null", "~", "", " ", "1", "-0", "010", "0x1F", "0b1", "1_0", "1e3",
	"1.50", ".5", "+1", "9223372036854775808", "2026-01-05", "2026-01-05T08:00:00Z",
	"1:30", "16Gi", "-", "- ", "---", "...", ": ", ":", " #", "#",
	"'", `"`, `\`, "\n", "\n\n", "\t", "é", "\u2028", "{}", "[]", "|", ">", "&a ", "*a", "<<", "? ", "items", `k:{"type":"Ready"}`, ".",
}

func randomText(random *rand.Rand) string {
	var text string
	for range 1 + random.IntN(2)*random.IntN(8) {
		text += words[random.IntN(len(words))]
	}
	return text
}

func randomValue(random *rand.Rand, depth int) any {
	switch kind := random.IntN(5 + 2*depth); {
	case kind == 0:
		return []any{nil, true, 7, -1.5}[random.IntN(4)]
	case kind == 1:
		return strings.Repeat("a message that kubectl folds ", 5) + randomText(random)
	case kind < 5:
		return randomText(random)
	case kind%2 == 0:
		list := []any{}
		for range random.IntN(3) {
			list = append(list, randomValue(random, depth-1))
		}
		return list
	default:
		members := map[string]any{}
		for i := range random.IntN(4) {
			members[[]string{fmt.Sprint("k", i), "k" + randomText(random)}[random.IntN(4)/3]] = randomValue(random, depth-1)
		}
		return members
	}
}

// randomList prints a List in one of three styles.
func randomList(t *testing.T, random *rand.Rand) []byte {
	var items []any
	for range 1 + random.IntN(2) {
		items = append(items,
			map[string]any{"apiVersion": "v1", "kind": "Node", "metadata": map[string]any{"name": "a"}, "spec": randomValue(random, 3)})
	}
	indented := func(v any) ([]byte, error) { return json.MarshalIndent(v, "", "  ") }
	style := []func(any) ([]byte, error){yaml.Marshal, yaml.Marshal, yamlv3.Marshal, indented}[random.IntN(4)]
	text, err := style(map[string]any{"apiVersion": "v1", "kind": "List", "items": items})
	require.NoError(t, err)
	return text
}

func decoded(t *testing.T, text []byte) (v any) {
	require.NoError(t, json.Unmarshal(text, &v), "%s", text)
	return v
}

// requireSameAsKubectl checks that the items read are those that kubectl's parser sees.
func requireSameAsKubectl(t *testing.T, text []byte, objects []Object) {
	var list struct{ Items []any }
	want, err := yaml.YAMLToJSON(text)
	require.NoError(t, err, "%s", text)
	require.NoError(t, json.Unmarshal(want, &list))
	require.Len(t, objects, len(list.Items), "%s", text)
	for i, object := range objects {
		require.Equal(t, list.Items[i], decoded(t, object.JSON), "%s", text)
	}
}

func TestListsReadAsInKubectl(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const runs = 3000
	compared := 0
	for range runs {
		text := randomList(t, random)
		if _, err := yaml.YAMLToJSON(text); err != nil {
			continue // The printers have faults of their own.
		}
		objects, err := parse(string(text))
		require.NoError(t, err, "%s", text)
		requireSameAsKubectl(t, text, objects)
		compared++
	}
	require.Greater(t, compared, runs/2)
}

func TestDamagedListsAreRefusedOrReadAsInKubectl(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	const runs = 10000
	read := 0
	for range runs {
		text := randomList(t, random)
		at := bytes.Index(text, []byte("spec")) + len("spec")
		at += random.IntN(len(text) - at)
		text = fmt.Appendf(nil, "%s%s%s\n", text[:at], words[random.IntN(len(words))], text[min(at+random.IntN(3), len(text)):])
		// Damage to an item's type or to the separators changes what counts as an object.
		if objects, err := parse(string(text)); err == nil && text[0] != '{' &&
			!bytes.Contains(text, []byte("\n---")) && bytes.Contains(text, []byte("\nkind: List\n")) {
			requireSameAsKubectl(t, text, objects)
			read++
		}
	}
	require.Greater(t, read, runs/10)
}

var yamlFeatures = []string{
	"a: &a {x: 1, z: 2}\nb:\n  <<: *a\n  x: 3\nc:\n  x: 3\n  <<: *a\nd:\n  <<: [{x: 4}, *a]\n",
	"a: !!str 1\nb: !!int '2'\nc: !!binary aGk=\nd: !custom 3\ne: !!float 1\n",
	"on: 1\n0x10: 2\n1.10: 3\n'<<': 4\n2026-01-05: 5\n",
	"a: >\n  folded\n  text\nb: |+\n  kept\n\nc: \"\\x41\\\n  b\"\n",
	"a:\n- - b\n  - c: |-\n      d\n\n       e\n    f: 'g\n      ''h'''\n# note\n- i\n  j\n",
}

func TestYAMLFeaturesReadAsInKubectl(t *testing.T) {
	for _, text := range yamlFeatures {
		want, err := yaml.YAMLToJSON([]byte(nodeYAML + text))
		require.NoError(t, err)
		objects, err := parse(nodeYAML + text)
		require.NoError(t, err)
		require.JSONEq(t, string(want), string(objects[0].JSON))
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range append(yamlFeatures, listHead+nodeItem+nodeItem+"metadata: {}\n",
		`{"apiVersion":"v1","kind":"NodeList","items":[`+nodeJSON+"]}\n---\n"+nodeYAML) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		objects, err := Reader{OmitNodeImages: true}.Parse("in", strings.NewReader(text))
		if err != nil {
			require.Regexp(t, `^in:[1-9]\d*: `, err.Error())
		}
		for _, object := range objects {
			again, err := parse(string(object.JSON))
			require.NoError(t, err)
			require.Len(t, again, 1)
			require.Equal(t, decoded(t, object.JSON), decoded(t, again[0].JSON))
		}
	})
}
