//go:build browser

package browser

import (
	"flag"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/report/reporttest"
)

var redraw = flag.Bool("redraw", false, "Write the README's picture of the page again")

// The README's picture is of made-up findings, over twenty weeks.
func TestThePictureInTheReadme(t *testing.T) {
	var history outcome.History
	for week := 1; week < 20; week++ {
		earlier := reporttest.Fleet(10 + 3*week - week%3*2)
		source := &earlier.Summary.Sources[0]
		source.Time = source.Time.AddDate(0, 0, -7*week)
		history = append(history, earlier)
	}
	r := reporttest.Fleet(12)
	r.Compare(reporttest.Fleet(9))
	r.Trace(history)
	b := openReport(t, r)
	assert.Equal(t, 20, evaluate[int](b, `document.querySelectorAll("#trend g").length`))
	assert.Contains(t, b.text("#trend"), "open for at least 133 days")
	b.assertQuiet()

	b.resize(390, 1700)
	b.screenshot("trend-phone")
	assert.LessOrEqual(t, evaluate[int](b, `document.documentElement.scrollWidth`), 390)
	b.resize(1200, 1000)
	b.call("Emulation.setScrollbarsHidden", params{"hidden": true}, nil)
	if picture := b.screenshot("readme"); *redraw {
		require.NoError(t, os.WriteFile("../../docs/report.png", picture, 0o600))
	}
}
