package input

import (
	"bytes"
	"errors"
	"regexp"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
	kubeyaml "sigs.k8s.io/yaml"
)

var (
	builtInTag   = regexp.MustCompile(`^!!(bool|int|float|null|binary|timestamp)$`)
	smallInteger = regexp.MustCompile(`^(0|-?[1-9][0-9]{0,17})$`)
	// mayBeNumber is wider than YAML 1.1's numbers; kubectl's own parser settles what it matches.
	mayBeNumber = regexp.MustCompile(`^(?i)[-+_]*(\.inf|\.nan|0_*[xob][-+0-9a-f_]*|[0-9._]+(e[-+_]*[0-9_]+)?)$`)
)

// appendString writes U+FFFD for bytes that are not UTF-8, as kubectl does for a !!binary value.
func appendString[Text string | []byte](out []byte, text Text) []byte {
	out, _ = jsontext.AppendQuote(out, text)
	return out
}

// appendPlain writes an unquoted scalar as kubectl reads it, by the rules of YAML 1.1.
func appendPlain(out, text []byte) ([]byte, error) {
	switch string(text) {
	case "", "~", "null", "Null", "NULL":
		return append(out, "null"...), nil
	case "y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON":
		return append(out, "true"...), nil
	case "n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF":
		return append(out, "false"...), nil
	}
	switch first := text[0]; {
	case (first < '0' || first > '9') && first != '-' && first != '+' && first != '.':
	case smallInteger.Match(text):
		return append(out, text...), nil
	case mayBeNumber.Match(text):
		return appendAsKubectl(out, string(text))
	}
	return appendString(out, text), nil
}

func appendAsKubectl(out []byte, scalar string) ([]byte, error) {
	list, err := kubeyaml.YAMLToJSON([]byte("- " + scalar))
	if err != nil {
		return nil, errors.New("the value " + scalar + " has no JSON form")
	}
	return append(out, list[1:len(list)-1]...), nil
}

func appendScalar(out []byte, node *yaml.Node) ([]byte, error) {
	switch {
	case node.Style == 0:
		return appendPlain(out, []byte(node.Value))
	case node.Style&yaml.TaggedStyle != 0 && builtInTag.MatchString(node.Tag):
		return appendAsKubectl(out, node.Tag+" "+strconv.QuoteToASCII(node.Value))
	default:
		return appendString(out, node.Value), nil
	}
}

// keyOf gives a mapping key as kubectl spells it: "on" becomes "true", and 0x10 becomes "16".
func keyOf(node *yaml.Node) (string, error) {
	if node.Kind != yaml.ScalarNode {
		return "", errors.New("a key must be a scalar")
	}
	key, err := appendScalar(nil, node)
	switch {
	case err != nil:
		return "", err
	case key[0] == '"':
		return stringOf(key)
	case bytes.Equal(key, []byte("null")):
		return "", errors.New("a key must not be null")
	case node.Style != 0:
		return string(key), nil
	}
	// A float is rounded differently as a key.
	entry, err := kubeyaml.YAMLToJSON([]byte(node.Value + ": 0"))
	if err != nil {
		return "", errors.New("the key " + node.Value + " has no JSON form")
	}
	return stringOf(entry[1 : len(entry)-len(":0}")])
}
