package judge

import (
	"context"
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/snapshot"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/input"
	"github.com/yurtgate/yurtgate/internal/source/live"
)

// readState reads a cluster's fleet, and the stored objects behind some manifests.
func readState(ctx context.Context, cluster *live.Cluster, p *pack.Pack, scope snapshot.Scope, manifests []input.Object) (*State, error) {
	fleet, err := snapshot.Read(ctx, cluster, scope)
	s := &State{isLive: true, synced: map[schema.GroupVersionKind]error{}}
	if errors.Is(err, snapshot.ErrNoPoolAPI) && len(p.Without(isPoolRule).Constraints) > 0 {
		s.lacksPoolAPI = true
		fleet.Listed = append(fleet.Listed, names.PoolGroupKind)
	} else if err != nil {
		return nil, err
	}
	s.exported = slices.Clone(fleet.Listed)
	if err := cluster.AddStored(ctx, &fleet, manifests); err != nil {
		return nil, err
	}
	s.Contents = input.Contents{Objects: fleet.Objects, Listed: fleet.Listed}
	return s, nil
}

// list adds every object of some kinds, in the version that the cluster prefers. A kind that it does not serve has none.
func (s *State) list(ctx context.Context, cluster *live.Cluster, kinds input.Kinds) error {
	for _, kind := range kinds {
		if slices.Contains(s.exported, kind) {
			continue
		}
		objects, err := cluster.ListKind(ctx, kind.WithVersion(""))
		if apierrors.IsForbidden(err) {
			continue
		} else if err != nil && !errors.Is(err, live.ErrNotServed) {
			return err
		}
		// They go first, so that a copy already read in its manifest's API version replaces the listed one.
		s.Objects = append(objects, s.Objects...)
		s.exported = append(s.exported, kind)
		s.Listed = append(s.Listed, kind)
	}
	return nil
}

// readLookups reads what the templates that judge some kinds look up.
func (s *State) readLookups(ctx context.Context, cluster *live.Cluster, p *pack.Pack, judged input.Kinds) error {
	for _, c := range lookingUp(p, judged) {
		requirements, _ := c.Template.Requires()
		for _, kind := range slices.Concat(requirements...) {
			if _, done := s.synced[kind]; done || kind.GroupKind() == names.RecordGroupKind {
				continue
			}
			objects, err := cluster.ListKind(ctx, kind)
			if err != nil && !apierrors.IsForbidden(err) && !errors.Is(err, live.ErrNotServed) {
				return err
			}
			s.inventory = append(s.inventory, objects...)
			s.synced[kind] = err
		}
	}
	return nil
}

// isPoolRule reports whether a constraint means nothing without OpenYurt: it is one of the pack's own, or it reads the records.
func isPoolRule(c *pack.Constraint) bool {
	requirements, _ := c.Template.Requires()
	isRecord := func(kind schema.GroupVersionKind) bool { return kind.GroupKind() == names.RecordGroupKind }
	return c.ShippedKinds() != nil || slices.ContainsFunc(slices.Concat(requirements...), isRecord)
}

// kindsAudited are the fleet's, and those that the pack's own rules judge.
// A cluster without OpenYurt has no fleet to speak of, so there the kinds that users' constraints name are read too.
func (s *State) kindsAudited(p *pack.Pack) input.Kinds {
	kinds := slices.Clone(fleetKinds)
	for _, c := range p.Constraints {
		switch {
		case !s.lacksPoolAPI:
			kinds = append(kinds, c.ShippedKinds()...)
		case !isPoolRule(c):
			kinds = append(kinds, c.Matches()...)
		}
	}
	return slices.DeleteFunc(kinds, func(kind schema.GroupKind) bool { return kind.Group == input.Any || kind.Kind == input.Any })
}
