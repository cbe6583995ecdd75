package deploy

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yurtgate/yurtgate/internal/source/build"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// add appends a rollout to the change. Each part of it that could not be followed becomes a gap if the change
// bears on that part, and is listed as skipped if not.
func (c *comparison) add(r *Rollout) {
	b, a := r.before, r.after
	stays := b != nil && (a == nil || !isAnotherCluster(b.destination, a.destination))
	isHere := a != nil && c.isDestination(a) || stays && c.isDestination(b)
	if !isHere {
		u := cmp.Or(a, b)
		c.Skipped = append(c.Skipped, input.Skip{Object: u.Declaration, Reason: "it goes to " + u.destination})
		return
	}
	all := r.Requests
	r.Requests = nil
	for _, request := range all {
		manifest := request.Manifest()
		kind := manifest.ID().GroupKind
		switch {
		case request.Verb == Nothing:
		case c.Watched.Has(kind) && !c.Kinds.Has(kind):
			r.Watched = append(r.Watched, request)
		case c.Kinds.Has(kind), request.deletes() && !isDeployer(manifest):
			r.Requests = append(r.Requests, request)
		}
	}
	c.Rollouts = append(c.Rollouts, r)

	var named []input.Gap
	for _, u := range []*Unit{a, b} {
		for _, g := range c.gapsOf(r, u) {
			isTwin := func(other input.Gap) bool { return other.Reason == g.Reason && other.Needs == g.Needs }
			switch bears := c.bearsOn(g, r, u); {
			case bears && (u == a || !slices.ContainsFunc(named, isTwin)):
				named = append(named, g.Gap)
			case !bears && u == a:
				c.skip(r, g.What())
			}
		}
	}
	c.Gaps = append(c.Gaps, named...)
	if r.IsChanged && b != nil && a != nil && len(r.Requests) > 0 {
		// The earlier revision's files will be gone by the time that there is a finding.
		r.ofEdits = r.blameEdits()
	}
	if r.IsChanged && b != nil {
		c.noteEarlier(r)
	}
}

func (c *comparison) skip(r *Rollout, reason string) {
	place := input.Object{File: cmp.Or(r.after.Declaration.File, r.Root), Line: r.after.Declaration.Line}
	c.Skipped = append(c.Skipped, input.Skip{Object: place, Reason: "the change does not bear on " + reason})
}

func (c *comparison) gapsOf(r *Rollout, u *Unit) []gap {
	if u == nil {
		return nil
	}
	gaps := slices.Clone(u.gaps)
	if u == r.after && u.Err != nil && !r.IsChanged {
		broken := gap{Gap: input.Gap{Subject: firstLine(u.Err), Needs: "a repair, or the values that it is deployed with"}}
		broken.isBlind = !c.PlainOnly && u.folder != "" && u.revision.mayDeploy(u)
		if broken.isBlind {
			broken.Subject = "the units that a broken one may declare: " + broken.Subject
		}
		gaps = append(gaps, broken)
	}
	other := cmp.Or(map[*Unit]*Unit{r.before: r.after, r.after: r.before}[u], &Unit{})
	for _, object := range c.Kinds.Only(u.Objects) {
		for _, g := range u.unsetGaps([]input.Object{object}) {
			switch {
			case slices.ContainsFunc(other.Objects, object.Equal):
				g.on = []string{}
			case u == r.before && !IsUnnamed(object):
				continue
			}
			gaps = append(gaps, g)
		}
	}
	return gaps
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}

func (c *comparison) bearsOn(g gap, r *Rollout, u *Unit) bool {
	switch {
	case g.isBlind && c.unreadChange():
		return true
	case g.isStanding:
		other := map[*Unit]*Unit{r.before: r.after, r.after: r.before}[u]
		return other != nil && !slices.ContainsFunc(other.gaps, func(twin gap) bool { return twin.Reason == g.Reason })
	case g.on != nil:
		return r.IsChanged && c.isRedeclared(r.before, r.after) || c.differs(u, g.on)
	}
	return r.IsChanged
}

// hasUnreadChange reports whether a file has changed that no judged unit reads. It may belong to a unit that could not be found.
func (c *comparison) hasUnreadChange() bool {
	return slices.ContainsFunc([]*Revision{c.after, c.before}, func(r *Revision) bool {
		read := map[string]bool{}
		for _, u := range r.Units[1:] {
			for _, path := range u.Sources {
				read[path] = read[path] || u.Err == nil
			}
		}
		for _, file := range r.looseEntries {
			read[file.path] = len(r.scan(file).Objects) > 0
		}
		files, err := r.files.List(r.files.Top)
		return err != nil || slices.ContainsFunc(files, func(file build.Entry) bool {
			// A CI system's folder, a Makefile or a LICENSE is no deployer's.
			folder := filepath.Dir(strings.TrimPrefix(file.Path, r.files.Top))
			isTools := strings.Contains(folder, string(filepath.Separator)+".") || filepath.Ext(file.Path) == ""
			return !read[file.Path] && !isTools && !r.isLeftOut(file.Path) && c.differs(r.Units[0], []string{file.Path})
		})
	})
}

// noteEarlier names what the earlier revision of a changed unit does not tell of what was deployed.
func (c *comparison) noteEarlier(r *Rollout) {
	b, a := r.before, r.after
	for _, path := range b.Inputs {
		// The deletions in there would go unseen.
		if reason := c.before.files.WhyWithheld(path); reason != "" {
			r.Err = errors.New(reason)
			return
		}
	}
	if fault := c.faultOf(b); fault != nil {
		c.Gaps = append(c.Gaps, input.Gap{
			Subject: "the comparison with a broken part of the earlier revision: " + firstLine(fault),
			Needs:   "a look at what else the change removes",
		})
	}
	if a == nil {
		return
	}
	if len(b.pins) > 0 && slices.ContainsFunc(a.pins, func(pin string) bool { return !slices.Contains(b.pins, pin) }) {
		c.Gaps = append(c.Gaps, input.Gap{
			Subject: "the other revision that " + a.Declaration.Describe() + " now tracks",
			Needs:   "both of its revisions checked out, as --before and --after",
		})
	}
	if b.pause != "" && a.pause == "" && len(c.strays(b, nil)) == 0 {
		c.Gaps = append(c.Gaps, input.Gap{
			Subject: "what changed while " + a.Declaration.Describe() + " was suspended",
			Needs:   "a run with the last revision that it deployed as --base",
		})
	}
	isBorrowed := func(path string) bool {
		return build.Holds(c.before.files.Lent, path) && slices.Contains(build.Split(strings.TrimPrefix(path, c.before.files.Top)), "charts")
	}
	if b.Dependencies == a.Dependencies || r.Err != nil || !slices.ContainsFunc(b.Sources, isBorrowed) {
		return
	}
	const wayOut = "both revisions checked out with their own dependencies, as --before and --after"
	if len(c.Kinds.Only(slices.Concat(b.Objects, a.Objects))) > 0 {
		r.Err = fmt.Errorf("the dependencies of %s have changed, and Git keeps only one revision of them: this needs %s", r.Label, wayOut)
	} else {
		c.Gaps = append(c.Gaps, input.Gap{Subject: "the changed dependencies of " + r.String(), Needs: wayOut})
	}
}
