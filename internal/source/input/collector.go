package input

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// collector turns the documents of one file into objects. A streamed list
// comes as beginList, an item call for each item, and document for the rest of it.
type collector struct {
	file           string
	inFolder       bool
	omitNodeImages bool

	outliner outliner
	objects  []Object
	// foreign is the fault of the first document that is no manifest at all.
	foreign error

	listType      itemType
	listHasObject bool
	// waiting holds the items from the first untyped one on, until the list's kind is known.
	waiting []value
}

func (c *collector) beginList(head value) error {
	o, err := c.outliner.outline(head)
	c.listType = itemTypeOf(o)
	return err
}

func (c *collector) item(v value) error {
	o, err := c.outliner.outline(v)
	if err != nil {
		return err
	}
	isTyped := c.listType.kind != "" || o.kind != "" && o.apiVersion != ""
	if isTyped && len(c.waiting) == 0 {
		c.listHasObject = true
		return c.add(o, c.listType)
	}
	if len(c.waiting) >= maxObjects {
		return atLine(v.line, errTooManyObjects)
	}
	c.waiting = append(c.waiting, value{json: bytes.Clone(v.json), line: v.line})
	return nil
}

func (c *collector) document(v value) error {
	waiting, listHasObject := c.waiting, c.listHasObject
	c.waiting, c.listHasObject, c.listType = nil, false, itemType{}

	o, err := c.outliner.outline(v)
	if err != nil || isAbsent(v.json) {
		return err
	}
	if c.inFolder && (o.kind == "" || o.apiVersion == "") && !isToolConfig(o, c.file) {
		if tooDeep(v.json) {
			return atLine(v.line, errTooDeep)
		}
		hasManifestItem := listHasObject || slices.ContainsFunc(waiting, func(v value) bool { return tooDeep(v.json) || resemblesManifest(v.json) })
		if !hasManifestItem && !resemblesManifest(v.json) {
			c.foreign = cmp.Or(c.foreign, checkType(o, itemType{}))
			return nil
		}
	}
	if err := c.add(o, itemType{}); err != nil {
		return err
	}
	return c.addItems(waiting, itemTypeOf(o))
}

// finish refuses other YAML beside manifests: it is what a stray "---" makes of a manifest's second half.
func (c *collector) finish() error {
	if len(c.objects) > 0 {
		return c.foreign
	}
	return nil
}

func (c *collector) addItems(items []value, inherited itemType) error {
	for i, item := range items {
		items[i] = value{}
		o, err := c.outliner.outline(item)
		if err != nil {
			return err
		}
		if err := c.add(o, inherited); err != nil {
			return err
		}
	}
	return nil
}

func (c *collector) add(o outline, inherited itemType) error {
	if isToolConfig(o, c.file) {
		return nil
	}
	if err := checkType(o, inherited); err != nil {
		return err
	}
	meta, err := readMetadata(o)
	if err != nil {
		return err
	}
	if o.members["items"].Kind() == '[' || strings.HasSuffix(o.kind, "List") && meta.name+meta.generateName == "" {
		return c.addList(o, meta)
	}
	if len(c.objects) >= maxObjects {
		return atLine(o.line, errTooManyObjects)
	}
	object, err := c.object(o, meta, inherited)
	c.objects = append(c.objects, object)
	return err
}

func (c *collector) addList(list outline, meta metadata) error {
	raw := list.members["items"]
	var items []jsontext.Value
	switch {
	case !strings.HasSuffix(list.kind, "List"):
		return faultf(list.line, "kind %q has items, but is no list", list.kind)
	case meta.continueToken != "":
		return faultf(list.lineOf("metadata", "continue"), "the list is incomplete: metadata.continue says that it is one page of several")
	case !list.has("items"):
		return faultf(list.line, "the list has no items key")
	case tooDeep(raw):
		return atLine(list.line, errTooDeep)
	case json.Unmarshal(raw, &items) != nil:
		return faultf(list.lineOf("items"), "items %w", notA("list", raw))
	}
	values := make([]value, len(items))
	for i, item := range items {
		values[i] = list.child(item, "items", strconv.Itoa(i))
	}
	return c.addItems(values, itemTypeOf(list))
}

func (c *collector) object(o outline, meta metadata, inherited itemType) (Object, error) {
	object := Object{
		APIVersion: cmp.Or(o.apiVersion, inherited.apiVersion),
		Kind:       cmp.Or(o.kind, inherited.kind),
		Namespace:  meta.namespace,
		Name:       meta.name,
		File:       c.file,
		Line:       o.line,
	}
	if meta.name+meta.generateName == "" && !isAdmissionReview(object.APIVersion, object.Kind) {
		return object, faultf(o.line, "the object of kind %q has no metadata.name", object.Kind)
	}
	text := o.json
	if c.omitNodeImages && object.APIVersion == "v1" && object.Kind == "Node" {
		text = o.withoutImages()
	}
	if tooDeep(text) {
		return object, atLine(o.line, errTooDeep)
	}
	if o.kind == "" || o.apiVersion == "" || meta.repaired != nil {
		members, err := mappingOf(text)
		if err != nil {
			return object, atLine(o.line, err)
		}
		members["apiVersion"], members["kind"] = appendString(nil, object.APIVersion), appendString(nil, object.Kind)
		if meta.repaired != nil {
			members["metadata"] = meta.repaired
		}
		text = marshal(members)
	}
	compact, err := jsontext.AppendFormat(nil, text, jsontext.AllowDuplicateNames(true), jsontext.PreserveRawStrings(true))
	if err != nil {
		return object, err
	}
	object.JSON = compact
	return withoutStrayNamespace(object)
}

func checkType(o outline, inherited itemType) error {
	if o.members == nil {
		return faultf(o.line, "expected a Kubernetes object or a List, found %s", describe(o.json))
	}
	for _, field := range [][2]string{{"kind", inherited.kind}, {"apiVersion", inherited.apiVersion}} {
		key, fallback := field[0], field[1]
		switch stated, err := stringOf(o.members[key]); {
		case err != nil:
			return faultf(o.lineOf(key), "%s %w", key, err)
		case stated == "" && fallback == "" && o.has("items"):
			return faultf(o.line, "the list has no %s: was the file cut short?", key)
		case stated == "" && fallback == "":
			return faultf(o.line, "the object has no %s", key)
		}
	}
	return nil
}
