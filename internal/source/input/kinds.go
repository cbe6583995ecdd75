package input

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
)

// Any stands for every group or every kind, as in a constraint's match.
const Any = "*"

// Kinds are the kinds of object that matter to a reader.
type Kinds []schema.GroupKind

// Has reports whether a kind is among them.
func (k Kinds) Has(kind schema.GroupKind) bool {
	return slices.ContainsFunc(k, func(want schema.GroupKind) bool {
		return (want.Group == Any || want.Group == kind.Group) && (want.Kind == Any || want.Kind == kind.Kind)
	})
}

// Only returns the objects of these kinds.
func (k Kinds) Only(objects []Object) (found []Object) {
	for _, object := range objects {
		if k.Has(object.ID().GroupKind) {
			found = append(found, object)
		}
	}
	return found
}

// named leaves out the entries that take every kind.
func (k Kinds) named() Kinds {
	return slices.DeleteFunc(slices.Clone(k), func(want schema.GroupKind) bool { return want.Kind == Any })
}

func (k Kinds) hasGroup(group string) bool {
	return slices.ContainsFunc(k, func(want schema.GroupKind) bool { return want.Group == group })
}

// nearMiss returns the kind that a type is a slip of the pen away from. No rule would match it, so it would pass for clean.
func (k Kinds) nearMiss(t schema.GroupVersionKind) (meant schema.GroupKind, ok bool) {
	if scheme.Scheme.Recognizes(t) || k.named().Has(t.GroupKind()) {
		return meant, false
	}
	for _, want := range k {
		kindFits := isNearKind(t.Kind, want.Kind)
		switch {
		case want.Group == Any && kindFits, want.Group == t.Group && kindFits:
			return want, true
		// The group of a custom resource has a dot, so one without is no other project's.
		case kindFits && (!strings.Contains(t.Group, ".") || isNearGroup(t.Group, want.Group)):
			return want, true
		case want.Kind == Any && want.Group != t.Group && isNearGroup(t.Group, want.Group):
			return schema.GroupKind{Group: want.Group, Kind: t.Kind}, true
		}
	}
	return meant, false
}

// isNearKind allows other capitals and punctuation, and one letter that is wrong or out of place.
func isNearKind(kind, want string) bool {
	letters := func(text string) []rune {
		return slices.DeleteFunc([]rune(strings.ToLower(text)), func(r rune) bool { return !unicode.IsLetter(r) })
	}
	have, wanted := letters(kind), letters(want)
	if len(have) == 0 || len(wanted) == 0 || len(have) > len(wanted)+1 {
		return false
	}
	distance := levenshtein.ComputeDistance(string(have), string(wanted))
	slices.Sort(have)
	slices.Sort(wanted)
	return distance <= 1 || distance == 2 && slices.Equal(have, wanted)
}

// isNearGroup allows a slip or swapped letters. Sibling groups, such as ecs and eks of one provider, differ in their first word.
func isNearGroup(group, want string) bool {
	group = strings.ToLower(group)
	first, _, _ := strings.Cut(group, ".")
	wantFirst, _, isDotted := strings.Cut(want, ".")
	isSibling := !strings.HasPrefix(first, wantFirst) && !strings.HasPrefix(wantFirst, first)
	isSwapped := slices.Equal(slices.Sorted(slices.Values([]byte(group))), slices.Sorted(slices.Values([]byte(want))))
	return isDotted && (isSwapped || !isSibling && levenshtein.ComputeDistance(group, want) <= 2)
}

func errMisspelt(object Object, meant schema.GroupKind) error {
	advice := meant.Kind
	switch {
	case meant.Group == Any, meant.Group == object.GVK().Group:
	case meant.Group == "":
		advice += " with apiVersion v1"
	default:
		advice += " with an apiVersion of the group " + meant.Group
	}
	return fmt.Errorf("apiVersion %q has no kind %q: write %s, or correct the rule that names that", object.APIVersion, object.Kind, advice)
}
