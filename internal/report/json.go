package report

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode/utf16"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
)

func writeJSON(w io.Writer, r *outcome.Report, _ Options) error {
	whole := *r
	whole.Findings = append([]outcome.Finding{}, r.Findings...)
	whole.Exempted = append([]outcome.Finding{}, r.Exempted...)
	return encodeJSON(w, whole)
}

// encodeJSON also escapes the control characters that JSON allows raw, and that a terminal may obey.
func encodeJSON(w io.Writer, document any) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(document); err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	for _, r := range text.String() {
		if r <= '~' || !isHidden(r) {
			_, _ = out.WriteRune(r) // Flush reports the first error.
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(out, `\u%04x`, unit)
		}
	}
	return out.Flush()
}
