package packgen

import (
	"encoding/json"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
)

// checkCauses demands one way out for each cause that the rule's cases expect.
func (r *rule) checkCauses() error {
	expected, described := sets.New[string](), sets.New[string]()
	for _, c := range r.Cases {
		for _, violation := range c.Violations {
			var details struct{ Cause string }
			if err := json.Unmarshal(violation.Details, &details); err != nil {
				return fmt.Errorf("%s: details: %w", c.Name, err)
			}
			expected.Insert(details.Cause)
		}
	}
	for _, cause := range r.Custom.Causes {
		if cause.WayOut == "" || described.HasAny(cause.IDs...) {
			return fmt.Errorf("METADATA: give the causes %v exactly one wayOut", cause.IDs)
		}
		described.Insert(cause.IDs...)
	}
	if missing := expected.Difference(described); missing.Len() > 0 {
		return fmt.Errorf("METADATA: custom.causes has no way out for %v", sets.List(missing))
	}
	return nil
}

// causesText keeps a command's angle brackets readable in the template.
func (r *rule) causesText() string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(r.Custom.Causes) // Strings always encode.
	return strings.TrimSpace(text.String())
}
