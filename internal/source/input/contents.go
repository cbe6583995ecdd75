package input

import (
	"bytes"
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Contents is what some files hold, before it is known which kinds matter.
type Contents struct {
	Objects []Object
	// Listed holds the item kinds of typed lists. An empty list says that there are none.
	Listed []schema.GroupKind
	Flaws  []Flaw
}

// Flaw is a document or a file that is no valid object.
type Flaw struct {
	*Error
	// types are those that it may have been meant to hold, as far as its text tells.
	types []schema.GroupVersionKind
	// isConfig is true of a document without metadata, which is how tools' own files look.
	isConfig bool
	// text is a part of what it was read from.
	text []byte
	// ofAnyKind is true where there are objects, but nothing tells their kind.
	ofAnyKind bool
}

// IsForeign reports whether nothing in the text speaks of a kind or an API version.
func (f Flaw) IsForeign() bool {
	return !f.ofAnyKind && !slices.ContainsFunc(f.types, func(t schema.GroupVersionKind) bool { return !t.Empty() })
}

// Mentions reports whether a word stands near the fault.
func (f Flaw) Mentions(word string) bool {
	return bytes.Contains(f.text, []byte(word))
}

// Skip is something that was read and then left alone. Kind is empty where that was no object.
type Skip struct {
	Object
	Reason string
}

// Add appends what other files hold.
func (c *Contents) Add(more Contents) {
	c.Objects = append(c.Objects, more.Objects...)
	c.Listed = append(c.Listed, more.Listed...)
	c.Flaws = append(c.Flaws, more.Flaws...)
}

// Select returns the objects of some kinds, and what it passed over. Whatever
// is or resembles one of those kinds must be valid, and all else may be broken.
// With an error it still returns the objects that are valid.
func (c Contents) Select(kinds Kinds) (selected []Object, skipped []Skip, err error) {
	for _, flaw := range c.Flaws {
		if flaw.concerns(kinds) {
			err = cmp.Or(err, error(flaw.Error))
		} else {
			skipped = append(skipped, Skip{Object{File: flaw.File, Line: flaw.Line}, flaw.Cause.Error()})
		}
	}
	for _, object := range c.Objects {
		if kinds.Has(object.ID().GroupKind) {
			selected = append(selected, object)
		} else if meant, ok := kinds.nearMiss(object.GVK()); ok {
			err = cmp.Or(err, object.Fault(errMisspelt(object, meant)))
		} else {
			skipped = append(skipped, Skip{object, "no rule judges or reads this kind"})
		}
	}
	return selected, skipped, err
}

func (f Flaw) concerns(kinds Kinds) bool {
	return f.ofAnyKind || slices.ContainsFunc(f.types, func(t schema.GroupVersionKind) bool {
		meant, isNear := kinds.nearMiss(t)
		switch {
		case isNear && (t.Version != "" || t.Kind == meant.Kind), kinds.named().Has(t.GroupKind()):
			return true
		case t.Kind == "":
			// Too many tools' files say "apiVersion: v1" for that alone to name a kind.
			return kinds.hasGroup(t.Group) && (t.Group != "" || t.Version == "v1" && !f.isConfig)
		default:
			return !f.isConfig && t.Version != "" && kinds.Has(t.GroupKind())
		}
	})
}
