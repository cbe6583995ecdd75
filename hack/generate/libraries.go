package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/yurtgate/yurtgate/internal/policy/rulesource"
)

const librariesIntroduction = `# Libraries for your own rules

[A rule of your own](guides/own-rules.md) can import these libraries. What this page lists keeps working in every later release, and
the build refuses a rule that uses anything else of yurtgate's.
`

func librariesPage(p *rulesource.Project) []byte {
	text := []byte(librariesIntroduction)
	for _, name := range slices.Sorted(maps.Keys(p.Libraries)) {
		library := p.Libraries[name]
		if len(library.Exports()) == 0 {
			continue
		}
		description := strings.Join(strings.Fields(library.Description), " ")
		text = fmt.Appendf(text, "\n## %s\n\n%s Write `import data.lib.%[1]s`.\n\n| name | meaning |\n|---|---|\n", name, description)
		for _, export := range library.Exports() {
			text = fmt.Appendf(text, "| `%s` | %s |\n", export.Signature, export.Description)
		}
	}
	return text
}
