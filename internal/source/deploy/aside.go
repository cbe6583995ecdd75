package deploy

import (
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
	return slices.DeleteFunc(slices.Clone(r.survey.files), func(file *entry) bool {
		return !file.isInside || isLoose[file] || r.used[file.real]
	})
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
func (r *Revision) matters(file *entry) bool {
	found := r.scan(file)
	objects, _, err := found.Select(r.reader.Kinds)
	return len(objects) > 0 || err != nil || build.IsRefusal(found.Err)
}

// noteAside adds a gap for each changed file that no unit reads, if that file could have changed a verdict.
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
				if gap, ok := r.asideGap(file); ok {
					seen[path] = true
					c.Gaps = append(c.Gaps, gap)
				}
			}
		}
	}
}

// noteUnlisted names the deployer objects that lie in a root's folder but are not built with it.
// An example is a root Application that is applied by hand.
func (c *comparison) noteUnlisted() {
	r := c.after
	for _, file := range r.unused() {
		if file.owner == nil || file.owner.isChart || !r.mentions(file.path, deployerAPI) {
			continue
		}
		for _, object := range r.scan(file).Objects {
			if !isDeclaration(object) || len(r.byOwner()[object.ID().String()]) > 0 {
				continue
			}
			if u := r.declare(c.ctx, object, nil, file.real); u != nil && c.mayHaveChanged(u) {
				c.Gaps = append(c.Gaps, input.Gap{
					Subject: "what " + object.Describe() + " deploys",
					Reason:  "since no build uses its file",
					Needs:   needsUse,
				})
			}
		}
	}
}

// mayHaveChanged guesses whether the change touches a unit that cannot be built here.
// It ignores the files that other units read, since those are judged with them.
func (c *comparison) mayHaveChanged(u *Unit) bool {
	var reach []string
	for _, spec := range u.specs {
		reach = append(reach, c.after.files.Reach(spec)...)
	}
	if u.folder != "" {
		entries, _ := c.before.files.List(c.earlier(u.folder)) // One that was not there has lost nothing.
		for _, entry := range entries {
			reach = append(reach, c.later(entry.Path))
		}
	}
	unread := slices.DeleteFunc(reach, func(path string) bool { return c.after.used[path] || c.before.used[c.earlier(path)] })
	return c.differs(u, unread) || c.after.mayDeploy(u) && c.unreadChange()
}

// noteIncluders adds a gap for each unit that has this changed root as a base but lies outside the paths being checked.
// Such a unit may patch the base, so the verdict on the base does not hold for it.
func (c *comparison) noteIncluders(r *Rollout) {
	base := r.before
	if base == nil || base.folder == "" || len(r.Requests) == 0 {
		return
	}
	for _, u := range c.before.all() {
		includes := func(spec build.Spec) bool {
			return slices.Contains(c.before.files.Includes(spec), filepath.Dir(base.origin))
		}
		if u.scope == outside && slices.ContainsFunc(u.specs, includes) {
			c.Gaps = append(c.Gaps, includerGap(u, "its base "+base.Root))
		}
	}
}

// noteBorrowers adds a gap for each unit that lies outside the paths being checked but reads a changed file inside them.
// A values file is the usual case.
func (c *comparison) noteBorrowers() {
	for _, u := range c.after.all() {
		if u.scope != outside {
			continue
		}
		for _, file := range c.after.looseEntries {
			if slices.Contains(u.Sources, file.real) && c.differs(u, []string{file.path}) {
				c.Gaps = append(c.Gaps, includerGap(u, "the changed file "+c.after.files.Name(file.path)))
			}
		}
	}
}

func includerGap(u *Unit, part string) input.Gap {
	return input.Gap{Subject: "what " + u.Declaration.Describe() + " makes of " + part, Needs: "a check of " + u.Root + " too"}
}

func (r *Revision) asideGap(file *entry) (gap input.Gap, ok bool) {
	gap.Subject = "the changed file " + r.files.Name(file.path)
	found := r.scan(file)
	matters := r.matters(file) || slices.ContainsFunc(found.Objects, isDeclaration)
	switch {
	case slices.Contains(r.survey.ignored, file):
		gap.Reason = "which " + ignoreFile + " leaves out"
		gap.Needs = "to be passed alone, if it is deployed after all"
		return gap, matters
	case file.owner != nil && r.files.IsPart(file.owner.real):
		gap.Reason = "whose component no kustomization includes"
		gap.Needs = "a run on a render that has the component"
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
	if text, err := r.files.ReadYAML(file.path); err != nil || yaml.Unmarshal(text, &values) != nil {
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
