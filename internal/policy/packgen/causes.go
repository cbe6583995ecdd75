package packgen

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
)

// checkCauses demands one way out for each cause that the rule's cases expect, and that METADATA is right about audits.
func (r *rule) checkCauses() error {
	expected, described := sets.New[string](), sets.New[string]()
	findsInAudit := false
	for _, c := range r.Cases {
		findsInAudit = findsInAudit || c.Request == nil && len(c.Violations) > 0
		for _, violation := range c.Violations {
			var details struct{ Cause string }
			if err := json.Unmarshal(violation.Details, &details); err != nil {
				return fmt.Errorf("%s: details: %w", c.Name, err)
			}
			expected.Insert(details.Cause)
		}
	}
	if findsInAudit == r.Custom.AdmissionOnly {
		return errors.New("METADATA: set custom.admissionOnly exactly if no case has a finding in an audit")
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
