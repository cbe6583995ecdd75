package report

import (
	"fmt"
	"slices"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
)

// skips are the items of the input that no rule saw, for one reason.
type skips struct {
	Reason string
	Items  []string
}

// Skips names every skipped item.
func (o overview) Skips() (all []skips) {
	at := map[string]int{}
	for _, source := range o.Summary.Sources {
		for _, skip := range source.Skipped {
			if _, isKnown := at[skip.Reason]; !isKnown {
				at[skip.Reason] = len(all)
				all = append(all, skips{Reason: skip.Reason})
			}
			place := skip.File
			if skip.Line > 0 {
				place = fmt.Sprintf("%s:%d", place, skip.Line)
			}
			same := &all[at[skip.Reason]]
			same.Items = append(same.Items, outcome.JoinPresent(" in ", outcome.JoinPresent("/", skip.Kind, skip.Namespace, skip.Name), place))
		}
	}
	return all
}

// skipsFiles is true if something was left out unread, and not for its kind.
func (o overview) skipsFiles() bool {
	return slices.ContainsFunc(o.Summary.Sources, func(source outcome.Source) bool {
		return slices.ContainsFunc(source.Skipped, func(skip outcome.Skipped) bool { return skip.Kind == "" })
	})
}
