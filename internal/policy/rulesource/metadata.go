package rulesource

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/fixture"
)

func (r *Rule) metadataFault(format string, args ...any) error {
	return faultf(r.File, 1, "METADATA: "+format, args...)
}

func (r *Rule) checkMetadata() error {
	switch {
	case slices.Contains([]string{r.Title, r.Description, r.Custom.WayOut}, ""):
		return r.metadataFault("the package needs a title, a description and custom.wayOut")
	case !slices.Contains(policy.Severities, r.Custom.Severity):
		return r.metadataFault("custom.severity must be one of %s", strings.Join(policy.Severities, ", "))
	}
	described := sets.New[string]()
	for _, cause := range r.Custom.Causes {
		if cause.WayOut == "" || described.HasAny(cause.IDs...) {
			return r.metadataFault("give the causes %v exactly one wayOut", cause.IDs)
		}
		described.Insert(cause.IDs...)
	}
	return nil
}

// checkAgainstCases compares a rule's METADATA with its cases, since reports rely on it.
// Each cause needs a way out, and auditOnly and admissionOnly must be true to the cases.
func (r *Rule) checkAgainstCases() error {
	findsInAudit := slices.ContainsFunc(r.Cases, func(c fixture.Case) bool { return c.Request == nil && len(c.Violations) > 0 })
	findsInRequest := slices.ContainsFunc(r.Cases, func(c fixture.Case) bool { return c.Request != nil && len(c.Violations) > 0 })
	switch {
	case findsInRequest && r.Custom.AuditOnly:
		return r.metadataFault("remove custom.auditOnly, since %s has a request with a violation", r.CasesFile)
	case findsInAudit && r.Custom.AdmissionOnly:
		return r.metadataFault("remove custom.admissionOnly, since %s has an audit with a violation", r.CasesFile)
	case !findsInAudit && !r.Custom.AdmissionOnly:
		return r.metadataFault("set custom.admissionOnly to true, or give %s a case with a violation and no operation", r.CasesFile)
	}
	for _, c := range r.Cases {
		for _, violation := range c.Violations {
			id := violation.Cause()
			isDescribed := slices.ContainsFunc(r.Custom.Causes, func(cause policy.Cause) bool { return slices.Contains(cause.IDs, id) })
			if len(r.Custom.Causes) > 0 && id != "" && !isDescribed {
				return r.metadataFault("custom.causes has no way out for %s, which %s:%d expects", id, r.CasesFile, c.Line)
			}
		}
	}
	return nil
}
