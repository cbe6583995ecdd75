package cli

import (
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/yurtgate/yurtgate/internal/nodeops"
	"github.com/yurtgate/yurtgate/internal/report"
)

// nodePrinter writes plans and results to out, and the steps between them to progress.
type nodePrinter struct {
	out, progress io.Writer
	mutex         sync.Mutex
	// notesShown counts, for each task, the notes that its plan had.
	notesShown map[*nodeops.Task]int
}

// line treats its arguments as users' text.
func (p *nodePrinter) line(format string, args ...any) {
	for i, arg := range args {
		args[i] = report.Printable(fmt.Sprint(arg))
	}
	fmt.Fprintf(p.out, format+"\n", args...)
}

func (p *nodePrinter) step(node, text string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	fmt.Fprintln(p.progress, report.Printable(node+": "+text))
}

func (p *nodePrinter) plan(plan nodeops.Plan) {
	p.notesShown = map[*nodeops.Task]int{}
	for _, task := range plan {
		p.notesShown[task] = len(task.Notes)
		p.line("\n%s", task.Node)
		if task.Err != nil {
			p.line("  cannot be done: %s", oneLine(task.Err))
		} else if len(task.Steps)+len(task.Commands) == 0 {
			p.line("  nothing to do: %s", task.Outcome)
		}
		for _, step := range task.Steps {
			p.line("  - %s", step.Text)
		}
		for _, command := range task.TokenCommands {
			p.line("  - you run on a control plane node: %s", command)
		}
		for _, command := range task.Commands {
			p.line("  - you run on its host: %s", command)
		}
		if task.Wait != nil {
			p.line("  - %s", task.Wait.Text)
		}
		for _, note := range task.Notes {
			p.line("  note: %s", note)
		}
	}
}

func (p *nodePrinter) commands(plan nodeops.Plan) {
	hasPrintedToken := false
	for _, task := range plan {
		if task.Err != nil || len(task.Commands) == 0 {
			continue
		}
		if !hasPrintedToken {
			p.line("\n# On a control plane node, to make a token of the pool:")
			for _, command := range task.TokenCommands {
				p.line("%s", command)
			}
			hasPrintedToken = true
		}
		p.line("\n# As root on %s, with that token in TOKEN:", task.Node)
		for _, command := range task.Commands {
			p.line("%s", command)
		}
	}
}

func (p *nodePrinter) results(plan nodeops.Plan) {
	p.line("")
	for _, task := range plan {
		switch {
		case task.Err != nil:
			p.line("FAILED     %s: %s", task.Node, oneLine(task.Err))
		case len(task.Steps) == 0 && task.Wait == nil:
			p.line("unchanged  %s: %s", task.Node, task.Outcome)
		default:
			p.line("done       %s: %s", task.Node, task.Outcome)
		}
		for _, note := range task.Notes[p.notesShown[task]:] {
			p.line("             %s", note)
		}
	}
}

func oneLine(err error) string { return strings.ReplaceAll(err.Error(), "\n", "; ") }
