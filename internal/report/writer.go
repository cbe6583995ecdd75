// Package report writes the outcome of an audit or a check in each output format.
package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
)

// Writer writes a sorted report in one format.
type Writer func(w io.Writer, r *outcome.Report, o Options) error

// Options are the choices that some formats have.
type Options struct {
	// Color lets the table use ANSI colours.
	Color bool
	// FailOn tells the page which findings block. Where none do, it goes by deny.
	FailOn outcome.Threshold
}

var writers = []struct {
	format string
	write  Writer
}{
	{"table", writeTable},
	{"json", writeJSON},
	{"sarif", writeSARIF},
	{"junit", writeJUnit},
	{"markdown", writeMarkdown},
	{"csv", writeCSV},
	{"openreports", writeOpenReports},
	{"html", writeHTML},
}

// Formats lists the output formats, the default first.
func Formats() []string {
	formats := make([]string, len(writers))
	for i, writer := range writers {
		formats[i] = writer.format
	}
	return formats
}

// WriterFor gives the writer of a format.
func WriterFor(format string) (Writer, error) {
	i := slices.Index(Formats(), format)
	if i < 0 {
		return nil, fmt.Errorf("unknown output format %q: use one of %s", format, strings.Join(Formats(), ", "))
	}
	return writers[i].write, nil
}
