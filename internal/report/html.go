package report

import (
	"bufio"
	"crypto/sha256"
	_ "embed" // For the page's three files.
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
)

var (
	//go:embed html/page.html
	pageHTML string
	//go:embed html/page.css
	pageCSS string
	//go:embed html/page.js
	pageJS string
)

func writeHTML(w io.Writer, r *outcome.Report, options Options) error {
	layout, err := template.New("page").Funcs(template.FuncMap{
		"text":    func(v any) string { return Printable(fmt.Sprint(v)) },
		"counted": counted,
		"days":    daysOf,
		"excuse":  excuse,
		"firstOf": firstOf,
		"spans":   spans,
		"when":    when,
	}).Parse(pageHTML)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	if err := layout.Execute(out, newPage(r, options.FailOn)); err != nil {
		return err
	}
	return out.Flush()
}

// span is text, and the code in backticks that follows it.
type span struct {
	Text, Code string
}

func spans(text string) []span {
	if parts := strings.SplitN(text, "`", 3); len(parts) == 3 {
		return append([]span{{Text: parts[0], Code: parts[1]}}, spans(parts[2])...)
	}
	return []span{{Text: text}}
}

func policyHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
