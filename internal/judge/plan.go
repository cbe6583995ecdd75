package judge

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	authenticationv1 "k8s.io/api/authentication/v1"

	"github.com/yurtgate/yurtgate/internal/judge/change"
	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/snapshot"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/gitops"
	"github.com/yurtgate/yurtgate/internal/source/input"
	"github.com/yurtgate/yurtgate/internal/source/live"
	"github.com/yurtgate/yurtgate/internal/source/tree"
)

const needsRender = "a run on the folder, the chart or the render that it points to"

// Plan is a change to a tree, as the edits of each of its roots.
type Plan struct {
	pack   *pack.Pack
	scopes *input.Scopes
	roots  []*rootPlan
}

type rootPlan struct {
	tree.Change
	before, after []input.Object
	stages        [][]change.Edit
	// baseFault is what is wrong with the earlier revision alone. It must not block its own repair.
	baseFault error
	// policyEdits are the templates and constraints that differ.
	policyEdits []input.ID
}

// Plan pairs the roots of two revisions, and the manifests in each.
func (in *Intake) Plan(ctx context.Context, p *pack.Pack, before, after *tree.Tree) (*Plan, error) {
	plan := &Plan{pack: p, scopes: &in.Scopes}
	pairs := tree.Pair(ctx, before, after)
	for _, pair := range pairs {
		in.Scopes.Learn(slices.Concat(pair.Before.Objects, pair.After.Objects), false)
	}
	var unchangedPolicy []input.Object
	for _, pair := range pairs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		root, err := in.planRoot(p, pair)
		if err != nil {
			return nil, err
		}
		plan.roots = append(plan.roots, root)
		unchangedPolicy = append(unchangedPolicy, slices.DeleteFunc(only(policyKinds, pair.After.Objects), func(object input.Object) bool {
			// What an edit bears on is accounted for by its effects.
			return slices.Contains(root.policyEdits, object.ID()) || slices.Contains(root.policyEdits, pack.TemplateOf(object.ID()))
		})...)
	}
	// A cluster knows better than the manifests what is in force.
	if !p.IsInstalled() {
		in.noteUnloaded(p, unchangedPolicy)
	}
	in.leaveAside(after)
	in.noteChangedAside(tree.ChangedAside(ctx, before, after), slices.Concat(kindsRead(p), policyKinds, gitops.Deployers))
	return plan, nil
}

func (in *Intake) planRoot(p *pack.Pack, pair tree.Change) (root *rootPlan, err error) {
	root = &rootPlan{Change: pair}
	later := *pair.After
	later.Name = pair.Name()
	if root.after, err = in.take(&later, kindsRead(p), false); err != nil {
		return nil, err
	}
	before, _, invalid := pair.Before.Select(kindsRead(p))
	before, twice := input.Distinct(slices.DeleteFunc(in.Scopes.PlaceAll(before), func(object input.Object) bool {
		return gitops.MentionsVariable(object.Name, object.Namespace) && in.isUnnamed(object)
	}))
	root.baseFault = cmp.Or(pair.Before.Err, invalid, twice)

	remaining := map[input.ID]input.Object{}
	for _, object := range root.after {
		remaining[object.ID()] = object
	}
	root.after = slices.DeleteFunc(root.after, isUnfinished)
	for _, object := range before {
		// Of a manifest that does not decode, only its absence says something.
		switch successor, remains := remaining[object.ID()]; {
		case remains && (isUnfinished(successor) || !decodes(object)):
		case !decodes(object):
			root.before = append(root.before, identityOf(object))
		default:
			root.before = append(root.before, object)
		}
	}
	root.stages = change.Diff(root.before, root.after)

	if pair.BorrowsDependencies() {
		const wayOut = "both revisions checked out with their own dependencies, as --before and --after"
		if len(root.before)+len(root.after) > 0 {
			return nil, fmt.Errorf("the dependencies of %s have changed, and Git keeps only one revision of them: this needs %s", pair.Name(), wayOut)
		}
		in.Gap("the changed dependencies of "+pair.Name(), wayOut)
	}
	for _, deployer := range differing(gitops.Deployers, pair) {
		in.Gap("what the changed "+describeObject(deployer)+" deploys", needsRender)
	}
	for _, setting := range differing(pack.SettingKinds, pair) {
		in.Gap("the effects of the changed "+describeObject(setting), "an audit with that revision as --policy")
	}
	for _, object := range differing(pack.Kinds, pair) {
		root.policyEdits = append(root.policyEdits, object.ID())
	}
	if root.baseFault != nil {
		cause, _, _ := strings.Cut(root.baseFault.Error(), "\n")
		in.Gap("the comparison with a broken part of the earlier revision: "+cause, "a look at what else the repair removes")
	}
	return root, nil
}

// differing returns the objects of some kinds that a change adds, edits or removes. They need not be unique.
func differing(kinds input.Kinds, pair tree.Change) (objects []input.Object) {
	before, after := only(kinds, pair.Before.Objects), only(kinds, pair.After.Objects)
	lacks := func(side []input.Object, object input.Object) bool {
		return !slices.ContainsFunc(side, func(other input.Object) bool {
			return other.ID() == object.ID() && jsonpatch.Equal(other.JSON, object.JSON)
		})
	}
	for _, object := range after {
		if lacks(before, object) {
			objects = append(objects, object)
		}
	}
	for _, object := range before {
		wasEdited := slices.ContainsFunc(objects, func(other input.Object) bool { return other.ID() == object.ID() })
		if !wasEdited && lacks(after, object) {
			objects = append(objects, object)
		}
	}
	return objects
}

// identityOf is an object with nothing but its metadata.
func identityOf(object input.Object) input.Object {
	object.JSON, _ = jsonpatch.MergePatch(object.JSON, []byte(`{"spec":null,"status":null}`)) // Both are JSON objects.
	return object
}

func (root *rootPlan) manifests() (manifests []input.Object) {
	for _, edit := range slices.Concat(root.stages...) {
		manifests = append(manifests, edit.Manifest())
	}
	return manifests
}

// HasRequests reports whether deploying the change would send any that the rules judge.
func (plan *Plan) HasRequests() bool {
	return slices.ContainsFunc(plan.roots, func(root *rootPlan) bool { return len(root.stages) > 0 })
}

func (plan *Plan) editsPolicy() bool {
	return slices.ContainsFunc(plan.roots, func(root *rootPlan) bool { return len(root.policyEdits) > 0 })
}

// ReadsNodeImages reports whether some template may look at what Nodes can otherwise be read without.
func (plan *Plan) ReadsNodeImages() bool {
	return !plan.pack.AllShipped() || plan.editsPolicy()
}

// ReadState reads what the change will be judged against.
func (plan *Plan) ReadState(ctx context.Context, cluster *live.Cluster) (*State, error) {
	var manifests []input.Object
	for _, root := range plan.roots {
		manifests = append(manifests, root.manifests()...)
	}
	scope := snapshot.Scope{Pods: plan.editsPolicy(), OmitNodeImages: !plan.ReadsNodeImages()}
	return readState(ctx, cluster, plan.pack, scope, manifests, kindsOf(manifests))
}

// Judge deploys each root on its own, over the same state, which may be nil.
func (plan *Plan) Judge(ctx context.Context, state *State, deployer authenticationv1.UserInfo) (Result, error) {
	result := Result{Effects: []outcome.Effect{}}
	for i, root := range plan.roots {
		// The first root is opened even if it has not changed, so that the rules and the state are looked at.
		if i > 0 && len(root.stages) == 0 && len(root.policyEdits) == 0 && root.baseFault == nil {
			continue
		}
		part, err := plan.judgeRoot(ctx, root, state, deployer)
		if err != nil && root.Name() != "" {
			return result, fmt.Errorf("%w (in root %s)", err, root.Name())
		} else if err != nil {
			return result, err
		}
		result.add(root.Name(), part)
	}
	result.describeRules(ctx, plan.pack, admissionPoint)
	return result, ctx.Err()
}

func (plan *Plan) judgeRoot(ctx context.Context, root *rootPlan, state *State, deployer authenticationv1.UserInfo) (Result, error) {
	w, err := openWebhook(ctx, plan.pack, state, root.before, kindsOf(root.manifests()))
	if err != nil {
		return Result{}, err
	}
	w.unsubstituted = withVariables(slices.Concat(root.before, root.after))
	w.scopes = plan.scopes
	// A Namespace that the state does not speak of is as its manifest was.
	for _, namespace := range only(input.Kinds{input.NamespaceKind}, root.before) {
		if _, isStored := w.state.Get(namespace.ID()); !isStored {
			if err := w.engine.Put(ctx, namespace); err != nil {
				return Result{}, err
			}
		}
	}
	stages := root.stages
	if root.baseFault != nil && !w.guessed {
		stages = change.Diff(append(root.droppedPools(w.state), root.before...), root.after)
	}
	if err := w.deployAll(ctx, stages, deployer); err != nil {
		return Result{}, err
	}
	// A new object's fault lies in its manifest, wherever that was listed.
	isNew := map[string]bool{}
	for _, edit := range slices.Concat(stages...) {
		isNew[edit.Manifest().Kind+edit.Manifest().Name] = edit.Before == nil
	}
	created := slices.DeleteFunc(slices.Clone(w.Findings), func(f outcome.Finding) bool { return !isNew[f.Kind+f.Name] })
	edited := slices.DeleteFunc(w.Findings, func(f outcome.Finding) bool { return isNew[f.Kind+f.Name] })
	blame(created, root.After.Blamer)
	blame(edited, root.Blamer)
	w.Findings = slices.Concat(created, edited)
	if len(root.policyEdits) > 0 {
		w.foreseePolicy(ctx, plan, root, state)
	}
	return w.Result, nil
}

// droppedPools returns the stored pools that a broken earlier revision named and the later one does not.
// A repair that also takes one out would otherwise pass.
func (root *rootPlan) droppedPools(state *snapshot.Snapshot) (pools []input.Object) {
	dropped := root.Dropped()
	for _, name := range state.Pools() {
		id := input.ID{GroupKind: names.PoolGroupKind, Name: name}
		isPool := func(object input.Object) bool { return object.ID() == id }
		if place, ok := dropped[name]; ok && !slices.ContainsFunc(root.After.Objects, isPool) && !slices.ContainsFunc(root.before, isPool) {
			pool, _ := state.Get(id)
			pool.File, pool.Line = place.File, place.Line
			pools = append(pools, pool)
		}
	}
	return pools
}
