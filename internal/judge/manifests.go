package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/poolversion"
	"github.com/yurtgate/yurtgate/internal/openyurt/snapshot"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
	"github.com/yurtgate/yurtgate/internal/source/deploy"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// PolicyKinds are all of Gatekeeper's that bear on a verdict.
var PolicyKinds = slices.Concat(pack.Kinds, pack.SettingKinds)

// KindsRead are those that a pack names. Pools, nodes and records are read together, since each says something of the others.
func KindsRead(p *pack.Pack) input.Kinds {
	kinds := p.Reads()
	if slices.ContainsFunc(recordKinds, kinds.Has) {
		kinds = append(kinds, recordKinds...)
	}
	return kinds
}

func readsYurthub(p *pack.Pack) bool {
	return slices.ContainsFunc(p.Constraints, func(c *pack.Constraint) bool { return c.Template.Needs.Pods != "" })
}

// Manifests says how the objects of files are judged.
type Manifests struct {
	Pack *pack.Pack
	// AnyFields lets NodePools have fields and API versions that no supported OpenYurt release has.
	AnyFields bool
}

// selection is what the rules judge or read of one unit, and an account of the rest.
type selection struct {
	objects []input.Object
	skipped []input.Skip
	gaps    []input.Gap
}

// choose picks the objects that the rules judge or read, which must be valid and unique. Even with an error it says what it skipped.
func (m Manifests) choose(contents input.Contents, withYurthub bool, blamer func() *deploy.Blamer) (s selection, err error) {
	kinds := KindsRead(m.Pack)
	if s.objects, s.skipped, err = selectKinds(contents, kinds, withYurthub); err != nil {
		return s, err
	}
	for _, skip := range s.skipped {
		looksLikePool := strings.EqualFold(skip.Kind, names.PoolKind) && strings.Contains(strings.ToLower(skip.APIVersion), "yurt")
		if looksLikePool && kinds.Has(names.PoolGroupKind) {
			return s, skip.Fault(fmt.Errorf("apiVersion %q has no kind %q: its group is %s", skip.APIVersion, skip.Kind, names.PoolGroup))
		}
	}
	if s.objects, err = input.Distinct(slices.DeleteFunc(s.objects, deploy.IsUnnamed)); err != nil {
		return s, err
	}
	for _, pool := range poolKinds.Only(s.objects) {
		// A stored pool may have a field that only a later OpenYurt knows, but not one that is misspelt.
		switch unknown, found := poolversion.FirstUnknown(pool); {
		case !found:
		case m.AnyFields, unknown.Meant == "" && pool.IsStored():
			s.gaps = append(s.gaps, input.Gap{Subject: unknown.What + " of NodePools", Needs: "a release of yurtgate that knows it"})
		default:
			place := blamer().Blame(pool, strconv.Quote(unknown.Name))
			pool.File, pool.Line = place.File, place.Line
			if unknown.Meant != "" {
				return s, pool.Fault(fmt.Errorf("OpenYurt does not have %s: write %s", unknown.What, unknown.Meant))
			}
			return s, pool.Fault(fmt.Errorf("OpenYurt 1.4 to 1.7 do not have %s: correct it, or pass --validate=false if your release has it",
				unknown.What))
		}
	}
	return s, nil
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
	skipped = append(skipped, skippedOthers...)
	err = cmp.Or(err, errOthers)
	return slices.DeleteFunc(objects, func(object input.Object) bool {
		isOther := object.ID().GroupKind == names.PodGroupKind && !snapshot.IsYurthub(object)
		if isOther {
			skipped = append(skipped, input.Skip{Object: object, Reason: "no rule reads other pods than yurthub's"})
		}
		return isOther
	}), skipped, err
}

func decodes(object input.Object) bool {
	_, err := snapshot.New(names.PoolLabel, []input.Object{object})
	return err == nil
}

// Note adds to a result what an earlier step could not do.
func (r *Result) Note(gaps ...input.Gap) {
	for _, gap := range gaps {
		r.Source.NotEvaluated = append(r.Source.NotEvaluated, outcome.Gap{Check: gap.What(), Needs: gap.Needs})
	}
}

// account records a unit's root, gaps and skipped items. An empty label stands for what lies outside all units.
func (r *Result) account(label deploy.Label, gaps []input.Gap, skipped []input.Skip) {
	r.Note(gaps...)
	if label.Root != "" && !slices.Contains(r.Source.Roots, label.Root) {
		r.Source.Roots = append(r.Source.Roots, label.Root)
	}
	for _, skip := range skipped {
		r.Source.Skipped = append(r.Source.Skipped, skippedOf(skip, label.Root))
	}
}

func skippedOf(skip input.Skip, root string) outcome.Skipped {
	return outcome.Skipped{
		File: skip.File, Line: skip.Line, Root: root, Reason: skip.Reason,
		APIVersion: skip.APIVersion, Kind: skip.Kind, Namespace: skip.Namespace, Name: skip.Name,
	}
}
