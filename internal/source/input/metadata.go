package input

import (
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// mapping is a JSON object with its members left as they are.
type mapping = map[string]jsontext.Value

// metadata is an object's or a list's checked metadata.
type metadata struct {
	name, generateName, namespace, continueToken string
	// repaired replaces the metadata where it held a null that Kubernetes reads as something else.
	repaired jsontext.Value
}

func readMetadata(o outline) (metadata, error) {
	var meta metadata
	fields, err := mappingOf(o.members["metadata"])
	if err != nil {
		return meta, faultf(o.lineOf("metadata"), "metadata %w", err)
	}
	for _, field := range []struct {
		key  string
		into *string
	}{{"name", &meta.name}, {"generateName", &meta.generateName}, {"namespace", &meta.namespace}, {"continue", &meta.continueToken}} {
		if *field.into, err = stringOf(fields[field.key]); err != nil {
			return meta, faultf(o.lineOf("metadata", field.key), "metadata.%s %w", field.key, err)
		}
	}
	for _, key := range []string{"labels", "annotations"} {
		changed, err := checkStringMap(o, fields, key)
		if err != nil {
			return meta, err
		}
		if changed {
			meta.repaired = marshal(fields)
		}
	}
	return meta, nil
}

// checkStringMap refuses values that are no strings. Like the API server, it
// takes a null map for no map, and a null value for the empty string.
func checkStringMap(o outline, fields mapping, key string) (changed bool, err error) {
	raw, present := fields[key]
	if isAbsent(raw) {
		delete(fields, key)
		return present, nil
	}
	entries, err := mappingOf(raw)
	if err != nil {
		return false, faultf(o.lineOf("metadata", key), "metadata.%s %w", key, err)
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		switch entry := entries[name]; entry.Kind() {
		case '"':
		case 'n':
			entries[name] = jsontext.Value(`""`)
			changed = true
		default:
			return false, faultf(o.lineOf("metadata", key, name), "metadata.%s[%q] %w", key, name, notAString(entry))
		}
	}
	if changed {
		fields[key] = marshal(entries)
	}
	return changed, nil
}

func mappingOf(v jsontext.Value) (mapping, error) {
	if isAbsent(v) {
		return nil, nil
	}
	if v.Kind() != '{' {
		return nil, notA("mapping", v)
	}
	var members mapping
	err := json.Unmarshal(v, &members)
	return members, err
}

// marshal cannot fail: every member is JSON that has been read.
func marshal(members mapping) jsontext.Value {
	text, _ := json.Marshal(members, json.Deterministic(true))
	return text
}

// quote writes U+FFFD for bytes that are not UTF-8, its only error.
func quote(text string) jsontext.Value {
	quoted, _ := jsontext.AppendQuote(nil, text)
	return quoted
}
