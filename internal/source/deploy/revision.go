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

// Revision is the units that lie under some paths, or point into them.
type Revision struct {
	// Units has the loose files first, then the other plain units.
	Units   []*Unit
	Gaps    []input.Gap
	Skipped []input.Skip

	reader *Reader
	// earlier waits for the revision before this one. It gives an empty one if there is none.
	earlier func() *Revision
	files   Files
	ignores *ignores
	survey  survey
	// looseEntries are the files of the first of Units.
	looseEntries []*entry
	// plain are the other units without a deployer object, and tops those with one that no unit deploys.
	plain, tops []*Unit
	// roots holds every plain root of the repository, whether or not it is a unit.
	roots  []*Unit
	owners map[string][]*Unit
	// used holds the real path of every file that one of Units reads.
	used map[string]bool
	knowledge
}

// Read finds and builds the units of a revision. Faults of their content are left in them.
func (r Reader) Read(ctx context.Context, files Files) (*Revision, error) {
	revision, err := r.read(ctx, files, false, noRevision)
	if err != nil {
		return nil, err
	}
	if err := r.checkDestination(revision); err != nil {
		return nil, err
	}
	revision.Units = slices.DeleteFunc(revision.Units, func(u *Unit) bool { return !r.isDestination(u) })
	scopes := r.scopesOf(revision)
	for _, u := range revision.Units {
		// A copy that lies below the top of a repository has its deployer objects' paths wrong, and is still worth an audit.
		if _, isMissing := errors.AsType[missingPath](u.fault); isMissing {
			u.cannotFollow(gap{Gap: input.Gap{
				Subject: "what " + u.Declaration.Describe() + " deploys",
				Reason:  "since " + u.fault.Error(),
				Needs:   "that path",
			}})
			u.Err = nil
		}
		// A baseline's object that is missing there may not be gone.
		if len(u.gaps) > 0 && u.Root != "" {
			revision.Skipped = append(revision.Skipped, input.Skip{Object: input.Object{File: u.Root}, Reason: "not all of it could be followed"})
		}
		u.Objects = u.place(scopes)
		for _, g := range slices.Concat(u.gaps, u.unsetGaps(u.Objects)) {
			revision.Gaps = append(revision.Gaps, g.Gap)
		}
	}
	revision.Skipped = append(revision.Skipped, revision.skipped()...)
	for _, file := range revision.unused() {
		if revision.matters(file) {
			revision.Gaps = append(revision.Gaps, input.Gap{Subject: "the file " + files.Name(file.path), Reason: noBuildUses, Needs: needsUse})
		}
	}
	return revision, ctx.Err()
}

func noRevision() *Revision { return &Revision{} }

func (r *Reader) read(ctx context.Context, files Files, ignoresNamed bool, earlier func() *Revision) (*Revision, error) {
	revision := &Revision{reader: r, earlier: earlier, files: files, ignores: newIgnores(files.Tree), knowledge: newKnowledge()}
	walkOutside, err := revision.walk(ctx, ignoresNamed)
	if err != nil {
		return nil, err
	}
	// An export is judged as it is, without a search of whatever repository it lies in.
	hasFolder := slices.ContainsFunc(files.Paths, func(path build.Path) bool { return files.IsFolder(path.Abs) })
	if !r.PlainOnly && files.Top != "" && (hasFolder || files.OnlyVersioned || revision.namesDeployer()) {
		if err := walkOutside(); err != nil {
			return nil, err
		}
	}
	if err := cmp.Or(revision.settle(ctx), revision.ignores.fault); err != nil {
		return nil, err
	}
	return revision, revision.checkNamedFiles()
}

func (r *Revision) namesDeployer() bool {
	return slices.ContainsFunc(r.survey.files, func(file *entry) bool {
		return file.path != "" && slices.ContainsFunc(r.scan(file).Objects, isDeclaration)
	})
}

// checkNamedFiles refuses a file that was named as manifests and is none: an empty side of a change would hide deletions.
func (r *Revision) checkNamedFiles() error {
	for _, file := range r.survey.files {
		if !file.isNamed || r.used[file.real] {
			continue
		}
		if found := r.scan(file); len(found.Objects)+len(found.Listed) == 0 && len(found.Flaws) > 0 && found.Flaws[0].IsForeign() {
			return found.Flaws[0].Error
		}
	}
	return nil
}

func (r *Revision) scan(file *entry) *build.Output {
	return r.reader.Builder.File(r.files.Tree, file.path)
}

// Whole returns the contents of all units together.
func (r *Revision) Whole() (whole input.Contents, err error) {
	for _, u := range r.Units {
		whole.Add(u.Contents)
		err = errors.Join(err, u.Err)
	}
	return whole, err
}

// Under returns what one of the user's paths holds, by its number.
func (r *Revision) Under(number int) (found input.Contents) {
	path := r.files.Paths[number].Abs
	for _, file := range r.survey.files {
		if file.path == path || build.Within(path, file.path) {
			found.Add(r.scan(file).Contents)
		}
	}
	for _, u := range r.Units {
		if build.Within(path, u.folder) {
			found.Add(u.Contents)
		}
	}
	return found
}

// HasPlainChart reports whether Files.Values were of any use.
func (r *Revision) HasPlainChart() bool {
	return slices.ContainsFunc(r.plain, func(u *Unit) bool { return r.survey.folderAt(u.folder).isChart })
}

func (r *Reader) scopesOf(revisions ...*Revision) input.Scopes {
	var objects []input.Object
	for _, revision := range revisions {
		whole, _ := revision.Whole() // The faults are the units'.
		objects = append(objects, whole.Objects...)
	}
	return r.Scopes.With(objects, false)
}

// place puts a unit's objects where its deployer would.
func (u *Unit) place(scopes input.Scopes) []input.Object {
	scopes.Namespace = cmp.Or(u.namespace, scopes.Namespace)
	placed := slices.Clone(u.Objects)
	for i, object := range placed {
		if u.revision.reader.Kinds.Has(object.ID().GroupKind) {
			placed[i] = scopes.Place(object)
		}
	}
	return placed
}

// buildAll builds units side by side. The sandbox limits how many run at once.
func buildAll(ctx context.Context, units []*Unit) {
	var group sync.WaitGroup
	slots := make(chan struct{}, 8)
	for _, u := range units {
		slots <- struct{}{}
		group.Go(func() {
			u.build(ctx)
			<-slots
		})
	}
	group.Wait()
}
