package judge

import (
	"cmp"
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admission/v1"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// A manifest with an unset variable is judged in several readings: without the fields that hold one, and with
// a word in their place. A finding that every reading has does not depend on the variable's value.

// unsetIn matches the variables of a manifest that have no value.
func unsetIn(object input.Object) *regexp.Regexp {
	names := make([]string, len(object.Unset))
	for i, name := range object.Unset {
		names[i] = regexp.QuoteMeta(name)
	}
	return regexp.MustCompile(`\$\{(` + strings.Join(names, "|") + `)\b[^}"\\]*\}`)
}

// filledIn replaces each unset variable with a word. If the word is "", it uses the variable's own name.
func filledIn(object input.Object, word string) input.Object {
	unset := unsetIn(object)
	object.JSON = unset.ReplaceAllFunc(object.JSON, func(variable []byte) []byte {
		name := strings.ToLower(string(unset.FindSubmatch(variable)[1]))
		return []byte(cmp.Or(word, strings.Trim(strings.ReplaceAll(name, "_", "-"), "-")))
	})
	object.Unset = nil
	return object
}

// withheld gives each field that holds an unset variable its stored value, or removes the field if it has none.
func withheld(object input.Object, stored *input.Object) input.Object {
	if len(object.Unset) == 0 {
		return object
	}
	var wanted, old json.RawMessage = object.JSON, nil
	if stored != nil {
		old = stored.JSON
	}
	object.JSON = withhold(unsetIn(object), wanted, old)
	object.Unset = nil
	return object
}

// withhold does the work of withheld for one JSON value, and returns nil if the value is to be removed.
// It ignores decoding errors, since an old value of another shape just has no members.
func withhold(unset *regexp.Regexp, wanted, old json.RawMessage) (kept json.RawMessage) {
	var fields, oldFields map[string]json.RawMessage
	var items, oldItems []json.RawMessage
	switch {
	case !unset.Match(wanted):
		return wanted
	case json.Unmarshal(wanted, &fields) == nil:
		_ = json.Unmarshal(old, &oldFields)
		for key, value := range fields {
			fields[key] = withhold(unset, value, oldFields[key])
			if fields[key] == nil || unset.MatchString(key) {
				delete(fields, key)
			}
		}
		kept, _ = json.Marshal(fields)
	case json.Unmarshal(wanted, &items) == nil:
		_ = json.Unmarshal(old, &oldItems)
		oldItems = append(oldItems, make([]json.RawMessage, len(items))...)
		for i, item := range items {
			items[i] = withhold(unset, item, oldItems[i])
		}
		kept, _ = json.Marshal(slices.DeleteFunc(items, func(item json.RawMessage) bool { return item == nil }))
	default:
		return old
	}
	return kept
}

// reviewUnset is review for a manifest that may have unset variables. request makes the request for one reading of it.
func (r *reviewer) reviewUnset(
	ctx context.Context, manifest input.Object, stored *input.Object, request func(input.Object) (*admissionv1.AdmissionRequest, error),
) (answer, error) {
	review := func(reading input.Object) (answer, error) {
		made, err := request(reading)
		if err != nil {
			return answer{}, err
		}
		return r.review(ctx, made, manifest)
	}
	a, err := review(withheld(manifest, stored))
	if err != nil || len(manifest.Unset) == 0 {
		return a, err
	}
	seen := slices.Clone(a.findings)
	for i, word := range wordsToTry(a.findings) {
		// A word may not fit the field's type at all.
		reading := filledIn(manifest, word)
		if !decodes(reading) || i > 0 && len(a.findings) == 0 {
			continue
		}
		other, err := review(reading)
		switch {
		case err != nil:
		case i == 0:
			// This reading's messages say most.
			seen = append(seen, other.findings...)
			a.findings = common(other.findings, a.findings)
		default:
			a.findings = common(a.findings, other.findings)
		}
	}
	for _, f := range seen {
		if !isExempted(f) && len(common([]outcome.Finding{f}, a.findings)) == 0 {
			a.gaps = append(a.gaps, outcome.Gap{Rule: f.Rule, Check: "a variable in " + manifest.ID().String(), Needs: "it substituted"})
		}
	}
	return a, ctx.Err()
}

var plainWord = regexp.MustCompile(`[A-Za-z0-9][\w./-]*\w`)

// wordsToTry are the variables' own names, and then what the rules' messages offer: one may list the values that it would admit.
func wordsToTry(findings []outcome.Finding) []string {
	const most = 64
	words := []string{""}
	for _, f := range findings {
		for _, word := range plainWord.FindAllString(f.Message, -1) {
			if len(words) < most && !slices.Contains(words, word) {
				words = append(words, word)
			}
		}
	}
	return words
}

// common returns the findings that another reading has too.
func common(findings, others []outcome.Finding) []outcome.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f outcome.Finding) bool {
		return !slices.ContainsFunc(others, func(other outcome.Finding) bool {
			isSameFault := other.Cause() == f.Cause() && (f.Cause() != "" || other.Message == f.Message)
			return isSameFault && other.RuleKey() == f.RuleKey() && other.Status == f.Status
		})
	})
}
