package deploy

import (
	"fmt"
	"slices"

	"github.com/yurtgate/yurtgate/internal/source/build"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

// A HelmRelease is built as for its install. What Flux sends for a release that is there already may differ.

func (u *Unit) isRelease() bool {
	_, ok := u.conduct.(*helmRelease)
	return ok && len(u.specs) > 0
}

func (u *Unit) hasChartCRD(manifest input.Object) bool {
	return slices.ContainsFunc(u.ChartCRDs, func(id input.ID) bool {
		return id.GroupKind == manifest.ID().GroupKind && id.Name == manifest.Name
	})
}

// upgrade returns a release as an upgrade renders it from a spec.
func (c *comparison) upgrade(u *Unit, spec build.Spec, tree *build.Tree) *Unit {
	chart := *spec.Chart
	upgraded := *u
	chart.IsUpgrade = true
	spec.Chart = &chart
	upgraded.specs = []build.Spec{spec}
	upgraded.buildDeclared(c.ctx, tree)
	return &upgraded
}

// withUpgradesObjects adds to an earlier release the objects that only an upgrade renders, since it may have been upgraded.
func (c *comparison) withUpgradesObjects(b *Unit) *Unit {
	if !b.isRelease() || b.Err != nil || b.isOpaque {
		return b
	}
	both := *b
	for _, object := range c.upgrade(b, b.specs[0], c.before.files.Tree).Objects {
		if !slices.ContainsFunc(b.Objects, func(installed input.Object) bool { return installed.ID() == object.ID() }) {
			both.Objects = append(slices.Clip(both.Objects), object)
		}
	}
	return &both
}

// released returns a unit as its deployer sends it now. Flux keeps using a chart's old files until its version changes.
// In that case waiting is the unit as the new files would render it.
func (c *comparison) released(b, a *Unit) (sent, waiting *Unit) {
	if !a.isRelease() || a.reinstalls(b.conduct) != "" {
		return a, nil
	}
	sent = c.upgrade(a, a.specs[0], c.after.files.Tree)
	if sent.Err != nil {
		sent.Err = fmt.Errorf("%s does not build as an upgrade: %w", a.Label, sent.Err)
		return sent, nil
	}
	old, isKept := c.keptChart(b, a)
	if !isKept {
		return sent, nil
	}
	waiting = sent
	sent = c.upgrade(a, old, c.before.files.Tree)
	if sent.Err != nil {
		sent.Err = fmt.Errorf("%s does not build with the chart that Flux has, until its version changes: %w", a.Label, sent.Err)
	}
	return sent, waiting
}

// keptChart is the earlier chart with the later values, if Flux does not package it anew.
func (c *comparison) keptChart(b, a *Unit) (old build.Spec, isKept bool) {
	if a.chartVersion == "" || a.chartVersion != b.chartVersion || b.Err != nil || b.isOpaque || c.later(b.folder) != a.folder {
		return old, false
	}
	old = b.specs[0]
	chart := *a.specs[0].Chart
	isInline := func(values build.Values) bool { return values.File == "" }
	oldFiles := slices.DeleteFunc(slices.Clone(old.Chart.Values), isInline)
	files := slices.DeleteFunc(slices.Clone(chart.Values), isInline)
	// The values files come first, and are part of the package.
	chart.Without = old.Chart.Without
	chart.Values = slices.Concat(oldFiles, chart.Values[len(files):])
	old.Chart = &chart
	return old, slices.EqualFunc(oldFiles, files, func(was, is build.Values) bool { return c.later(was.File) == is.File })
}
