package cluster_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/test/files"
)

func TestALiveCheckTakesVariablesAndMarksFromTheCluster(t *testing.T) {
	create(t, poolOf("from-variable", "type: Cloud"))
	create(t, nodeIn("from-variable", "from-variable-1"))
	for _, kind := range [][]string{{"configmap"}, {"secret", "generic"}} {
		kubectl(t, "", append(append([]string{"create"}, kind...), "site", "--namespace=default", "--from-literal=SITE=from-variable")...)
		t.Cleanup(func() { kubectl(t, "", "delete", kind[0], "site", "--namespace=default") })
	}
	removal := func(kind string) outcome.Report {
		without := files.Folder{
			"pools/kustomization.yaml": "resources: []",
			"cluster/pools.yaml": `{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization,
				metadata: {name: pools, namespace: default}, spec: {
				sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}, path: pools, prune: true,
				postBuild: {substituteFrom: [{kind: ` + kind + `, name: site}]}}}`,
		}
		before := files.Temporary(t, without, files.Folder{
			"pools/kustomization.yaml": "resources: [pool.yaml]",
			"pools/pool.yaml":          `{apiVersion: apps.openyurt.io/v1beta2, kind: NodePool, metadata: {name: "${SITE}"}, spec: {type: Cloud}}`,
		})
		after := files.Temporary(t, without)
		return decodeReport(t, yurtgate(background, "check", "--live", "-o", "json",
			"--before", filepath.Join(before, "cluster"), "--after", filepath.Join(after, "cluster")))
	}

	refused := removal("ConfigMap").Findings
	require.Len(t, refused, 1)
	assert.Contains(t, refused[0].Message, "NodePool from-variable cannot be deleted")
	assert.Equal(t, "Kustomization default/pools", refused[0].Unit)

	for _, spelling := range []string{"Secret", "secret"} {
		unknown := removal(spelling)
		assert.Empty(t, unknown.Findings)
		require.Len(t, unknown.Summary.Sources[0].NotEvaluated, 1)
		assert.Contains(t, unknown.Summary.Sources[0].NotEvaluated[0].Check, "what depends on ${SITE}")
	}

	kubectl(t, "", "annotate", "nodepool", "from-variable", "kustomize.toolkit.fluxcd.io/prune=disabled")
	kept := removal("ConfigMap")
	assert.Empty(t, kept.Findings)
	require.Len(t, kept.Effects, 1)
	assert.Contains(t, kept.Effects[0].Message, "stays in the cluster")
}
