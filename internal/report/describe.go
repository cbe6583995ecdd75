package report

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

// Place is the finding's cluster, or its file and line.
func (f Finding) Place() string {
	file := f.File
	if file != "" && f.Line > 0 {
		file = fmt.Sprintf("%s:%d", file, f.Line)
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

func (s Source) rule(name string) Rule {
	for _, rule := range s.Rules {
		if rule.Name == name {
			return rule
		}
	}
	return Rule{}
}

func (g Gap) String() string {
	return fmt.Sprintf("%s (needs %s)", g.Check, g.Needs)
}

func (e Exemption) String() string {
	state := cmp.Or(labelled("active until", e.Expires), "active")
	if e.Expired {
		state = "expired " + e.Expires
	}
	selectors := joinPresent(", ", labelled("pool", e.Pool), labelled("node", e.Node), labelled("user", e.User), labelled("group", e.Group))
	return fmt.Sprintf("%s: %s (%s)", selectors, e.Reason, state)
}

// source is empty for a cluster that this run did not include.
func (r *Report) source(cluster string) Source {
	for _, source := range r.Summary.Sources {
		if source.Cluster == cluster {
			return source
		}
	}
	return Source{}
}

// findingsOf gives the findings of one source.
func (r *Report) findingsOf(source Source) []Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Cluster != source.Cluster })
}

// passedRules gives the rules of a source that were evaluated in full and found nothing.
func (r *Report) passedRules(source Source) []Rule {
	if source.Unread != "" {
		return nil
	}
	open := map[string]bool{}
	for _, finding := range r.findingsOf(source) {
		open[finding.Rule] = true
	}
	for _, gap := range source.NotEvaluated {
		open[gap.Rule] = true
	}
	return slices.DeleteFunc(slices.Clone(source.Rules), func(rule Rule) bool { return open[rule.Name] })
}
