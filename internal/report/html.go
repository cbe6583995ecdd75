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
	"time"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/policy"
)

var (
	//go:embed html/page.html
	pageHTML string
	//go:embed html/page.css
	pageCSS string
	//go:embed html/page.js
	pageJS string
)

// page is complete without its script, which only filters and pages what is there.
type page struct {
	overview
	Heat []*heatRow
	// Pools counts the pools that were read, and TroubledPools those of them with findings.
	Pools, TroubledPools int
	Time                 time.Time
	Style                template.CSS
	Script               template.JS
	SecurityPolicy       string
}

func writeHTML(w io.Writer, r *outcome.Report, _ Options) error {
	layout, err := template.New("page").Funcs(template.FuncMap{
		"text":    func(v any) string { return Printable(fmt.Sprint(v)) },
		"counted": counted,
		"spans":   spans,
		"when":    func(t time.Time) string { return t.UTC().Format("2 Jan 2006, 15:04 UTC") },
	}).Parse(pageHTML)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	if err := layout.Execute(out, newPage(r)); err != nil {
		return err
	}
	return out.Flush()
}

func newPage(r *outcome.Report) page {
	// A browser hashes these with LF line ends, whatever Git checked out.
	style, script := strings.ReplaceAll(pageCSS, "\r", ""), strings.ReplaceAll(pageJS, "\r", "")
	p := page{overview: newOverview(r), Style: template.CSS(style), Script: template.JS(script)}
	p.SecurityPolicy = fmt.Sprintf("default-src 'none'; style-src %s; script-src %s", policyHash(style), policyHash(script))
	p.Heat = heatMap(p.Groups)

	troubled := map[[2]string]bool{}
	for _, row := range p.Heat {
		troubled[[2]string{row.Cluster, row.Pool}] = true
	}
	for _, source := range r.Summary.Sources {
		if source.Time.After(p.Time) {
			p.Time = source.Time
		}
		p.Pools += len(source.Pools)
		for _, pool := range source.Pools {
			if troubled[[2]string{source.Cluster, pool}] {
				p.TroubledPools++
			}
		}
	}
	return p
}

// Count is the number of findings with an action.
func (p page) Count(action policy.Action) int {
	return p.ByAction[action]
}

// Verdict is the page's title for a reader in a hurry.
func (p page) Verdict() string {
	switch {
	case len(p.Unread) > 0:
		return "This report is incomplete"
	case len(p.Findings) == 1:
		return "1 finding needs attention"
	case len(p.Findings) > 1:
		return fmt.Sprintf("%d findings need attention", len(p.Findings))
	case len(p.EffectNotes(true)) > 0:
		return "No findings, but the change is disruptive"
	case len(p.Gaps)+len(p.Lifted)+len(p.Unchecked) > 0:
		return "No findings in what could be checked"
	default:
		return "No findings"
	}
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
