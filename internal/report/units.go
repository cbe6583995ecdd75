package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	corev1 "k8s.io/api/core/v1"
	k8syaml "sigs.k8s.io/yaml"
)

// Unit is a line of the list that render prints.
type Unit struct {
	Name, Root, Destination, Place string
	Objects                        int
	// Notes say what of it could not be built.
	Notes []string
}

// WriteUnits prints a table, and below it the units' notes.
func WriteUnits(w io.Writer, units []Unit) error {
	t := table{out: bufio.NewWriter(w)}
	rows := [][]string{{"UNIT", "ROOT", "OBJECTS", "DESTINATION", "DECLARED IN"}}
	var notes []note
	for _, u := range units {
		count := strconv.Itoa(u.Objects)
		for _, text := range u.Notes {
			count = strconv.Itoa(u.Objects) + "*"
			notes = append(notes, note{u.Name, text})
		}
		rows = append(rows, []string{u.Name, cmp.Or(u.Root, "-"), count, cmp.Or(u.Destination, "-"), cmp.Or(u.Place, "-")})
	}
	t.columns(rows)
	t.notes("* Not built in full", "", notes)
	return t.out.Flush()
}

// Document is an object, and where it came from.
type Document struct {
	Place    string
	JSON     []byte
	IsSecret bool
}

// WriteObjects prints YAML documents. A Secret keeps its keys and loses their values.
func WriteObjects(w io.Writer, documents []Document) error {
	for _, d := range documents {
		var root yaml.Node
		text, err := k8syaml.JSONToYAML(d.JSON)
		if err == nil {
			err = yaml.Unmarshal(text, &root)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", d.Place, err)
		}
		prepare(&root, d.IsSecret, false)
		fmt.Fprintf(w, "---\n# %s\n", Printable(d.Place))
		encoder := yaml.NewEncoder(w)
		encoder.SetIndent(2)
		if err := cmp.Or(encoder.Encode(&root), encoder.Close()); err != nil {
			return err
		}
	}
	return nil
}

var secretFields = []string{"data", "stringData", corev1.LastAppliedConfigAnnotation}

// prepare puts into double quotes what a terminal or a CI runner could obey, since an escape there keeps the value.
func prepare(node *yaml.Node, isSecret, hides bool) {
	isRisky := func(r rune) bool { return r != '\n' && isHidden(r) }
	switch {
	case node.Kind == yaml.ScalarNode && hides:
		node.SetString("(not shown)")
		node.Style = 0
	case strings.ContainsFunc(node.Value, isRisky), strings.Contains(node.Value, "::"), inlineCommand.MatchString(node.Value):
		node.Style = yaml.DoubleQuotedStyle
	}
	for i, child := range node.Content {
		isKey := node.Kind == yaml.MappingNode && i%2 == 0
		isHidden := hides || isSecret && node.Kind == yaml.MappingNode && !isKey && slices.Contains(secretFields, node.Content[i-1].Value)
		prepare(child, isSecret, isHidden && !isKey)
	}
}
