package immutable

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

var removalRule = regexp.MustCompile(`^!has\(oldSelf\.([\w-]+)\)\|\|has\(self\.([\w-]+)\)$`)

// defaulting gives an absent field a value, which no trial of the rule would think of.
var defaulting = regexp.MustCompile(`\bself\.[\w.?]*\.orValue\(`)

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

// OwnMessage ends the message of every generated rule, by which a later run knows it.
const OwnMessage = " (yurtgate)"

// transitionRule is one of a schema's rules that speak of oldSelf.
type transitionRule struct {
	text    string
	at      Place
	clauses []clause
}

// fieldsFromRules finds the fields that a CRD's own rules keep from changing, and names every transition rule that says something else.
func fieldsFromRules(crd *apiextensionsv1.CustomResourceDefinition) (fields []Field, notes []Note, err error) {
	// looser holds the fields that some version lets change, by a rule on the field itself.
	var looser []Path
	ruled := map[*Schema][]Path{}
	for _, version := range ServedVersions(crd) {
		root := version.Schema.OpenAPIV3Schema
		rules, err := transitionRules(root)
		if err != nil {
			return nil, nil, err
		}
		var plain []clause
		for _, rule := range rules {
			plain = append(plain, slices.DeleteFunc(slices.Clone(rule.clauses), func(c clause) bool { return c.program == nil })...)
		}
		var found []Path
		for _, c := range plain {
			if node, err := Resolve(root, c.subject); err == nil && len(c.subject) > 0 {
				if options, ok := optionsOf(c.subject, node, plain); ok {
					fields = withLoosest(fields, Field{Path: c.subject, Options: options})
					found = append(found, c.subject)
				}
			}
		}
		ruled[root] = found
		for _, rule := range rules {
			isUncovered := func(c clause) bool { return c.program == nil || !slices.ContainsFunc(found, c.subject.HasPrefix) }
			if slices.ContainsFunc(rule.clauses, isUncovered) {
				reason := cmp.Or(rule.at.Unreachable, "no mode says the same")
				notes = append(notes, Note{
					Path: rule.at.Path,
					Text: fmt.Sprintf("the rule `%s` is left to the CRD, because %s", abridged(rule.text), reason),
				})
				if rule.at.Unreachable == "" && !slices.ContainsFunc(found, rule.at.Path.HasPrefix) {
					looser = append(looser, rule.at.Path)
				}
			}
		}
	}
	fields = slices.DeleteFunc(fields, func(field Field) bool {
		differs := slices.ContainsFunc(looser, func(path Path) bool { return slices.Equal(path, field.Path) })
		for root, found := range ruled {
			_, err := Resolve(root, field.Path)
			differs = differs || err == nil && !slices.ContainsFunc(found, field.Path.HasPrefix)
		}
		if differs {
			notes = append(notes, Note{
				Path: field.Path,
				Text: "its rules are left to the CRD, because one served version admits changes that another refuses",
			})
		}
		return differs
	})
	for _, field := range fields {
		notes = append(notes, reorderingNotes(crd, field.Path)...)
	}
	return fields, notes, nil
}

// reorderingNotes names the lists inside a field whose order CEL ignores, and a constraint does not.
func reorderingNotes(crd *apiextensionsv1.CustomResourceDefinition, field Path) (notes []Note) {
	for _, version := range ServedVersions(crd) {
		if node, err := Resolve(version.Schema.OpenAPIV3Schema, field); err == nil {
			Walk(node.DeepCopy(), Place{Path: field}, func(below *Schema, at Place) {
				if IsUnordered(below) && len(at.Path) > len(field) {
					notes = append(notes, Note{Path: field, Text: fmt.Sprintf("unlike its rule, a constraint refuses reordering %s", at.Path)})
				}
			})
			break
		}
	}
	return notes
}

func transitionRules(root *Schema) (rules []transitionRule, err error) {
	Walk(root, Place{}, func(node *Schema, at Place) {
		for _, rule := range node.XValidations {
			if err != nil || !strings.Contains(rule.Rule, "oldSelf") || strings.HasSuffix(rule.Message, OwnMessage) {
				continue
			}
			var clauses []clause
			clauses, err = clausesOf(rule.Rule, at.Path)
			// With an optional oldSelf, a rule also judges a new object, which a constraint on fields does not.
			if at.Unreachable != "" || rule.OptionalOldSelf != nil && *rule.OptionalOldSelf || defaulting.MatchString(rule.Rule) {
				for i := range clauses {
					clauses[i].program = nil
				}
			}
			rules = append(rules, transitionRule{text: rule.Rule, at: at, clauses: clauses})
		}
	})
	return rules, err
}

// withLoosest adds a field. Where API versions differ, the one constraint must not refuse what any of them admits.
func withLoosest(fields []Field, field Field) []Field {
	i := slices.IndexFunc(fields, func(other Field) bool { return slices.Equal(other.Path, field.Path) })
	if i < 0 {
		return append(fields, field)
	}
	fields[i].Mode = cmp.Or(fields[i].Mode, field.Mode)
	fields[i].EmptyIsAbsent = fields[i].EmptyIsAbsent || field.EmptyIsAbsent
	return fields
}

func abridged(rule string) string {
	const longest = 100
	text := []rune(strings.Join(strings.Fields(rule), " "))
	if len(text) > longest {
		return string(text[:longest]) + " ..."
	}
	return string(text)
}
