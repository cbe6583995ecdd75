package deploy

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/yurtgate/yurtgate/internal/source/build"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

func (r Request) deletes() bool {
	return r.Verb == Delete || r.Verb == Recreate
}

func (r *Rollout) requestFor(id input.ID) (Request, bool) {
	for _, request := range r.Requests {
		if manifest := request.Manifest(); manifest.ID() == id || manifest.Namespace == "" && manifest.Name == id.Name && manifest.ID().GroupKind == id.GroupKind {
			return request, true
		}
	}
	return Request{}, false
}

// isFollowed is true of the caller's kinds, and of those that take others with them when they are deleted.
func (c *comparison) isFollowed(object input.Object) bool {
	kind := object.ID().GroupKind
	return c.Kinds.Has(kind) || isDeployer(object) || kind == input.NamespaceKind || kind == input.DefinitionKind
}

// manifests returns those of a unit's objects that can become requests, each once. The caller is told of a repeat by the contents.
func (c *comparison) manifests(u *Unit) []input.Object {
	if u == nil {
		return nil
	}
	var found []input.Object
	for _, object := range u.place(c.scopes) {
		if isDeployer(object) {
			object = u.inNamespace(object)
		}
		if c.isFollowed(object) && (isDeployer(object) || !IsUnnamed(object)) {
			found = append(found, object)
		}
	}
	found, _ = input.Distinct(found)
	return found
}

// IsUnnamed reports whether a variable hides which object a manifest is of.
func IsUnnamed(object input.Object) bool {
	return len(object.Unset) > 0 && strings.Contains(object.Name+object.Namespace, "${")
}

// rollout compares a unit with what it was. b is nil for a new one.
func (c *comparison) rollout(b, a *Unit) *Rollout {
	r := &Rollout{Label: a.Label, After: input.Contents{Objects: a.place(c.scopes), Listed: a.Listed, Flaws: a.Flaws}, before: b, after: a}
	if b != nil {
		r.Before = input.Contents{Objects: b.place(c.scopes)}
	}
	if r.IsChanged = c.isChanged(b, a); !r.IsChanged {
		return r
	}
	if r.Err = a.Err; a.Err != nil || a.isOpaque {
		return r
	}
	if b != nil && isAnotherCluster(b.destination, a.destination) {
		// What it leaves behind is nobody's any more.
		b = nil
	}
	sent := c.released(b, a)
	if sent.Err != nil {
		r.Err = sent.Err
		return r
	}
	r.Requests = c.requests(b, sent, a.pause)
	if sent != a {
		r.Requests = append(r.Requests, c.requests(sent, a, "once the chart of "+a.Owner+" gets a new version")...)
	}
	return r
}

// released returns the unit as its deployer builds it. Flux goes on with a chart's old files until the version changes.
func (c *comparison) released(b, a *Unit) *Unit {
	if b == nil || a.chartVersion == "" || a.chartVersion != b.chartVersion || b.Err != nil || b.isOpaque || a.reinstalls(b.conduct) != "" ||
		c.later(b.folder) != a.folder {
		return a
	}
	isFile := func(values build.Values) bool { return values.File != "" }
	old, current := b.specs[0], a.specs[0]
	oldFiles := slices.DeleteFunc(slices.Clone(old.Chart.Values), func(values build.Values) bool { return !isFile(values) })
	chart := *current.Chart
	chart.Without, chart.Values = old.Chart.Without, slices.Concat(oldFiles, slices.DeleteFunc(slices.Clone(chart.Values), isFile))
	// Another list of values files makes Flux package the chart anew.
	if len(chart.Values) != len(current.Chart.Values) || !slices.EqualFunc(oldFiles, current.Chart.Values[:len(oldFiles)], func(x, y build.Values) bool {
		return c.later(x.File) == y.File
	}) {
		return a
	}
	old.Chart = &chart
	sent := *a
	sent.specs = []build.Spec{old}
	sent.buildDeclared(c.ctx, c.before.files.Tree)
	if sent.Err != nil {
		sent.Err = fmt.Errorf("%s does not build with the chart that Flux has, until its version changes: %w", a.Label, sent.Err)
	}
	return &sent
}

// requests are those that take the cluster from one build of a unit to the next.
func (c *comparison) requests(b, a *Unit, when string) (requests []Request) {
	earlier, reinstall := c.manifests(b), ""
	if b != nil {
		reinstall = a.reinstalls(b.conduct)
		// The earlier revision then tells little of what was deployed.
		if b.isOpaque || c.faultOf(b) != nil || b.pause != "" && a.pause == "" || b.chartVersion != a.chartVersion {
			earlier = append(earlier, c.strays(b, earlier)...)
		}
	}
	unpaired := map[input.ID]*input.Object{}
	for i, object := range earlier {
		// An object with a generated name is created anew each time.
		if object.Name != "" {
			unpaired[object.ID()] = &earlier[i]
		}
	}
	for _, object := range c.manifests(a) {
		request := Request{Before: unpaired[object.ID()], After: &object}
		delete(unpaired, object.ID())
		s := c.subjectOf(a, request.Before, request.After)
		s.isInstall = b == nil || reinstall != ""
		request.Action = a.write(s)
		if reinstall != "" && request.Before != nil && b.cascade(c.subjectOf(b, request.Before, nil)).Verb == Delete {
			request.Action, request.Cause = Action{Verb: Recreate, Why: reinstall}, &a.Declaration
		}
		if request.Before == nil || !request.Before.Equal(object) || request.deletes() {
			requests = append(requests, request)
		}
	}
	for i, object := range earlier {
		if unpaired[object.ID()] == nil {
			continue
		}
		request, s := Request{Before: &earlier[i]}, c.subjectOf(b, &earlier[i], nil)
		s.isLast = len(a.Objects) == 0
		request.Action = a.prune(s)
		switch earlier := b.prune(s); {
		case reinstall != "":
			request.Action = b.cascade(s)
		case request.Verb == Keep && earlier.Verb == Delete && !isDeployer(object):
			request.Action = Action{Verb: Delete, When: "if the files reach " + a.Owner + " before its own new spec does, so merge that first"}
		}
		requests = append(requests, request)
	}
	for i := range requests {
		requests[i].When = cmp.Or(when, requests[i].When)
	}
	return requests
}

// teardown is the rollout of a unit whose deployer object is deleted.
func (c *comparison) teardown(b *Unit, by Request) *Rollout {
	if b.scope != outside {
		b.build(c.ctx)
	}
	r := &Rollout{Label: b.Label, Before: input.Contents{Objects: b.place(c.scopes)}, IsChanged: true, before: b}
	objects := c.manifests(b)
	if b.isOpaque || c.faultOf(b) != nil || b.pause != "" {
		objects = append(objects, c.strays(b, objects)...)
	}
	owner, _ := c.stored(b.Declaration)
	for _, object := range objects {
		s := c.subjectOf(b, &object, nil)
		s.owner = metadataOf(owner)
		request := Request{Action: b.cascade(s), Before: &object, Cause: cmp.Or(by.Cause, by.Before)}
		if request.Verb == Delete {
			request.Why, request.When = cmp.Or(request.Why, by.Why, b.Owner+" is deleted, and takes its objects with it"), by.When
		}
		r.Requests = append(r.Requests, request)
	}
	return r
}

// strays are the cluster's objects that a unit has deployed, and that are not among some of its manifests. They are
// known by its deployer's marks, and for a unit that does not build, by the manifests that it lists.
func (c *comparison) strays(u *Unit, manifests []input.Object) (strays []input.Object) {
	if c.Cluster == nil {
		return nil
	}
	add := func(stored, place input.Object) {
		isKnown := func(manifest input.Object) bool { return manifest.ID() == stored.ID() }
		if !slices.ContainsFunc(manifests, isKnown) && !slices.ContainsFunc(strays, isKnown) {
			// All else of it may be another writer's.
			stray := stored.Identity()
			stray.File, stray.Line = place.File, place.Line
			strays = append(strays, stray)
		}
	}
	for _, manifest := range c.Kinds.Only(u.listedByBroken()) {
		if stored, ok := c.stored(manifest); ok {
			add(stored, manifest)
		}
	}
	for _, kind := range c.Kinds {
		for _, stored := range c.Cluster.List(c.ctx, kind) {
			if u.owns(metadataOf(stored)) {
				add(stored, u.Declaration)
			}
		}
	}
	return strays
}

func (u *Unit) listedByBroken() (objects []input.Object) {
	files := u.revision.files
	for _, spec := range u.specs {
		if u.Err == nil || spec.Kustomization == nil {
			continue
		}
		for _, path := range files.Includes(spec) {
			if files.IsFile(path) {
				objects = append(objects, u.revision.reader.Builder.File(files.Tree, path).Objects...)
			}
		}
	}
	return objects
}

func (c *comparison) stored(manifest input.Object) (input.Object, bool) {
	if c.Cluster == nil || manifest.Name == "" {
		return input.Object{}, false
	}
	return c.Cluster.Get(c.ctx, manifest.ID())
}

// subjectOf asks the cluster only where the answer may count: a unit can hold hundreds of objects that do not change.
func (c *comparison) subjectOf(u *Unit, before, after *input.Object) (s subject) {
	manifest := *cmp.Or(after, before)
	s.kind = manifest.ID().GroupKind
	s.isChartCRD = slices.ContainsFunc(u.ChartCRDs, func(id input.ID) bool { return id.GroupKind == s.kind && id.Name == manifest.Name })
	if s.wasThere = before != nil; s.wasThere {
		s.was = metadataOf(*before)
	}
	if after != nil {
		s.wanted = metadataOf(*after)
	}
	s.stored = s.was
	isSame := before != nil && after != nil && before.Equal(*after)
	if after != nil && u.isPlain() || isSame && manifest.Namespace != "" {
		return s
	}
	if stored, ok := c.stored(manifest); ok {
		s.stored, s.isStored = metadataOf(stored), true
	}
	return s
}

// faultOf is what keeps an earlier unit from telling all that it deployed.
func (c *comparison) faultOf(b *Unit) error {
	objects, _, invalid := b.Select(c.Kinds)
	_, twice := input.Distinct(objects)
	return cmp.Or(b.Err, invalid, twice)
}

// isChanged reports whether anything that goes into a unit differs.
func (c *comparison) isChanged(b, a *Unit) bool {
	return c.isRedeclared(b, a) || len(b.Sources) != len(a.Sources) || (b.Err == nil) != (a.Err == nil) ||
		!slices.EqualFunc(b.Objects, a.Objects, input.Object.Equal) || c.differs(b, b.Inputs) || c.differs(a, a.Inputs)
}

// isRedeclared reports whether a unit is new or gone, or the objects and files differ that say how it is built.
func (c *comparison) isRedeclared(b, a *Unit) bool {
	return b == nil || a == nil || !a.isPlain() && !isAlike(b.Declaration, a.Declaration) ||
		!slices.EqualFunc(b.basis, a.basis, isAlike) || c.differs(b, b.reads) || c.differs(a, a.reads)
}

// isAlike passes over the fields of Flux's objects that only say when it acts.
func isAlike(before, after input.Object) bool {
	const timing = `{"spec":{"interval":null,"retryInterval":null,"timeout":null,"wait":null,"healthChecks":null,"dependsOn":null}}`
	if before.Equal(after) {
		return true
	}
	before.JSON, _ = jsonpatch.MergePatch(before.JSON, []byte(timing)) // All are JSON objects.
	after.JSON, _ = jsonpatch.MergePatch(after.JSON, []byte(timing))
	return before.Equal(after)
}

// differs reports whether one of some paths in a unit's revision is another in the other revision. Documentation does not count.
func (c *comparison) differs(u *Unit, paths []string) bool {
	own, other := c.before, c.after
	if u.revision == c.after {
		own, other = c.after, c.before
	}
	return slices.ContainsFunc(paths, func(path string) bool {
		return !isDocumentation(path) && !own.files.Same(path, other.files.Tree)
	})
}

func isDocumentation(path string) bool {
	return slices.Contains([]string{".md", ".rst", ".adoc"}, strings.ToLower(filepath.Ext(path)))
}
