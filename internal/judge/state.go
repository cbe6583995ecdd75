package judge

import (
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/snapshot"
	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

var (
	fleetKinds  = input.Kinds{names.NodeGroupKind, names.PoolGroupKind}
	poolKinds   = input.Kinds{names.PoolGroupKind}
	recordKinds = input.Kinds{names.NodeGroupKind, names.PoolGroupKind, names.RecordGroupKind}
)

// State is what is known of a cluster's objects.
type State struct {
	input.Contents

	isLive bool
	// lacksPoolAPI is true for a cluster without OpenYurt.
	lacksPoolAPI bool
	// exported holds the kinds that were listed in full, or that the files have a list of, however empty.
	exported []schema.GroupKind
	// inventory holds what only users' templates look up, in the API versions that they ask for.
	inventory []input.Object
	// synced holds the kinds that were listed for them, with the fault of any that could not be.
	synced map[schema.GroupVersionKind]error
}

// StateOf builds a state from exported files. A list counts as complete only for pools, nodes and records, which have no namespace.
func StateOf(exports input.Contents) *State {
	s := &State{Contents: exports, exported: exports.Listed}
	s.Listed = slices.DeleteFunc(slices.Clone(exports.Listed), func(kind schema.GroupKind) bool { return !recordKinds.Has(kind) })
	return s
}

// toKnowAll says what it would take to know every stored object of a kind, or "" if they are known. The state may be nil.
func (s *State) toKnowAll(kind schema.GroupKind) string {
	switch {
	case s == nil:
		return "--state or --live"
	case slices.Contains(s.exported, kind):
		return ""
	case s.isLive:
		return "the right to list them"
	case kindsOf(s.Objects).Has(kind):
		return ""
	}
	return "an export of them in --state, unless there are none"
}

// lookingUp returns the constraints on some kinds whose templates may read other objects.
func lookingUp(p *pack.Pack, judged input.Kinds) []*pack.Constraint {
	judged = p.WithGenerated(judged)
	return p.Without(func(c *pack.Constraint) bool {
		return !c.Template.ReadsOtherObjects() || c.Template.Needs.SyncsGuardPools || !slices.ContainsFunc(judged, c.Covers)
	}).Constraints
}

// snapshot returns the objects that a pack reads. Those of more replace any with the same ID.
func (s *State) snapshot(p *pack.Pack, more ...input.Object) (*snapshot.Snapshot, error) {
	if s.isLive {
		return snapshot.New(p.PoolLabel, slices.Concat(s.Objects, more), s.Listed...)
	}
	return s.snapshotOf(KindsRead(p), readsYurthub(p), p.PoolLabel, more)
}

// Fleet holds the objects that records are computed from.
func (s *State) Fleet(poolLabel string) (*snapshot.Snapshot, error) {
	return s.snapshotOf(recordKinds, true, poolLabel, nil)
}

func (s *State) snapshotOf(kinds input.Kinds, withYurthub bool, poolLabel string, more []input.Object) (*snapshot.Snapshot, error) {
	objects, _, err := selectKinds(s.Contents, kinds, withYurthub)
	if err != nil {
		return nil, err
	}
	if objects, err = input.Distinct(objects); err != nil {
		return nil, err
	}
	return snapshot.New(poolLabel, slices.Concat(objects, more), s.Listed...)
}

// shortOfLookups names the constraints on some kinds whose templates would find data.inventory short of what the cluster has.
func (s *State) shortOfLookups(p *pack.Pack, judged input.Kinds, known *snapshot.Snapshot) (found []shortfall) {
	const annotation = "the annotation " + policy.SyncDataAnnotation + " on its template"
	for _, c := range lookingUp(p, judged) {
		requirements, undeclared := c.Template.Requires()
		for _, requirement := range requirements {
			if needs := s.lacks(requirement, known); needs != "" {
				found = append(found, shortfall{c, "look-ups of " + requirement[0].Kind + " in data.inventory", needs, true})
			}
		}
		if !undeclared {
			continue
		}
		if s == nil || s.isLive {
			found = append(found, shortfall{c, "look-ups in data.inventory", annotation + ", or an export of what it reads", true})
			continue
		}
		// Nothing tells whether the files hold all that it reads. Naming the kinds lets a baseline see when they change.
		var held []string
		for _, kind := range kindsOf(known.Objects()) {
			held = append(held, kind.Kind)
		}
		found = append(found, shortfall{
			rule:  c,
			check: "its look-ups of other kinds than " + strings.Join(slices.Sorted(slices.Values(held)), ", "),
			needs: annotation,
		})
		for _, kind := range c.Template.LookedUpKinds() {
			if !slices.Contains(held, kind) && !slices.ContainsFunc(s.exported, func(listed schema.GroupKind) bool { return listed.Kind == kind }) {
				found = append(found, shortfall{c, "look-ups of " + kind + " in data.inventory", "an export of them", true})
			}
		}
	}
	return found
}

// lacks says what it would take to meet a requirement, or "" if it is met.
func (s *State) lacks(requirement pack.Requirement, known *snapshot.Snapshot) string {
	switch {
	case requirement[0].GroupKind() == names.RecordGroupKind:
		return ""
	case s == nil:
		return "--state or --live"
	case s.isLive:
		// A kind that is not served has no objects.
		for _, kind := range requirement {
			if err, listed := s.synced[kind]; !listed {
				return "an export of them, with --state"
			} else if apierrors.IsForbidden(err) {
				return "the right to list them"
			}
		}
		return ""
	}
	isListed := func(kind schema.GroupVersionKind) bool { return slices.Contains(s.exported, kind.GroupKind()) }
	isOfKind := func(object input.Object) bool { return object.ID().GroupKind == requirement[0].GroupKind() }
	objects := known.Objects()
	if slices.ContainsFunc(objects, func(object input.Object) bool { return slices.Contains(requirement, object.GVK()) }) ||
		slices.ContainsFunc(requirement, isListed) && !slices.ContainsFunc(objects, isOfKind) {
		return ""
	}
	versions := make([]string, len(requirement))
	for i, kind := range requirement {
		versions[i] = kind.GroupVersion().String()
	}
	return fmt.Sprintf("an export of them as %s", strings.Join(versions, " or "))
}
