//go:build browser

package browser

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/report/reporttest"
)

// isOnScreen is true if the top of an element lies in the window, with nothing over it.
func (b *tab) isOnScreen(selector string) bool {
	return evaluate[bool](b, fmt.Sprintf(`(() => {
		const element = document.querySelector(%q), box = element.getBoundingClientRect();
		return box.height > 0 && element.contains(document.elementFromPoint(box.x + box.width / 2, box.y + 2));
	})()`, selector))
}

func (b *tab) typeText(text string) {
	for _, letter := range text {
		b.call("Input.insertText", params{"text": string(letter)}, nil)
	}
}

func (b *tab) heatMap() (pools []string, total int) {
	const shown = `[...document.querySelectorAll(%q)].filter((element) => element.checkVisibility())`
	pools = evaluate[[]string](b, fmt.Sprintf(shown, "#heat tbody tr")+`.map((row) => row.dataset.pool)`)
	return pools, evaluate[int](b, fmt.Sprintf(shown, "#heat td button")+`.reduce((sum, cell) => sum + Number(cell.textContent), 0)`)
}

const firstMatch = ".group:not([hidden]) li:not([hidden])"

func TestFilteringFromFarDownShowsTheMatches(t *testing.T) {
	b := openReport(t, reporttest.WithCaveats(reporttest.Fleet(400)))
	b.resize(1280, 600)
	b.click("input[name=search]")
	evaluate[any](b, `document.querySelector(".group:last-of-type").scrollIntoView()`)
	b.typeText("node-0000")
	assert.True(t, b.isOnScreen(firstMatch))

	evaluate[any](b, `scrollTo(0, document.body.scrollHeight)`)
	b.choose("action", "deny")
	assert.True(t, b.isOnScreen(firstMatch))
}

func TestTheHeatMapFollowsTheFilter(t *testing.T) {
	r := reporttest.Fleet(8)
	for i := range r.Findings {
		r.Findings[i].Pool = []string{"quay", "quay-2"}[i%2]
	}
	b := openReport(t, r)
	b.choose("action", "deny")
	_, total := b.heatMap()
	assert.Equal(t, 4, total)

	b.search("Quay")
	pools, total := b.heatMap()
	assert.Equal(t, []string{"quay"}, pools, "an exact name is no prefix")
	assert.Equal(t, 4, total)
	assert.Len(t, b.visibleFindings(), 4)
	b.search("qua")
	assert.Len(t, b.visibleFindings(), 8)

	b.click("button[type=reset]")
	b.click("#heat tr[data-pool=quay-2] button[data-group='1']")
	assert.Len(t, b.visibleFindings(), 1)
	b.click("#heat tr[data-pool=quay-2] th button")
	assert.Equal(t, []string{"quay-2"}, b.controls(), "the cell's rule and action are gone")
	assert.Len(t, b.visibleFindings(), 4)

	b.click("input[name=search]")
	b.press("Shift+Tab")
	assert.True(t, b.isFocused("#heat tr[data-pool=quay-2] button"), "the map keeps a stop of the Tab key")
	b.assertQuiet()
}

func TestASharedLinkSaysThatItIsFiltered(t *testing.T) {
	b := openReport(t, reporttest.Fleet(400))
	b.resize(1280, 600)
	assert.False(t, b.isOnScreen("#filter-note"))
	link := evaluate[string](b, "location.href") + "#action=warn"
	b.load("Page.navigate", params{"url": "about:blank"})
	b.load("Page.navigate", params{"url": link})
	b.screenshot("shared-link")
	assert.True(t, b.isOnScreen("#filter-note"))
	assert.Contains(t, b.text("#filter-note"), "action: warn")

	b.click("#filter-note a")
	assert.True(t, b.isOnScreen(firstMatch))
	assert.Equal(t, []string{"warn"}, b.controls())
}

func TestBackRetracesEachFilterOnce(t *testing.T) {
	b := openReport(t, reporttest.Fleet(40))
	b.search("role")
	b.press("Enter")
	b.typeText(" 001")
	for range len("role 001") {
		b.press("Backspace")
	}
	b.typeText("hub")
	b.click("button[type=reset]")
	b.click("button[type=reset]")
	for _, want := range [][]string{{"hub"}, {}, {"role 001"}, {"role"}, {}} {
		b.back()
		require.Equal(t, want, b.controls())
	}
	assert.Len(t, b.visibleFindings(), 40)
}

func TestTheFocusIsNeverCovered(t *testing.T) {
	b := openReport(t, reporttest.WithCaveats(reporttest.Fleet(400)))
	b.resize(800, 500)
	b.click("#clean-pools summary")
	for step := 0; !b.isFocused("#heat button"); step++ {
		require.Less(t, step, 20)
		b.press("Shift+Tab")
		assert.True(t, b.isOnScreen(":focus"), "step %d", step)
	}
	for _, key := range []string{"ArrowDown", "ArrowUp"} {
		for step := range 30 {
			b.press(key)
			require.True(t, b.isOnScreen(":focus"), "%s %d", key, step)
		}
	}

	evaluate[any](b, `document.querySelector("nav a[href='#evidence']").focus()`)
	b.press("Enter")
	assert.Equal(t, "solid", evaluate[string](b, `getComputedStyle(document.querySelector("#evidence:focus")).outlineStyle`))
}
