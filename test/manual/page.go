// Package manual reads the project's Markdown pages, and runs their shell blocks as a reader would.
// Its tests check every link and command. docs/development.md lists the comments that mark a block.
package manual

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Page is a Markdown file.
type Page struct {
	// Prose is the text outside the fenced blocks.
	Prose  string
	Blocks []Block
}

// Block is a fenced block of shell commands.
type Block struct {
	Line int
	// Mark is the HTML comment on the line above it.
	Mark   string
	Script string
	// Output is the text block right below it.
	Output string
}

var (
	fenced = regexp.MustCompile("(?ms)^(?: *<!-- ([^\n]*) -->\n)? *```(\\w*)\n(.*?)^ *```$")
	prompt = regexp.MustCompile(`(?m)^\$ (.*\n)`)
)

// Read parses the page at a path.
func Read(t testing.TB, path string) Page {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	text := string(data)
	page := Page{Prose: fenced.ReplaceAllString(text, "")}
	endOfShell := -1
	for _, at := range fenced.FindAllStringSubmatchIndex(text, -1) {
		parts := fenced.FindStringSubmatch(text[at[0]:at[1]])
		block := Block{Line: 1 + strings.Count(text[:at[4]], "\n"), Mark: parts[1]}
		switch language, body := parts[2], parts[3]; language {
		case "sh", "bash", "shell":
			block.Script = body
		case "console":
			for _, typed := range prompt.FindAllStringSubmatch(body, -1) {
				block.Script += typed[1]
			}
		case "text":
			if endOfShell >= 0 && strings.TrimSpace(text[endOfShell:at[0]]) == "" {
				page.Blocks[len(page.Blocks)-1].Output = body
			}
		}
		if block.Script != "" {
			page.Blocks, endOfShell = append(page.Blocks, block), at[1]
		}
	}
	return page
}
