package deploy

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/source/build"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

const (
	noBuildUses = "which no build uses"
	needsUse    = "a unit that deploys it, values that render it, or to be passed by its own name"
)

// unused returns the files under the user's paths that no unit reads.
func (r *Revision) unused() []*entry {
	isLoose := map[*entry]bool{}
	for _, file := range r.looseEntries {
		isLoose[file] = true
	}
	return slices.DeleteFunc(slices.Clone(r.survey.files), func(file *entry) bool { return !file.isInside || isLoose[file] || r.used[file.real] })
}

// skipped accounts for what lies under the user's paths outside the units.
func (r *Revision) skipped() []input.Skip {
	skipped := slices.Clone(r.survey.excluded)
	for _, file := range r.unused() {
		skipped = append(skipped, input.Skip{Object: input.Object{File: r.files.Name(file.path)}, Reason: "no build uses this file"})
	}
	return skipped
}

// matters reports whether a file holds one of the caller's kinds, or may.
func (r *Revision) matters(ctx context.Context, file *entry) bool {
	found := r.scan(ctx, file)
	objects, _, err := found.Select(r.reader.Kinds)
	return len(objects) > 0 || err != nil || build.IsRefusal(found.Err)
}

// noteAside names the files that differ and that no unit takes in, if they would have mattered.
func (c *comparison) noteAside() {
	seen := map[string]bool{}
	for _, r := range []*Revision{c.after, c.before} {
		idle := slices.Concat(r.unused(), r.survey.ignored)
		if r.HasPlainChart() {
			idle = append(idle, r.looseEntries...)
		}
		for _, file := range idle {
			path := file.path
			if r == c.before {
				path = c.later(path)
			}
			if !seen[path] && file.path != "" && c.differs(r.Units[0], []string{file.path}) {
				if gap, ok := r.asideGap(c.ctx, file); ok {
					seen[path], c.Gaps = true, append(c.Gaps, gap)
				}
			}
		}
	}
}

func (r *Revision) asideGap(ctx context.Context, file *entry) (gap input.Gap, ok bool) {
	gap.Subject = "the changed file " + r.files.Name(file.path)
	found := r.scan(ctx, file)
	matters := r.matters(ctx, file) || slices.ContainsFunc(found.Objects, isDeclaration)
	switch {
	case slices.Contains(r.survey.ignored, file):
		gap.Reason, gap.Needs = "which "+ignoreFile+" leaves out", "to be passed alone, if it is deployed after all"
		return gap, matters
	case file.owner != nil && r.files.IsPart(file.owner.real):
		gap.Reason, gap.Needs = "whose component no kustomization includes", "a run on a render that has the component"
		return gap, true
	case len(found.Objects) == 0 && r.mayBeValues(file):
		gap.Needs = "--values, if a chart is deployed with it"
		return gap, true
	}
	gap.Reason, gap.Needs = noBuildUses, needsUse
	return gap, matters && !slices.Contains(r.looseEntries, file)
}

// mayBeValues reports whether a plain chart could be deployed with a file: it is named so, or has a key that one reads.
func (r *Revision) mayBeValues(file *entry) bool {
	rel := strings.TrimPrefix(file.path, r.files.Top)
	if !r.HasPlainChart() || slices.Contains(build.Split(rel), "templates") {
		return false
	}
	if strings.Contains(strings.ToLower(rel), "values") {
		return true
	}
	var values map[string]jsontext.Value
	if yaml.Unmarshal([]byte(r.files.Text(file.path)), &values) != nil {
		return false
	}
	for _, u := range r.plain {
		for _, source := range u.Sources {
			text := "\n" + r.files.Text(source)
			for key := range values {
				if strings.Contains(text, ".Values."+key) || filepath.Base(source) == "values.yaml" && strings.Contains(text, "\n"+key+":") {
					return true
				}
			}
		}
	}
	return false
}
