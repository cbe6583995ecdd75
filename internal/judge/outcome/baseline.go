package outcome

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadBaseline reads a report that `-o json` wrote.
func ReadBaseline(path string) (*Report, error) {
	raw, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("baseline: %w", err)
	}
	baseline, err := parseBaseline(raw)
	if err != nil {
		return nil, fmt.Errorf("baseline %s: %w", path, err)
	}
	return baseline, nil
}

func parseBaseline(raw []byte) (*Report, error) {
	const notAReport = "not a report written by yurtgate with -o json"
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err != nil {
		return nil, err
	}
	var baseline Report
	// A later format may have changed a field's type, so its number is the better cause to name.
	err = json.Unmarshal(text, &baseline)
	switch format := baseline.Summary.Format; {
	case format != 0 && format != Format:
		return nil, fmt.Errorf("the report has format %d, and this release reads format %d", format, Format)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", notAReport, err)
	case format == 0 || baseline.Findings == nil:
		return nil, errors.New(notAReport + ": it needs summary.format and findings")
	}
	return &baseline, nil
}

// identity is what stays the same about a finding from one run to the next.
type identity struct {
	rule, cluster, group, kind, namespace, name string
	// cause and key come from the details. The message stands in where a template gives no cause.
	cause, key, message string
}

func (f Finding) identity() identity {
	id := identity{rule: f.Rule, cluster: f.Cluster, kind: f.Kind, namespace: f.Namespace, name: f.Name}
	if group, _, found := strings.Cut(f.APIVersion, "/"); found {
		id.group = group
	}
	var details struct {
		Cause string `json:"cause"`
		Key   any    `json:"key"`
	}
	if json.Unmarshal(f.Details, &details) != nil || details.Cause == "" {
		id.message = f.Message
		return id
	}
	id.cause = details.Cause
	id.key = fmt.Sprint(details.Key)
	return id
}

// Cause is the id that the template gave the finding's cause, if any.
func (f Finding) Cause() string {
	return f.identity().cause
}

// Fingerprint is the same for a finding from one run to the next.
func (f Finding) Fingerprint() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q%s", f.identity(), f.Root)))
}
