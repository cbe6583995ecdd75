package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
)

// namesShown is how many objects a line of like effects names.
const namesShown = 3

// EffectsThat gives either the disruptive effects or the others.
func (o overview) EffectsThat(disrupt bool) []outcome.Effect {
	return slices.DeleteFunc(slices.Clone(o.Effects), func(e outcome.Effect) bool { return e.Disruptive != disrupt })
}

// EffectNotes sums up either the disruptive effects or the others, with one line for a pool's like objects.
func (o overview) EffectNotes(disruptive bool) []note {
	type likeness struct{ root, pool, kind, summary string }
	var order []likeness
	objects := map[likeness][]string{}
	for _, e := range o.EffectsThat(disruptive) {
		like := likeness{e.Root, e.Pool, e.Kind, e.Summary}
		if objects[like] == nil {
			order = append(order, like)
		}
		objects[like] = append(objects[like], outcome.JoinPresent("/", e.Namespace, e.Name))
	}
	notes := make([]note, len(order))
	for i, like := range order {
		where := outcome.JoinPresent(" ", cmp.Or(labelled("pool", like.pool), "no pool"), labelled("in root", like.root))
		// An object can break one rule in several ways.
		notes[i] = note{where, someOf(like.kind, slices.Compact(objects[like])) + " " + like.summary}
	}
	return notes
}

func someOf(kind string, names []string) string {
	if len(names) == 1 {
		return kind + " " + names[0]
	}
	return fmt.Sprintf("each of %s (%s)", counted(len(names), kind), firstOf(names))
}

func firstOf(names []string) string {
	shown := strings.Join(names[:min(len(names), namesShown)], ", ")
	if more := len(names) - namesShown; more > 0 {
		shown += fmt.Sprintf(" and %d more", more)
	}
	return shown
}

// effectTally is empty without effects.
func (o overview) effectTally() string {
	objects := map[[3]string]bool{}
	disruptive := 0
	for _, e := range o.Effects {
		objects[[3]string{e.Kind, e.Namespace, e.Name}] = true
		if e.Disruptive {
			disruptive++
		}
	}
	tally := fmt.Sprintf(" %s on %s", counted(len(o.Effects), "effect"), counted(len(objects), "object"))
	switch {
	case len(o.Effects) == 0:
		return ""
	case disruptive > 0:
		return fmt.Sprintf("%s, %d disruptive.", tally, disruptive)
	}
	return tally + "."
}
