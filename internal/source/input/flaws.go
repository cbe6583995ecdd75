package input

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// typeField finds a kind or an apiVersion in any syntax, however broken.
var typeField = regexp.MustCompile(`(?i)\b(kind|apiVersion)\b[^\w\n{]+([\w./-]+)`)

// invalid notes an object whose type is known, and which puts no other in doubt.
func (c *collector) invalid(o outline, t schema.GroupVersionKind, err error) {
	flaw := Flaw{
		Error:    InFile(c.file, err),
		types:    []schema.GroupVersionKind{t},
		isConfig: !o.has("metadata"),
		text:     bytes.Clone(o.members["metadata"]),
	}
	if o.duplicate != nil {
		// Two objects without a "---" between them read as the later one.
		flaw.types = append(flaw.types, typesIn(o.text())...)
	}
	c.found.Flaws = append(c.found.Flaws, flaw)
}

// untyped notes a document that lacks its kind or apiVersion. Beside an
// object it may be the other half of that, cut off by a stray "---".
func (c *collector) untyped(o outline, err error) {
	var stated strings.Builder
	if o.members == nil {
		// A manifest whose spaces have all become no-break ones reads as plain text.
		stated.Write(o.json)
	}
	for key, member := range o.members {
		if key == "items" || strings.EqualFold(key, "kind") || strings.EqualFold(key, "apiVersion") {
			stated.WriteString(key + ":" + strings.Trim(string(member), "[") + "\n")
		}
	}
	first := c.spoilt == nil
	flaw := c.spoil(err, typesIn([]byte(stated.String())))
	flaw.isConfig = (first || flaw.isConfig) && !o.has("metadata") && !o.has("Metadata")
}

// unparsed notes a syntax error, and searches the text that will not be parsed now for the types that it names.
func (c *collector) unparsed(fault error, rest io.Reader) (err error) {
	var names typeNames
	for _, item := range c.waiting {
		names.find(item.json)
	}
	var line, sample []byte
	for lines := bufio.NewReader(rest); err == nil; names.find(line) {
		line, err = readLine(lines, line[:0])
		if len(sample) < sniffBytes {
			sample = append(sample, line...)
		}
	}
	if !errors.Is(err, io.EOF) {
		return atLine(InFile(c.file, fault).Line, err)
	}
	// A syntax error explains more than whatever came before it.
	flaw := c.spoil(fault, names.types())
	flaw.Error = InFile(c.file, fault)
	flaw.isConfig = false
	flaw.text = sample
	return nil
}

func (c *collector) spoil(err error, types []schema.GroupVersionKind) *Flaw {
	if c.spoilt == nil {
		c.spoilt = &Flaw{Error: InFile(c.file, err)}
	}
	for _, t := range types {
		c.spoilt.addType(t)
	}
	return c.spoilt
}

func (f *Flaw) addType(t schema.GroupVersionKind) {
	if len(f.types) >= maxTypes {
		f.ofAnyKind = true
	} else if !slices.Contains(f.types, t) {
		f.types = append(f.types, t)
	}
}

func (c *collector) finish() Contents {
	if c.spoilt != nil {
		for _, object := range c.found.Objects {
			c.spoilt.addType(object.GVK())
			c.spoilt.isConfig = false
		}
		c.found.Flaws = append(c.found.Flaws, *c.spoilt)
		slices.SortStableFunc(c.found.Flaws, func(a, b Flaw) int { return a.Line - b.Line })
	}
	return c.found
}

func hasMetadata(v jsontext.Value) bool {
	members, _ := mappingOf(v)
	return members["metadata"] != nil
}

// maxTypes bounds the search. Text that names more types is taken to name them all.
const maxTypes = 4096

// typeNames are the kinds and the API versions that some text mentions.
type typeNames struct {
	kinds, apiVersions []string
}

func typesIn(text []byte) []schema.GroupVersionKind {
	var names typeNames
	names.find(text)
	return names.types()
}

func (n *typeNames) find(text []byte) {
	// UTF-16 without a byte order mark has a zero beside each letter.
	for _, match := range typeField.FindAllSubmatch(bytes.ReplaceAll(text, []byte{0}, nil), -1) {
		list := &n.apiVersions
		name := string(match[2])
		if strings.EqualFold(string(match[1]), "kind") {
			list = &n.kinds
			name = strings.TrimSuffix(name, "List")
		}
		if name != "" && len(*list) <= maxTypes && !slices.Contains(*list, name) {
			*list = append(*list, name)
		}
	}
}

// types pairs every kind with every API version, since broken text does not tell which belong together.
func (n *typeNames) types() (types []schema.GroupVersionKind) {
	orBlank := func(list []string) []string { return append(list, make([]string, max(0, 1-len(list)))...) }
	for _, apiVersion := range orBlank(n.apiVersions) {
		for _, kind := range orBlank(n.kinds) {
			if len(types) <= maxTypes {
				types = append(types, schema.FromAPIVersionAndKind(apiVersion, kind))
			}
		}
	}
	return types
}
