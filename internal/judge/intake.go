package judge

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/poolversion"
	"github.com/yurtgate/yurtgate/internal/openyurt/snapshot"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/gitops"
	"github.com/yurtgate/yurtgate/internal/source/input"
	"github.com/yurtgate/yurtgate/internal/source/tree"
)

// Intake takes from some input what a pack's rules judge or read, and keeps account of all else.
type Intake struct {
	// AnyFields lets NodePools have fields and API versions that no supported OpenYurt release has.
	AnyFields bool
	Scopes    input.Scopes

	skipped []outcome.Skipped
	gaps    []outcome.Gap
	roots   []string
}

// kindsRead are those that a pack names. Pools, nodes and records are read together, since each says something of the others.
func kindsRead(p *pack.Pack) input.Kinds {
	kinds := p.Reads()
	if slices.ContainsFunc(recordKinds, kinds.Has) {
		kinds = append(kinds, recordKinds...)
	}
	return kinds
}

func readsYurthub(p *pack.Pack) bool {
	return slices.ContainsFunc(p.Constraints, func(c *pack.Constraint) bool { return c.Template.Needs.Pods != "" })
}

// Whole takes the objects of some kinds from all the roots of a tree together.
func (in *Intake) Whole(t *tree.Tree, kinds input.Kinds) ([]input.Object, error) {
	whole, err := t.Whole()
	if err != nil {
		return nil, err
	}
	objects, _, err := whole.Select(kinds)
	in.noteUnused(t, kinds)
	return objects, err
}

// Policy is Whole for one path. If that is a kustomization or a chart, only what it deploys counts.
func (in *Intake) Policy(t *tree.Tree, path string) ([]input.Object, error) {
	roots := t.Roots()
	top := slices.IndexFunc(roots, func(root *tree.Root) bool {
		return root.Name != "" && filepath.Clean(root.Name) == filepath.Clean(path)
	})
	if top < 0 {
		return in.Whole(t, policyKinds)
	}
	for i, root := range roots {
		if left, _, err := root.Select(policyKinds); i != top && (len(left) > 0 || cmp.Or(root.Err, err) != nil) {
			in.Gap("the policy in "+cmp.Or(root.Name, "loose files"), "to be deployed by "+path+", or a --policy of its own")
		}
	}
	in.noteUnused(t, policyKinds)
	objects, _, err := roots[top].Select(policyKinds)
	return objects, cmp.Or(roots[top].Err, err)
}

// take returns a root's objects that a rule judges or reads, which must be valid and unique.
func (in *Intake) take(root *tree.Root, kinds input.Kinds, withYurthub bool) ([]input.Object, error) {
	if root.Name != "" {
		in.roots = append(in.roots, root.Name)
	}
	if root.Unbuilt != nil {
		in.Gap("the kustomization beside the chart "+root.Name, "to build without Helm's output")
	}
	objects, skipped, err := selectKinds(root.Contents, kinds, withYurthub)
	if err = cmp.Or(root.Err, err); err != nil {
		return nil, err
	}
	for _, skip := range skipped {
		if strings.EqualFold(skip.Kind, names.PoolKind) && strings.Contains(strings.ToLower(skip.APIVersion), "yurt") && kinds.Has(names.PoolGroupKind) {
			return nil, skip.Fault(fmt.Errorf("apiVersion %q has no kind %q: its group is %s", skip.APIVersion, skip.Kind, names.PoolGroup))
		}
		in.skip(skip, root.Name)
	}
	if objects, err = input.Distinct(in.Scopes.PlaceAll(slices.DeleteFunc(objects, in.isUnnamed))); err != nil {
		return nil, err
	}
	for _, object := range objects {
		if err := in.checkFields(object, root); err != nil {
			return nil, err
		}
	}
	return objects, nil
}

// selectKinds is Select, which can also take yurthub's pods and no others.
func selectKinds(contents input.Contents, kinds input.Kinds, withYurthub bool) (objects []input.Object, skipped []input.Skip, err error) {
	if !withYurthub || kinds.Has(names.PodGroupKind) {
		return contents.Select(kinds)
	}
	// A broken pod matters only if it may be yurthub's.
	others := input.Contents{}
	contents.Flaws = slices.DeleteFunc(slices.Clone(contents.Flaws), func(flaw input.Flaw) bool {
		isOther := !flaw.Mentions("yurt-hub")
		if isOther {
			others.Flaws = append(others.Flaws, flaw)
		}
		return isOther
	})
	_, skippedOthers, errOthers := others.Select(kinds)
	objects, skipped, err = contents.Select(append(kinds, names.PodGroupKind))
	skipped, err = append(skipped, skippedOthers...), cmp.Or(err, errOthers)
	return slices.DeleteFunc(objects, func(object input.Object) bool {
		isOther := object.ID().GroupKind == names.PodGroupKind && !snapshot.IsYurthub(object)
		if isOther {
			skipped = append(skipped, input.Skip{Object: object, Reason: "no rule reads other pods than yurthub's"})
		}
		return isOther
	}), skipped, err
}

// isUnnamed notes what a deployer has yet to fill in. It is true if that hides which object this is.
func (in *Intake) isUnnamed(object input.Object) bool {
	if variables := gitops.Variables(object); len(variables) > 0 {
		in.Gap(fmt.Sprintf("what depends on %s in %s", strings.Join(variables, ", "), describeObject(object)),
			"Flux's variables substituted: pass the output of `kustomize build FOLDER | flux envsubst`")
		return gitops.MentionsVariable(object.Name, object.Namespace)
	}
	if strings.Contains(object.Name, tree.DefaultReleaseName) && !object.IsStored() {
		in.Gap("the stored object behind "+describeObject(object), "the chart's --release-name")
	}
	return false
}

// checkFields refuses a field that the API server would refuse or drop. A stored pool
// may have one that only a later OpenYurt knows, but not one that is misspelt.
func (in *Intake) checkFields(object input.Object, root *tree.Root) error {
	if object.ID().GroupKind != names.PoolGroupKind {
		return nil
	}
	unknown, found := poolversion.FirstUnknown(object)
	switch {
	case !found:
		return nil
	case in.AnyFields, unknown.Meant == "" && object.IsStored():
		in.Gap(unknown.What+" of NodePools", "a release of yurtgate that knows it")
		return nil
	}
	place := root.Blamer().Blame(object.Name, tree.Place{File: object.File, Line: object.Line}, strconv.Quote(unknown.Name))
	if object.File, object.Line = place.File, place.Line; unknown.Meant != "" {
		return object.Fault(fmt.Errorf("OpenYurt does not have %s: write %s", unknown.What, unknown.Meant))
	}
	return object.Fault(fmt.Errorf("OpenYurt 1.4 to 1.7 do not have %s: correct it, or pass --validate=false if your release has it", unknown.What))
}

// isUnfinished is true of a manifest that does not decode until its variables are substituted.
func isUnfinished(object input.Object) bool {
	return len(gitops.Variables(object)) > 0 && !decodes(object)
}

func decodes(object input.Object) bool {
	_, err := snapshot.New(names.PoolLabel, []input.Object{object})
	return err == nil
}

// leaveAside accounts for what lies in a tree outside its roots.
func (in *Intake) leaveAside(t *tree.Tree) {
	for _, skip := range t.Excluded {
		in.skip(skip, "")
	}
	for _, file := range t.Unused() {
		in.skip(input.Skip{Object: input.Object{File: file.Name}, Reason: "no build uses this file"}, "")
	}
}

// noteUnused names the files that would have mattered, had a root used them.
func (in *Intake) noteUnused(t *tree.Tree, kinds input.Kinds) {
	for _, file := range t.Unused() {
		if matters(file, kinds) {
			in.Gap("the file "+file.Name+", which no build uses", needsUse)
		}
	}
}

const needsUse = "a kustomization that lists it, values that render it, or to be passed by its own name"

func (in *Intake) noteChangedAside(changed []tree.Aside, kinds input.Kinds) {
	for _, file := range changed {
		switch subject := "the changed file " + file.Name; {
		case file.IsIgnored && matters(file.File, kinds):
			in.Gap(subject+", which .sourceignore leaves out", "to be passed alone, if it is deployed after all")
		case file.IsPart:
			in.Gap(subject+", whose component no kustomization includes", "a run on a render that has the component")
		case file.MayBeValues:
			in.Gap(subject, "--values, if a chart is deployed with it")
		case !file.IsIgnored && matters(file.File, kinds):
			in.Gap(subject+", which no build uses", needsUse)
		}
	}
}

func matters(file *tree.File, kinds input.Kinds) bool {
	objects, _, err := file.Select(kinds)
	return len(objects) > 0 || err != nil
}

func (in *Intake) skip(skip input.Skip, root string) {
	in.skipped = append(in.skipped, skippedOf(skip, root))
}

func skippedOf(skip input.Skip, root string) outcome.Skipped {
	return outcome.Skipped{
		File: skip.File, Line: skip.Line, Root: root, Reason: skip.Reason,
		APIVersion: skip.APIVersion, Kind: skip.Kind, Namespace: skip.Namespace, Name: skip.Name,
	}
}

// Gap names a check that could not be made.
func (in *Intake) Gap(check, needs string) {
	in.gaps = append(in.gaps, outcome.Gap{Check: check, Needs: needs})
}

// Account adds to a result what was left out of it.
func (in *Intake) Account(r *Result) {
	r.Source.Skipped, r.Source.Roots = slices.Concat(in.skipped, r.Source.Skipped), in.roots
	r.Source.NotEvaluated = append(r.Source.NotEvaluated, in.gaps...)
}

func describeObject(object input.Object) string {
	if object.File == "" {
		return object.ID().String()
	}
	return fmt.Sprintf("%s (%s:%d)", object.ID(), object.File, object.Line)
}
