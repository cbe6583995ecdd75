// Package monitoring reads deploy/monitoring for the tests of the alerts and the dashboard.
package monitoring

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate"
)

// Query is an alert, or one target of a panel.
type Query struct {
	Name, Expr string
	// Text is the alert's summary or the target's legend. It may name labels of the result.
	Text string
}

// Alerts returns those of alerts.yaml.
func Alerts() (queries []Query, err error) {
	var file struct {
		Spec struct {
			Groups []struct {
				Rules []struct {
					Alert, Expr string
					Annotations struct{ Summary string }
				}
			}
		}
	}
	err = Read("alerts.yaml", &file)
	for _, group := range file.Spec.Groups {
		for _, rule := range group.Rules {
			queries = append(queries, Query{rule.Alert, rule.Expr, rule.Annotations.Summary})
		}
	}
	return queries, err
}

// Queries returns the alerts and the dashboard's targets, as Prometheus gets them.
func Queries() ([]Query, error) {
	var dashboard struct {
		Panels []struct {
			Title   string
			Targets []struct{ Expr, LegendFormat string }
		}
	}
	queries, err := Alerts()
	err = errors.Join(err, Read("dashboard.json", &dashboard))
	for _, panel := range dashboard.Panels {
		if len(panel.Targets) == 0 {
			return nil, fmt.Errorf("the panel %q has no query to test", panel.Title)
		}
		for _, target := range panel.Targets {
			queries = append(queries, Query{panel.Title, strings.ReplaceAll(target.Expr, "$__rate_interval", "5m"), target.LegendFormat})
		}
	}
	return queries, err
}

// Read decodes a file of deploy/monitoring.
func Read[T any](name string, into *T) error {
	text, err := fs.ReadFile(yurtgate.Files, "deploy/monitoring/"+name)
	if err != nil {
		return err
	}
	return yaml.Unmarshal(text, into)
}
