package deploy

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/yurtgate/yurtgate/internal/source/build"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// Change is what deploying one revision over another would do.
type Change struct {
	// Rollouts has the loose files first.
	Rollouts []*Rollout
	Gaps     []input.Gap
	Skipped  []input.Skip
	// IsEmpty is true if neither revision holds an object.
	IsEmpty, HasPlainChart bool
}

// Rollout is one unit in both revisions. One that lacks it has no contents.
type Rollout struct {
	Label
	Before, After input.Contents
	// IsChanged is false if none of the unit's inputs differ. Such a unit has no fault and no requests.
	IsChanged bool
	// Err is why its later revision does not build.
	Err      error
	Requests []Request
	// Watched has the requests of the Reader's watched kinds.
	Watched []Request

	before, after *Unit
	ofEdits       *Blamer
}

// comparison holds what Compare needs while it works out a Change.
type comparison struct {
	*Reader
	Change
	ctx           context.Context
	before, after *Revision
	scopes        input.Scopes
	// paired holds the later units that go on from an earlier one, and removed the earlier ones that are deleted.
	paired, removed map[*Unit]bool
	// survivors are the earlier units that have lost their parent and live on.
	survivors    []*Unit
	unreadChange func() bool
}

// Compare reads two revisions, and works out what their deployers would send.
func (r Reader) Compare(ctx context.Context, before, after Files) (*Change, error) {
	c := &comparison{Reader: &r, ctx: ctx, paired: map[*Unit]bool{}, removed: map[*Unit]bool{}}
	if err := c.readBoth(before, after); err != nil {
		return nil, err
	}
	if err := r.checkDestination(c.before, c.after); err != nil {
		return nil, err
	}
	c.scopes = r.scopesOf(c.before, c.after)
	c.unreadChange = sync.OnceValue(c.hasUnreadChange)
	c.comparePlain()
	if err := c.compareDeclared(); err != nil {
		return nil, err
	}
	c.noteDestinations()
	c.noteAside()
	c.noteUnlisted()
	c.noteBorrowers()
	c.Skipped = append(c.after.skipped(), c.Skipped...)
	c.HasPlainChart = c.before.HasPlainChart() || c.after.HasPlainChart()
	c.IsEmpty = !slices.ContainsFunc(slices.Concat(c.before.Units, c.after.Units), func(u *Unit) bool {
		return len(u.Objects) > 0 || u.Err != nil || u.isOpaque
	})
	return &c.Change, ctx.Err()
}

// readBoth reads the revisions side by side. They share each build whose inputs are the same.
func (c *comparison) readBoth(before, after Files) error {
	// What Flux newly ignores it prunes. A path that it never deployed was named for another reason.
	ignoresNamed := before.OnlyVersioned && isIgnored(after) && !isIgnored(before)
	var beforeErr, afterErr error
	var reading sync.WaitGroup
	reading.Go(func() { c.before, beforeErr = c.read(c.ctx, before, ignoresNamed, noRevision) })
	c.after, afterErr = c.read(c.ctx, after, ignoresNamed, func() *Revision {
		reading.Wait()
		return cmp.Or(c.before, noRevision())
	})
	reading.Wait()
	return cmp.Or(beforeErr, afterErr)
}

func isIgnored(files Files) bool {
	ignores := newIgnores(files.Tree)
	return slices.ContainsFunc(files.Paths, func(path build.Path) bool {
		_, err := files.Stat(path.Abs)
		return err == nil && ignores.leavesOut(path.Abs)
	})
}

// compareDeclared follows each earlier unit down from its top, since a unit's fate is that of its deployer object.
func (c *comparison) compareDeclared() error {
	partners := map[*Unit]*Unit{}
	for _, fits := range c.likenesses() {
		for _, top := range c.before.tops {
			if partners[top] == nil {
				partners[top] = c.partnerOf(top, fits)
			}
		}
	}
	for _, top := range c.before.tops {
		if partners[top] != nil {
			c.update(top, partners[top])
			c.noteMove(top, partners[top])
		} else {
			c.loseTop(top)
		}
	}
	for i := 0; i < len(c.survivors); i++ {
		if err := c.survive(c.survivors[i]); err != nil {
			return err
		}
	}
	c.emptyNamespaces()
	for _, u := range c.after.all() {
		if !c.paired[u] && u.scope != outside {
			c.add(c.rollout(nil, u))
		}
	}
	return nil
}

// likenesses returns the tests for whether a later unit is the same as an earlier one, the surest first.
// Kind and name are not enough, since every cluster in a repository may have a unit of that name.
func (c *comparison) likenesses() []func(b, a *Unit) bool {
	return []func(b, a *Unit) bool{
		func(b, a *Unit) bool { return c.later(b.origin) == a.origin && b.destination == a.destination },
		func(b, a *Unit) bool { return siteOf(c.later(b.origin)) == siteOf(a.origin) },
		func(b, a *Unit) bool {
			hasLeft := c.before.isInside(b.origin) && !c.after.isInside(a.origin) && a.parent == nil
			return !hasLeft &&
				!c.after.isForeign(siteOf(a.origin), siteOf(c.later(b.origin))) &&
				!c.before.isForeign(siteOf(c.earlier(a.origin)), siteOf(b.origin))
		},
	}
}

func (c *comparison) partnerOf(b *Unit, fits func(b, a *Unit) bool) *Unit {
	for _, a := range c.after.byOwner()[b.Owner] {
		if !c.paired[a] && a.Declaration.ID() == b.Declaration.ID() && fits(b, a) {
			c.paired[a] = true
			return a
		}
	}
	return nil
}

// noteMove adds a gap for a deployer object that has moved to an unrelated folder.
// Nothing in the repository deploys either folder, so the new one may be an archive that nobody applies.
func (c *comparison) noteMove(b, a *Unit) {
	from, to := siteOf(c.later(b.origin)), siteOf(a.origin)
	matters := slices.ContainsFunc(b.family(), func(u *Unit) bool { return u.scope != outside && len(c.Kinds.Only(u.Objects)) > 0 })
	if matters && a.parent == nil && !build.Within(from, to) && !build.Within(to, from) {
		c.Gaps = append(c.Gaps, input.Gap{
			Subject: "whether " + a.Declaration.Describe() + " is still deployed", Reason: "now that it has left " + c.after.files.Name(from),
			Needs: "what deploys those folders in the repository, or a check of the old one alone",
		})
	}
}

// loseTop handles a top unit whose deployer object is no longer in the plain files.
func (c *comparison) loseTop(top *Unit) {
	if err := c.after.faultAt(c.ctx, c.later(top.origin)); err != nil {
		if slices.ContainsFunc(top.family(), func(u *Unit) bool { return u.scope != outside }) {
			c.Rollouts = append(c.Rollouts, &Rollout{Label: top.Label, IsChanged: true, Err: err})
		}
		return
	}
	action := plain{}.prune(c.subjectOf(top, &top.Declaration, nil))
	if action.Verb != Delete {
		c.survivors = append(c.survivors, top)
		return
	}
	if top.deploysItsOwnTop && !c.after.files.IsFolder(c.later(top.folder)) {
		// It would have to prune itself, and stops at the missing path.
		action.When = "once " + top.Owner + ", whose own path is gone, is deleted by hand"
	}
	c.remove(top, Request{Action: action, Before: &top.Declaration})
}

// faultAt returns the error of the plain root or file that held some deployer objects, if it can no longer be read.
// Without this check, those objects would seem to have been deleted.
func (r *Revision) faultAt(ctx context.Context, origin string) error {
	for _, root := range r.roots {
		if root.origin == origin || root.Err != nil && slices.Contains(root.Sources, origin) {
			root.build(ctx)
			return root.Err
		}
	}
	if !r.files.IsFile(origin) || r.files.KustomizationIn(siteOf(origin)) == origin {
		return nil
	}
	return faultOfDeployers(r.reader.Builder.File(r.files.Tree, origin).Contents)
}

// update compares a unit that is in both revisions, and then its children.
func (c *comparison) update(b, a *Unit) {
	c.paired[a] = true
	isAsked := b.scope != outside || a.scope != outside
	if !isAsked && len(b.children) == 0 {
		return
	}
	a.build(c.ctx)
	b.build(c.ctx)
	rollout := c.rollout(b, a)
	for _, child := range b.children {
		request, isSent := rollout.requestFor(child.Declaration.ID())
		i := slices.IndexFunc(a.children, func(u *Unit) bool { return u.Declaration.ID() == child.Declaration.ID() })
		switch {
		case isSent && request.deletes():
			c.remove(child, request)
		case i >= 0 && (!isSent || request.Verb == Apply || request.Verb == Replace):
			c.update(child, a.children[i])
		case i >= 0:
			// The edit of its deployer object never arrives.
			for _, unsent := range a.children[i].family() {
				c.paired[unsent] = true
			}
			fallthrough
		default:
			c.survivors = append(c.survivors, child)
		}
	}
	if isAsked {
		c.add(rollout)
	}
}

// remove handles a unit whose deployer object a request deletes.
func (c *comparison) remove(b *Unit, by Request) {
	if c.removed[b] {
		return
	}
	c.removed[b] = true
	rollout := c.teardown(b, by)
	for _, child := range b.children {
		if request, _ := rollout.requestFor(child.Declaration.ID()); request.deletes() {
			c.remove(child, request)
		} else {
			c.survivors = append(c.survivors, child)
		}
	}
	if b.scope != outside {
		c.add(rollout)
	}
}

// survive handles a deployer object that has left its parent but stays in the cluster, and so goes on deploying its path.
// Another parent may have adopted it.
func (c *comparison) survive(b *Unit) error {
	for _, fits := range c.likenesses() {
		if a := c.partnerOf(b, fits); a != nil {
			c.update(b, a)
			return nil
		}
	}
	a := c.after.declare(c.ctx, b.Declaration, nil, c.later(b.origin))
	if a == nil {
		return nil
	}
	if _, isMissing := errors.AsType[missingPath](a.fault); isMissing {
		// Its deployer stops there, and prunes nothing.
		c.survivors = append(c.survivors, b.children...)
		return nil
	}
	a.scope, a.destination = b.scope, b.destination
	if err := c.after.grow(c.ctx, []*Unit{a}, new(0)); err != nil {
		return err
	}
	c.update(b, a)
	for _, u := range a.family() {
		if !c.paired[u] && u.scope != outside {
			c.add(c.rollout(nil, u))
		}
	}
	return nil
}

// emptyNamespaces deletes the deployer objects that lie in a deleted Namespace.
func (c *comparison) emptyNamespaces() {
	for i := 0; i < len(c.Rollouts); i++ {
		from := c.Rollouts[i].before
		for _, request := range c.Rollouts[i].Requests {
			if !request.deletes() || request.Manifest().ID().GroupKind != input.NamespaceKind {
				continue
			}
			for _, u := range c.before.all() {
				origin := cmp.Or(from.origin, c.before.files.PathNamed(request.Manifest().File))
				isThere := u.isHostedWith(from) && !c.before.isForeign(siteOf(u.origin), siteOf(origin))
				if isThere && u.Declaration.Namespace == request.Manifest().Name {
					deletion := Action{Verb: Delete, Why: u.Owner + " is deleted with its namespace", When: request.When}
					c.remove(u, Request{Action: deletion, Before: request.Before})
				}
			}
		}
	}
}

func (r *Revision) byOwner() map[string][]*Unit {
	if r.owners == nil {
		r.owners = map[string][]*Unit{}
		for _, u := range r.all() {
			r.owners[u.Owner] = append(r.owners[u.Owner], u)
		}
	}
	return r.owners
}
