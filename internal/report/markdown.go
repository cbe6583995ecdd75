package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
)

const (
	// markdownBytes leaves room under GitHub's 65,536 characters for a CI job's own lines.
	markdownBytes = 60_000
	// sideSectionBytes is the most that each section other than the findings takes.
	sideSectionBytes  = 3_500
	markdownCellBytes = 500
)

// markdownEscapes also puts a zero-width space into what would become a mention, a reference or a link.
var markdownEscapes = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;",
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "$", `\$`,
	"@", "@&#8203;", "#", "#&#8203;", "://", ":&#8203;//", "www.", "www&#8203;.",
)

func writeMarkdown(w io.Writer, r *outcome.Report, _ Options) error {
	o := newBriefOverview(r)
	head := fmt.Sprintf("## yurtgate %s\n\n**%s**\n", markdownText(r.Summary.Command), o.Headline())
	if line := o.BaselineLine(); line != "" {
		head += "\n" + line + "\n"
	}
	head += markdownNotes("Unread", "Source", "Cause", o.Unread) + markdownNotes("Lifted rules", "Rule", "State", o.Lifted) +
		markdownNotes("Enforcement", "Cluster", "State", o.Unenforced) + markdownNotes(o.PeriodTitle(), "Of", "Summary", o.PeriodNotes())
	tail := markdownRules(o.Groups) + markdownCommands(r.Findings) + markdownTrend(o) +
		markdownNotes("Disruptive effects", "Where", "Effect", o.EffectNotes(true)) +
		markdownNotes("Effects", "Where", "Effect", o.EffectNotes(false)) +
		markdownNotes("Fixed since the baseline", "Rule", "Object", o.FixedNotes()) +
		markdownNotes("In the baseline, and not checked now", "Rule", "Object", o.UncheckedNotes()) +
		markdownNotes("Narrowed rules", "Rule", "Match", o.Narrowed) +
		markdownNotes("Rules not checked", "Rules", "Why", o.NotChecked) +
		markdownNotes("Not evaluated", "Rule", "Check", o.Gaps) +
		markdownNotes("Exemptions", "Rule", "Entry", o.exemptionNotes())
	grids := append([]grid{findingsGrid(r), exemptedGrid(r)}, o.PeriodGrids()...)
	_, err := io.WriteString(w, head+markdownGrids(grids, markdownBytes-len(head)-len(tail))+tail)
	return err
}

// markdownGrids shares a budget evenly. What a short table does not need goes to the longer ones.
func markdownGrids(grids []grid, budget int) string {
	sections := make([]string, len(grids))
	order := make([]int, len(grids))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return len(grids[a].Rows) - len(grids[b].Rows) })
	for done, i := range order {
		sections[i] = markdownSection(grids[i].Title, grids[i].Columns, grids[i].Rows, budget/(len(grids)-done))
		budget -= len(sections[i])
	}
	return strings.Join(sections, "")
}

func exemptedGrid(r *outcome.Report) grid {
	g := grid{Title: "Exempted findings", Columns: []string{"Rule", "Object", "Message", "Entry", "Where"}}
	for _, f := range r.Exempted {
		g.Rows = append(g.Rows, []string{r.RuleID(f.RuleKey()), f.Object(), f.Explanation(), excuse(f), f.Place()})
	}
	return g
}

// findingsGrid puts known findings last, so that they are the first to be left out.
func findingsGrid(r *outcome.Report) grid {
	var fresh, known [][]string
	for _, f := range r.Findings {
		row := []string{
			outcome.JoinPresent(", ", string(f.Action), string(f.Status)), r.RuleID(f.RuleKey()), f.Object(), f.Explanation(), f.Place(),
		}
		if f.Status == outcome.Known {
			known = append(known, row)
		} else {
			fresh = append(fresh, row)
		}
	}
	return grid{"Findings", []string{"Action", "Rule", "Object", "Message", "Where"}, append(fresh, known...)}
}

func markdownRules(groups []group) string {
	var rows [][]string
	for _, g := range groups {
		var waysOut []string
		objects := map[string][]string{}
		for _, f := range g.Findings {
			if objects[f.WayOut] == nil {
				waysOut = append(waysOut, f.WayOut)
			}
			objects[f.WayOut] = append(objects[f.WayOut], f.Object())
		}
		for _, wayOut := range waysOut {
			findings := fmt.Sprintf("%d %s", len(objects[wayOut]), g.Action)
			if len(waysOut) > 1 {
				findings += ": " + firstOf(objects[wayOut])
			}
			rows = append(rows, []string{g.Name, findings, wayOut})
		}
	}
	return markdownSection("Ways out", []string{"Rule", "Findings", "Way out"}, rows, 2*sideSectionBytes)
}

// markdownCommands is an indented code block, which nothing in a line can end, and which is copied as it stands.
func markdownCommands(findings []outcome.Finding) string {
	var block strings.Builder
	left := 0
	for _, f := range findings {
		line := "    " + Printable(f.Command) + "\n"
		if f.Command != "" && block.Len()+len(line) > sideSectionBytes {
			left++
		} else if f.Command != "" {
			block.WriteString(line)
		}
	}
	if left > 0 {
		fmt.Fprintf(&block, "\n_%d more are left out to fit a comment._\n", left)
	}
	if block.Len() == 0 {
		return ""
	}
	return "\n### Commands\n\n" + block.String()
}

func markdownNotes(title, subject, text string, notes []note) string {
	var rows [][]string
	for _, note := range notes {
		rows = append(rows, []string{note.Subject, note.Text})
	}
	return markdownSection(title, []string{subject, text}, rows, sideSectionBytes)
}

// markdownSection is a table of as many rows as fit the budget, and says how many did not.
func markdownSection(title string, columns []string, rows [][]string, budget int) string {
	const leftOut = "\n_%d of %d rows are left out to fit a comment. `-o html` and `-o json` hold them all._\n"
	if len(rows) == 0 {
		return ""
	}
	var out strings.Builder
	fmt.Fprintf(&out, "\n### %s\n\n%s%s|\n", title, markdownRow(columns), strings.Repeat("|---", len(columns)))
	for i, row := range rows {
		line := markdownRow(row)
		if out.Len()+len(line)+2*len(leftOut) > budget {
			fmt.Fprintf(&out, leftOut, len(rows)-i, len(rows))
			break
		}
		out.WriteString(line)
	}
	return out.String()
}

func markdownRow(cells []string) string {
	row := "|"
	for _, cell := range cells {
		row += " " + markdownText(cell) + " |"
	}
	return row + "\n"
}

func markdownText(text string) string {
	return markdownEscapes.Replace(clip(Printable(text), markdownCellBytes))
}
