package deploy

import (
	"context"
	"errors"
	"io/fs"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/yurtgate/yurtgate/internal/source/build"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// declarer writes the recipe of one unit.
type declarer struct {
	*Unit
	ctx context.Context
}

// decode minds the case of keys, as the API server does.
func decode[T any](object input.Object, into *T) error {
	if err := json.Unmarshal(object.JSON, into); err != nil {
		return object.Fault(err)
	}
	return nil
}

func (d *declarer) gap(reason, needs string) gap {
	return gap{Gap: input.Gap{Subject: "what " + d.Declaration.Describe() + " deploys", Reason: reason, Needs: needs}}
}

const needsRender = "a run on its render, with --before and --after"

func (d *declarer) unknown() error {
	d.cannotFollow(d.gap("since this kind is not followed", needsRender))
	return nil
}

// find looks an object up in the repository, and then in the cluster.
// From the cluster it takes only ConfigMaps and Flux's sources, and none that the change removes from Git.
func (d *declarer) find(id input.ID) (input.Object, bool) {
	object, ok := d.revision.nearest(id, d.Unit)
	// The files under review choose the kind. So list the harmless kinds, since a cluster accepts several spellings of Secret.
	isHarmless := id.GroupKind == configMapKind || id.Group == fluxSourceGroup
	if cluster := d.revision.reader.Cluster; !ok && cluster != nil && isHarmless {
		object, ok = cluster.Get(d.ctx, id)
		ok = ok && !d.revision.hasDropped(id, d.Unit)
	}
	if ok {
		d.basis = append(d.basis, object)
	}
	return object, ok
}

func (r *Revision) hasDropped(id input.ID, u *Unit) bool {
	return slices.ContainsFunc(r.earlier().facts[id], func(f fact) bool {
		return !r.earlier().isForeign(siteOf(f.origin), siteOf(r.files.Counterpart(u.origin, r.earlier().files.Tree)))
	})
}

// optional is the gap of an optional object that was not found, and so is taken for absent.
func (d *declarer) optional(ref reference) {
	if id := ref.id("", d.Declaration.Namespace); !d.revision.hasDropped(id, d.Unit) {
		g := d.gap("as far as it depends on the optional "+id.String(), needsSettings)
		g.isStanding = true
		g.on = []string{}
		d.gaps = append(d.gaps, g)
	}
}

const needsSettings = "those values in a ConfigMap, in the repository or the state: a Secret is never read"

// inRepository takes a path from the top, and never above it.
func (d *declarer) inRepository(rel string) string {
	return under(d.revision.files.Top, rel)
}

func under(top, rel string) string {
	return filepath.Join(top, filepath.FromSlash(path.Clean("/"+rel)))
}

// checkFolder tells a path that is missing from one that may not be read.
func (d *declarer) checkFolder(folder string) error {
	d.reads = append(d.reads, folder)
	_, err := d.revision.files.Stat(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return missingPath(d.revision.files.Name(folder))
	}
	return err
}

var scpLike = regexp.MustCompile(`^(?:[^/@:]+@)?([^/@:]+):([^/].*|/[^/].*)$`)

// repositoryName is the same for all spellings of a URL: its host and path, without protocol, user, port or ".git".
func repositoryName(address string) string {
	address = strings.ToLower(strings.TrimSpace(address))
	if match := scpLike.FindStringSubmatch(address); match != nil {
		address = "ssh://" + match[1] + "/" + match[2]
	} else if !strings.Contains(address, "://") {
		address = "//" + address
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	// Hosts give ssh a name of its own, and Azure DevOps and Bitbucket give https a path of its own.
	host := strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(parsed.Hostname(), "www."), "altssh."), "ssh.")
	names := build.Split(strings.TrimSuffix(strings.TrimRight(parsed.Path, "/"), ".git"))
	if len(names) > 2 && (names[0] == "scm" || names[0] == "v3") {
		names = names[1:]
	}
	return host + "/" + strings.Join(slices.DeleteFunc(names, func(name string) bool { return name == "_git" }), "/")
}

func isAmong(sources []string, address string) bool {
	return address != "" && slices.ContainsFunc(sources, func(source string) bool { return repositoryName(source) == repositoryName(address) })
}

// otherSource is the gap of a unit that is built from elsewhere. If the source could be a fork of
// this repository, or nothing says what this repository is, a change here may bear on it.
func (d *declarer) otherSource(source, address, rel string) gap {
	files := d.revision.files
	g := d.gap("since it comes from "+build.WithoutCredentials(source), "a run in that source, or --source if it is this repository")
	g.on = []string{}
	isNamesake := func(own string) bool { return path.Base(repositoryName(own)) == path.Base(repositoryName(address)) }
	mayBeOurs := address != "" && (len(files.Sources) == 0 || slices.ContainsFunc(files.Sources, isNamesake))
	if folder := d.inRepository(rel); mayBeOurs && files.IsFolder(folder) {
		g.on = files.Reach(build.Spec{Folder: folder, Kustomization: &build.Kustomization{}})
		g.isBlind = true
		d.names = append(d.names, folder)
	}
	return g
}
