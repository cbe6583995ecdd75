package input

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	kubeyaml "sigs.k8s.io/yaml"
)

var (
	errOddLineBreak = errors.New("invalid YAML: lines must end in LF or CRLF")
	aliasName       = regexp.MustCompile(`\*([\w-]+)`)
	unknownAnchor   = regexp.MustCompile(`^unknown anchor '(.*)'`)
	parserMessage   = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)`)
	// The library counts lines from 0 in these messages, and from 1 in the others.
	countsFromZero = regexp.MustCompile(`^did not find expected (key|node content|'-' indicator|',' or|<document start>)`)
)

// treeConverter turns any YAML into JSON by way of the library's syntax tree.
type treeConverter struct {
	// anchors are those of the document's earlier pieces.
	anchors    map[string]*yaml.Node
	aliasBytes int

	out []byte
	// lineOffset turns a node's line into the file's.
	lineOffset int
	// aliasLine is the line of the outermost alias being expanded, or 0.
	aliasLine int
}

func (c *treeConverter) convert(piece *source) ([]byte, error) {
	root, err := c.parse(piece)
	if err != nil {
		return nil, err
	}
	c.out, c.lineOffset = c.out[:0], piece.firstLine-1
	if err := c.node(root, 0); err != nil {
		return nil, err
	}
	piece.root = root
	return c.out, nil
}

// parse lets a piece refer to the anchors of earlier pieces: a document in
// front declares them, and the parser keeps anchors from one document to the next.
func (c *treeConverter) parse(piece *source) (*yaml.Node, error) {
	declarations := []byte("[")
	for _, match := range aliasName.FindAllSubmatch(piece.text, -1) {
		if c.anchors[string(match[1])] != nil {
			declarations = fmt.Appendf(declarations, "&%s 0,", match[1])
		}
	}
	decoder := yaml.NewDecoder(io.MultiReader(bytes.NewReader(declarations), strings.NewReader("]\n---\n"), bytes.NewReader(piece.text)))
	var declared, document yaml.Node
	if err := cmp.Or(decoder.Decode(&declared), decoder.Decode(&document)); err != nil {
		return nil, syntaxError(piece, err)
	}
	switch err := decoder.Decode(&yaml.Node{}); {
	case err == nil:
		return nil, atLine(piece.firstLine, errOddLineBreak)
	case !errors.Is(err, io.EOF):
		return nil, syntaxError(piece, err)
	}
	for _, placeholder := range declared.Content[0].Content {
		*placeholder = *c.anchors[placeholder.Anchor]
	}
	c.adopt(document.Content[0])
	return document.Content[0], nil
}

const declarationLines = 2

// adopt records a tree's anchors, and makes its lines count from the piece's start.
func (c *treeConverter) adopt(node *yaml.Node) {
	node.Line -= declarationLines
	if node.Anchor != "" {
		if c.anchors == nil {
			c.anchors = map[string]*yaml.Node{}
		}
		c.anchors[node.Anchor] = node
	}
	for _, child := range node.Content {
		c.adopt(child)
	}
}

// syntaxError prefers the words of kubectl's parser, which points at the
// fault where the other points at the start of the enclosing block.
func syntaxError(piece *source, err error) error {
	line := piece.firstLine - declarationLines
	if _, kubeErr := kubeyaml.YAMLToJSON(piece.text); kubeErr != nil && strings.HasPrefix(kubeErr.Error(), "yaml: line") {
		line, err = piece.firstLine, kubeErr
	}
	cause := err.Error()
	if match := parserMessage.FindStringSubmatch(cause); match != nil {
		number, _ := strconv.Atoi(match[1])
		if line, cause = line+number, match[2]; !countsFromZero.MatchString(cause) {
			line--
		}
	}
	if match := unknownAnchor.FindStringSubmatch(cause); match != nil {
		before, _, _ := bytes.Cut(piece.text, []byte("*"+match[1]))
		line = piece.firstLine + bytes.Count(before, []byte("\n"))
	}
	lastLine := piece.firstLine + bytes.Count(piece.text, []byte("\n")) - 1
	return faultf(min(max(line, piece.firstLine), lastLine), "invalid YAML: %s", cause)
}

func (c *treeConverter) fault(node *yaml.Node, cause error) error {
	if c.aliasLine > 0 {
		return atLine(c.lineOffset+c.aliasLine, cause)
	}
	return atLine(c.lineOffset+node.Line, cause)
}

// visit charges a node against the limits, and calls do with it or with what it is an alias of.
func (c *treeConverter) visit(node *yaml.Node, depth int, do func(*yaml.Node) error) error {
	if node.Kind == yaml.AliasNode {
		if c.aliasLine == 0 {
			c.aliasLine = node.Line
			defer func() { c.aliasLine = 0 }()
		}
		node = node.Alias
	}
	if c.aliasLine > 0 {
		const nodeCost = 32
		c.aliasBytes += nodeCost + len(node.Value)
	}
	switch {
	case depth > maxDepth:
		return c.fault(node, errTooDeep)
	case c.aliasBytes > maxAliasBytes:
		return c.fault(node, errAliasesTooBig)
	}
	return do(node)
}

func (c *treeConverter) node(node *yaml.Node, depth int) error {
	return c.visit(node, depth, func(node *yaml.Node) (err error) {
		switch node.Kind {
		case yaml.MappingNode:
			return c.mapping(node, depth)
		case yaml.SequenceNode:
			return c.sequence(node, depth)
		}
		if c.out, err = appendScalar(c.out, node); err != nil {
			return c.fault(node, err)
		}
		return nil
	})
}

func (c *treeConverter) sequence(node *yaml.Node, depth int) error {
	c.out = append(c.out, '[')
	for i, item := range node.Content {
		if i > 0 {
			c.out = append(c.out, ',')
		}
		if err := c.node(item, depth+1); err != nil {
			return err
		}
	}
	c.out = append(c.out, ']')
	return nil
}
