package deploy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yurtgate/yurtgate/internal/source/input"
)

func (r Request) deletes() bool {
	return r.Verb == Delete || r.Verb == Recreate
}

func (r *Rollout) requestFor(id input.ID) (Request, bool) {
	for _, request := range r.Requests {
		manifest := request.Manifest()
		if manifest.ID() == id || manifest.Namespace == "" && manifest.Name == id.Name && manifest.ID().GroupKind == id.GroupKind {
			return request, true
		}
	}
	return Request{}, false
}

// isFollowed is true of the caller's kinds, and of those that take others with them when they are deleted.
func (c *comparison) isFollowed(object input.Object) bool {
	kind := object.ID().GroupKind
	return c.Kinds.Has(kind) || c.Watched.Has(kind) || isDeployer(object) || kind == input.NamespaceKind || kind == input.DefinitionKind
}

// manifests returns those of a unit's objects that can become requests. It drops repeats, which judge reports by itself.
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
	r.IsChanged = c.isChanged(b, a)
	if !r.IsChanged {
		return r
	}
	r.Err = a.Err
	if a.Err != nil || a.isOpaque {
		return r
	}
	if b != nil && isAnotherCluster(b.destination, a.destination) {
		// What it leaves behind is nobody's any more.
		b = nil
	}
	if b == nil {
		r.Requests = c.requests(nil, a, a.pause)
		return r
	}
	sent, waiting := c.released(b, a)
	r.Err = sent.Err
	if r.Err != nil {
		return r
	}
	r.Requests = c.requests(c.withUpgradesObjects(b), sent, a.pause)
	if waiting != nil {
		r.Requests = append(r.Requests, c.requests(sent, waiting, "once the chart of "+a.Owner+" gets a new version")...)
	}
	return r
}

// requests are those that take the cluster from one build of a unit to the next.
func (c *comparison) requests(b, a *Unit, when string) (requests []Request) {
	earlier := c.manifests(b)
	later := c.manifests(a)
	reinstall := ""
	isIdle := !c.isRedeclared(b, a) && slices.EqualFunc(b.Objects, a.Objects, input.Object.Equal)
	if b != nil {
		reinstall = a.reinstalls(b.conduct)
		// The earlier revision then tells little of what was deployed.
		if b.isOpaque || c.faultOf(b) != nil || b.pause != "" && a.pause == "" || b.chartVersion != a.chartVersion {
			earlier = append(earlier, c.strays(b, earlier)...)
		} else if a.tracksByMarks() {
			earlier = append(earlier, c.newlyPruned(b, a, c.strays(b, slices.Concat(earlier, later)))...)
		}
	}
	unpaired := map[input.ID]*input.Object{}
	for i, object := range earlier {
		// An object with a generated name is created anew each time.
		if object.Name != "" {
			unpaired[object.ID()] = &earlier[i]
		}
	}
	for _, object := range later {
		request := Request{Before: unpaired[object.ID()], After: &object}
		delete(unpaired, object.ID())
		s := c.subjectOf(a, request.Before, request.After)
		s.isInstall = b == nil || reinstall != ""
		s.isIdle = isIdle
		s.wasChartCRD = b != nil && b.hasChartCRD(object)
		request.Action = a.write(s)
		if reinstall != "" && request.Before != nil && b.cascade(c.subjectOf(b, request.Before, nil)).Verb == Delete {
			request.Action = Action{Verb: Recreate, Why: reinstall}
			request.Cause = &a.Declaration
		}
		if request.Before == nil || !request.Before.Equal(object) || request.deletes() {
			requests = append(requests, request)
		}
	}
	for i, object := range earlier {
		if unpaired[object.ID()] == nil {
			continue
		}
		request := Request{Before: &earlier[i]}
		s := c.subjectOf(b, &earlier[i], nil)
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
	if b.isOpaque || c.faultOf(b) != nil || b.pause != "" || b.tracksByMarks() {
		objects = append(objects, c.strays(b, objects)...)
	}
	owner, _ := c.stored(b.Declaration)
	for _, object := range objects {
		s := c.subjectOf(b, &object, nil)
		s.owner = metadataOf(owner)
		request := Request{Action: b.cascade(s), Before: &object, Cause: cmp.Or(by.Cause, by.Before)}
		if request.Verb == Delete {
			request.Why = cmp.Or(request.Why, by.Why, b.Owner+" is deleted, and takes its objects with it")
			request.When = by.When
		}
		r.Requests = append(r.Requests, request)
	}
	return r
}

func (c *comparison) stored(manifest input.Object) (input.Object, bool) {
	if c.Cluster == nil || manifest.Name == "" {
		return input.Object{}, false
	}
	return c.Cluster.Get(c.ctx, manifest.ID())
}

// subjectOf gathers what a deployer knows of an object.
// It asks the cluster only if the answer may count, since a unit can hold hundreds of objects that do not change.
func (c *comparison) subjectOf(u *Unit, before, after *input.Object) (s subject) {
	manifest := *cmp.Or(after, before)
	s.kind = manifest.ID().GroupKind
	s.isChartCRD = u.hasChartCRD(manifest)
	s.wasThere = before != nil
	if s.wasThere {
		s.was = metadataOf(*before)
	}
	if after != nil {
		s.wanted = metadataOf(*after)
	}
	s.stored = s.was
	s.isSame = before != nil && after != nil && before.Equal(*after)
	if after != nil && u.isPlain() || s.isSame && manifest.Namespace != "" {
		return s
	}
	if stored, ok := c.stored(manifest); ok {
		s.stored = metadataOf(stored)
		s.isStored = true
	}
	return s
}

// faultOf is what keeps an earlier unit from telling all that it deployed.
func (c *comparison) faultOf(b *Unit) error {
	objects, _, invalid := b.Select(c.Kinds)
	_, twice := input.Distinct(objects)
	return cmp.Or(b.Err, invalid, twice)
}
