package tree

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
)

var quoted = regexp.MustCompile(`"([^"]+)"`)

// Place is a line of a file.
type Place struct {
	File string
	Line int
}

// Blamer finds the line to edit for a message about a built object. It reads each file once.
type Blamer struct {
	change Change
	texts  map[string]string
	// suspects are the files that may have put a value into an object of another file. The last has the last word.
	suspects []location
	edits    []edit
	// edited holds the files that differ by more than comments, by their names in both revisions.
	edited sets.Set[string]
	clues  map[string]Place
}

// edit is the part of a file that differs between two revisions.
type edit struct {
	start Place
	// added has the first new line of each name, removed the names of the old lines, and all those of the whole file.
	added        map[string]int
	removed, all sets.Set[string]
}

// Blamer is for one revision, in which patches, kustomizations and values files are the suspects.
func (r *Root) Blamer() *Blamer {
	b := &Blamer{change: Change{After: r}, texts: map[string]string{}, clues: map[string]Place{}}
	origins := sets.New[string]()
	for _, object := range r.Objects {
		origins.Insert(object.File)
	}
	b.suspects = slices.DeleteFunc(slices.Clone(r.sources), func(source location) bool { return !r.isBuilt || origins.Has(source.Name) })
	return b
}

// Blamer is for a change, in which only what was edited is suspect.
func (c Change) Blamer() *Blamer {
	b := c.After.Blamer()
	b.change, b.edited = c, sets.New[string]()
	if !c.After.isBuilt {
		return b
	}
	then, now := c.Before.byKey(), c.After.byKey()
	for k, source := range then {
		// A file that is no longer listed may be there still.
		if _, isRead := now[k]; !isRead && withoutComments(b.text(source)) != withoutComments(c.After.top.join(k.rel).text()) {
			b.edited.Insert(source.Name)
		}
	}
	for _, source := range c.After.sources {
		before, after := b.text(then[source.key]), b.text(source)
		if withoutComments(before) != withoutComments(after) {
			b.edited.Insert(source.Name, then[source.key].Name)
			b.edits = append(b.edits, editOf(source.Name, before, after))
		}
	}
	b.suspects = slices.DeleteFunc(b.suspects, func(source location) bool { return !b.edited.Has(source.Name) })
	return b
}

// Blame returns origin, where an object stands, unless the message quotes a value that came from
// elsewhere. In a change that leaves the object's own file as it was, the cause lies in another.
func (b *Blamer) Blame(name string, origin Place, message string) Place {
	for _, match := range quoted.FindAllStringSubmatch(message, -1) {
		if place := b.find(match[1]); place.Line > 0 && lineWith(b.textOf(origin.File), match[1]) == 0 {
			return place
		}
	}
	if b.edited.Has(origin.File) && slices.Contains(namesIn(b.textOf(origin.File)), name) {
		return origin
	}
	best, bestRank := origin, 0
	for _, e := range b.edits {
		switch line, isAdded := e.added[name]; {
		case isAdded && bestRank < 3:
			best, bestRank = Place{e.start.File, line}, 3
		case e.removed.Has(name) && bestRank < 3:
			best, bestRank = e.start, 3
		case e.all.Has(name) && bestRank < 2:
			best, bestRank = e.start, 2
		case bestRank < 1 && !b.edited.Has(origin.File):
			best, bestRank = e.start, 1
		}
	}
	return best
}

func (b *Blamer) find(clue string) Place {
	if _, known := b.clues[clue]; !known {
		b.clues[clue] = Place{}
		for _, source := range slices.Backward(b.suspects) {
			if line := lineWith(b.text(source), clue); line > 0 {
				b.clues[clue] = Place{source.Name, line}
				break
			}
		}
	}
	return b.clues[clue]
}

func (b *Blamer) text(source location) string {
	if _, known := b.texts[source.disk]; !known {
		b.texts[source.disk] = source.text()
	}
	return b.texts[source.disk]
}

// textOf reads a file by its name, from the later revision if that has it.
func (b *Blamer) textOf(name string) string {
	for _, root := range []*Root{b.change.After, b.change.Before} {
		if root == nil {
			break
		}
		if i := slices.IndexFunc(root.sources, func(source location) bool { return source.Name == name }); i >= 0 {
			return b.text(root.sources[i])
		}
	}
	return ""
}

func editOf(file, before, after string) edit {
	old, current := strings.Split(before, "\n"), strings.Split(after, "\n")
	first := 1
	for ; len(old) > 0 && len(current) > 1 && old[0] == current[0]; first++ {
		old, current = old[1:], current[1:]
	}
	for len(old) > 0 && len(current) > 0 && old[len(old)-1] == current[len(current)-1] {
		old, current = old[:len(old)-1], current[:len(current)-1]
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

func (r *Root) byKey() map[key]location {
	sources := make(map[key]location, len(r.sources))
	for _, source := range r.sources {
		sources[source.key] = source
	}
	return sources
}
