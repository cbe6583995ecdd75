package build

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/yurtgate/yurtgate/internal/source/input"
)

var inLongerWord = regexp.MustCompile(`[\w./-]`)

// LineWith returns the first line that holds some words as a whole and outside a comment, or 0.
func LineWith(text, words string) int {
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

// lineInTemplate returns the "kind:" line of the document with that kind and name, or else of the first with that kind.
func lineInTemplate(template, kind, name string) int {
	first, lines := 0, 0
	for _, document := range strings.SplitAfter(template, "\n---") {
		if line := LineWith(document, "kind: "+kind); line > 0 {
			if LineWith(document, "name: "+name) > 0 {
				return lines + line
			}
			first = cmp.Or(first, lines+line)
		}
		lines += strings.Count(document, "\n")
	}
	return max(first, 1)
}

// lineOfManifest returns the line of the manifest that an object was built from.
// The build may have put a prefix, a suffix or a variable's value into the name.
func lineOfManifest(manifests []input.Object, kind, name string) int {
	line := 0
	longest := -1
	for _, manifest := range manifests {
		switch {
		case manifest.Kind != kind:
		case len(manifest.Name) > longest && strings.Contains(name, manifest.Name):
			line = manifest.Line
			longest = len(manifest.Name)
		case line == 0 && strings.Contains(manifest.Name, "${"):
			line = manifest.Line
		}
	}
	return max(line, 1)
}
