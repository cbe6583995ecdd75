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
	if oldest.AtLeast {
		age = "at least " + age
	}
	return fmt.Sprintf("The oldest finding has been open for %s, since %s: %s on %s.", age, when(oldest.Since), oldest.Rule, oldest.Object)
}

// TrendRows are the latest points, the last first: the time, the count of each action, and why they may be too low.
func (o overview) TrendRows(most int) (rows [][]string) {
	if o.Summary.Trend == nil {
		return nil
	}
	points := o.Summary.Trend.Points
	for _, point := range slices.Backward(points[max(0, len(points)-most):]) {
		row := []string{when(point.Time)}
		for _, action := range policy.Actions {
			row = append(row, strconv.Itoa(point.Open[action]))
		}
		rows = append(rows, append(row, point.Partial))
	}
	return rows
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
		b, top := bar{X: x, Title: when(point.Time), Partial: point.Partial != ""}, float64(chartHeight)
		for _, action := range policy.Actions {
			height := chartHeight * float64(point.Open[action]) / float64(max(c.Most, 1))
			top -= height
			b.Title += fmt.Sprintf(", %d %s", point.Open[action], action)
			b.Segments = append(b.Segments, segment{action, top, height})
		}
		b.Title = outcome.JoinPresent("; ", b.Title, point.Partial)
		c.Bars = append(c.Bars, b)
	}
	return c
}

func markdownTrend(o overview) string {
	section := markdownSection("Trend", []string{"Audit", "deny", "warn", "dryrun", "Incomplete because"}, o.TrendRows(markdownPoints), sideSectionBytes)
	if line := o.OldestLine(); line != "" {
		section += "\n" + markdownText(line) + "\n"
	}
	return section
}

func when(t time.Time) string {
	return t.UTC().Format("2 Jan 2006, 15:04 UTC")
}
