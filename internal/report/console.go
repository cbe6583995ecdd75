package report

import (
	"bytes"
	"io"
	"regexp"
	"strings"
)

// CI runners obey a line that starts with "::", and "##[" and its like anywhere. Each is broken with an escape that JSON reads back.
var (
	leadingCommand = regexp.MustCompile(`^([\s\p{Z}\x{85}]*)::`)
	inlineCommand  = regexp.MustCompile(`(?i)##((?:vso|teamcity)?\[)`)
)

// Console is the one way to standard output and standard error. No line that passes it is a command to a CI runner.
type Console struct {
	Out io.Writer
	// IsPlain also spells out control characters, and holds nothing back: each write must be whole.
	IsPlain bool

	partial []byte
}

func (c *Console) Write(p []byte) (int, error) {
	c.partial = append(c.partial, p...)
	if c.IsPlain {
		return len(p), c.Flush()
	}
	if end := bytes.LastIndexByte(p, '\n'); end >= 0 {
		return len(p), c.write(len(c.partial) - len(p) + end + 1)
	}
	return len(p), nil
}

// Flush writes a last line that has no end.
func (c *Console) Flush() error {
	return c.write(len(c.partial))
}

func (c *Console) write(size int) error {
	var safe strings.Builder
	for line := range strings.Lines(string(c.partial[:size])) {
		if text, hasEnd := strings.CutSuffix(line, "\n"); c.IsPlain && hasEnd {
			line = Printable(text) + "\n"
		} else if c.IsPlain {
			line = Printable(text)
		}
		if strings.Contains(line, "::") || strings.Contains(line, "##") {
			line = inlineCommand.ReplaceAllString(leadingCommand.ReplaceAllString(line, `$1\u003a:`), `#\u0023$1`)
		}
		safe.WriteString(line)
	}
	c.partial = append(c.partial[:0], c.partial[size:]...)
	if size == 0 {
		return nil
	}
	_, err := io.WriteString(c.Out, safe.String())
	return err
}
