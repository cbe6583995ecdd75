package immutable

import "slices"

// samplesOf gives a type's empty value, and then others: two of one size, and a larger one.
func samplesOf(node *Schema) []any {
	switch node.Type {
	case "boolean":
		return []any{false, true}
	case "integer", "number":
		return []any{0, 1, 2}
	case "array":
		return []any{[]string{}, []string{"a"}, []string{"b"}, []string{"a", "b"}}
	case "object":
		return []any{map[string]int{}, map[string]int{"a": 1}, map[string]int{"a": 2}, map[string]int{"a": 1, "b": 1}}
	}
	return []any{"", "a", "b", "ab"}
}

// probe learns what the clauses on a field and its ancestors demand by trying edits on them, since there are many ways to spell it.
type probe struct {
	field   Path
	clauses []clause
}

func (p probe) holding(value any) sample {
	return sample{value: value, depth: len(p.field)}
}

func (p probe) admits(old, now sample) bool {
	return !slices.ContainsFunc(p.clauses, func(c clause) bool { return !c.admits(p.field, old, now) })
}

// absences returns a sample for each depth at which some clause can see that the field is missing.
func (p probe) absences() (samples []sample) {
	for depth := range p.field {
		if slices.ContainsFunc(p.clauses, func(c clause) bool { return len(c.at) <= depth && depth < len(c.subject) }) {
			samples = append(samples, sample{depth: depth})
		}
	}
	return samples
}

// optionsOf finds the options that match what some clauses demand. ok is false unless they keep a set field from changing.
func optionsOf(field Path, node *Schema, clauses []clause) (options Options, ok bool) {
	p := probe{field: field}
	for _, c := range clauses {
		if field.HasPrefix(c.subject) && len(c.at) >= field.item() {
			p.clauses = append(p.clauses, c)
		}
	}
	values := samplesOf(node)
	for i, old := range values[1:] {
		for j, now := range values {
			if p.admits(p.holding(old), p.holding(now)) != (i+1 == j) {
				return options, false
			}
		}
	}
	empty, set := p.holding(values[0]), p.holding(values[1])
	options.EmptyIsAbsent = p.admits(empty, set)
	if options.EmptyIsAbsent && slices.Contains([]string{"boolean", "integer", "number"}, node.Type) {
		// To a constraint, 0 and false are values.
		return options, false
	}
	// A rule on the field itself cannot see it go. One from above that lets it go means to.
	hasOwnRule := slices.ContainsFunc(p.clauses, func(c clause) bool { return len(c.at) == len(field) })
	if !hasOwnRule && slices.ContainsFunc(p.absences(), func(absent sample) bool { return p.admits(set, absent) }) {
		return options, false
	}
	if options.EmptyIsAbsent || slices.ContainsFunc(p.absences(), func(absent sample) bool { return p.admits(absent, set) }) {
		options.Mode = SetOnce
	}
	return options, true
}
