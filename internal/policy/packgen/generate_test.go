package packgen_test

import (
	"os"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/policy/packgen"
)

var checkout = os.DirFS("../../..")

func TestGeneratedFilesAreCurrent(t *testing.T) {
	files, err := packgen.Generate(checkout)
	require.NoError(t, err)
	drift, err := files.Drift(checkout)
	require.NoError(t, err)
	assert.Empty(t, drift, "run make generate")
}

func TestDriftNamesChangedMissingAndExtraFiles(t *testing.T) {
	files := packgen.Files{"templates/a.yaml": []byte("a"), "templates/b.yaml": []byte("b"), "templates/c.yaml": []byte("c")}
	drift, err := files.Drift(fstest.MapFS{
		"templates/a.yaml":        {Data: []byte("a")},
		"templates/b.yaml":        {Data: []byte("edited")},
		"test/suites/old/x.yaml":  {},
		"constraints/by-hand.yml": {},
	})
	require.NoError(t, err)
	assert.Equal(t, []string{"changed templates/b.yaml", "extra test/suites/old/x.yaml", "missing templates/c.yaml"}, drift)
}

func TestTemplateHoldsOnlyWhatItsRuleImports(t *testing.T) {
	files, err := packgen.Generate(checkout)
	require.NoError(t, err)

	occupied, spec := string(files["templates/pool-occupied.yaml"]), string(files["templates/pool-spec.yaml"])
	assert.Contains(t, occupied, "package lib.record")
	assert.Contains(t, occupied, "requires-sync-data")
	assert.Contains(t, occupied, "package lib.keys", "imported only through other libraries")
	assert.NotContains(t, occupied, "package lib.syntax")
	assert.NotContains(t, spec, "data.inventory")
	assert.NotContains(t, spec, "requires-sync-data")
}
