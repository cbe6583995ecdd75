package input

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// collector turns the documents of one file into objects and flaws. A streamed list comes as
// beginList, an item call for each item, and document for the rest of it. Its errors are limits.
type collector struct {
	file           string
	omitNodeImages bool

	found Contents
	// spoilt is the first fault that puts the whole file in doubt.
	spoilt *Flaw

	listType itemType
	// waiting holds the items from the first untyped one on, until the list's kind is known.
	waiting []value
}

// itemType is the type that a list gives to items that state none.
type itemType struct {
	apiVersion, kind string
}

// itemTypeOf is empty for a plain List, which may hold anything.
func itemTypeOf(list outline) itemType {
	kind, isList := strings.CutSuffix(list.kind, "List")
	if !isList || kind == "" || list.apiVersion == "" {
		return itemType{}
	}
	return itemType{apiVersion: list.apiVersion, kind: kind}
}

func (c *collector) beginList(head value) {
	// A fault of the head comes again with the whole document.
	o, _ := outlineOf(head)
	c.listType = itemTypeOf(o)
}

func (c *collector) item(v value) error {
	o, err := outlineOf(v)
	isTyped := c.listType.kind != "" || o.kind != "" && o.apiVersion != ""
	if isTyped && err == nil && len(c.waiting) == 0 {
		return c.add(o, c.listType)
	}
	if len(c.waiting) >= maxObjects {
		return atLine(v.line, errTooManyObjects)
	}
	c.waiting = append(c.waiting, value{json: bytes.Clone(v.json), line: v.line, duplicate: v.duplicate})
	return nil
}

func (c *collector) document(v value) error {
	waiting := c.waiting
	c.waiting = nil
	c.listType = itemType{}
	switch {
	case isAbsent(v.json):
		return nil
	case v.json.Kind() == '[':
		return c.addArray(v, v.json, itemType{})
	}
	o, err := outlineOf(v)
	if err != nil {
		c.spoil(err, typesIn(v.text()))
	} else if err := c.add(o, itemType{}); err != nil {
		return err
	}
	if o.kind == "" && slices.ContainsFunc(waiting, func(item value) bool { return hasMetadata(item.json) }) {
		c.spoil(faultf(o.line, "the list has no kind"), nil).ofAnyKind = true
	}
	return c.addItems(waiting, itemTypeOf(o))
}

func (c *collector) addItems(items []value, inherited itemType) error {
	for i, item := range items {
		items[i] = value{}
		if o, err := outlineOf(item); err != nil {
			c.spoil(err, typesIn(item.json))
		} else if err := c.add(o, inherited); err != nil {
			return err
		}
	}
	return nil
}

func (c *collector) addArray(parent value, array jsontext.Value, inherited itemType, path ...string) error {
	var items []jsontext.Value
	if tooDeep(array) {
		return atLine(parent.line, errTooDeep)
	} else if err := json.Unmarshal(array, &items); err != nil {
		return faultf(parent.lineOf(path...), "items %w", notA("list", array))
	}
	values := make([]value, len(items))
	for i, item := range items {
		values[i] = parent.child(item, append(path, strconv.Itoa(i))...)
	}
	if parent.duplicate != nil {
		c.spoil(parent.duplicate, typesIn(parent.text()))
	}
	return c.addItems(values, inherited)
}

func (c *collector) add(o outline, inherited itemType) error {
	if err := checkType(o, inherited); err != nil {
		if tooDeep(o.json) {
			return atLine(o.line, errTooDeep)
		}
		c.untyped(o, err)
		return nil
	}
	meta, err := readMetadata(o)
	if o.members["items"].Kind() == '[' || strings.HasSuffix(o.kind, "List") && meta.name+meta.generateName == "" {
		if err == nil {
			err = c.addList(o, meta)
		}
		if err == nil || isLimit(err) {
			return err
		}
		c.spoil(err, typesIn(o.json))
		return nil
	}
	if len(c.found.Objects)+len(c.found.Flaws) >= maxObjects {
		return atLine(o.line, errTooManyObjects)
	}
	object, objectErr := c.object(o, meta, inherited)
	err = cmp.Or(o.duplicate, err, objectErr)
	switch {
	case isLimit(objectErr):
		return objectErr
	case err != nil:
		c.invalid(o, object.GVK(), err)
	default:
		c.found.Objects = append(c.found.Objects, object)
	}
	return nil
}

func (c *collector) addList(list outline, meta metadata) error {
	switch {
	case !strings.HasSuffix(list.kind, "List"):
		return faultf(list.line, "kind %q has items, but is not a list", list.kind)
	case meta.continueToken != "":
		return faultf(list.lineOf("metadata", "continue"), "the list is incomplete: metadata.continue says that it is one page of several")
	case !list.has("items") && itemTypeOf(list).kind != "":
		// Some exporters leave out what is empty. Of a kind that matters, a file that was cut short looks the same.
		items := schema.FromAPIVersionAndKind(list.apiVersion, itemTypeOf(list).kind)
		c.found.Listed = append(c.found.Listed, items.GroupKind())
		c.invalid(list, items, faultf(list.line, "the list has no items key"))
		return nil
	case !list.has("items"):
		return faultf(list.line, "the list has no items key")
	}
	inherited := itemTypeOf(list)
	if inherited.kind != "" {
		c.found.Listed = append(c.found.Listed, schema.FromAPIVersionAndKind(inherited.apiVersion, inherited.kind).GroupKind())
	}
	return c.addArray(list.value, list.members["items"], inherited, "items")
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
		members["apiVersion"], members["kind"] = quote(object.APIVersion), quote(object.Kind)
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
	return asReceived(object)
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

func isAdmissionReview(apiVersion, kind string) bool {
	return kind == "AdmissionReview" && strings.HasPrefix(apiVersion, "admission.k8s.io/")
}
