package ruletest

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/jstemmer/go-junit-report/v2/junit"
)

// WriteText prints a line for each suite, then its failures and the lines that no test reached.
func WriteText(w io.Writer, suites []Suite) error {
	var text strings.Builder
	for _, suite := range suites {
		verdict := "ok  "
		if _, failed, _ := Count(suite); failed > 0 {
			verdict = "FAIL"
		}
		fmt.Fprintf(&text, "%s  %s: %s\n", verdict, suite.Name, tally(suite))
		for _, result := range suite.Results {
			if result.Failure != "" {
				fmt.Fprintf(&text, "      %s:%d: %s\n        %s\n",
					result.File, result.Line, result.Name, strings.ReplaceAll(result.Failure, "\n", "\n        "))
			} else if result.Skipped {
				fmt.Fprintf(&text, "      %s:%d: %s is skipped\n", result.File, result.Line, result.Name)
			}
		}
		for _, file := range suite.Coverage {
			fmt.Fprintf(&text, "      %s: %s\n", file.File, file)
		}
	}
	_, err := fmt.Fprintf(w, "%s%s\n", &text, tally(suites...))
	return err
}

func tally(suites ...Suite) string {
	passed, failed, skipped := Count(suites...)
	text := fmt.Sprintf("%d passed, %d failed", passed, failed)
	if skipped > 0 {
		text += fmt.Sprintf(", %d skipped", skipped)
	}
	return text
}

// String rounds down, so that only full coverage reads 100%.
func (c Coverage) String() string {
	text := fmt.Sprintf("%d%% line coverage", int(c.Percent))
	if len(c.Missed) > 0 {
		text += "; not reached: " + strings.Join(c.Missed, ", ")
	}
	return text
}

// WriteJUnit prints the same for a CI server. Coverage is a property of each suite.
func WriteJUnit(w io.Writer, suites []Suite) error {
	all := junit.Testsuites{Name: "yurtgate rule test"}
	for i, suite := range suites {
		written := junit.Testsuite{Name: suite.Name, ID: i, Time: "0"}
		for _, file := range suite.Coverage {
			written.AddProperty("coverage of "+file.File, file.String())
		}
		for _, result := range suite.Results {
			testcase := junit.Testcase{Classname: suite.Name, Name: result.Name}
			if result.Failure != "" {
				testcase.Failure = &junit.Result{Message: fmt.Sprintf("%s:%d", result.File, result.Line), Data: strings.Map(inXML, result.Failure)}
			} else if result.Skipped {
				testcase.Skipped = &junit.Result{Message: "its name starts with todo_"}
			}
			written.AddTestcase(testcase)
		}
		all.AddSuite(written)
	}
	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	return all.WriteXML(w)
}

// inXML replaces the control characters that CDATA cannot hold.
func inXML(r rune) rune {
	if r < ' ' && r != '\n' && r != '\t' {
		return '?'
	}
	return r
}
