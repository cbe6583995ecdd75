package input

import (
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
)

// value is a document or a list item as valid JSON. Its bytes may be reused once the collector returns.
type value struct {
	json jsontext.Value
	line int
	// path leads from the root of source to this value.
	source *source
	path   []string
	// duplicate is the fault of a key that the YAML had twice.
	duplicate error
}

// source is the text that a value came from. It is parsed for positions only
// when one is asked for, which is rare: for a fault, or for a list that was not streamed.
type source struct {
	text      []byte
	firstLine int
	root      *yaml.Node
}

func newValue(json []byte, line int) value {
	return value{json: json, line: line, source: &source{text: json, firstLine: line}}
}

func (v value) child(json []byte, path ...string) value {
	return value{json: json, line: v.lineOf(path...), source: v.source, path: slices.Concat(v.path, path)}
}

// text is what the value was read from, or else the value.
func (v value) text() []byte {
	if v.source == nil {
		return v.json
	}
	return v.source.text
}

// lineOf gives the line of a key or list item below v, or else of the nearest one above it.
func (v value) lineOf(path ...string) int {
	if v.source == nil {
		return v.line
	}
	line := v.line
	node := v.source.tree()
	for _, step := range slices.Concat(v.path, path) {
		var start *yaml.Node
		start, node = descend(node, step)
		if node == nil {
			break
		}
		line = max(line, v.source.firstLine+start.Line-1)
	}
	return line
}

func (s *source) tree() *yaml.Node {
	if s.root == nil {
		s.root = &yaml.Node{}
		var document yaml.Node
		if yaml.Unmarshal(s.text, &document) == nil && len(document.Content) == 1 {
			s.root = document.Content[0]
		}
	}
	return s.root
}

func descend(node *yaml.Node, step string) (start, child *yaml.Node) {
	if node.Kind == yaml.SequenceNode {
		if i, err := strconv.Atoi(step); err == nil && i < len(node.Content) {
			return node.Content[i], node.Content[i]
		}
		return nil, nil
	}
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[0].Value == step {
			return pair[0], pair[1]
		}
	}
	return nil, nil
}
