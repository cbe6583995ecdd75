package input

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

const (
	nodeYAML = "apiVersion: v1\nkind: Node\nmetadata:\n  name: a\n"
	nodeJSON = `{"apiVersion":"v1","kind":"Node","metadata":{"name":"a"}}`
	nodeItem = "- apiVersion: v1\n  kind: Node\n  metadata:\n    name: a\n"
	listHead = "apiVersion: v1\nkind: List\nitems:\n"
)

func parse(text string) ([]Object, error) {
	return Reader{}.Parse("in.yaml", strings.NewReader(text))
}

func places(objects []Object) []string {
	var found []string
	for _, o := range objects {
		found = append(found, fmt.Sprintf("%s/%s:%d", o.Kind, o.Name, o.Line))
	}
	return found
}

func TestParseFindsObjectsAndTheirLines(t *testing.T) {
	windows := strings.ReplaceAll(nodeYAML+"---\n"+nodeYAML, "\n", "\r\n")
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(windows)
		require.NoError(t, err)
		return text
	}
	for name, tc := range map[string]struct{ text, want string }{
		"nothing":                {"", ""},
		"only comments":          {"# a\n---\n\n...\n", ""},
		"empty documents":        {"# x\n---\n---\n\n" + nodeYAML + "--- # y\nnull\n---\n" + nodeYAML, "Node/a:5 Node/a:12"},
		"a directive":            {"%YAML 1.1\n---\n" + nodeYAML + "...\n", "Node/a:3"},
		"no final newline":       {strings.TrimSpace(nodeYAML), "Node/a:1"},
		"CRLF and a BOM":         {"\uFEFF" + windows, "Node/a:1 Node/a:6"},
		"UTF-16LE":               {utf16(unicode.LittleEndian), "Node/a:1 Node/a:6"},
		"UTF-16BE":               {utf16(unicode.BigEndian), "Node/a:1 Node/a:6"},
		"joined files with BOMs": {nodeYAML + "---\n\uFEFF" + nodeYAML, "Node/a:1 Node/a:6"},
		"kubectl's list": {
			"apiVersion: v1\nitems:\n" + nodeItem + "# x\n" + nodeItem + "kind: List\nmetadata:\n  resourceVersion: \"\"\n", "Node/a:3 Node/a:8",
		},
		"indented items": {
			"apiVersion: v1\nkind: NodeList\nitems: # all\n\n  - metadata: {name: a}\n  - metadata:\n      name: b\n", "Node/a:5 Node/b:6",
		},
		"typed list, kind last": {"apiVersion: v1\nitems:\n- metadata:\n    name: b\n" + nodeItem + "kind: NodeList\n", "Node/b:3 Node/a:5"},
		"typed JSON list": {"{\"kind\":\"NodeList\",\"apiVersion\":\"v1\",\"items\":[\n" +
			"{\"metadata\":{\"name\":\"a\"}},\n\n {\n\"metadata\":{\"name\":\"b\"}}]}", "Node/a:2 Node/b:4"},
		"typed JSON, kind last": {`{"items":[{"metadata":{"name":"a"}}],"kind":"NodeList","apiVersion":"v1"}`, "Node/a:1"},
		"empty lists":           {listHead + "---\napiVersion: v1\nkind: NodeList\nitems: []\n", ""},
		"a list in a list": {
			listHead + "- apiVersion: v1\n  kind: NodeList\n  items:\n  - metadata: {name: b}\n" + nodeItem, "Node/b:7 Node/a:8",
		},
		"a JSON stream":           {"\n" + nodeJSON + nodeJSON + "\n\n" + nodeJSON, "Node/a:2 Node/a:2 Node/a:4"},
		"JSON, then YAML":         {nodeJSON + "\n---\n\t" + nodeJSON + "\n---\n" + nodeYAML, "Node/a:1 Node/a:3 Node/a:5"},
		"flow YAML":               {"{apiVersion: v1, kind: List, items: [\n{apiVersion: v1, kind: Node, metadata: {name: a}},\n]}", "Node/a:2"},
		"flow YAML, quoted keys":  {`{"apiVersion": "v1", "kind": Node, "metadata": {"name": a}}`, "Node/a:1"},
		"an object on the marker": {"--- " + nodeJSON + "\n", "Node/a:1"},
		"a marker in a scalar":    {nodeYAML + "data: |\n  ---\n  items:\n  - x\n", "Node/a:1"},
		"aliases across items": {"apiVersion: &v v1\nkind: List\nitems:\n" +
			"- &n {apiVersion: *v, kind: Node, metadata: {name: a}}\n- <<: *n\n  metadata: {name: b}\n", "Node/a:4 Node/b:5"},
		"an object named ...List": {"apiVersion: x.io/v1\nkind: AllowList\nmetadata: {name: a}\n", "AllowList/a:1"},
		"generateName":            {"apiVersion: v1\nkind: Pod\nmetadata: {generateName: a-}\n", "Pod/:1"},
		"an AdmissionReview":      {`{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","request":{}}`, "AdmissionReview/:1"},
		"a bare JSON array":       {"[\n" + nodeJSON + ",\n" + nodeJSON + "]", "Node/a:2 Node/a:3"},
		"a bare YAML list":        {nodeItem + nodeItem, "Node/a:1 Node/a:5"},
		"Helm's banner":           {"Pulled: charts.example/sites:1\nDigest: sha256:ab\n---\n" + nodeYAML, "Node/a:4"},
		"an anchor in an item": {listHead + nodeItem + "- &n {apiVersion: v1, kind: Node, metadata: {name: b}}\n" +
			nodeItem + "- <<: *n\n  metadata: {name: c}\n", "Node/a:4 Node/b:8 Node/a:9 Node/c:13"},
	} {
		t.Run(name, func(t *testing.T) {
			objects, err := Reader{}.Parse("in.yaml", iotest.OneByteReader(strings.NewReader(tc.text)))
			require.NoError(t, err)
			assert.Equal(t, tc.want, strings.Join(places(objects), " "))
		})
	}
}

func TestParseNamesTheLineAndTheCause(t *testing.T) {
	for _, tc := range []struct{ text, want string }{
		{"kind: Node\nmetadata:\n\tname: a\n", "1: invalid YAML: line 3: found character that cannot start any token"},
		{nodeYAML + "---\n" + nodeYAML + " stray: 1\n", "6: invalid YAML: line 9: did not find expected key"},
		{listHead + nodeItem + nodeItem + "  spec: a: b\n", "8: invalid YAML: line 12: mapping values are not allowed in this context"},
		{nodeYAML + "spec: *gone\n", "1: invalid YAML: unknown anchor 'gone' referenced"},
		{"a: &x 1\n" + nodeYAML + "---\n" + nodeYAML + "b: *x\n", "7: invalid YAML: unknown anchor 'x' referenced"},
		{nodeYAML + "  name: b\n", `5: duplicate key "name"`},
		{nodeYAML + nodeYAML, `5: duplicate key "apiVersion"`},
		{listHead + nodeItem + "kind: List\n", `1: duplicate key "kind"`},
		{"{\"kind\": \"Node\",\n\"kind\": \"Pod\"}", `2: duplicate key "kind"`},
		{"{\"items\": [\n" + nodeJSON + ",\n{\"kind\"", "3: invalid JSON: unexpected EOF"},
		{nodeJSON + "\n}", "2: invalid YAML: line 1: did not find expected node content"},
		{nodeYAML +
			"  labels:\n    ok: x\n    edge: yes\n", `7: metadata.labels["edge"] must be a string, not the boolean true: put it in quotes`},
		{listHead + nodeItem + nodeItem +
			"    annotations:\n      port: 80\n", `13: metadata.annotations["port"] must be a string, not the number 80: put it in quotes`},
		{"{\"apiVersion\":\"v1\",\n\"kind\":\"Node\",\n\"metadata\":{\n" +
			"\"labels\":{\"a\":[]}}}", `4: metadata.labels["a"] must be a string, not a list`},
		{nodeYAML + "  labels: [a]\n", "5: metadata.labels must be a mapping, not a list"},
		{"apiVersion: v1\nkind: Node\nmetadata:\n  name: 007\n", "4: metadata.name must be a string, not the number 7: put it in quotes"},
		{"apiVersion: v1\nkind: Node\n", `1: the object of kind "Node" has no metadata.name`},
		{"\napiVersion: v1\nmetadata: {name: a}\n", "2: the object has no kind"},
		{"kind: Node\nmetadata: {name: a}\n", "1: the object has no apiVersion"},
		{"kind: [Node]\n", "1: kind must be a string, not a list"},
		{listHead + nodeItem + "- metadata: {name: b}\n", "8: the object has no kind"},
		{listHead + "- null\n", "4: expected a Kubernetes object or a List, found null"},
		{"apiVersion: v1\nitems:\n" + nodeItem, "1: the list has no kind: was the file cut short?"},
		{
			listHead + nodeItem + "metadata:\n  continue: abc\n", "9: the list is incomplete: metadata.continue says that it is one page of several",
		},
		{"apiVersion: v1\nkind: List\nitmes: []\n", "1: the list has no items key"},
		{listHead + "  a: b\n", "3: items must be a list, not a mapping"},
		{nodeYAML + "items: []\n", `1: kind "Node" has items, but is not a list`},
		{"NAME  STATUS\nn1    Ready\n", "1: expected a Kubernetes object or a List, found plain text"},
		{"--- " + nodeJSON + "\n" +
			nodeJSON, "1: invalid YAML: more follows the document's value: check its indentation, or put --- between documents"},
		{"  a: b\n" + nodeYAML, "1: invalid YAML: more follows the document's value: check its indentation, or put --- between documents"},
		{nodeYAML + "spec: .inf\n", "1: invalid YAML: json: unsupported value: +Inf"},
		{nodeYAML + "spec: \xff\n", "1: invalid YAML: invalid leading UTF-8 octet"},
		{strings.ReplaceAll(nodeYAML+"---\n"+nodeYAML, "\n", "\r"), "1: invalid YAML: lines must end in LF or CRLF"},
	} {
		t.Run(tc.want, func(t *testing.T) {
			objects, err := parse(tc.text)
			require.EqualError(t, err, "in.yaml:"+tc.want)
			assert.Empty(t, objects)
		})
	}
}

func TestAJSONFileGetsJSONErrors(t *testing.T) {
	_, err := Reader{}.Parse("in.json", strings.NewReader("{\n\"kind\": Node}"))
	require.ErrorContains(t, err, "in.json:2: invalid JSON: invalid character 'N'")
}

func TestAFailedReadIsNeverAnEnd(t *testing.T) {
	broken := errors.New("connection lost")
	for _, text := range []string{nodeYAML + "---\n", nodeJSON} {
		for _, copies := range []int{1, 5000} {
			_, err := Reader{}.Parse("in", io.MultiReader(strings.NewReader(strings.Repeat(text, copies)), iotest.ErrReader(broken)))
			require.ErrorIs(t, err, broken)
		}
	}
}

func TestObjectJSON(t *testing.T) {
	const start = `{"apiVersion":"v1","kind":"Node","metadata":{"name":"a"}`
	for name, tc := range map[string]struct{ text, want string }{
		"is compact": {start + ", \n \"spec\" : { \"n\" : 12345678901234567890 } }", start + `,"spec":{"n":12345678901234567890}}`},
		"gains its type": {
			`{"apiVersion":"v1","items":[{"metadata":{"name":"a"},"status":{"images":[]}}],"kind":"NodeList"}`, start + `,"status":{}}`,
		},
		"images first":      {start + `,"status":{ "images":[1] , "a":1}}`, start + `,"status":{"a":1}}`},
		"images last":       {start + `,"status":{"a":1, "images":[1] }}`, start + `,"status":{"a":1}}`},
		"images between":    {nodeYAML + "status:\n  a: 1\n  images:\n  - x\n  b: 2\n", start + `,"status":{"a":1,"b":2}}`},
		"other images stay": {nodeYAML + "spec: {images: [1]}\n", start + `,"spec":{"images":[1]}}`},
		"other kinds' stay": {
			`{"apiVersion":"x.io/v1","kind":"Node","metadata":{"name":"a"},"status":{"images":[]}}`,
			`{"apiVersion":"x.io/v1","kind":"Node","metadata":{"name":"a"},"status":{"images":[]}}`,
		},
		"YAML 1.1 scalars": {
			nodeYAML + "spec: [on, 'on', 010, 1e3, 2026-01-05, 1:30]\n", start + `,"spec":[true,"on",8,1000,"2026-01-05","1:30"]}`,
		},
		"nulls, as a server": {
			nodeYAML + "  annotations:\n  labels:\n    a:\n", `{"apiVersion":"v1","kind":"Node","metadata":{"labels":{"a":""},"name":"a"}}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			objects, err := Reader{OmitNodeImages: true}.Parse("in", strings.NewReader(tc.text))
			require.NoError(t, err)
			require.Len(t, objects, 1)
			assert.Equal(t, tc.want, string(objects[0].JSON))
		})
	}
}
