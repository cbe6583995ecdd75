package tree

import (
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/yurtgate/yurtgate/internal/source/input"
)

var (
	quoted     = regexp.MustCompile(`"([^"]+)"`)
	objectName = regexp.MustCompile(`[a-z0-9]+(?:[-.][a-z0-9]+)*`)
)

// Place is a line of a file.
type Place struct {
	File string
	Line int
}

// Blame returns the line to edit for a message about an object that stands at origin. That is
// origin, unless the message quotes a value that came from elsewhere, such as a patch or a values file.
func (r *Root) Blame(origin Place, message string) Place {
	own, ok := r.source(origin.File)
	if !ok || r.Name == "" {
		return origin
	}
	for _, match := range quoted.FindAllStringSubmatch(message, -1) {
		if lineWith(own.text(), match[1]) > 0 {
			continue
		}
		// What is read last has the last word.
		for _, source := range slices.Backward(r.sources) {
			if line := lineWith(source.text(), match[1]); line > 0 {
				return Place{source.Name, line}
			}
		}
	}
	return origin
}

// Blame is Root.Blame for a change. If the object's own file is as it was, the cause lies in one that is not.
func (c Change) Blame(object input.ID, origin Place, message string) Place {
	isObject := func(o input.Object) bool { return o.ID() == object }
	was, is := slices.ContainsFunc(c.Before.Objects, isObject), slices.ContainsFunc(c.After.Objects, isObject)
	own, ok := c.Before.source(origin.File)
	if is {
		if place := c.After.Blame(origin, message); place != origin {
			return place
		}
		own, ok = c.After.source(origin.File)
	}
	if !ok || c.After.Name == "" || !was && slices.Contains(namesIn(own.text()), object.Name) {
		return origin
	}
	// The file may be there still, though no longer listed.
	if c.After.beside(own).text() != c.Before.textAt(own.key) {
		return origin
	}

	best, bestRank := origin, 0
	for _, source := range c.After.sources {
		if line, rank := editOf(c.Before.textAt(source.key), source.text(), object.Name); rank > bestRank {
			best, bestRank = Place{source.Name, line}, rank
		}
	}
	return best
}

// editOf finds the line where a file changed. rank is 0 if it did not, and higher the nearer the edit is to a name.
func editOf(before, after, name string) (line, rank int) {
	if before == after {
		return 0, 0
	}
	old, current := strings.Split(before, "\n"), strings.Split(after, "\n")
	first := 0
	for ; len(old) > 0 && len(current) > 1 && old[0] == current[0]; first++ {
		old, current = old[1:], current[1:]
	}
	for len(old) > 0 && len(current) > 0 && old[len(old)-1] == current[len(current)-1] {
		old, current = old[:len(old)-1], current[:len(current)-1]
	}
	mentions := func(text string) bool { return slices.Contains(namesIn(text), name) }
	switch i := slices.IndexFunc(current, mentions); {
	case i >= 0:
		return first + i + 1, 3
	case slices.ContainsFunc(old, mentions):
		return min(first+1, max(1, strings.Count(after, "\n"))), 3
	case mentions(after):
		return first + 1, 2
	default:
		return first + 1, 1
	}
}

func (r *Root) source(name string) (location, bool) {
	if i := slices.IndexFunc(r.sources, func(source location) bool { return source.Name == name }); i >= 0 {
		return r.sources[i], true
	}
	return location{}, false
}

func (r *Root) textAt(k key) string {
	if i := slices.IndexFunc(r.sources, func(source location) bool { return source.key == k }); i >= 0 {
		return r.sources[i].text()
	}
	return ""
}

// beside returns where a file of either revision lies in this one.
func (r *Root) beside(file location) location {
	if i := slices.IndexFunc(r.sources, func(source location) bool { return source.key == file.key }); i >= 0 {
		return r.sources[i]
	}
	return r.top.join(file.rel)
}

// namesIn returns the words that could name an object. A file's name counts without its extension too.
func namesIn(text string) []string {
	names := objectName.FindAllString(text, -1)
	for _, name := range names {
		if extension := filepath.Ext(name); slices.Contains(manifestExtensions, extension) {
			names = append(names, strings.TrimSuffix(name, extension))
		}
	}
	return names
}

// lineWith returns the first line that holds some words as a whole, or 0.
func lineWith(text, words string) int {
	pattern, err := regexp.Compile(`(?m)^[^#\n]*?(?:^|[^\w./-])` + regexp.QuoteMeta(words) + `(?:$|[^\w./-])`)
	if err != nil {
		return 0
	}
	if at := pattern.FindStringIndex(text); at != nil {
		return strings.Count(text[:at[0]], "\n") + 1
	}
	return 0
}

// setLines replaces the lines of a render, which nobody can open.
func setLines(contents input.Contents, lineOf func(kind string) int) {
	for i, object := range contents.Objects {
		contents.Objects[i].Line = lineOf(object.Kind)
	}
	for _, flaw := range contents.Flaws {
		flaw.Line = lineOf("")
	}
}

// withNames words a tool's complaint by the paths that the user knows, and not by those of a checkout that will be gone.
func (l location) withNames(complaint string) error {
	pairs := []string{l.real, l.Name}
	top, inRepository := repositoryOf(l.real)
	for folder, name := l.real, l.Name; inRepository && folder != top; {
		folder, name = filepath.Dir(folder), filepath.Join(name, "..")
		pairs = append(pairs, folder, name)
	}
	return errors.New(strings.NewReplacer(pairs...).Replace(complaint))
}
