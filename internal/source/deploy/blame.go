package deploy

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/yurtgate/yurtgate/internal/source/build"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

var (
	quoted     = regexp.MustCompile(`"([^"]+)"`)
	objectName = regexp.MustCompile(`[a-z0-9]+(?:[-.][a-z0-9]+)*`)
	idleLine   = regexp.MustCompile(`(?m)^[ \t]*(#.*|\r)?(\n|\z)`)
)

// Place is a line of a file.
type Place struct {
	File string
	Line int
}

// Blamer finds the line to edit for a message about a built object. It moves a finding, and never makes or drops one.
type Blamer struct {
	// texts holds the unit's files by their names, from the later revision if that has them.
	texts map[string]string
	// suspects are the files that may have put a value into an object of another file. A later one overrides an earlier one.
	suspects []string
	edits    []edit
	// edited holds the files that differ by more than comments, by their names in both revisions.
	edited sets.Set[string]
	clues  map[string]Place
}

// edit is the part of a file that differs between two revisions.
type edit struct {
	start Place
	// added maps each name in the new lines to its first line. removed holds the names in the old lines, and all every name in the
	// file.
	added        map[string]int
	removed, all sets.Set[string]
}

// makers returns the files that shaped a unit's objects. A plain file of manifests is shaped by nothing but itself.
func (u *Unit) makers() (paths []string) {
	if u == nil || u.isPlain() && u.folder == "" {
		return nil
	}
	paths = slices.Clone(u.Sources)
	for _, object := range append(slices.Clone(u.basis), u.Declaration) {
		if path := u.revision.files.PathNamed(object.File); object.File != "" && path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// Blamer returns a Blamer that looks for a message's cause in the unit's patches, kustomizations, values and deployer objects.
func (u *Unit) Blamer() *Blamer {
	b := &Blamer{texts: map[string]string{}, clues: map[string]Place{}}
	if u == nil {
		return b
	}
	origins := sets.New[string]()
	for _, object := range u.Objects {
		origins.Insert(object.File)
	}
	for _, path := range u.makers() {
		name := u.revision.files.Name(path)
		b.texts[name] = u.revision.files.Text(path)
		if !origins.Has(name) {
			b.suspects = append(b.suspects, name)
		}
	}
	return b
}

// Blamer returns the Blamer for one of the rollout's objects. For an edited object it points at the lines that changed.
// For a new one it points at the object's own manifest, and not at the kustomization that now lists it.
func (r *Rollout) Blamer(isNew bool) *Blamer {
	if isNew || r.ofEdits == nil {
		return r.after.Blamer()
	}
	return r.ofEdits
}

func (r *Rollout) blameEdits() *Blamer {
	b := r.after.Blamer()
	if len(b.texts) == 0 {
		return b
	}
	then := r.before.revision.files.Tree
	now := r.after.revision.files.Tree
	wasRead := sets.New(slices.Concat(r.before.Sources, r.before.makers())...)
	isRead := sets.New(r.after.makers()...)
	b.edited = sets.New[string]()
	for path := range wasRead {
		// A file that is no longer listed may be there still.
		if later := then.Counterpart(path, now); !isRead.Has(later) {
			b.texts[then.Name(path)] = then.Text(path)
			if withoutComments(then.Text(path)) != withoutComments(now.Text(later)) {
				b.edited.Insert(then.Name(path))
			}
		}
	}
	for _, path := range r.after.makers() {
		name := now.Name(path)
		earlier := now.Counterpart(path, then)
		before := ""
		if wasRead.Has(earlier) {
			before = then.Text(earlier)
		}
		if withoutComments(before) != withoutComments(b.texts[name]) {
			b.edited.Insert(name, then.Name(earlier))
			b.edits = append(b.edits, editOf(name, before, b.texts[name]))
		}
		if _, isKnown := b.texts[then.Name(earlier)]; !isKnown {
			b.texts[then.Name(earlier)] = before
		}
	}
	b.suspects = slices.DeleteFunc(b.suspects, func(name string) bool { return !b.edited.Has(name) })
	return b
}

// Blame returns the line to edit for a message about an object. That is the object's own line, with two exceptions:
// the message quotes a value that another file supplied, or the change edited other files and not the object's.
func (b *Blamer) Blame(object input.Object, message string) Place {
	origin := Place{object.File, object.Line}
	for _, match := range quoted.FindAllStringSubmatch(message, -1) {
		if place := b.find(match[1]); place.Line > 0 && build.LineWith(b.texts[origin.File], match[1]) == 0 {
			return place
		}
	}
	if b.edited.Has(origin.File) && slices.Contains(namesIn(b.texts[origin.File]), object.Name) {
		return origin
	}
	best := origin
	bestRank := 0
	for _, e := range b.edits {
		switch line, isAdded := e.added[object.Name]; {
		case isAdded && bestRank < 3:
			best = Place{e.start.File, line}
			bestRank = 3
		case e.removed.Has(object.Name) && bestRank < 3:
			best = e.start
			bestRank = 3
		case e.all.Has(object.Name) && bestRank < 2:
			best = e.start
			bestRank = 2
		case bestRank < 1 && !b.edited.Has(origin.File):
			best = e.start
			bestRank = 1
		}
	}
	return best
}

func (b *Blamer) find(clue string) Place {
	if _, known := b.clues[clue]; !known {
		b.clues[clue] = Place{}
		for _, name := range slices.Backward(b.suspects) {
			if line := build.LineWith(b.texts[name], clue); line > 0 {
				b.clues[clue] = Place{name, line}
				break
			}
		}
	}
	return b.clues[clue]
}

func editOf(file, before, after string) edit {
	old, current := strings.Split(before, "\n"), strings.Split(after, "\n")
	first := 1
	for ; len(old) > 0 && len(current) > 1 && old[0] == current[0]; first++ {
		old = old[1:]
		current = current[1:]
	}
	for len(old) > 0 && len(current) > 0 && old[len(old)-1] == current[len(current)-1] {
		old = old[:len(old)-1]
		current = current[:len(current)-1]
	}
	e := edit{
		start: Place{file, min(first, strings.Count(strings.TrimSuffix(after, "\n"), "\n")+1)},
		added: map[string]int{}, removed: sets.New(namesIn(strings.Join(old, "\n"))...), all: sets.New(namesIn(after)...),
	}
	for i, line := range slices.Backward(current) {
		for _, name := range namesIn(line) {
			e.added[name] = first + i
		}
	}
	return e
}

// namesIn returns the words that could name an object. A file's name counts without its extension too.
func namesIn(text string) []string {
	names := objectName.FindAllString(text, -1)
	for _, name := range names {
		if isManifest(name) {
			names = append(names, strings.TrimSuffix(name, filepath.Ext(name)))
		}
	}
	return names
}

func withoutComments(text string) string {
	return idleLine.ReplaceAllString(text, "")
}
