package transition

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apiserver/pkg/cel"

	"github.com/yurtgate/yurtgate/internal/immutable"
)

var errUntyped = errors.New("CEL cannot see a value that the schema gives no type")

// side is the old or the new field as CEL: its value, and the conditions under which it has one.
// has() is used rather than optional values, whose size the API server cannot estimate.
type side struct {
	value   string
	present []string
}

func (s side) isPresent() string {
	if len(s.present) == 0 {
		return "true"
	}
	return "(" + strings.Join(s.present, " && ") + ")"
}

// child selects a key of the object or map that node describes.
func (s side) child(node *immutable.Schema, key string) (side, error) {
	if immutable.ValuesOf(node) != nil {
		return side{
			value:   fmt.Sprintf("%s[%s]", s.value, strconv.Quote(key)),
			present: append(slices.Clip(s.present), fmt.Sprintf("%s in %s", strconv.Quote(key), s.value)),
		}, nil
	}
	if !isTyped(immutable.Property(node, key)) {
		return side{}, errUntyped
	}
	name, ok := cel.Escape(key)
	if !ok {
		return side{}, fmt.Errorf("CEL cannot spell the key %q", key)
	}
	value := s.value + "." + name
	return side{value: value, present: append(slices.Clip(s.present), "has("+value+")")}, nil
}

func isTyped(node *immutable.Schema) bool {
	return node != nil && (node.Type != "" || node.XIntOrString)
}

// expression is true when the field at path, below node, may go from oldSelf's value to self's.
func expression(node *immutable.Schema, path immutable.Path, options immutable.Options, looksInside bool) (string, error) {
	old, err := reach(side{value: "oldSelf"}, node, path, options)
	if err != nil {
		return "", err
	}
	now, err := reach(side{value: "self"}, node, path, options)
	if err != nil {
		return "", err
	}
	for _, step := range path {
		node = immutable.Property(node, step.Key)
	}
	permits := relation(node, options)
	if looksInside {
		if _, err := sameButForEmpty(node, old.value, now.value, 0); err != nil {
			return "", err
		}
		permits = func(old, now string) string {
			same, _ := sameButForEmpty(node, old, now, 0) // Only the schema can make it fail.
			return same
		}
	}
	had := old.isPresent()
	has := now.isPresent()
	kept := permits(old.value, now.value)

	switch {
	case len(old.present) == 0:
		return kept, nil
	case options.HasDefault():
		fallback, err := literal(node, options.Default)
		return fmt.Sprintf("%s ? (%s ? %s : %s) : (!%[2]s || %[5]s)",
			had, has, kept, permits(old.value, fallback), permits(fallback, now.value)), err
	case options.Mode == immutable.SetOnce:
		return fmt.Sprintf("!%s || %s && %s", had, has, kept), nil
	case options.Mode == immutable.AppendOnly:
		return fmt.Sprintf("!%s || (%s ? %s : size(%s) == 0)", had, has, kept, old.value), nil
	default:
		return fmt.Sprintf("%s ? %s && %s : !%[2]s", had, has, kept), nil
	}
}

func reach(s side, node *immutable.Schema, path immutable.Path, options immutable.Options) (_ side, err error) {
	for _, step := range path {
		if s, err = s.child(node, step.Key); err != nil {
			return s, err
		}
		node = immutable.Property(node, step.Key)
	}
	if options.EmptyIsAbsent {
		return s.unlessEmpty(node)
	}
	return s, nil
}

// unlessEmpty takes an empty value for none. On their own, 0 and false are values. They are empty only inside an object.
func (s side) unlessEmpty(node *immutable.Schema) (_ side, err error) {
	switch {
	case node.XIntOrString:
		s.present = append(s.present, s.value+" != ''")
	case slices.Contains([]string{"string", "array", "object"}, node.Type):
		var filled string
		filled, err = nonZero(s.value, node, 0)
		s.present = append(s.present, filled)
	}
	return s, err
}

// sameButForEmpty is true when two values differ in nothing but empty members. It does not look into lists.
func sameButForEmpty(node *immutable.Schema, old, now string, depth int) (string, error) {
	values := immutable.ValuesOf(node)
	if node.Type != "object" || values == nil && len(node.Properties) == 0 {
		return now + " == " + old, nil
	}
	if values != nil {
		key := fmt.Sprint("e", depth)
		within := func(a, b string) (string, error) {
			entry, errEntry := side{value: a + "[" + key + "]"}.unlessEmpty(values)
			same, err := sameButForEmpty(values, entry.value, b+"["+key+"]", depth+1)
			return fmt.Sprintf("%s.all(%s, !%s || %[2]s in %[4]s && %s)", a, key, entry.isPresent(), b, same), cmp.Or(errEntry, err)
		}
		forth, errForth := within(old, now)
		back, errBack := within(now, old)
		return forth + " && " + back, cmp.Or(errForth, errBack)
	}
	var members []string
	for _, key := range slices.Sorted(maps.Keys(node.Properties)) {
		path := immutable.Path{{Key: key}}
		options := immutable.Options{EmptyIsAbsent: true}
		had, errHad := reach(side{value: old}, node, path, options)
		has, errHas := reach(side{value: now}, node, path, options)
		same, err := sameButForEmpty(immutable.Property(node, key), had.value, has.value, depth)
		if err = cmp.Or(errHad, errHas, err); err != nil {
			return "", err
		}
		members = append(members, fmt.Sprintf("(%s ? %s && %s : !%[2]s)", had.isPresent(), has.isPresent(), same))
	}
	return strings.Join(members, " && "), nil
}

// nonZero is true when a value holds anything but zero values. Depth keeps the names of nested variables apart.
func nonZero(value string, node *immutable.Schema, depth int) (string, error) {
	switch {
	case node.XIntOrString:
		return fmt.Sprintf("%s != 0 && %[1]s != ''", value), nil
	case node.Type == "boolean":
		return value, nil
	case node.Type == "integer":
		return value + " != 0", nil
	case node.Type == "number":
		return value + " != 0.0", nil
	case isTime(node):
		return "true", nil
	case node.Type == "string", node.Type == "array":
		return "size(" + value + ") > 0", nil
	case immutable.KeepsUnknownFields(node) || node.XEmbeddedResource:
		return "", errUntyped
	case immutable.ValuesOf(node) != nil:
		key := fmt.Sprint("k", depth)
		inner, err := nonZero(value+"["+key+"]", immutable.ValuesOf(node), depth+1)
		return fmt.Sprintf("%s.exists(%s, %s)", value, key, inner), err
	default:
		return anyPropertyNonZero(value, node, depth)
	}
}

func anyPropertyNonZero(value string, node *immutable.Schema, depth int) (string, error) {
	var alternatives []string
	for _, key := range slices.Sorted(maps.Keys(node.Properties)) {
		property, err := side{value: value}.child(node, key)
		if err != nil {
			return "", err
		}
		inner, err := nonZero(property.value, immutable.Property(node, key), depth)
		if err != nil {
			return "", err
		}
		alternatives = append(alternatives, property.present[0]+" && "+inner)
	}
	if len(alternatives) == 0 {
		return "false", nil
	}
	return "(" + strings.Join(alternatives, " || ") + ")", nil
}

// isTime reports whether CEL sees a string as a timestamp or a duration.
func isTime(node *immutable.Schema) bool {
	return node.Type == "string" && slices.Contains([]string{"date", "date-time", "duration"}, node.Format)
}
