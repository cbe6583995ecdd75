package harness_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/cli"
)

// tool runs a program that go.mod pins, at the root of the checkout.
func tool(t *testing.T, args ...string) (string, error) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", append([]string{"tool"}, args...)...)
	cmd.Dir = root
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func TestGatorVerifiesEverySuite(t *testing.T) {
	out, err := tool(t, "gator", "verify", "./test/suites/...")
	require.NoError(t, err, out)

	// gator passes over a suite that it does not recognise.
	p, err := ourProject()
	require.NoError(t, err)
	for _, rule := range p.Rules {
		assert.Regexp(t, `ok\s+\S*test/suites/`+rule.ID+`/suite.yaml`, out)
	}
}

func TestGatorTakesTheExampleRules(t *testing.T) {
	out, err := tool(t, "gator", "verify", "./examples/rules/...")
	require.NoError(t, err, out)
	assert.Equal(t, 2, strings.Count(out, "/suite.yaml"), out)

	out, err = tool(t, "gator", "sync", "test", "--force-omit-gvk-manifest",
		"--filename", "examples/rules/templates", "--filename", "deploy/base/syncset.yaml")
	require.NoError(t, err, out)
}

func TestGatorVerifiesTheExampleSuite(t *testing.T) {
	out, err := tool(t, "gator", "verify", "./examples/suite")
	require.NoError(t, err, out)
	assert.Contains(t, out, "examples/suite/suite.yaml")
}

func TestSyncSetCoversWhatTheTemplatesRead(t *testing.T) {
	args := []string{"gator", "sync", "test", "--force-omit-gvk-manifest", "--filename", "templates",
		"--filename", "deploy/components/rules/pool-in-use/syncset.yaml"}
	out, err := tool(t, append(args, "--filename", "deploy/base/syncset.yaml")...)
	require.NoError(t, err, out)

	out, err = tool(t, args...)
	require.Error(t, err, "the templates must demand the SyncSet")
	assert.Contains(t, out, "NodePoolMembership")
}

func TestGatorLoadsThePack(t *testing.T) {
	out, err := tool(t, "gator", "test", "-f", "templates", "-f", "constraints")
	require.NoError(t, err, out)
}

func TestGatorTakesOurInventory(t *testing.T) {
	var records, stderr strings.Builder
	require.Zero(t, cli.Run(t.Context(), []string{"inventory", "-f", root + "/examples/cluster.yaml"}, nil, &records, &stderr),
		stderr.String())
	file := filepath.Join(t.TempDir(), "objects.yaml")
	require.NoError(t, os.WriteFile(file, []byte(records.String()+`---
{apiVersion: v1, kind: Node, metadata: {name: member, labels: {apps.openyurt.io/nodepool: store-berlin}}}
---
{apiVersion: v1, kind: Node, metadata: {name: orphan, labels: {apps.openyurt.io/nodepool: store-porto}}}
`), 0o600))

	out, err := tool(t, "gator", "test", "--deny-only", "-f", "templates", "-f", "constraints", "-f", file)
	require.Error(t, err)
	assert.Contains(t, out, "Node orphan is in pool store-porto")
	assert.NotContains(t, out, "Node member is in pool")
}
