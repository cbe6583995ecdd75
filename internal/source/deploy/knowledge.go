package deploy

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/yurtgate/yurtgate/internal/source/build"
	"github.com/yurtgate/yurtgate/internal/source/deploy/appset"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

var (
	configMapKind = schema.GroupKind{Kind: "ConfigMap"}
	secretKind    = schema.GroupKind{Kind: "Secret"}
	generatorKind = schema.GroupKind{Group: "source.extensions.fluxcd.io", Kind: "ArtifactGenerator"}
	// referredKinds are those that deployer objects refer to.
	referredKinds = input.Kinds{configMapKind, secretKind, generatorKind, {Group: fluxSourceGroup, Kind: input.Any}}
)

// knowledge is what the units of a revision say of each other.
//
// A repository may serve several clusters, and nothing names them. So each top unit has a site: the folder where it
// stands. Two sites are rivals, and so are different clusters, if both have a deployer object of one identity.
type knowledge struct {
	facts map[input.ID][]fact
	// sites holds the deployer objects of each site.
	sites map[string]map[input.ID]bool
	// wanting holds the sites where a unit has looked for an object in vain.
	wanting       map[string]bool
	knownClusters []appset.Cluster
	mentioned     map[mention]bool
	// generated and expanded hold what is too slow to work out in every round.
	generated map[string][]byte
	expanded  map[string]expansion
}

func newKnowledge() knowledge {
	return knowledge{
		wanting:   map[string]bool{},
		mentioned: map[mention]bool{},
		generated: map[string][]byte{},
		expanded:  map[string]expansion{},
	}
}

// fact is an object that a deployer object may refer to.
type fact struct {
	input.Object
	origin string
}

func siteOf(origin string) string {
	return filepath.Dir(origin)
}

// learn sums up the last round. It returns the seeds for the next, and a digest of all that the next would go by.
func (r *Revision) learn(ctx context.Context) (seeds []seed, digest string) {
	if r.reader.PlainOnly {
		return nil, ""
	}
	r.facts = map[input.ID][]fact{}
	r.sites = map[string]map[input.ID]bool{}
	deployed, included := map[string]bool{}, map[string]bool{}
	for _, u := range r.all() {
		r.remember(u)
		for _, path := range u.Sources {
			deployed[path] = true
		}
	}
	take := func(u *Unit, objects []input.Object, origin string) {
		for _, object := range objects {
			if isDeclaration(object) {
				seeds = append(seeds, seed{u.inNamespace(object), origin})
			} else if !deployed[origin] {
				r.note(u, object, origin)
			}
		}
	}
	for _, root := range r.roots {
		take(root, root.Objects, root.origin)
		for _, path := range root.Sources {
			// Another cluster's overlay may build on a file that this one deploys as it is.
			included[path] = included[path] || root.scope != outside || !r.isInside(path)
		}
	}
	loose := r.looseUnit(nil)
	for _, file := range r.survey.files {
		if file.owner != nil || included[file.real] {
			continue
		}
		if file.isInside || r.mentions(file.path, deployerAPI) || len(r.wanting) > 0 && r.mentions(file.path, configMap) {
			take(loose, r.scan(file).Objects, file.real)
		}
	}
	if len(seeds) == 0 {
		return nil, ""
	}
	r.knownClusters = r.clusters(ctx)

	lines := slices.Collect(maps.Keys(r.wanting))
	for _, s := range seeds {
		lines = append(lines, fmt.Sprintf("%s %x", s.origin, sha256.Sum256(s.object.JSON)))
	}
	for _, facts := range r.facts {
		for _, f := range facts {
			lines = append(lines, fmt.Sprintf("%s %x", f.origin, sha256.Sum256(f.JSON)))
		}
	}
	for site, owners := range r.sites {
		lines = append(lines, fmt.Sprint(site, len(owners)))
	}
	slices.Sort(lines)
	return seeds, fmt.Sprint(lines)
}

// remember makes a unit's objects known to those that are declared after it.
func (r *Revision) remember(u *Unit) {
	site := siteOf(u.origin)
	if r.sites[site] == nil {
		r.sites[site] = map[input.ID]bool{}
	}
	r.sites[site][u.Declaration.ID()] = true
	for _, object := range u.Objects {
		r.note(u, object, u.origin)
	}
}

func (r *Revision) note(u *Unit, object input.Object, origin string) {
	if referredKinds.Has(object.ID().GroupKind) {
		object = u.inNamespace(object)
		r.facts[object.ID()] = append(r.facts[object.ID()], fact{object, origin})
	}
}

func (k *knowledge) areRivals(site, other string) bool {
	for id := range k.sites[site] {
		if site != other && k.sites[other][id] {
			return true
		}
	}
	return false
}

// isForeign reports whether a folder lies in a site that is a rival of another.
func (k *knowledge) isForeign(folder, site string) bool {
	for ; folder != filepath.Dir(folder) && (folder == site || !build.Within(folder, site)); folder = filepath.Dir(folder) {
		if folder == site || k.areRivals(site, folder) {
			return folder != site
		}
	}
	return k.areRivals(site, folder)
}

// mayProvide reports whether a unit could hold what another has looked for in vain.
func (k *knowledge) mayProvide(u *Unit) bool {
	for site := range k.wanting {
		if !k.isForeign(siteOf(u.origin), site) {
			return true
		}
	}
	return false
}

// nearest returns the object with an ID that lies closest to a unit, among those that its cluster can have.
// It finds none if two different ones are equally close.
func (r *Revision) nearest(id input.ID, u *Unit) (found input.Object, ok bool) {
	best := -1
	for _, f := range r.facts[id] {
		switch closeness := sharedNames(f.origin, u.origin); {
		case closeness < best, r.isForeign(siteOf(f.origin), siteOf(u.origin)):
		case closeness > best:
			found = f.Object
			ok = true
			best = closeness
		case !f.Equal(found):
			ok = false
		}
	}
	if !ok && (u.isPointedOut() || r.encloses(u)) {
		r.wanting[siteOf(u.origin)] = true
	}
	return found, ok
}

func sharedNames(a, b string) (count int) {
	first, second := build.Split(a), build.Split(b)
	for count < min(len(first), len(second)) && first[count] == second[count] {
		count++
	}
	return count
}

// ofKind returns the identities of a kind that the repository has, sorted.
func (k *knowledge) ofKind(kind schema.GroupKind) []input.ID {
	ids := slices.DeleteFunc(slices.Collect(maps.Keys(k.facts)), func(id input.ID) bool { return id.GroupKind != kind })
	slices.SortFunc(ids, func(a, b input.ID) int { return strings.Compare(a.String(), b.String()) })
	return ids
}
