package tree

import (
	"cmp"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/yurtgate/yurtgate/internal/source/input"
)

var (
	objectName   = regexp.MustCompile(`[a-z0-9]+(?:[-.][a-z0-9]+)*`)
	idleLine     = regexp.MustCompile(`(?m)^[ \t]*(#.*|\r)?(\n|\z)`)
	inLongerWord = regexp.MustCompile(`[\w./-]`)
)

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

// lineWith returns the first line that holds some words as a whole and outside a comment, or 0.
func lineWith(text, words string) int {
	number := 0
	for line := range strings.Lines(text) {
		number++
		line, _, _ = strings.Cut(" "+line, " #")
		before, after, found := strings.Cut(line, words)
		if found && words != "" && !inLongerWord.MatchString(before[max(len(before)-1, 0):]+after[:min(len(after), 1)]) {
			return number
		}
	}
	return 0
}

func withoutComments(text string) string {
	return idleLine.ReplaceAllString(text, "")
}

// lineInTemplate is that of the kind of the document that spells a name out, or else of the first of that kind.
func lineInTemplate(template, kind, name string) int {
	first, lines := 0, 0
	for _, document := range strings.SplitAfter(template, "\n---") {
		if line := lineWith(document, "kind: "+kind); line > 0 {
			if lineWith(document, "name: "+name) > 0 {
				return lines + line
			}
			first = cmp.Or(first, lines+line)
		}
		lines += strings.Count(document, "\n")
	}
	return max(first, 1)
}

// setLines replaces the lines of a render, which nobody can open.
func setLines(contents input.Contents, lineOf func(input.Object) int) {
	for i, object := range contents.Objects {
		contents.Objects[i].Line = lineOf(object)
	}
	for _, flaw := range contents.Flaws {
		flaw.Line = lineOf(input.Object{})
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
