//go:build browser

package browser

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/report/reporttest"
)

// faintTexts lists those whose contrast with the nearest background is under WCAG's 4.5 to 1.
const faintTexts = `(() => {
	const pen = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
	const paint = (color, alpha) => {
		Object.assign(pen, {fillStyle: color, globalAlpha: alpha}).fillRect(0, 0, 1, 1);
		const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((v) => v <= 10 ? v / 3294.6 : ((v / 255 + .055) / 1.055) ** 2.4);
		return .2126 * r + .7152 * g + .0722 * b + .05;
	};
	const hasText = (element) => element.checkVisibility() && [...element.childNodes].some((node) => node.data?.trim());
	return [...document.querySelectorAll("body *")].filter(hasText).filter((element) => {
		let behind, alpha = 1;
		const styles = [];
		for (let at = element; at; at = at.parentElement) styles.unshift(getComputedStyle(at));
		for (const style of styles) behind = paint(style.backgroundColor, alpha *= style.opacity);
		const ink = paint(styles.at(-1).color, alpha);
		return Math.max(ink, behind) / Math.min(ink, behind) < 4.5;
	}).map((element) => element.outerHTML.slice(0, 80));
})()`

// assertReadable looks at the page in both colour schemes, and on a phone.
func (b *tab) assertReadable() {
	for _, scheme := range []string{"dark", "light"} {
		b.call("Emulation.setEmulatedMedia", params{"features": []params{{"name": "prefers-color-scheme", "value": scheme}}}, nil)
		assert.Empty(b.t, evaluate[[]string](b, faintTexts), scheme)
	}
	b.resize(390, 1700)
	assert.LessOrEqual(b.t, evaluate[int](b, `document.documentElement.scrollWidth`), 390)
	b.assertQuiet()
}

func TestEveryDisruptedNodeCanBeSeen(t *testing.T) {
	r := reporttest.Fleet(0)
	r.Summary.Command = "check"
	for i := range 30 {
		name := fmt.Sprintf("till-%02d", i)
		r.Effects = append(r.Effects, outcome.Effect{
			Kind: "Node", Name: name, Pool: []string{"site-001", "site-002"}[i/25], Disruptive: i < 25,
			Summary: "gains a taint", Message: "Node " + name + " gains a taint.",
		})
	}
	b := openReport(t, r)
	b.screenshot("effects")
	assert.Equal(t, "No open findings, and 30 effects", b.text("output"))
	b.search("till-24")
	assert.Equal(t, []string{"Node/till-24"}, b.visibleFindings())
	b.search("site-002")
	assert.Equal(t, "No open findings, and 5 effects (search: site-002)", b.text("output"))
	b.search("site-003")
	assert.Contains(t, b.text("output"), "but a check judges only what the change touches.")

	b.click("#disruptive a")
	assert.True(t, b.isOnScreen("#disrupted h3"))
	b.click("#disrupted .more")
	assert.Len(t, b.visibleFindings(), 30)
	b.assertReadable()
}

func TestAnExemptedPoolIsNotClean(t *testing.T) {
	r := reporttest.Fleet(1)
	r.Findings[0].Pool = "site-400"
	r = reporttest.WithExempted(r)
	rule := &r.Summary.Sources[0].Rules[0]
	rule.Exemptions = append(rule.Exemptions, outcome.Exemption{Exemption: policy.Exemption{Pool: "site-401", User: "ops", Reason: "trial"}})
	b := openReport(t, r)
	b.screenshot("exempted")
	assert.Equal(t, "Nothing blocks: 1 exempted finding", b.text("h1"))
	assert.Contains(t, b.text("#exemptions"), "hides 1 finding never expires")
	assert.Contains(t, b.text("#evidence"), "node-pool-fixed 1 exempted")

	b.search("site-401")
	assert.Contains(t, b.text("output"), "but an exemption names it.")
	for _, text := range []string{"site-400", "ops-7"} {
		b.search(text)
		assert.Equal(t, "No open findings, and 1 exempted (search: "+text+")", b.text("output"))
	}
	b.assertReadable()
}

func TestAPartlyUnreadClusterIsNotClean(t *testing.T) {
	r := reporttest.Fleet(0)
	north := r.Summary.Sources[0]
	north.Cluster, north.Pools, north.Objects = "north", []string{"calm"}, map[string]int{"NodePool": 1}
	for i := range 5 {
		east := &r.Summary.Sources[0]
		east.Skipped = append(east.Skipped, outcome.Skipped{File: fmt.Sprintf("nodes-%d.yaml", i), Reason: "excluded by --exclude nodes-*"})
	}
	r.Summary.Sources = append(r.Summary.Sources, north)
	b := openReport(t, r)
	assert.Equal(t, "No findings in what could be checked", b.text("h1"))
	assert.Empty(t, b.text("output"))

	b.click("#skipped summary")
	b.screenshot("partly-unread")
	assert.Regexp(t, `(?s)excluded by --exclude nodes-\*.*nodes-4.yaml`, b.text("#not-checked"))
	b.search("calm")
	assert.Equal(t, "No open findings (search: calm). No finding is listed for the pool calm, but no node was judged.", b.text("output"))
	b.search("site-001")
	assert.Contains(t, b.text("output"), "but some input was skipped, which may hold nodes.")
	b.assertReadable()
}

func TestALiftedRuleAndBreakGlassAreOnTheFirstScreen(t *testing.T) {
	r := reporttest.Fleet(0)
	east := &r.Summary.Sources[0]
	east.Rules[0].Status, east.Rules[0].Reason = outcome.Lifted, "break-glass has switched it off"
	east.Enforcement = &policy.Enforcement{Level: policy.Off, Reasons: []string{"break-glass has switched off nodes.yurtgate.io"}}
	b := openReport(t, r)
	b.resize(1280, 700)
	b.screenshot("lifted")
	assert.Equal(t, "Nothing blocks, but a rule is lifted", b.text("h1"))
	assert.True(t, b.isOnScreen("#lifted dt"))
	assert.True(t, b.isOnScreen("#enforcement dd"))
	b.search("site-001")
	assert.Contains(t, b.text("output"), "but a rule is lifted.")
	b.assertReadable()
}

func TestWarningsBlockNothing(t *testing.T) {
	r := reporttest.Fleet(400)
	r.Findings = slices.DeleteFunc(r.Findings, func(f outcome.Finding) bool { return f.Action != policy.Warn })
	r.Trace(nil)
	b := openReport(t, r)
	b.screenshot("warnings")
	assert.Equal(t, "Nothing blocks: 100 findings to look at", b.text("h1"))
	assert.Equal(t, "100", b.text(".total.warn b"))
	assert.Contains(t, b.text("#trend"), "first seen on 5 Jan 2026, 08:00 UTC, and may be older")
	b.assertReadable()
}

func TestALongTrendSaysWhatItLeavesOut(t *testing.T) {
	var history outcome.History
	for day := 1; day < 400; day++ {
		earlier := reporttest.Fleet(8 + day%17)
		source := &earlier.Summary.Sources[0]
		source.Time = source.Time.AddDate(0, 0, -day)
		history = append(history, earlier)
	}
	r := reporttest.Fleet(300)
	r.Trace(history)
	r.Review(history, r.Time().AddDate(-1, 0, 0))
	b := openReport(t, r)
	b.screenshot("year")
	b.click("#trend summary")
	b.screenshot("long-trend")
	assert.Contains(t, b.text("#trend"), "of the last 90, out of 400")
	assert.Contains(t, b.text("#trend"), "open for at least 399 days")
	assert.Equal(t, 90, evaluate[int](b, `document.querySelectorAll("#trend tbody tr").length`))
	b.assertReadable()
}

func TestAMonth(t *testing.T) {
	b := openReport(t, reporttest.Month())
	b.screenshot("month")
	days := evaluate[[]string](b, `[...document.querySelectorAll(".days[role=img] i")].map((day) => day.title)`)
	assert.Len(t, days, 31)
	assert.Subset(t, days, []string{"6 Dec 2025: unknown", "17 Dec 2025: no-audit", "24 Dec 2025: off", "25 Dec 2025: lowered"})
	assert.Regexp(t, `(?s)break-glass.*Node/node-00005.*OPS-7.*What the exemptions hid`, b.text("#period"))
	b.assertReadable()
	b.screenshot("month-phone")
}
