//go:build browser

package browser

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/report/reporttest"
)

func openReport(t *testing.T, r *outcome.Report) *tab {
	return open(t, reporttest.Render(t, r, "html"))
}

func (b *tab) search(text string) {
	b.click("button[type=reset]")
	b.click("input[name=search]")
	b.call("Input.insertText", params{"text": text}, nil)
}

// controls lists what the form shows.
func (b *tab) controls() []string {
	return evaluate[[]string](b,
		`[...document.querySelectorAll("input, select")].filter((c) => c.value).map((c) => c.selectedOptions?.[0].text ?? c.value)`)
}

func (b *tab) isFocused(selector string) bool {
	return evaluate[bool](b, fmt.Sprintf(`document.activeElement.matches(%q)`, selector))
}

func TestAFilterOutlastsReloadBackAndALink(t *testing.T) {
	b := openReport(t, reporttest.Fleet(40))
	b.choose("action", "deny")
	b.click("input[name=search]")
	for _, part := range []string{"node-", "0000"} {
		b.call("Input.insertText", params{"text": part}, nil)
	}
	both := b.visibleFindings()
	require.Len(t, both, 6)
	b.click("nav a[href='#evidence']")
	link := evaluate[string](b, "location.href")

	b.load("Page.reload", nil)
	assert.Equal(t, []string{"node-0000", "deny"}, b.controls())
	assert.Equal(t, both, b.visibleFindings())

	b.back()
	assert.Equal(t, []string{"deny"}, b.controls())
	assert.Len(t, b.visibleFindings(), 20)
	b.back()
	assert.Empty(t, b.controls())
	assert.Len(t, b.visibleFindings(), 40)

	b.load("Page.navigate", params{"url": "about:blank"})
	b.load("Page.navigate", params{"url": link + "&pool=unheard-of"})
	assert.Equal(t, []string{"node-0000", "deny", "unheard-of"}, b.controls())
	assert.Contains(t, b.text("output"), "No pool named unheard-of was read.")
	assert.Empty(t, b.events["Runtime.exceptionThrown"])
}

func TestTheKeyboardReachesEverything(t *testing.T) {
	b := openReport(t, reporttest.WithCaveats(reporttest.Fleet(5000)))
	presses := 0
	for ; !b.isFocused("#heat button") && presses < 10; presses++ {
		b.press("Tab")
	}
	b.press("Tab")
	require.True(t, b.isFocused("input[name=search]"), "after %d presses", presses+1)

	evaluate[bool](b, `!document.querySelector("#heat [tabindex='0']").focus()`)
	b.press("ArrowDown")
	b.press("ArrowRight")
	require.True(t, b.isFocused("#heat tr:nth-child(2) button[data-group='0']"))
	b.press("Enter")
	assert.True(t, b.isFocused("output"))
	assert.Contains(t, b.text("output"), "rule: node-pool-fixed")

	b.click("button[type=reset]")
	b.click(".more")
	assert.True(t, b.isFocused(".group li:nth-child(11)"))
}

func TestSeveralClustersOfWhichOneIsUnread(t *testing.T) {
	r := reporttest.WithCaveats(reporttest.Fleet(4))
	north := r.Summary.Sources[0]
	north.Cluster, north.Pools = "north", []string{"calm", r.Findings[0].Pool}
	twin, orphan := r.Findings[0], r.Findings[1]
	twin.Cluster, orphan.Cluster, orphan.Pool = "north", "north", "gone"
	r.Summary.Sources, r.Findings = append(r.Summary.Sources, north), append(r.Findings, twin, orphan)
	r.Sort()
	b := openReport(t, r)
	b.screenshot("clusters")

	assert.Equal(t, "This report is incomplete", b.text("h1"))
	assert.Contains(t, b.text("#pool-total"), "1 missing pool")
	assert.Contains(t, b.text("#heat tr[data-pool=gone]"), "missing")

	b.choose("severity", "critical")
	b.click("#heat tr[data-cluster=north][data-pool=" + twin.Pool + "] th button")
	assert.Equal(t, []string{"critical", twin.Pool, "north"}, b.controls(), "the other filters stay")
	assert.Len(t, b.visibleFindings(), 1)

	b.search("calm")
	assert.Contains(t, b.text("output"), "The pool calm was read, and nothing was found in it. Nothing is known about west.")
	b.search("clam")
	assert.Equal(t, "0 of 6 match (search: clam). Nothing that is listed fits this search. Nothing is known about west.", b.text("output"))
	b.click("button[type=reset]")
	b.choose("cluster", "west")
	assert.Equal(t, "0 of 6 match (cluster: west). Nothing is known about west.", b.text("output"))
	b.assertQuiet()
}

func TestTheFirstScreenSaysWhatBlocks(t *testing.T) {
	r := reporttest.Fleet(6)
	assert.Contains(t, reporttest.Render(t, r, "html"), "<h1>4 findings block</h1>")

	r.Summary.Sources[0].Rules[0].Status = outcome.AdmissionOnly
	r.Compare(reporttest.Fleet(8))
	b := openReport(t, r)
	assert.Equal(t, "Nothing new blocks: 6 known findings", b.text("h1"))
	b.click("nav a[href='#not-checked']")
	assert.True(t, b.isFocused("#not-checked"))

	b.choose("status", "fixed")
	assert.ElementsMatch(t, []string{"Node/node-00006", "Node/node-00007"}, b.visibleFindings())
	b.search("medium members run")
	assert.ElementsMatch(t, []string{"Node/node-00003", "Node/node-00007"}, b.visibleFindings(),
		"a severity and a title, in open and fixed findings")
}

func TestACleanPageLooksClean(t *testing.T) {
	b := openReport(t, reporttest.Fleet(0))
	b.screenshot("clean")
	assert.Equal(t, "No findings", b.text("h1"))
	assert.Equal(t, slices.Repeat([]string{"passed"}, 5),
		evaluate[[]string](b, `[...document.querySelectorAll("#evidence dd b")].map((b) => b.textContent)`))
	assert.Zero(t, evaluate[int](b, `document.querySelectorAll(".deny").length`))
	b.search("site-007")
	assert.Contains(t, b.text("output"), "The pool site-007 was read, and nothing was found in it.")
	b.assertQuiet()
}
