package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/yurtgate/yurtgate/internal/judge"
	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/report"
	"github.com/yurtgate/yurtgate/internal/version"
)

// outputFlags say how audit and check print their result, and when they fail.
type outputFlags struct {
	format, failOn, baselinePath, historyPath, sinceText string
	failOnGaps                                           bool

	write     report.Writer
	threshold outcome.Threshold
	baseline  *outcome.Report
	history   outcome.History
	since     time.Time
}

func (f *outputFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVarP(&f.format, "output", "o", "table", "Output format: "+strings.Join(report.Formats(), ", "))
	flags.StringVar(&f.failOn, "fail-on", "deny", "Exit 1 on findings of this action or a stronger one: deny, warn, dryrun, or never")
	flags.BoolVar(&f.failOnGaps, "fail-on-gaps", false, "Exit 2 if anything is named as not evaluated")
	flags.StringVar(&f.baselinePath, "baseline", "", "An earlier JSON report: mark findings new, known or fixed, and fail only on new ones")
	cobra.CheckErr(errors.Join(
		cmd.RegisterFlagCompletionFunc("output", cobra.FixedCompletions(report.Formats(), cobra.ShellCompDirectiveNoFileComp)),
		cmd.RegisterFlagCompletionFunc("fail-on",
			cobra.FixedCompletions([]string{"deny", "warn", "dryrun", "never"}, cobra.ShellCompDirectiveNoFileComp)),
	))
}

// parse finds a bad flag before any work is done.
func (f *outputFlags) parse(readable []string) (err error) {
	if err := vouch(readable, f.baselinePath, f.historyPath); err != nil {
		return err
	}
	if f.write, err = report.WriterFor(f.format); err != nil {
		return err
	}
	if f.threshold, err = outcome.ParseThreshold(f.failOn); err != nil {
		return err
	}
	if f.sinceText != "" {
		if f.historyPath == "" {
			return errors.New("--since needs --history, the folder of the period's audits")
		}
		if f.since, err = parseSince(f.sinceText, time.Now().UTC().Truncate(time.Second)); err != nil {
			return err
		}
	}
	if f.historyPath != "" {
		if f.history, err = outcome.ReadHistory(f.historyPath); err != nil {
			return err
		}
	}
	if f.baselinePath != "" {
		f.baseline, err = outcome.ReadBaseline(f.baselinePath)
	}
	return err
}

// longestPeriodYears keeps a mistyped year from listing every day since then.
const longestPeriodYears = 10

// parseSince takes a date, and a number of days ago, for the start of that day in UTC.
func parseSince(text string, now time.Time) (time.Time, error) {
	since, err := time.Parse(time.DateOnly, text)
	if err != nil {
		since, err = time.Parse(time.RFC3339, text)
	}
	if number, isDays := strings.CutSuffix(text, "d"); isDays {
		var days uint64
		days, err = strconv.ParseUint(number, 10, 16)
		since = now.Truncate(24*time.Hour).AddDate(0, 0, -int(days))
	}
	switch {
	case err != nil:
		return since, fmt.Errorf("--since %q: give a date as 2026-11-01, a time as 2026-11-01T06:00:00Z, or days as 30d", text)
	case since.After(now):
		return since, fmt.Errorf("--since %s lies in the future", text)
	case since.Before(now.AddDate(-longestPeriodYears, 0, 0)):
		return since, fmt.Errorf("--since %s lies more than %d years back", text, longestPeriodYears)
	}
	return since, nil
}

// reportOn puts results together, still without a baseline.
func reportOn(cmd *cobra.Command, results ...judge.Result) *outcome.Report {
	r := &outcome.Report{Summary: outcome.Summary{Format: outcome.Format, Command: cmd.Name(), PackVersion: version.Pack}}
	for _, result := range results {
		r.Summary.Sources = append(r.Summary.Sources, result.Source)
		for _, finding := range result.Findings {
			finding.Cluster = result.Source.Cluster
			r.Findings = append(r.Findings, finding)
		}
		for _, finding := range result.Exempted {
			finding.Cluster = result.Source.Cluster
			r.Exempted = append(r.Exempted, finding)
		}
		if result.Effects != nil {
			r.Effects = result.Effects
		}
	}
	r.Sort()
	return r
}

// print writes the report, and returns what sets the exit code.
func (f *outputFlags) print(cmd *cobra.Command, results ...judge.Result) error {
	r := reportOn(cmd, results...)
	var unread []string
	gaps := 0
	for _, source := range r.Summary.Sources {
		gaps += len(source.NotEvaluated)
		if source.Unread != "" {
			unread = append(unread, fmt.Sprintf("cluster %s was not read: %s", source.Cluster, source.Unread))
		}
	}
	if f.baseline != nil {
		r.Compare(f.baseline)
	}
	if f.historyPath != "" {
		r.Trace(f.history)
	}
	if f.sinceText != "" {
		r.Review(f.history, f.since)
	}

	out := bufio.NewWriter(cmd.OutOrStdout())
	if err := errors.Join(f.write(out, r, report.Options{Color: wantsColor(cmd), FailOn: f.threshold}), out.Flush()); err != nil {
		return err
	}
	switch {
	case len(unread) > 0:
		return errors.New(strings.Join(unread, "\n"))
	case f.failOnGaps && gaps > 0:
		return fmt.Errorf("--fail-on-gaps: the report names %d as not evaluated", gaps)
	case r.Fails(f.threshold):
		return errFindings
	}
	return nil
}

func wantsColor(cmd *cobra.Command) bool {
	return isTerminal(cmd.OutOrStdout()) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// behind returns the stream that a console writes to.
func behind(w io.Writer) io.Writer {
	if console, ok := w.(*report.Console); ok {
		return console.Out
	}
	return w
}

func isTerminal(w io.Writer) bool {
	file, ok := behind(w).(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
