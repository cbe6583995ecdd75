package pack

import (
	"slices"

	"github.com/yurtgate/yurtgate/internal/source/input"
)

// Gave reports whether a template came from Options.Policy, and is not an embedded one that stands in.
func (p *Pack) Gave(t *Template) bool {
	return slices.ContainsFunc(p.options.Policy, func(object input.Object) bool { return object.ID() == t.Origin.ID() })
}
