package outcome

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Object names the finding's object, as Kind/name or Kind/namespace/name.
func (f Finding) Object() string {
	return joinPresent("/", f.Kind, f.Namespace, f.Name)
}

// Place is the finding's cluster, or its file and line with the root that they were built in.
func (f Finding) Place() string {
	file := f.File
	if file != "" && f.Line > 0 {
		file = fmt.Sprintf("%s:%d", file, f.Line)
	}
	if f.Root != "" {
		file += " in root " + f.Root
	}
	return joinPresent(", ", f.Cluster, file)
}

// Name is the source's cluster, or else its inputs.
func (s Source) Name() string {
	return cmp.Or(s.Cluster, strings.Join(s.Inputs, ", "), "input")
}

// Contents lists what was judged, as "3 Node, 1 NodePool".
func (s Source) Contents() string {
	var parts []string
	for _, kind := range slices.Sorted(maps.Keys(s.Objects)) {
		parts = append(parts, fmt.Sprintf("%d %s", s.Objects[kind], kind))
	}
	return strings.Join(parts, ", ")
}

// Rule is empty for a rule that was not in force.
func (s Source) Rule(name string) Rule {
	for _, rule := range s.Rules {
		if rule.Name == name {
			return rule
		}
	}
	return Rule{}
}

// Source is empty for a cluster that this run did not include.
func (r *Report) Source(cluster string) Source {
	for _, source := range r.Summary.Sources {
		if source.Cluster == cluster {
			return source
		}
	}
	return Source{}
}

// FindingsOf gives the findings of one source.
func (r *Report) FindingsOf(source Source) []Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Cluster != source.Cluster })
}

// PassedRules gives the rules of a source that were evaluated in full and found nothing.
func (r *Report) PassedRules(source Source) []Rule {
	if source.Unread != "" {
		return nil
	}
	open := map[string]bool{}
	for _, finding := range r.FindingsOf(source) {
		open[finding.Rule] = true
	}
	for _, gap := range source.NotEvaluated {
		open[gap.Rule] = true
	}
	return slices.DeleteFunc(slices.Clone(source.Rules), func(rule Rule) bool { return open[rule.Name] })
}

func joinPresent(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
