package pack

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/yurtgate/yurtgate/internal/policy"
)

var (
	placeholder = regexp.MustCompile(`<(name|details\.\w+)>`)
	plainWord   = regexp.MustCompile(`^\w[\w./:@-]*$`)
)

// IsPlainWord reports whether some text stays one argument, and no flag, in any shell without quotes.
func IsPlainWord(text string) bool {
	return plainWord.MatchString(text)
}

// WayOutOf says how to clear one finding. command is empty unless one is safe, and all that goes into it is a plain word.
func (c *Constraint) WayOutOf(name string, details json.RawMessage) (wayOut, command string) {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(details, &fields) // Details of another shape have no cause.
	field := func(key string) (text string) {
		_ = json.Unmarshal(fields[key], &text) // Nor does a value that is not a string go into a command.
		return text
	}
	i := slices.IndexFunc(c.Template.causes, func(cause policy.Cause) bool { return slices.Contains(cause.IDs, field("cause")) })
	// A constraint's own way out is a team's procedure, and stands for every cause.
	if i < 0 || c.GetAnnotations()[policy.WayOutAnnotation] != "" {
		return c.WayOut(), ""
	}
	cause := c.Template.causes[i]
	isSafe := true
	command = placeholder.ReplaceAllStringFunc(cause.Command, func(match string) string {
		value := name
		if key, ok := strings.CutPrefix(strings.Trim(match, "<>"), "details."); ok {
			value = field(key)
		}
		isSafe = isSafe && IsPlainWord(value)
		return value
	})
	if !isSafe {
		command = ""
	}
	return cause.WayOut, command
}
