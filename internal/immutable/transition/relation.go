package transition

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/yurtgate/yurtgate/internal/immutable"
)

// relation gives the test between two values that are both there. It mirrors rego/lib/comparison.rego.
func relation(node *immutable.Schema, options immutable.Options) func(old, now string) string {
	return func(old, now string) string {
		switch isSet := options.Compare == immutable.Set; {
		case options.Mode == immutable.AppendOnly && isSet:
			return fmt.Sprintf("sets.contains(%s, %s)", now, old)
		case options.Mode == immutable.AppendOnly:
			item := same(immutable.ItemsOf(node), options.Compare, old+"[i]", now+"[i]")
			return fmt.Sprintf("size(%s) >= size(%s) && %[2]s.all(i, item, %s)", now, old, item)
		case isSet && (!immutable.IsUnordered(node) || options.HasDefault()):
			return fmt.Sprintf("sets.equivalent(%s, %s)", now, old)
		default:
			return same(node, options.Compare, old, now)
		}
	}
}

func same(node *immutable.Schema, compare immutable.Compare, old, now string) string {
	equal := now + " == " + old
	if compare != immutable.Quantity || node.Type != "string" && !node.XIntOrString {
		return equal
	}
	valid, amount := "isQuantity(%s)", "quantity(%s)"
	if node.XIntOrString {
		valid = "(type(%s) == int || isQuantity(%[1]s))"
		amount = "(type(%s) == int ? quantity('0').add(%[1]s) : quantity(%[1]s))"
	}
	return fmt.Sprintf("(%s || %s && %s && %s.compareTo(%s) == 0)", equal,
		fmt.Sprintf(valid, old), fmt.Sprintf(valid, now), fmt.Sprintf(amount, old), fmt.Sprintf(amount, now))
}

// literal writes a default as CEL of the field's type.
func literal(node *immutable.Schema, value json.RawMessage) (string, error) {
	var (
		text    string
		items   []json.RawMessage
		entries map[string]json.RawMessage
		parts   []string
	)
	switch {
	case node.XIntOrString:
		// Numbers and strings are JSON's, but for the escapes.
		if json.Unmarshal(value, &text) == nil {
			return "dyn(" + strconv.Quote(text) + ")", nil
		}
		return "dyn(" + string(value) + ")", nil
	case node.Type == "string" && json.Unmarshal(value, &text) == nil:
		return strconv.Quote(text), nil
	case node.Type == "number":
		return "double(" + string(value) + ")", nil
	case node.Type == "integer", node.Type == "boolean":
		return string(value), nil
	case immutable.ItemsOf(node) != nil && json.Unmarshal(value, &items) == nil:
		for _, item := range items {
			part, err := literal(immutable.ItemsOf(node), item)
			if err != nil {
				return "", err
			}
			parts = append(parts, part)
		}
		return "[" + strings.Join(parts, ", ") + "]", nil
	case immutable.ValuesOf(node) != nil && json.Unmarshal(value, &entries) == nil:
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			part, err := literal(immutable.ValuesOf(node), entries[key])
			if err != nil {
				return "", err
			}
			parts = append(parts, strconv.Quote(key)+": "+part)
		}
		return "{" + strings.Join(parts, ", ") + "}", nil
	}
	return "", errors.New("CEL has no literal for its default")
}
