//go:build browser

package browser

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/report"
	"github.com/yurtgate/yurtgate/internal/report/reporttest"
)

func (b *tab) text(selector string) string {
	return evaluate[string](b, fmt.Sprintf(`document.querySelector(%q).innerText`, selector))
}

func (b *tab) visibleFindings() []string {
	return evaluate[[]string](b, `[...document.querySelectorAll(".group li b")].filter((b) => b.checkVisibility()).map((b) => b.textContent)`)
}

func (b *tab) choose(facet, label string) {
	evaluate[bool](b, fmt.Sprintf(`(() => {
		const select = document.querySelector("select[name=%s]");
		[...select.options].find((option) => option.text === %q).selected = true;
		return select.dispatchEvent(new Event("input", {bubbles: true}));
	})()`, facet, label))
}

// assertQuiet checks that the page threw nothing, broke no policy and loaded nothing but itself.
func (b *tab) assertQuiet() {
	assert.Empty(b.t, b.events["Runtime.exceptionThrown"])
	assert.Empty(b.t, b.events["Log.entryAdded"])
	assert.Len(b.t, b.events["Network.requestWillBeSent"], 1)
}

func TestFiveThousandFindings(t *testing.T) {
	r := reporttest.WithCaveats(reporttest.Fleet(5000))
	r.Compare(reporttest.Fleet(4990))
	b := open(t, reporttest.Render(t, r, "html"))
	b.screenshot("overview")

	assert.Equal(t, "This report is incomplete", b.text("h1"))
	assert.Contains(t, b.text("#unread"), "connection refused")
	assert.Equal(t, "2500", b.text(".total.deny b"))
	assert.Equal(t, "5000 of 5000 match", b.text("output"))
	assert.Len(t, b.visibleFindings(), 40, "ten for each rule")
	assert.Equal(t, 5000,
		evaluate[int](b, `[...document.querySelectorAll("#heat td button")].reduce((sum, cell) => sum + Number(cell.textContent), 0)`))

	b.click(".more")
	assert.Len(t, b.visibleFindings(), 240)

	b.click("input[name=search]")
	b.call("Input.insertText", params{"text": "yurthub NODE-04999"}, nil)
	assert.Equal(t, []string{"Node/node-04999"}, b.visibleFindings())
	assert.Contains(t, b.text(".group:not([hidden]) .way-out"), "convert the node again")

	b.click("button[type=reset]")
	b.choose("status", "new")
	assert.Len(t, b.visibleFindings(), 10)
	b.choose("action", "warn")
	assert.ElementsMatch(t, []string{"Node/node-04990", "Node/node-04994", "Node/node-04998"}, b.visibleFindings())

	b.click("button[type=reset]")
	b.click("#heat tr[data-pool=site-001] button[data-group='1']")
	inCell := 0
	for _, f := range r.Findings {
		if f.Pool == "site-001" && f.Rule == "node-role" {
			inCell++
		}
	}
	assert.Equal(t, fmt.Sprintf("%d of 5000 match (pool: site-001, cluster: east, rule: node-role, action: deny)", inCell), b.text("output"))
	b.call("Emulation.setEmulatedMedia", params{"features": []params{{"name": "prefers-color-scheme", "value": "dark"}}}, nil)
	b.screenshot("filtered-dark")

	b.call("Emulation.setEmulatedMedia", params{"media": "print"}, nil)
	assert.Len(t, b.visibleFindings(), inCell, "a printout has every match")
	assert.Contains(t, b.text("output"), "rule: node-role")
	assert.Contains(t, b.text(".group:not([hidden]) h3"), fmt.Sprintf("%d of 1250 findings", inCell))
	b.assertQuiet()
}

func TestUsersTextStaysText(t *testing.T) {
	b := open(t, reporttest.Render(t, reporttest.WithHostileText(reporttest.Fleet(0)), "html"))
	b.click("#heat td button")
	require.Len(t, b.visibleFindings(), 2, "the open finding and the exempted one")
	assert.Equal(t, report.Printable(reporttest.Hostile), b.text(".group li p"))
	assert.Equal(t, 1, evaluate[int](b, `document.querySelectorAll("img, script").length`))
	b.assertQuiet()
}

func TestAPhoneNeedsNoSidewaysScrolling(t *testing.T) {
	b := open(t, reporttest.Render(t, reporttest.WithCaveats(reporttest.Fleet(6)), "html"))
	b.resize(390, 1700)
	b.screenshot("phone")
	assert.LessOrEqual(t, evaluate[int](b, `document.documentElement.scrollWidth`), 390)
}
