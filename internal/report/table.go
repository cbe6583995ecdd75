package report

import (
	"bufio"
	"fmt"
	"io"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/policy"
)

// ANSI styles.
const (
	bold   = "1"
	faint  = "2"
	red    = "1;31"
	green  = "1;32"
	yellow = "1;33"
	cyan   = "1;36"
)

var actionStyles = map[policy.Action]string{policy.Deny: red, policy.Warn: yellow, policy.Dryrun: cyan}

type table struct {
	out   *bufio.Writer
	color bool
}

func writeTable(w io.Writer, r *outcome.Report, options Options) error {
	t := table{out: bufio.NewWriter(w), color: options.Color}
	o := newBriefOverview(r)
	t.notes("LIFTED RULES", red, o.Lifted)
	t.notes("ENFORCEMENT", red, o.Unenforced)
	for _, group := range o.Groups {
		t.group(group)
	}
	t.notes("Disruptive effects", red, o.EffectNotes(true))
	t.notes("Effects", bold, o.EffectNotes(false))
	t.notes("Fixed since the baseline", green, o.FixedNotes())
	t.notes("In the baseline, and not checked now", yellow, o.UncheckedNotes())
	t.exempted(o)
	t.notes("Exemptions", bold, o.exemptionNotes())
	t.notes("Narrowed rules", bold, o.Narrowed)
	t.notes("Rules not checked", bold, o.NotChecked)
	t.notes("Not evaluated", bold, o.Gaps)
	t.notes("Unread", red, o.Unread)
	t.notes(o.PeriodTitle(), bold, o.PeriodNotes())
	if line := o.BaselineLine(); line != "" {
		fmt.Fprintln(t.out, line)
	}
	if line := o.OldestLine(); line != "" {
		fmt.Fprintln(t.out, t.paint("", line))
	}
	fmt.Fprintln(t.out, t.paint(bold, o.Headline()))
	return t.out.Flush()
}

// paint is the only way that users' text reaches the table.
func (t table) paint(style, text string) string {
	text = Printable(text)
	if !t.color || style == "" || text == "" {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

func (t table) group(g group) {
	fmt.Fprintln(t.out, outcome.JoinPresent("  ",
		t.paint(actionStyles[g.Action], string(g.Action)),
		t.paint(bold, g.Name),
		t.paint("", g.Title),
		t.paint(faint, "("+outcome.JoinPresent(", ", g.Severity, counted(len(g.Findings), "finding"))+")"),
	))
	for _, f := range g.Findings {
		fmt.Fprintln(t.out, "  "+outcome.JoinPresent("  ",
			t.paint(bold, f.Object()),
			t.paint(faint, labelled("pool", f.Pool)),
			t.paint(faint, f.Place()),
			t.paint(map[outcome.Status]string{outcome.New: red, outcome.Known: faint}[f.Status], string(f.Status)),
		))
		fmt.Fprintln(t.out, "    "+t.paint("", f.Explanation()))
		if g.WayOut == "" {
			t.wayOut("    ", f.WayOut, f)
		}
	}
	if g.WayOut != "" {
		t.wayOut("  ", g.WayOut, g.Findings...)
	}
	fmt.Fprintln(t.out)
}

func (t table) exempted(o overview) {
	if len(o.Exempted) == 0 {
		return
	}
	fmt.Fprintln(t.out, t.paint(yellow, "Exempted findings"))
	for _, f := range o.Exempted {
		fmt.Fprintln(t.out, "  "+outcome.JoinPresent("  ",
			t.paint("", o.RuleID(f.RuleKey())),
			t.paint(bold, f.Object()),
			t.paint(faint, labelled("pool", f.Pool)),
			t.paint(faint, f.Place()),
		))
		fmt.Fprintln(t.out, "    "+t.paint("", f.Explanation()))
		fmt.Fprintln(t.out, "    "+t.paint("", excuse(f)))
	}
	fmt.Fprintln(t.out)
}

// wayOut puts the commands last, since the text says what to know before running them.
func (t table) wayOut(indent, text string, findings ...outcome.Finding) {
	if text != "" {
		fmt.Fprintln(t.out, indent+t.paint(green, "Way out:"), t.paint("", text))
	}
	for _, f := range findings {
		if f.Command != "" {
			fmt.Fprintln(t.out, indent+t.paint(green, "Command:"), t.paint("", f.Command))
		}
	}
}

func (t table) notes(title, style string, notes []note) {
	if len(notes) == 0 {
		return
	}
	fmt.Fprintln(t.out, t.paint(style, title))
	for _, note := range notes {
		fmt.Fprintf(t.out, "  %s: %s\n", t.paint("", note.Subject), t.paint("", note.Text))
	}
	fmt.Fprintln(t.out)
}
