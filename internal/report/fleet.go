package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/policy"
)

// FleetWriters print a fleet's status, by the name of their format.
var FleetWriters = map[string]func(io.Writer, *outcome.Fleet, Options) error{
	"table": writeFleetTable,
	"json":  func(w io.Writer, fleet *outcome.Fleet, _ Options) error { return encodeJSON(w, fleet) },
}

const noPool = "(no pool)"

func writeFleetTable(w io.Writer, fleet *outcome.Fleet, options Options) error {
	t := table{out: bufio.NewWriter(w), color: options.Color}
	o := newOverview(&outcome.Report{Summary: fleet.Summary, Findings: fleet.Findings, Exempted: fleet.Exempted})
	t.notes("LIFTED RULES", red, o.Lifted)
	t.notes("ENFORCEMENT", red, o.Unenforced)

	pools := [][]string{{"POOL", "TYPE", "NODES", "READY", "FINDINGS", "STATE"}}
	members := [][]string{{"NODE", "POOL", "READY", "FINDINGS", "STATE"}}
	for _, pool := range fleet.Pools {
		pools = append(pools, poolRow(pool))
		for _, m := range pool.Members {
			if fleet.Only != "" || m.Operation != "" {
				members = append(members, []string{
					m.Name, cmp.Or(pool.Name, noPool), m.Ready, actionCounts(m.Findings), strings.Join(statesOf(m), ", "),
				})
			}
		}
	}
	t.columns(pools)
	t.columns(members)
	if fleet.Only != "" {
		for _, group := range o.Groups {
			t.group(group)
		}
	}
	t.admission(fleet)
	t.exempted(o)
	t.notes("Exemptions", bold, o.exemptionNotes())
	t.notes("Narrowed rules", bold, o.Narrowed)
	t.notes("Rules not checked", bold, o.NotChecked)
	t.notes("Not evaluated", bold, o.Gaps)
	if source := fleet.Summary.Sources[0]; source.Cluster != "" && slices.Contains(source.Policy, "embedded") {
		fmt.Fprintln(t.out, t.paint(yellow, "These findings are by the embedded rules, which the cluster may not enforce."))
	}
	headline := o.Headline()
	if fleet.Only != "" {
		headline = "Counting only this pool's findings: " + headline
	}
	fmt.Fprintln(t.out, t.paint(bold, headline))
	return t.out.Flush()
}

// columns aligns rows under the first, and prints nothing if that is the only one.
func (t table) columns(rows [][]string) {
	if len(rows) == 1 {
		return
	}
	aligned := tabwriter.NewWriter(t.out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = t.paint("", cmp.Or(cell, "-"))
		}
		fmt.Fprintln(aligned, strings.Join(row, "\t"))
	}
	_ = aligned.Flush() // t.out keeps the error.
	fmt.Fprintln(t.out)
}

func poolRow(pool outcome.Pool) []string {
	var states []string
	if pool.Missing {
		states = append(states, "no such NodePool")
	}
	if pool.Terminating {
		states = append(states, "terminating")
	}
	ready := 0
	inState := map[string]int{}
	for _, member := range pool.Members {
		if member.Ready == "True" {
			ready++
		}
		for _, state := range statesOf(member) {
			inState[state]++
		}
	}
	for _, state := range slices.Sorted(maps.Keys(inState)) {
		states = append(states, fmt.Sprintf("%d %s", inState[state], state))
	}
	size := []string{strconv.Itoa(len(pool.Members)), strconv.Itoa(ready)}
	if pool.Members == nil {
		size = []string{"?", "?"}
		states = append(states, "nodes not read")
	}
	return []string{cmp.Or(pool.Name, noPool), pool.Type, size[0], size[1], actionCounts(pool.Findings), strings.Join(states, ", ")}
}

func statesOf(member outcome.Member) (states []string) {
	if member.Operation != "" {
		states = append(states, member.Operation)
	}
	if member.Cordoned {
		states = append(states, "cordoned")
	}
	switch member.Attributes {
	case outcome.AttributesWaiting:
		states = append(states, "waiting on attributes")
	case outcome.AttributesUnreadable:
		states = append(states, "with unreadable attributes")
	}
	return states
}

func actionCounts(counts map[policy.Action]int) string {
	var parts []string
	for _, action := range policy.Actions {
		if counts[action] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[action], action))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "0")
}
