package transition

import (
	"fmt"

	"github.com/yurtgate/yurtgate/internal/immutable"
)

// differences names the edits on which the rule and a constraint disagree, because
// CEL's equality follows the schema and Rego's follows the JSON.
func differences(node *immutable.Schema, field immutable.Field, looksInside bool) []immutable.Note {
	var notes []immutable.Note
	note := func(format string, args ...any) {
		notes = append(notes, immutable.Note{Path: field.Path, Text: fmt.Sprintf(format, args...)})
	}
	if field.Mode == immutable.AppendOnly && field.Compare != immutable.Set {
		note("its rule needs Kubernetes 1.33 or later")
	}
	isField := true
	isNoted := false
	immutable.Walk(node.DeepCopy(), immutable.Place{Path: field.Path}, func(below *immutable.Schema, at immutable.Place) {
		orderIsSettled := isField && (field.Compare == immutable.Set || field.Mode == immutable.AppendOnly)
		switch {
		case immutable.IsUnordered(below) && !orderIsSettled:
			note("unlike a constraint, its rule admits reordering %s", at.Path)
		case isTime(below):
			note("unlike a constraint, its rule admits another spelling of the %s at %s", below.Format, at.Path)
		case immutable.KeepsUnknownFields(below):
			note("unlike a constraint, its rule can miss a renamed key among the unknown fields of %s", at.Path)
		}
		isBlind := isField && !looksInside && below.Type == "object" || below.Type == "array" && holdsObjects(below)
		if field.EmptyIsAbsent && isBlind && !isNoted {
			note("unlike a constraint, its rule refuses adding or removing an empty value inside %s", at.Path)
			isNoted = true
		}
		isField = false
	})
	return notes
}

func holdsObjects(list *immutable.Schema) bool {
	items := immutable.ItemsOf(list)
	return items != nil && (items.Type == "object" || holdsObjects(items))
}
