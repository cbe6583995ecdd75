package judge

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/deploy"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// referrers are objects that name or select pools, before and after a whole change. They often lie in other units than the pools.
type referrers struct {
	before, after map[input.ID]input.Object
}

// referrersOf takes the objects of some kinds from the state, or from the manifests where it lacks a kind.
func (c *Check) referrersOf(kinds input.Kinds, state *State) (referrers, error) {
	all := referrers{before: map[input.ID]input.Object{}}
	for _, r := range c.rollouts {
		for _, manifest := range kinds.Only(r.Before.Objects) {
			if state.toKnowAll(manifest.ID().GroupKind) != "" {
				all.before[manifest.ID()] = manifest
			}
		}
	}
	if state != nil {
		stored, _, err := state.Select(kinds)
		if err != nil {
			return all, err
		}
		for _, object := range stored {
			all.before[object.ID()] = object
		}
	}

	all.after = maps.Clone(all.before)
	for _, r := range c.rollouts {
		for _, request := range slices.Concat(r.Requests, r.Watched) {
			if !kinds.Has(request.Manifest().ID().GroupKind) {
				continue
			}
			if err := all.follow(request); err != nil {
				return all, request.Manifest().Fault(err)
			}
		}
	}
	return all, nil
}

func (r referrers) follow(request deploy.Request) (err error) {
	id := request.Manifest().ID()
	// A stored object with no namespace is cluster-scoped, whatever its manifest says.
	clusterScoped := input.ID{GroupKind: id.GroupKind, Name: id.Name}
	if _, ok := r.before[clusterScoped]; ok {
		id = clusterScoped
	}
	stored, isStored := r.after[id]
	switch {
	case request.Verb == deploy.Keep, request.When != "", request.Verb == deploy.Create && isStored:
	case request.After == nil, request.Verb == deploy.Delete:
		delete(r.after, id)
	case !isStored, request.Verb == deploy.Recreate:
		r.after[id] = *request.After
	default:
		r.after[id], err = apply(stored, request.Before, *request.After, request.Verb == deploy.Replace)
	}
	return err
}

// seeReferrers shows the rules what will still name a pool once all of the change is deployed.
func (w *webhook) seeReferrers(ctx context.Context, c *Check, state *State) error {
	all, err := c.referrersOf(c.pack.PoolReferrers(), state)
	if err != nil {
		return err
	}
	for id, old := range all.before {
		if !bytes.Equal(old.JSON, all.after[id].JSON) {
			if err := w.engine.Remove(ctx, old); err != nil {
				return err
			}
		}
	}
	for _, object := range all.after {
		if err := w.engine.Put(ctx, object); err != nil {
			return err
		}
	}
	return nil
}

// unseenReferrers names the kinds that could hold a pool back, and of which the state may not have all.
func (s *State) unseenReferrers(p *pack.Pack) (gaps []outcome.Gap) {
	for _, c := range p.Constraints {
		var kinds []string
		var needs string
		for _, kind := range c.PoolReferrers() {
			if lacking := s.toKnowAll(kind); lacking != "" {
				kinds = append(kinds, kind.Kind)
				needs = lacking
			}
		}
		if len(kinds) > 0 {
			check := "whether a stored " + strings.Join(kinds, " or ") + " names a deleted pool"
			gaps = append(gaps, outcome.Gap{Rule: c.GetName(), Check: check, Needs: needs})
		}
	}
	return gaps
}

func (r rollout) deletesPools() bool {
	return slices.ContainsFunc(r.requests, func(request deploy.Request) bool {
		kind := request.Manifest().ID().GroupKind
		if kind == input.DefinitionKind {
			kind, _ = request.Manifest().Defines()
		}
		return isDeletion(request) && kind == names.PoolGroupKind
	})
}

func (r rollout) writesPools() bool {
	return slices.ContainsFunc(r.requests, func(request deploy.Request) bool {
		return request.After != nil && request.After.ID().GroupKind == names.PoolGroupKind
	})
}
