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
	return JoinPresent("/", f.Kind, f.Namespace, f.Name)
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
	if f.Unit != "" {
		file += " (" + f.Unit + ")"
	}
	return JoinPresent(", ", f.Cluster, file)
}

// Explanation is the finding's message, and why its request would be sent.
func (f Finding) Explanation() string {
	if f.Because == "" {
		return f.Message
	}
	return f.Message + " It would be deleted because " + f.Because + "."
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
	return inCluster(r.Findings, source.Cluster)
}

// ExemptedOf gives the exempted findings of one source.
func (r *Report) ExemptedOf(source Source) []Finding {
	return inCluster(r.Exempted, source.Cluster)
}

func inCluster(findings []Finding, cluster string) []Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.Cluster != cluster })
}

// WasRead reports whether anything is known of the source.
func (s Source) WasRead() bool {
	return s.Unread == "" && s.Objects != nil
}

// JoinPresent joins the parts that are not empty.
func JoinPresent(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
