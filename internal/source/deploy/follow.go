package deploy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/yurtgate/yurtgate/internal/source/build"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// The limits on following. docs/reference/security.md states them.
const (
	maxUnits  = 10_000
	maxDepth  = 12
	maxRounds = 8
)

// scope says how far the user's paths bear on a unit.
type scope int

const (
	outside scope = iota
	// alone is for a unit that reads some files under the paths among others. What it deploys is taken on its own merits.
	alone
	// whole is for one that lies under the paths or points into them, and so for all that it deploys.
	whole
)

// settle follows the deployer objects. One unit may deploy what another is built with, such as
// a ConfigMap of variables, so it goes round until it learns nothing new. No build is done twice.
func (r *Revision) settle(ctx context.Context) error {
	for _, f := range r.candidates() {
		r.roots = append(r.roots, r.plainRoot(f))
	}
	if !r.reader.PlainOnly {
		buildAll(ctx, slices.DeleteFunc(slices.Clone(r.roots), func(u *Unit) bool { return !r.mayDeploy(u) }))
	}
	for round := 0; ; round++ {
		seeds, before := r.learn(ctx)
		if err := r.follow(ctx, seeds); err != nil {
			return err
		}
		r.choose(ctx)
		if _, after := r.learn(ctx); after == before || ctx.Err() != nil {
			return ctx.Err()
		}
		if round == maxRounds {
			return fmt.Errorf("the deployer objects still change each other's variables and sources after %d rounds", maxRounds)
		}
	}
}

// choose sets Units: those of the deployer objects that the user asked about, and a plain one for all that they leave.
func (r *Revision) choose(ctx context.Context) {
	declared := slices.DeleteFunc(r.all(), func(u *Unit) bool { return u.scope == outside })
	r.used = map[string]bool{}
	r.markUsed(declared)
	r.plain = slices.DeleteFunc(slices.Clone(r.roots), func(u *Unit) bool { return u.scope == outside || r.used[u.origin] })
	buildAll(ctx, r.plain)
	r.markUsed(r.plain)
	r.looseEntries = r.looseFiles(declared)
	loose := r.looseUnit(r.looseEntries)
	loose.build(ctx)
	r.Units = slices.Concat([]*Unit{loose}, r.plain, declared)
}

func (r *Revision) markUsed(units []*Unit) {
	for _, u := range units {
		for _, path := range u.Sources {
			r.used[path] = r.used[path] || !slices.Contains(u.Silent, path)
		}
	}
}

// seed is a deployer object that stands in a plain file, or that a plain root builds.
type seed struct {
	object input.Object
	// origin is that file, or the root's definition.
	origin string
}

// follow turns the seeds into top units. It drops a seed that another unit deploys, since only there does it get
// that unit's patches and variables.
func (r *Revision) follow(ctx context.Context, seeds []seed) error {
	var waiting []*Unit
	for _, s := range seeds {
		if u := r.declare(ctx, s.object, nil, s.origin); u != nil {
			waiting = append(waiting, u)
		}
	}
	r.tops = nil
	readers := map[string][]*Unit{}
	count := 0
	for len(waiting) > 0 && ctx.Err() == nil {
		wave := firstOf(waiting)
		if err := r.grow(ctx, wave, &count); err != nil {
			return err
		}
		for _, top := range wave {
			for _, u := range top.family() {
				for _, path := range u.Sources {
					readers[path] = append(readers[path], top)
				}
			}
		}
		r.tops = append(r.tops, wave...)
		waiting = slices.DeleteFunc(waiting, func(u *Unit) bool { return slices.Contains(wave, u) || len(readers[u.origin]) > 0 })
	}
	for _, top := range slices.Clone(r.tops) {
		if slices.ContainsFunc(readers[top.origin], func(reader *Unit) bool { return reader != top && slices.Contains(r.tops, reader) }) {
			r.tops = slices.DeleteFunc(r.tops, func(u *Unit) bool { return u == top })
		}
	}
	return nil
}

// firstOf returns the units that are least likely to be deployed by another. That only saves builds.
func firstOf(units []*Unit) []*Unit {
	folders := map[string]int{}
	for _, u := range units {
		folders[u.folder]++
	}
	isOwn := func(u *Unit) bool { return build.Within(u.folder, u.origin) }
	isAnothers := func(u *Unit) bool {
		holders := 0
		for path := u.origin; path != filepath.Dir(path); path = filepath.Dir(path) {
			holders += folders[filepath.Dir(path)]
		}
		return holders > 1 || holders == 1 && !isOwn(u)
	}
	for _, unfit := range []func(*Unit) bool{isAnothers, func(u *Unit) bool { return !isOwn(u) }} {
		if first := slices.DeleteFunc(slices.Clone(units), unfit); len(first) > 0 {
			return first
		}
	}
	return units[:1:1]
}

// grow builds some units, then those that they declare, and so on.
func (r *Revision) grow(ctx context.Context, level []*Unit, count *int) error {
	for depth := 1; len(level) > 0 && ctx.Err() == nil; depth++ {
		*count += len(level)
		if depth > maxDepth || *count > maxUnits {
			return level[0].Declaration.Fault(fmt.Errorf("past the limit of %d units, nested at most %d deep", maxUnits, maxDepth))
		}
		buildAll(ctx, slices.DeleteFunc(slices.Clone(level), func(u *Unit) bool { return !r.isNeeded(u) }))
		for _, u := range level {
			if u.scope == outside && (slices.ContainsFunc(u.Sources, r.isInside) && r.encloses(u) || slices.ContainsFunc(u.reads, r.isInside)) {
				u.scope = alone
			}
			r.remember(u)
		}
		var next []*Unit
		for _, u := range level {
			r.adoptChildren(ctx, u)
			next = append(next, u.children...)
		}
		level = next
	}
	return nil
}

func (r *Revision) adoptChildren(ctx context.Context, u *Unit) {
	for _, object := range u.Objects {
		if !isDeployer(object) {
			continue
		}
		object = u.inNamespace(object)
		ancestor := u
		for ancestor != nil && (ancestor.Declaration.ID() != object.ID() || !ancestor.isHostedWith(u)) {
			ancestor = ancestor.parent
		}
		if ancestor != nil {
			ancestor.deploysItsOwnTop = true
		} else if child := r.declare(ctx, object, u, u.origin); child != nil {
			u.children = append(u.children, child)
		}
	}
}

// isHostedWith reports whether this unit's deployer object is in the cluster that another unit deploys to.
func (u *Unit) isHostedWith(other *Unit) bool {
	host := inCluster
	if u.parent != nil {
		host = cmp.Or(u.parent.destination, host)
	}
	return host == cmp.Or(other.destination, inCluster)
}

// isDeclaration reports whether an object is the manifest of a deployer object, and not a copy exported from a cluster.
func isDeclaration(object input.Object) bool {
	return isDeployer(object) && !object.IsStored()
}

// declare is nil for a unit that --exclude leaves out.
func (r *Revision) declare(ctx context.Context, object input.Object, parent *Unit, origin string) *Unit {
	u := &Unit{Label: Label{Owner: object.ID().String()}, Declaration: object, revision: r, parent: parent, origin: origin}
	u.conduct = plain{}
	d := &declarer{Unit: u, ctx: ctx}
	if build.Within(r.files.Top, origin) {
		u.fault = deployers[object.ID().GroupKind](d)
	} else {
		u.cannotFollow(d.gap("which does not lie in the repository", "a run on the folder of its own repository"))
	}
	_, isMissing := errors.AsType[missingPath](u.fault)
	if u.fault != nil && len(object.Unset) > 0 {
		u.specs, u.fault = nil, nil
		u.cannotFollow(gap{Gap: input.Gap{Subject: dependsOnUnset(object), Needs: "their values"}, isBlind: isMissing})
	}
	if parent != nil && parent.destination != "" && cmp.Or(u.destination, inCluster) == inCluster {
		u.destination = parent.destination
	}
	if parent != nil {
		u.names = append(u.names, parent.madeFrom[object.Name]...)
	}
	if u.folder != "" {
		u.Root = r.files.Name(u.folder)
	}
	file := r.files.PathNamed(object.File)
	if origin == "" || u.isPointedOut() {
		u.scope = whole
	}
	if u.folder != "" && r.exclusion(u.folder, true) != "" || file != "" && r.exclusion(file, false) != "" {
		return nil
	}
	return u
}

// isPointedOut reports whether the user's paths hold a unit's deployer object, an ancestor's, or something that it names.
func (u *Unit) isPointedOut() bool {
	r := u.revision
	return u.parent != nil && u.parent.scope == whole ||
		r.isInside(r.files.PathNamed(u.Declaration.File)) || slices.ContainsFunc(u.names, r.isInside)
}

func (r *Revision) isInside(path string) bool {
	return r.files.PathOf(path) >= 0
}

// encloses reports whether one of the user's paths lies in a folder that a unit points at.
func (r *Revision) encloses(u *Unit) bool {
	return slices.ContainsFunc(r.files.Paths, func(path build.Path) bool {
		return slices.ContainsFunc(u.names, func(folder string) bool { return build.Within(folder, path.Abs) })
	})
}

// isNeeded reports whether a unit can bear on the user's paths. A check of one cluster need not build the others.
func (r *Revision) isNeeded(u *Unit) bool {
	return u.scope == whole || len(u.specs) == 0 || r.encloses(u) || r.mayProvide(u) || r.mayDeploy(u)
}

var (
	deployerAPI = regexp.MustCompile(`(fluxcd(\.controlplane)?|argoproj)\.io\\?/(v\d|secret-type)`)
	configMap   = regexp.MustCompile(`\bConfigMap\b`)
)

// mayDeploy reports whether one of a unit's files names the API of a deployer.
func (r *Revision) mayDeploy(u *Unit) bool {
	return slices.ContainsFunc(u.specs, func(spec build.Spec) bool {
		return slices.ContainsFunc(r.files.Reach(spec), func(path string) bool { return r.mentions(path, deployerAPI) })
	})
}

func (r *Revision) mentions(path string, pattern *regexp.Regexp) bool {
	key := mention{path, pattern}
	if _, isKnown := r.mentioned[key]; !isKnown && (isManifest(path) || filepath.Ext(path) == ".tpl") {
		raw, _ := r.files.ReadFile(path) // What cannot be read is not followed.
		text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
		r.mentioned[key] = pattern.Match(text)
	}
	return r.mentioned[key]
}

type mention struct {
	path    string
	pattern *regexp.Regexp
}
