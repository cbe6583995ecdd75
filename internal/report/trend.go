package report

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/policy"
)

const (
	// The chart's units. Each point is one unit wide.
	chartHeight    = 100
	chartPoints    = 90
	markdownPoints = 12
)

// OldestLine is empty without a trend or without findings.
func (o overview) OldestLine() string {
	if o.Summary.Trend == nil || o.Summary.Trend.Oldest == nil {
		return ""
	}
	oldest := o.Summary.Trend.Oldest
	days := int(o.Time().Sub(oldest.Since).Hours() / 24)
	age := counted(days, "day")
	switch {
	case days == 0 && oldest.AtLeast:
		return fmt.Sprintf("The oldest finding was first seen on %s, and may be older: %s on %s.", when(oldest.Since), oldest.Rule, oldest.Object)
	case days == 0:
		age = "less than a day"
	case oldest.AtLeast:
		age = "at least " + age
	}
	return fmt.Sprintf("The oldest finding has been open for %s, since %s: %s on %s.", age, when(oldest.Since), oldest.Rule, oldest.Object)
}

// TrendGrid has the latest points, the last first.
func (o overview) TrendGrid(most int) grid {
	g := grid{Title: "Trend", Columns: []string{"Audit", "deny", "warn", "dryrun", "Incomplete because", "Exempted"}}
	if o.Summary.Trend == nil {
		return g
	}
	points := o.Summary.Trend.Points
	for _, point := range slices.Backward(points[max(0, len(points)-most):]) {
		row := []string{when(point.Time)}
		for _, action := range policy.Actions {
			row = append(row, strconv.Itoa(point.Open[action]))
		}
		exempted := "not recorded"
		if point.Exempted != nil {
			exempted = strconv.Itoa(*point.Exempted)
		}
		g.Rows = append(g.Rows, append(row, point.Partial, exempted))
	}
	return g
}

// chart is the trend as stacked bars.
type chart struct {
	Width, Most int
	From, To    time.Time
	Bars        []bar
}

type bar struct {
	X        int
	Title    string
	Partial  bool
	Segments []segment
}

type segment struct {
	Action    policy.Action
	Y, Height float64
}

func chartOf(trend *outcome.Trend) *chart {
	if trend == nil {
		return nil
	}
	points := trend.Points[max(0, len(trend.Points)-chartPoints):]
	c := &chart{Width: len(points), From: points[0].Time, To: points[len(points)-1].Time}
	for _, point := range points {
		c.Most = max(c.Most, point.Open[policy.Deny]+point.Open[policy.Warn]+point.Open[policy.Dryrun])
	}
	for x, point := range points {
		b := bar{X: x, Title: when(point.Time), Partial: point.Partial != ""}
		top := float64(chartHeight)
		for _, action := range policy.Actions {
			height := chartHeight * float64(point.Open[action]) / float64(max(c.Most, 1))
			top -= height
			b.Title += fmt.Sprintf(", %d %s", point.Open[action], action)
			b.Segments = append(b.Segments, segment{action, top, height})
		}
		if point.Exempted != nil && *point.Exempted > 0 {
			b.Title += fmt.Sprintf(", %d exempted", *point.Exempted)
		}
		b.Title = outcome.JoinPresent("; ", b.Title, point.Partial)
		c.Bars = append(c.Bars, b)
	}
	return c
}

func markdownTrend(o overview) string {
	g := o.TrendGrid(markdownPoints)
	section := markdownSection(g.Title, g.Columns, g.Rows, sideSectionBytes)
	if line := o.OldestLine(); line != "" {
		section += "\n" + markdownText(line) + "\n"
	}
	return section
}

func when(t time.Time) string {
	return t.UTC().Format("2 Jan 2006, 15:04 UTC")
}
