package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	files, err := generate("../..")
	require.NoError(t, err)
	drift, err := files.Drift()
	require.NoError(t, err)
	assert.Empty(t, drift, "run make generate")
}
