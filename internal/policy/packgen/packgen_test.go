package packgen_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/policy/packgen"
	"github.com/yurtgate/yurtgate/internal/policy/project"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	p, err := project.Open("../../..")
	require.NoError(t, err)
	files, err := packgen.Generate(p)
	require.NoError(t, err)
	drift, err := files.Drift()
	require.NoError(t, err)
	assert.Empty(t, drift, "run make generate")
}
