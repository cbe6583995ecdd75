package input

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const poolYAML = "apiVersion: apps.openyurt.io/v1beta2\nkind: NodePool\nmetadata:\n  name: a\n"

var fleet = Kinds{{Kind: "Node"}, {Group: "apps.openyurt.io", Kind: "NodePool"}}

func selectFrom(t *testing.T, kinds Kinds, text string) ([]Object, []Skip, error) {
	t.Helper()
	contents, err := Reader{}.Scan("in.yaml", strings.NewReader(text))
	require.NoError(t, err)
	return contents.Select(kinds)
}

func TestBystandersMayBeBroken(t *testing.T) {
	for name, text := range map[string]string{
		"a valid object":          "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n",
		"another project's pool":  "apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {name: a}\n",
		"another project's node":  "apiVersion: longhorn.io/v1beta2\nkind: Node\n",
		"a sibling kind":          "apiVersion: apps.openyurt.io/v1alpha1\nkind: NodeBucket\n\tbroken",
		"a kind like Node":        "apiVersion: v1\nkind: Pod\nmetadata: {name: 7}\n",
		"a tool's file":           "apiVersion: audit.k8s.io/v1\nkind: Policy\n",
		"a kubeconfig":            "apiVersion: v1\nkind: Config\n",
		"an old chart":            "apiVersion: v1\nname: pools\n",
		"values":                  "kind: DaemonSet\nmetadata: {annotations: {}}\nextra: [{kind: NodePool}]\n",
		"values with a key twice": "a: 1\na: 2\n",
		"a kind of nothing":       "kind: none\n",
		"a kind of program":       "name: x\nkind: node\n",
		"a JSON patch":            "- {op: remove, path: /spec}\n",
		"a menu":                  "items:\n- soup\n- name: bread\n",
		"JSON with comments":      "{\n// Node.js\n\"a\": 1,\n}x",
		"a template":              "{{- if .Values.on }}\napiVersion: v1\nkind: ConfigMap\n{{- end }}\n",
		"a fragment of another":   "apiVersion: v1\nkind: Service\nmetadata: {name: a}\n---\nspec: {}\n",
		"one page of others":      "apiVersion: v1\nkind: SecretList\nmetadata: {continue: x}\nitems: []\n",
	} {
		t.Run(name, func(t *testing.T) {
			objects, skipped, err := selectFrom(t, fleet, text)
			require.NoError(t, err)
			assert.Empty(t, objects)
			assert.NotEmpty(t, skipped)
		})
	}
}

func TestAnInvalidBystanderSpoilsNoNeighbour(t *testing.T) {
	const service = "{apiVersion: v1, kind: Service, metadata: {name: s, labels: {a: b, a: b}}}\n"
	for _, text := range []string{
		service + "---\n" + nodeYAML, listHead + "- " + service + nodeItem, "apiVersion: x.io/v1\nkind: Tool\n---\n" + nodeYAML,
	} {
		objects, skipped, err := selectFrom(t, fleet, text)
		require.NoError(t, err)
		assert.Len(t, objects, 1)
		assert.Len(t, skipped, 1)
	}
}

func TestWhatMayBeAJudgedKindMustBeValid(t *testing.T) {
	misspelt := func(right, wrong string) string { return strings.Replace(poolYAML, right, wrong, 1) }
	const other = "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\n"
	for text, want := range map[string]string{
		poolYAML + "\tbroken":                                    "invalid YAML",
		"\tbroken\n---\n" + poolYAML:                             "invalid YAML",
		poolYAML + "---\n" + other + "\tbroken":                  "invalid YAML",
		misspelt("kind:", "kind"):                                "invalid YAML",
		misspelt("NodePool", "{{ .Kind }}"):                      "invalid YAML",
		"kind: NodeList\nitems:\n- metadata: {name: [}":          "invalid YAML",
		`{"apiVersion": "v1", "kind": "Node", "metadata`:         "invalid JSON",
		`{"items": [{"a": 1}, {"kind": "Node", "b`:               "invalid JSON",
		strings.ReplaceAll(poolYAML, " ", "\u00a0"):              "in.yaml:1",
		strings.Join(strings.Split(poolYAML, ""), "\x00"):        "invalid YAML",
		strings.ReplaceAll(poolYAML, ":", "："):                   "plain text",
		poolYAML + other:                                         `duplicate key "apiVersion"`,
		"apiVersion: v1\nmetadata: {}\n":                         "no kind",
		"apiVersion: apps.openyurt.io/v1beta2\n":                 "no kind",
		"ApiVersion: v1\nKind: Node\n":                           "no kind",
		"kind: NodePool\nspec: {}\n":                             "no apiVersion",
		"apiVersion: v1\nkind: Node\n":                           "no metadata.name",
		"items:\n" + nodeItem:                                    "the list has no kind",
		"items:\n- metadata: {name: a}\n":                        "the list has no kind",
		"items: [" + nodeJSON + "]\n":                            "the list has no kind",
		"apiVersion: v1\nkind: List\nitmes:\n" + nodeItem:        "no items key",
		poolYAML + "---\nspec: {}\n":                             "6: the object has no kind",
		poolYAML + "---\n- key: a\n":                             "6: the object has no kind",
		"spec: {}\n---\n" + poolYAML:                             "1: the object has no kind",
		misspelt("NodePool", "Nodepool"):                         "write NodePool",
		misspelt("NodePool", "NodePools"):                        "write NodePool",
		misspelt("NodePool", "NodePolo"):                         "write NodePool",
		misspelt("openyurt", "opneyrut"):                         "of the group apps.openyurt.io",
		misspelt("apps.", "app."):                                "of the group apps.openyurt.io",
		misspelt("apps.openyurt.io/", ""):                        "of the group apps.openyurt.io",
		misspelt("/v1beta2", ""):                                 "of the group apps.openyurt.io",
		"{apiVersion: core/v1, kind: Node, metadata: {name: a}}": "write Node with apiVersion v1",
	} {
		_, _, err := selectFrom(t, fleet, text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestARuleOnEveryKindStillLetsToolsBe(t *testing.T) {
	every := Kinds{{Group: Any, Kind: Any}}
	for _, text := range []string{"apiVersion: audit.k8s.io/v1\nkind: Policy\n", "kind: DaemonSet\nmetadata: {}\n", "a: [\n"} {
		_, _, err := selectFrom(t, every, text)
		require.NoError(t, err, text)
	}
	for _, text := range []string{"apiVersion: v1\nkind: Secret\nmetadata: {name: 7}\n", "apiVersion: v1\nkind: Secret\n\tbroken"} {
		_, _, err := selectFrom(t, every, text)
		require.Error(t, err, text)
	}
}
