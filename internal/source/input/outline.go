package input

import (
	"errors"
	"fmt"
	"maps"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// outline is a value with its top level taken apart.
type outline struct {
	value
	// members is nil unless the value is a mapping.
	members          mapping
	apiVersion, kind string
}

// outlineOf refuses a repeated key, which a YAML list can have once its head and tail are joined.
func outlineOf(v value) (outline, error) {
	o := outline{value: v}
	if v.json.Kind() != '{' {
		return o, nil
	}
	err := json.Unmarshal(v.json, &o.members)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && errors.Is(err, jsontext.ErrDuplicateName) {
		err = faultf(v.line, "duplicate key %q", syntax.JSONPointer.LastToken())
	}
	o.apiVersion, _ = stringOf(o.members["apiVersion"])
	o.kind, _ = stringOf(o.members["kind"])
	return o, err
}

// withoutImages may return the value's own bytes.
func (o outline) withoutImages() []byte {
	status, err := mappingOf(o.members["status"])
	if err != nil || status["images"] == nil {
		return o.json
	}
	delete(status, "images")
	members := maps.Clone(o.members)
	members["status"] = marshal(status)
	return marshal(members)
}

func (o outline) has(key string) bool {
	_, ok := o.members[key]
	return ok
}

func isAbsent(v jsontext.Value) bool {
	return len(v) == 0 || v.Kind() == 'n'
}

// stringOf reads an absent value as "", as Kubernetes does.
func stringOf(v jsontext.Value) (string, error) {
	if isAbsent(v) {
		return "", nil
	}
	if v.Kind() != '"' {
		return "", notAString(v)
	}
	var text string
	err := json.Unmarshal(v, &text)
	return text, err
}

func notAString(v jsontext.Value) error {
	if kind := v.Kind(); kind == '{' || kind == '[' {
		return notA("string", v)
	}
	return fmt.Errorf("%w: put it in quotes", notA("string", v))
}

func notA(expected string, v jsontext.Value) error {
	return fmt.Errorf("must be a %s, not %s", expected, describe(v))
}

func describe(v jsontext.Value) string {
	switch v.Kind() {
	case '{':
		return "a mapping"
	case '[':
		return "a list"
	case '"':
		return "plain text"
	case 't', 'f':
		return "the boolean " + string(v)
	case 'n':
		return "null"
	default:
		return "the number " + string(v)
	}
}
