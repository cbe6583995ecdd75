package deploy

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/go-json-experiment/json"

	"github.com/yurtgate/yurtgate/internal/source/build"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// commonMetadata is laid over every object of a unit.
type commonMetadata struct {
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

// missingPath is the fault of a deployer object that points at nothing.
type missingPath string

func (m missingPath) Error() string { return fmt.Sprintf("its path %s does not exist", string(m)) }

func (u *Unit) isPlain() bool {
	return u.Owner == ""
}

// build follows the recipe, once.
func (u *Unit) build(ctx context.Context) {
	if u.isBuilt {
		return
	}
	u.isBuilt = true
	if u.isPlain() {
		u.buildPlain(ctx)
	} else {
		u.buildDeclared(ctx, u.revision.files.Tree)
	}
	for _, g := range u.Gaps {
		u.gaps = append(u.gaps, gap{Gap: g})
	}
	if u.Err == nil || u.folder == "" && u.isPlain() {
		return
	}
	if len(u.Gaps) > 0 || u.fault == nil && slices.ContainsFunc(u.gaps, func(g gap) bool { return g.on == nil }) {
		// What was left out may be all that it lacks.
		u.cannotFollow(gap{Gap: input.Gap{
			Subject: u.String(),
			Reason:  "which does not build as it is: " + firstLine(u.Err),
			Needs:   u.gaps[0].Needs,
		}})
		u.Contents = input.Contents{}
		u.Err = nil
		return
	}
	u.Err = fmt.Errorf("%s does not build: %w", u.Label, u.Err)
	if _, isMissing := u.fault.(missingPath); !isMissing && u.Root != "" && u.Root != "." { //nolint:errorlint // It is never wrapped.
		u.Err = fmt.Errorf("%w\nIf it deploys nothing that the rules judge, leave it out with --exclude %s", u.Err, filepath.ToSlash(u.Root))
	}
}

func (u *Unit) buildDeclared(ctx context.Context, tree *build.Tree) {
	u.Output = build.Output{Err: u.fault, Inputs: slices.Clone(u.reads), Sources: slices.Clone(u.reads)}
	if u.fault != nil {
		return
	}
	u.Objects = slices.Clone(u.made)
	for _, spec := range u.specs {
		part := u.revision.reader.Builder.Build(ctx, tree, spec)
		// Of several sources, the last that has an object wins.
		u.Objects = slices.DeleteFunc(u.Objects, func(earlier input.Object) bool {
			return slices.ContainsFunc(part.Objects, func(later input.Object) bool { return later.ID() == earlier.ID() })
		})
		u.Add(part)
	}
	for i, object := range u.Objects {
		u.Objects[i] = u.finish(object)
	}
	if i := slices.IndexFunc(u.Sources, func(path string) bool { return u.ignores != nil && u.ignores(path) }); i >= 0 && u.Err == nil {
		u.Err = fmt.Errorf("it needs %s, which Flux leaves out of its source", tree.Name(u.Sources[i]))
	}
}

// finish adds the common metadata, and the variables that the deployer object has handed down without a value.
func (u *Unit) finish(object input.Object) input.Object {
	if u.metadata != nil {
		patch, _ := json.Marshal(map[string]*commonMetadata{"metadata": u.metadata}, json.Deterministic(true)) // These are strings.
		object.JSON, _ = jsonpatch.MergePatch(object.JSON, patch)                                              // Both are JSON objects.
	}
	for _, handed := range append([]input.Object{u.Declaration}, u.basis...) {
		for _, name := range handed.Unset {
			if !slices.Contains(object.Unset, name) && bytes.Contains(object.JSON, []byte("${"+name+"}")) {
				object.Unset = append(slices.Clip(object.Unset), name)
			}
		}
	}
	return object
}

// unsetGaps names what some of a unit's objects leave for a deployer to fill in.
func (u *Unit) unsetGaps(objects []input.Object) (gaps []gap) {
	needs := "their values, from a ConfigMap in the repository or the state: a Secret is never read"
	if u.isPlain() {
		needs = "Flux's variables substituted, by a Kustomization that deploys it"
	}
	for _, object := range u.revision.reader.Kinds.Only(objects) {
		if len(object.Unset) > 0 {
			gaps = append(gaps, gap{Gap: input.Gap{Subject: dependsOnUnset(object), Needs: needs}})
		}
		if u.isPlain() && strings.Contains(object.Name, build.DefaultRelease) && !object.IsStored() {
			gaps = append(gaps, gap{Gap: input.Gap{Subject: "the stored object behind " + object.Describe(), Needs: "the chart's --release-name"}})
		}
	}
	return gaps
}

func dependsOnUnset(object input.Object) string {
	return fmt.Sprintf("what depends on ${%s} in %s", strings.Join(slices.Sorted(slices.Values(object.Unset)), "}, ${"), object.Describe())
}

// inNamespace gives one of a unit's objects the namespace that it would have, for a kind that is known to have one.
func (u *Unit) inNamespace(object input.Object) input.Object {
	if namespace := cmp.Or(u.namespace, u.revision.reader.Scopes.Namespace); object.Namespace == "" && namespace != "" {
		return object.In(namespace)
	}
	return object
}

// family returns a unit and all that it deploys, however indirectly.
func (u *Unit) family() []*Unit {
	family := []*Unit{u}
	for i := 0; i < len(family); i++ {
		family = append(family, family[i].children...)
	}
	return family
}

func (r *Revision) all() (units []*Unit) {
	for _, top := range r.tops {
		units = append(units, top.family()...)
	}
	return units
}

// Unfollowed says what is missing from the unit's objects.
func (u *Unit) Unfollowed() (gaps []input.Gap) {
	for _, g := range u.gaps {
		gaps = append(gaps, g.Gap)
	}
	return gaps
}

// Destination is the cluster that the unit goes to, where its deployer names one.
func (u *Unit) Destination() string {
	return u.destination
}
