// Package immutable finds the fields of a custom resource that must not change, and writes constraints for them.
package immutable

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"
)

// Mode says which changes a field allows. Empty is Fixed.
type Mode string

// The modes of the template YurtgateImmutableFields.
const (
	Fixed      Mode = "fixed"
	SetOnce    Mode = "setOnce"
	AppendOnly Mode = "appendOnly"
)

// Compare says when two values are the same. Empty is Exact.
type Compare string

// The comparisons of the template YurtgateImmutableFields.
const (
	Exact    Compare = "exact"
	Set      Compare = "set"
	Quantity Compare = "quantity"
)

// Field is one entry of a constraint's fields parameter.
type Field struct {
	Path Path `json:"path"`
	Options
}

// Options say how a field is guarded.
type Options struct {
	Mode          Mode            `json:"mode,omitempty"`
	Compare       Compare         `json:"compare,omitempty"`
	Default       json.RawMessage `json:"default,omitempty"`
	EmptyIsAbsent bool            `json:"emptyIsAbsent,omitempty"`
}

// ParseField reads a path and its options, as in "spec.size,compare=quantity".
func ParseField(text string) (Field, error) {
	pathText, optionsText := cutAtComma(text)
	path, err := ParsePath(pathText)
	if err != nil {
		return Field{}, err
	}
	options, err := ParseOptions(optionsText)
	if err != nil {
		return Field{}, fmt.Errorf("%s: %w", path, err)
	}
	return Field{Path: path, Options: options}, nil
}

// ParseOptions reads "mode=setOnce,default=10Gi". A default is flow YAML.
func ParseOptions(text string) (Options, error) {
	var options Options
	var seen []string
	for rest := text; rest != ""; {
		var option string
		option, rest = cutAtComma(rest)
		name, value, _ := strings.Cut(strings.TrimSpace(option), "=")
		if slices.Contains(seen, name) {
			return Options{}, fmt.Errorf("option %q is given twice", name)
		}
		seen = append(seen, name)
		if err := options.set(name, value); err != nil {
			return Options{}, err
		}
	}
	return options, options.validate()
}

func (o *Options) set(name, value string) (err error) {
	switch {
	case !slices.Contains([]string{"mode", "compare", "default", "emptyIsAbsent"}, name):
		return fmt.Errorf("unknown option %q: use mode, compare, default or emptyIsAbsent", name)
	case value == "":
		return fmt.Errorf("option %s needs a value", name)
	case name == "mode":
		o.Mode = Mode(strings.Trim(value, `"`))
	case name == "compare":
		o.Compare = Compare(strings.Trim(value, `"`))
	case name == "default":
		if o.Default, err = yaml.YAMLToJSONStrict([]byte(value)); err != nil {
			return fmt.Errorf("default %q: %w", value, err)
		}
	case value != "true" && value != "false":
		return fmt.Errorf("emptyIsAbsent is true or false, not %q", value)
	default:
		o.EmptyIsAbsent = value == "true"
	}
	return nil
}

func (o Options) validate() error {
	if !slices.Contains([]Mode{"", Fixed, SetOnce, AppendOnly}, o.Mode) {
		return fmt.Errorf("unknown mode %q: use fixed, setOnce or appendOnly", o.Mode)
	}
	if !slices.Contains([]Compare{"", Exact, Set, Quantity}, o.Compare) {
		return fmt.Errorf("unknown compare %q: use exact, set or quantity", o.Compare)
	}
	return nil
}

// HasDefault is false for a null default too: null is absent.
func (o Options) HasDefault() bool {
	return len(o.Default) > 0 && string(o.Default) != "null"
}

// cutAtComma cuts at the first comma outside double quotes and brackets.
func cutAtComma(text string) (before, after string) {
	depth := 0
	quoted := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		case c == ',' && depth == 0:
			return text[:i], text[i+1:]
		}
	}
	return text, ""
}
