package input

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// outline is a value with its top level taken apart.
type outline struct {
	value
	// members is nil unless the value is a mapping.
	members          map[string]jsontext.Value
	apiVersion, kind string
	// imagesStart and imagesEnd span status.images with the comma before it.
	imagesStart, imagesEnd int
}

// outliner takes values apart, reusing one decoder.
type outliner struct {
	decoder jsontext.Decoder
}

func (s *outliner) outline(v value) (outline, error) {
	o := outline{value: v}
	if v.json.Kind() != '{' {
		return o, nil
	}
	o.members = map[string]jsontext.Value{}
	// The syntax readers have checked the text already.
	s.decoder.Reset(bytes.NewBuffer(v.json), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	err := s.eachMember(func(name string, _ int) error {
		if _, again := o.members[name]; again {
			return faultf(v.line, "duplicate key %q", name)
		}
		if name == "status" && s.decoder.PeekKind() == '{' {
			o.members[name] = nil
			return s.findImages(&o)
		}
		member, err := s.decoder.ReadValue()
		end := int(s.decoder.InputOffset())
		o.members[name] = v.json[end-len(member) : end]
		return err
	})
	o.apiVersion, _ = stringOf(o.members["apiVersion"])
	o.kind, _ = stringOf(o.members["kind"])
	return o, err
}

func (s *outliner) findImages(o *outline) error {
	return s.eachMember(func(name string, start int) error {
		_, err := s.decoder.ReadValue()
		if name == "images" {
			o.imagesStart = start
			o.imagesEnd = int(s.decoder.InputOffset())
		}
		return err
	})
}

// eachMember calls consume before each member's value, with the offset where the previous member ended.
func (s *outliner) eachMember(consume func(name string, start int) error) error {
	if _, err := s.decoder.ReadToken(); err != nil {
		return err
	}
	for {
		start := int(s.decoder.InputOffset())
		token, err := s.decoder.ReadToken()
		if err != nil || token.Kind() == '}' {
			return err
		}
		if err := consume(token.String(), start); err != nil {
			return err
		}
	}
}

// withoutImages may return the value's own bytes.
func (o outline) withoutImages() []byte {
	if o.imagesEnd == 0 {
		return o.json
	}
	before, after := o.json[:o.imagesStart], o.json[o.imagesEnd:]
	if bytes.HasSuffix(before, []byte("{")) {
		after = bytes.TrimPrefix(bytes.TrimSpace(after), []byte(","))
	}
	return slices.Concat(before, after)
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
