package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	authenticationv1 "k8s.io/api/authentication/v1"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/openyurt/snapshot"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/deploy"
	"github.com/yurtgate/yurtgate/internal/source/input"
	"github.com/yurtgate/yurtgate/internal/source/live"
)

// Check holds the requests of a change, whose manifests were found valid, ready to be judged.
type Check struct {
	pack     *pack.Pack
	rollouts []rollout
	// read is the account of all that was read.
	read Result
}

type rollout struct {
	*deploy.Rollout
	// requests are those that the rules judge or that bear on them, in the order of sending.
	requests []deploy.Request
	// policyEdits are the templates and constraints that differ.
	policyEdits []input.ID
}

// NewCheck validates the manifests of a change. Its error names every changed unit that is broken.
// A broken unit that has not changed is only listed as skipped.
func (m Manifests) NewCheck(change *deploy.Change) (*Check, error) {
	c := &Check{pack: m.Pack}
	var faults []error
	var unchangedPolicy []input.Object
	for _, unit := range change.Rollouts {
		chosen, err := m.choose(unit.After, false, func() *deploy.Blamer { return unit.Blamer(true) })
		err = cmp.Or(unit.Err, err)
		switch {
		case err != nil && !unit.IsChanged:
			chosen.skipped = append(chosen.skipped, input.Skip{
				Object: input.Object{File: unit.Root},
				Reason: "the change does not bear on " + err.Error(),
			})
		case err != nil && !slices.ContainsFunc(faults, func(other error) bool { return other.Error() == err.Error() }):
			faults = append(faults, err)
		}
		r := rollout{Rollout: unit, requests: inOrder(m.Pack, unit.Requests)}
		for _, request := range unit.Requests {
			switch manifest := request.Manifest(); {
			case request.Verb == deploy.Keep:
			case pack.Kinds.Has(manifest.ID().GroupKind):
				r.policyEdits = append(r.policyEdits, manifest.ID())
			case pack.SettingKinds.Has(manifest.ID().GroupKind):
				chosen.gaps = append(chosen.gaps, input.Gap{
					Subject: "the effects of the changed " + manifest.Describe(),
					Needs:   "an audit with that revision as --policy",
				})
			}
		}
		if !unit.IsChanged {
			chosen.gaps = nil
		}
		c.read.account(unit.Label, chosen.gaps, chosen.skipped)
		c.rollouts = append(c.rollouts, r)
		unchangedPolicy = append(unchangedPolicy, slices.DeleteFunc(PolicyKinds.Only(unit.After.Objects), func(object input.Object) bool {
			// What an edit bears on is accounted for by its effects.
			return slices.Contains(r.policyEdits, object.ID()) || slices.Contains(r.policyEdits, pack.TemplateOf(object.ID()))
		})...)
	}
	c.read.account(deploy.Label{}, change.Gaps, change.Skipped)
	// A cluster knows better than the manifests what is in force.
	if !m.Pack.IsInstalled() && slices.ContainsFunc(c.rollouts, func(r rollout) bool { return r.IsChanged }) {
		c.read.Note(unloadedGaps(m.Pack, unchangedPolicy)...)
	}
	return c, errors.Join(faults...)
}

// HasRequests reports whether deploying the change would send any that the rules judge.
func (c *Check) HasRequests() bool {
	return slices.ContainsFunc(c.rollouts, func(r rollout) bool { return len(r.requests) > 0 })
}

func (r rollout) manifests() (manifests []input.Object) {
	for _, request := range r.requests {
		manifests = append(manifests, request.Manifest())
	}
	return manifests
}

// ReadState reads what the change will be judged against.
func (c *Check) ReadState(ctx context.Context, cluster *live.Cluster) (*State, error) {
	var manifests []input.Object
	editsPolicy := false
	for _, r := range c.rollouts {
		manifests = append(manifests, KindsRead(c.pack).Only(r.manifests())...)
		editsPolicy = editsPolicy || len(r.policyEdits) > 0
	}
	scope := snapshot.Scope{Pods: editsPolicy, OmitNodeImages: c.pack.AllShipped() && !editsPolicy}
	state, err := readState(ctx, cluster, c.pack, scope, manifests)
	if err != nil {
		return nil, err
	}
	var referring input.Kinds
	if slices.ContainsFunc(c.rollouts, rollout.deletesPools) {
		referring = c.pack.PoolReferrers()
	}
	if slices.ContainsFunc(c.rollouts, rollout.writesPools) {
		referring = append(referring, WorkloadKinds...)
	}
	if err := state.list(ctx, cluster, referring); err != nil {
		return nil, err
	}
	return state, state.readLookups(ctx, cluster, c.pack, kindsOf(manifests))
}

// Judge deploys each unit on its own, over the same state, which may be nil.
func (c *Check) Judge(ctx context.Context, state *State, deployer authenticationv1.UserInfo) (Result, error) {
	result := c.read
	result.Effects = []outcome.Effect{}
	for i, r := range c.rollouts {
		// The first is opened even if it has not changed, so that the rules and the state are looked at.
		if i > 0 && len(r.requests) == 0 && len(r.policyEdits) == 0 {
			continue
		}
		part, err := c.judge(ctx, r, state, deployer)
		if err != nil && r.Label != (deploy.Label{}) {
			return result, fmt.Errorf("%w (in root %s)", err, r.Label)
		} else if err != nil {
			return result, err
		}
		result.add(r.Label, part)
	}
	err := result.describeRules(ctx, c.pack, admissionPoint)
	return result, err
}

func (c *Check) judge(ctx context.Context, r rollout, state *State, deployer authenticationv1.UserInfo) (Result, error) {
	earlier := r.earlier(c.pack)
	w, err := openWebhook(ctx, c.pack, state, earlier, r.kindsAffected())
	if err != nil {
		return Result{}, err
	}
	// A Namespace that the state does not speak of is as its manifest was.
	for _, namespace := range (input.Kinds{input.NamespaceKind}).Only(earlier) {
		if _, isStored := w.state.Get(namespace.ID()); !isStored {
			if err := w.engine.Put(ctx, namespace); err != nil {
				return Result{}, err
			}
		}
	}
	if r.deletesPools() {
		if err := w.seeReferrers(ctx, c, state); err != nil {
			return Result{}, err
		}
	}
	blamers := map[bool]func() *deploy.Blamer{
		true:  sync.OnceValue(func() *deploy.Blamer { return r.Blamer(true) }),
		false: sync.OnceValue(func() *deploy.Blamer { return r.Blamer(false) }),
	}
	for i, request := range r.requests {
		if i > 0 && stageOf(request) != stageOf(r.requests[i-1]) {
			if err := w.engine.PutRecords(ctx, w.state.RecordsToJudgeBy()); err != nil {
				return Result{}, err
			}
		}
		firstOpen, firstExempted := len(w.Findings), len(w.Exempted)
		if err := w.send(ctx, request, deployer); err != nil {
			return Result{}, err
		}
		blame(w.Findings[firstOpen:], request.Cause, blamers[request.Before == nil])
		blame(w.Exempted[firstExempted:], request.Cause, blamers[request.Before == nil])
	}
	w.forecastWorkloads(c, state)
	if len(r.policyEdits) > 0 {
		w.foreseePolicy(ctx, c, r, state)
	}
	return w.Result, nil
}

// earlier returns the manifests that stand in for a state.
func (r rollout) earlier(p *pack.Pack) (objects []input.Object) {
	for _, object := range KindsRead(p).Only(r.Before.Objects) {
		object = withheld(object, nil)
		if object.Name != "" && decodes(object) {
			objects = append(objects, object)
		}
	}
	return objects
}

func (r rollout) kindsAffected() input.Kinds {
	kinds := kindsOf(r.manifests())
	for _, definition := range (input.Kinds{input.DefinitionKind}).Only(r.manifests()) {
		kind, _ := definition.Defines()
		kinds = append(kinds, kind)
	}
	return kinds
}
