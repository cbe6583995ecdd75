package immutable

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

var removalRule = regexp.MustCompile(`^!has\(oldSelf\.([\w-]+)\)\|\|has\(self\.([\w-]+)\)$`)

func withoutSpace(rule apiextensionsv1.ValidationRule) string {
	return strings.Join(strings.Fields(rule.Rule), "")
}

// IsEqualityRule reports whether a rule is `self == oldSelf`.
func IsEqualityRule(rule apiextensionsv1.ValidationRule) bool {
	text := withoutSpace(rule)
	return text == "self==oldSelf" || text == "oldSelf==self"
}

// KeptKey gives x for the rule `!has(oldSelf.x) || has(self.x)`, and "" for any other.
func KeptKey(rule apiextensionsv1.ValidationRule) string {
	if match := removalRule.FindStringSubmatch(withoutSpace(rule)); match != nil && match[1] == match[2] {
		return match[1]
	}
	return ""
}

// fieldsFromRules finds the fields that have a `self == oldSelf` rule.
func fieldsFromRules(crd *apiextensionsv1.CustomResourceDefinition) (fields []Field, notes []Note) {
	for _, version := range ServedVersions(crd) {
		Walk(version.Schema.OpenAPIV3Schema, Place{}, func(node *Schema, at Place) {
			switch {
			case len(at.Path) == 0 || !slices.ContainsFunc(node.XValidations, IsEqualityRule):
			case at.Unreachable != "":
				notes = append(notes, Note{Path: at.Path, Text: fmt.Sprintf("only the CRD's own rule guards it, because %s", at.Unreachable)})
			case isKeptOnceSet(at):
				fields = append(fields, Field{Path: at.Path, Options: Options{Mode: SetOnce}})
			default:
				fields = append(fields, Field{Path: at.Path})
			}
		})
	}
	return fields, notes
}

// isKeptOnceSet is true where the parent forbids only a field's removal, so adding it is meant
// to pass. That is what controller-gen writes for +k8s:immutable on an optional field.
func isKeptOnceSet(at Place) bool {
	return at.Parent != nil && slices.ContainsFunc(at.Parent.XValidations, func(rule apiextensionsv1.ValidationRule) bool {
		return KeptKey(rule) == at.Path[len(at.Path)-1].Key
	})
}
