package compat_test

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/policy/rulesource"
	"github.com/yurtgate/yurtgate/test/compat"
)

var record = flag.String("record", "", "Write what this build offers to this file")

func TestAllThatAReleaseOfferedIsStillThere(t *testing.T) {
	now := offered(t)
	if *record != "" {
		require.NoError(t, os.WriteFile(*record, []byte(strings.Join(now, "\n")+"\n"), 0o600))
	}
	for _, release := range compat.Releases() {
		text, err := release.Read("offered.txt")
		require.NoError(t, err)
		facts := strings.Split(strings.TrimSpace(string(text)), "\n")
		lost := slices.DeleteFunc(facts, func(fact string) bool { return slices.Contains(now, fact) })
		assert.Empty(t, lost, "%s offered these", release)
	}
}

func run(t *testing.T, line string) (stdout string, code int) {
	var out strings.Builder
	code = cli.Run(t.Context(), strings.Fields(line), nil, &out, t.Output())
	return out.String(), code
}

func TestAReleasesStateAndBaselineStillOpen(t *testing.T) {
	for _, release := range compat.Releases() {
		t.Run(string(release), func(t *testing.T) {
			t.Chdir(filepath.Join("testdata", string(release)))
			baseline, err := outcome.ReadBaseline("baseline.json")
			require.NoError(t, err)
			require.NotEmpty(t, baseline.Findings)

			// A record or an annotation that could not be read would lose a finding, or add one.
			printed, code := run(t, "audit -f state.yaml --baseline baseline.json -o json")
			assert.Equal(t, 0, code)
			var report outcome.Report
			require.NoError(t, json.Unmarshal([]byte(printed), &report))
			assert.Equal(t, &outcome.Comparison{Known: len(baseline.Findings)}, report.Summary.Baseline, printed)

			// The numbers are the promise, so no constant stands for them.
			for line, want := range map[string]int{"audit -f state.yaml --fail-on never": 0, "audit -f state.yaml": 1, "audit -f absent.yaml": 2} {
				_, code := run(t, line)
				assert.Equal(t, want, code, line)
			}
		})
	}
}

func TestTheLibrariesKeepWhatTheyOffered(t *testing.T) {
	p, err := rulesource.Open("../..")
	require.NoError(t, err)
	var now []string
	for name, library := range p.Libraries {
		for _, export := range library.Exports() {
			now = append(now, name+"."+export.Signature)
		}
	}
	promised, err := os.ReadFile("libraries.txt")
	require.NoError(t, err)
	assert.ElementsMatch(t, strings.Split(strings.TrimSpace(string(promised)), "\n"), now, "add a line for a new export, and never remove one")
}
