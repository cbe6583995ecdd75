package report

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/policy"
)

// rowsPerRule keeps one busy rule from burying the others.
const rowsPerRule = 10

const noEvents = `  There are none, which does not show that nothing was refused. Gatekeeper emits them only with
  --emit-admission-events=true (Helm: emitAdmissionEvents=true), and by default they expire after an hour.`

func (t table) admission(fleet *outcome.Fleet) {
	a := fleet.Admission
	fmt.Fprintln(t.out, t.paint(bold, "Admission events"))
	switch {
	case a.Unread != "":
		fmt.Fprintf(t.out, "  Not read: %s\n\n", t.paint("", a.Unread))
		return
	case a.Since.IsZero():
		fmt.Fprintf(t.out, "%s\n\n", noEvents)
		return
	}
	fmt.Fprintf(t.out, "  They reach back to %s. By default they expire after an hour.\n", a.Since.Format(time.RFC3339))
	fmt.Fprintln(t.out, "  Dry runs count too, but not doctor's. A request counts twice if both Gatekeeper's webhook and ours send it.")
	if fleet.Only != "" {
		fmt.Fprintln(t.out, "  Only those about this pool and its present members are shown, so a refused join is not.")
	}
	if len(a.Events) == 0 {
		fmt.Fprint(t.out, "  None is left to show.\n\n")
		return
	}
	type verdict struct {
		rule   string
		action policy.Action
	}
	rows := [][]string{{"  ACTION", "RULE", "USER", "OBJECT", "COUNT", "LAST"}}
	seen := map[verdict]int{}
	var hasRepeats bool
	for _, e := range a.Events {
		if seen[verdict{e.Rule, e.Action}]++; seen[verdict{e.Rule, e.Action}] > rowsPerRule {
			continue
		}
		count := strconv.Itoa(e.Count)
		if e.Repeats > 0 {
			count += "*"
			hasRepeats = true
		}
		object := outcome.JoinPresent("/", e.Kind, e.Namespace, e.Name)
		rows = append(rows, []string{"  " + string(e.Action), e.Rule, cmp.Or(e.User, "(unknown)"), object, count, e.Last.Format(time.RFC3339)})
	}
	if hasRepeats {
		fmt.Fprintln(t.out, "  A count with * may include other users: an event names only the first who got its message.")
	}
	if leftOut := len(a.Events) - (len(rows) - 1); leftOut > 0 {
		fmt.Fprintf(t.out, "  With %d rows for each rule, this leaves out %s. -o json has them all.\n", rowsPerRule, counted(leftOut, "row"))
	}
	t.columns(rows)
}
