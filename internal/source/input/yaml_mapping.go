package input

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"
)

// entry is a mapping's value, and the alias that a merge took it from.
type entry struct {
	value     *yaml.Node
	aliasLine int
}

func (c *treeConverter) mapping(node *yaml.Node, depth int) error {
	entries := map[string]entry{}
	if err := c.gather(node, entries, depth); err != nil {
		return err
	}
	defer func(outer int) { c.aliasLine = outer }(c.aliasLine)
	c.out = append(c.out, '{')
	for i, key := range slices.Sorted(maps.Keys(entries)) {
		if i > 0 {
			c.out = append(c.out, ',')
		}
		c.out = append(appendString(c.out, key), ':')
		c.aliasLine = entries[key].aliasLine
		if err := c.node(entries[key].value, depth+1); err != nil {
			return err
		}
	}
	c.out = append(c.out, '}')
	return nil
}

// gather applies keys and merges in the order written. As in kubectl, a merge
// therefore overrides the keys above it, though YAML says that it should not.
func (c *treeConverter) gather(node *yaml.Node, entries map[string]entry, depth int) error {
	own := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[0].Tag == "!!merge" && pair[0].Value == "<<" {
			if err := c.merge(pair[1], entries, depth+1); err != nil {
				return err
			}
			continue
		}
		err := c.visit(pair[0], depth, func(keyNode *yaml.Node) error {
			key, err := keyOf(keyNode)
			if err == nil && own[key] {
				err = fmt.Errorf("duplicate key %q", key)
			}
			if err != nil {
				return c.fault(keyNode, err)
			}
			own[key], entries[key] = true, entry{value: pair[1], aliasLine: c.aliasLine}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *treeConverter) merge(from *yaml.Node, entries map[string]entry, depth int) error {
	sources := []*yaml.Node{from}
	if from.Kind == yaml.SequenceNode {
		sources = from.Content
	}
	for _, source := range slices.Backward(sources) {
		err := c.visit(source, depth, func(node *yaml.Node) error {
			if node.Kind != yaml.MappingNode {
				return c.fault(node, errors.New("a merge key takes a mapping or a list of mappings"))
			}
			return c.gather(node, entries, depth)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
