package harness_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/yurtgate/yurtgate"
)

func TestTheExamplesExemptionIsNeverDroppedInSilence(t *testing.T) {
	t.Parallel()
	example, err := os.ReadFile(root + "/examples/repository/policy/kustomization.yaml")
	require.NoError(t, err)
	fleet := t.TempDir()
	policy := filepath.Join(fleet, "policy")
	require.NoError(t, os.CopyFS(filepath.Join(fleet, "yurtgate"), yurtgate.Files))
	require.NoError(t, os.Mkdir(policy, 0o700))
	build := func(overlay string) ([]byte, error) {
		edited := bytes.Replace(example, []byte("overlays/deny"), []byte("overlays/"+overlay), 1)
		require.NoError(t, os.WriteFile(filepath.Join(policy, "kustomization.yaml"), edited, 0o600))
		built, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(filesys.MakeFsOnDisk(), policy)
		if err != nil {
			return nil, err
		}
		return built.AsYaml()
	}

	built, err := build("warn")
	require.NoError(t, err)
	assert.Contains(t, string(built), "group: lab-operators")
	_, err = build("compact-deny")
	assert.ErrorContains(t, err, "node-pool-fixed")
}
