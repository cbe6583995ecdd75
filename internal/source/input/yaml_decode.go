package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
	kubeyaml "sigs.k8s.io/yaml"
)

var (
	errOddLineBreak = errors.New("invalid YAML: lines must end in LF or CRLF")
	anchorLike      = regexp.MustCompile(`(^|[\s\[{,:?])&[\w-]`)
	opensAtMargin   = regexp.MustCompile(`\A(\s*(#.*)?\n)*\w`)
)

// syntaxError is the fault of text that does not parse.
type syntaxError struct{ error }

func syntaxf(line int, format string, args ...any) error {
	return atLine(line, syntaxError{fmt.Errorf(format, args...)})
}

// yamlDecoder leaves the meaning of YAML to kubectl's library, and guards against what that lets pass.
type yamlDecoder struct {
	aliasBytes atomic.Int64
}

// decode fills in the JSON of a value from its source. It is safe for concurrent use.
func (d *yamlDecoder) decode(v value) (value, error) {
	text := v.source.text
	if firstContentLine(text) < 0 {
		return v, nil
	}
	if opensJSON(text) && jsontext.Value(text).IsValid() {
		// JSON allows tabs and escapes that the YAML parser refuses.
		v.json = bytes.TrimSpace(text)
		return v, nil
	}
	if countValues(text) > maxYAMLValues {
		return v, atLine(v.line, errTooManyValues)
	}
	if mayDeclareAnchor(text) {
		if size := aliasBytes(v.source.tree(), false, map[*yaml.Node]int{}); size > 0 && d.aliasBytes.Add(int64(size)) > maxAliasBytes {
			return v, atLine(v.line, errAliasesTooBig)
		}
	}
	var err error
	if v.json, err = kubeyaml.YAMLToJSONStrict(text); err != nil {
		// Strict decoding also refuses a key that overrides a merged one, which is what merges are for.
		if v.json, err = kubeyaml.YAMLToJSON(text); err != nil {
			// Blank lines in front make the library count lines as the file does.
			_, err = kubeyaml.YAMLToJSON(append(bytes.Repeat([]byte("\n"), max(v.source.firstLine-1, 0)), text...))
			return v, syntaxf(v.line, "invalid YAML: %s", strings.TrimPrefix(fmt.Sprint(err), "yaml: "))
		}
		if key := repeatedKey(v.source.tree()); key != nil {
			v.duplicate = faultf(v.source.firstLine+key.Line-1, "duplicate key %q", key.Value)
		}
	}
	return v, checkNothingFollows(v)
}

// checkNothingFollows refuses what the library would drop in silence: it stops
// after the first value. A block mapping at the margin leaves nothing over.
func checkNothingFollows(v value) error {
	text := v.source.text
	hasOddBreak := bytes.IndexByte(text, '\r') >= 0 || bytes.Contains(text, []byte("\u0085"))
	if !hasOddBreak && opensAtMargin.Match(text) && !bytes.Contains(text, []byte("\n%")) {
		return nil
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	_ = decoder.Decode(&yaml.Node{}) // This skips the first value.
	switch {
	case errors.Is(decoder.Decode(&yaml.Node{}), io.EOF):
		return nil
	case hasOddBreak:
		return syntaxf(v.line, "%w", errOddLineBreak)
	default:
		return syntaxf(v.line, "invalid YAML: more follows the document's value: check its indentation, or put --- between documents")
	}
}

// countValues is an estimate that needs no parser: a value follows a line break, a comma, a bracket or a dash.
func countValues(text []byte) int {
	count := func(mark string) int { return bytes.Count(text, []byte(mark)) }
	return max(count(",")+count("[")+count("{"), count("\n"), count("\r"), count("- "), count("? "))
}

func mayDeclareAnchor(text []byte) bool {
	return bytes.IndexByte(text, '&') >= 0 && anchorLike.Match(text)
}

func declaresAnchor(text []byte) bool {
	var has func(*yaml.Node) bool
	has = func(node *yaml.Node) bool { return node.Anchor != "" || slices.ContainsFunc(node.Content, has) }
	return mayDeclareAnchor(text) && countValues(text) <= maxYAMLValues && has((&source{text: text}).tree())
}

// aliasBytes measures what the aliases under a node expand to. The library counts only their number.
func aliasBytes(node *yaml.Node, inAlias bool, known map[*yaml.Node]int) (size int) {
	const nodeBytes = 32
	if node.Kind == yaml.AliasNode {
		if _, ok := known[node.Alias]; !ok {
			// An alias of itself never ends.
			known[node.Alias] = maxAliasBytes + 1
			known[node.Alias] = aliasBytes(node.Alias, true, known)
		}
		return known[node.Alias]
	}
	if inAlias {
		size = nodeBytes + len(node.Value)
	}
	for _, child := range node.Content {
		size = min(size+aliasBytes(child, inAlias, known), maxAliasBytes+1)
	}
	return size
}

// repeatedKey returns the first key that a mapping has twice, or nil.
func repeatedKey(node *yaml.Node) *yaml.Node {
	seen := map[string]bool{}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 && child.Tag != "!!merge" {
			if seen[child.Value] {
				return child
			}
			seen[child.Value] = true
		} else if key := repeatedKey(child); key != nil {
			return key
		}
	}
	return nil
}
