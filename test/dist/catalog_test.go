//go:build dist

package dist_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/version"
	"github.com/yurtgate/yurtgate/test/testcluster"
)

const catalog = "yurtgate-catalog_%s.tar.gz"

const healthyFleet = `
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata: {name: store, labels: {nodepool.openyurt.io/type: edge}}
spec: {type: Edge}
---
apiVersion: v1
kind: Node
metadata: {name: member, labels: {apps.openyurt.io/nodepool: store}}
---
apiVersion: v1
kind: Node
metadata: {name: spare}
`

func TestGatorInstallsABundleThatWorksWithoutTheController(t *testing.T) {
	cluster, err := testcluster.Start(t.Context(), testcluster.Options{AuditInterval: 2 * time.Second})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, cluster.Stop()) })
	folder, gator := unpack(t, built(t, catalog)), tool(t, ".", "gator")
	t.Setenv("GATOR_HOME", t.TempDir())
	t.Setenv("GATOR_CATALOG_URL", "file://"+filepath.Join(folder, "catalog.yaml"))
	t.Setenv("KUBECONFIG", cluster.Kubeconfig)
	run(t, folder, gator, "policy", "update")
	assert.Regexp(t, `yurtgatepooloccupied .*Needs the controller`, run(t, folder, gator, "policy", "search", "occupied"))
	run(t, folder, gator, "policy", "install", "--bundle", "yurtgate-standalone")

	kubectl := func(line string) string {
		printed, _ := cluster.Kubectl(t.Context(), healthyFleet, strings.Fields(line)...)
		return printed
	}
	require.Equal(t, 3, strings.Count(kubectl("create -f -"), " created\n"))
	proofs := map[string]struct{ command, prints string }{
		"node-pool-fixed": {
			"label node member apps.openyurt.io/nodepool=other --overwrite --dry-run=server", "[node-pool-fixed] Node member cannot move",
		},
		"node-pool-required": {"get yurtgatenodepoolrequired -o yaml", "Node spare is in no pool"},
		"pool-fields-fixed":  {`patch nodepool store --type=merge -p {"spec":{"hostNetwork":true}} --dry-run=server`, "[pool-fields-fixed] "},
		"pool-spec":          {"create --dry-run=server -f " + writeBadPool(t, t.TempDir()), "[pool-spec] "},
	}
	installed := strings.Fields(kubectl("get constraints -o jsonpath={.items[*].metadata.name}"))
	require.Len(t, installed, len(proofs))
	for _, rule := range installed {
		require.Contains(t, proofs, rule, "show that it works here")
		assert.EventuallyWithT(t, func(c *assert.CollectT) {
			assert.Contains(c, kubectl(proofs[rule].command), proofs[rule].prints)
		}, 2*time.Minute, 200*time.Millisecond)
	}

	// With the rules in force, and no record, what is right still passes without a word.
	assert.Equal(t, "node/member cordoned\n", kubectl("cordon member"))
	assert.Equal(t, 3, strings.Count(kubectl("delete -f -"), " deleted\n"))
	assert.Equal(t, "nodepool.apps.openyurt.io/store created\nnode/member created\nnode/spare created\n", kubectl("create -f -"))
}

func TestArtifactHubHasWhatItRequiresOfEachRule(t *testing.T) {
	folder := unpack(t, built(t, catalog))
	templates, err := filepath.Glob(inCheckout(t, "templates/*.yaml"))
	require.NoError(t, err)
	require.NotEmpty(t, templates)
	for _, template := range templates {
		id := strings.TrimSuffix(filepath.Base(template), ".yaml")
		entry := filepath.Join(folder, "library", id, version.Pack)
		assert.Equal(t, read(t, template), read(t, filepath.Join(entry, "template.yaml")))
		var metadata struct {
			Version, Name, DisplayName, Description, HomeURL, Install string
			CreatedAt                                                 time.Time
		}
		require.NoError(t, yaml.Unmarshal(read(t, filepath.Join(entry, "artifacthub-pkg.yml")), &metadata))
		assert.Equal(t, version.Pack, metadata.Version)
		assert.NotContains(t, []string{metadata.Name, metadata.DisplayName, metadata.Description}, "")
		assert.NotZero(t, metadata.CreatedAt)
		page, found := strings.CutPrefix(metadata.HomeURL, "https://github.com/"+repository+"/blob/v"+version.Pack+"/")
		assert.True(t, found, metadata.HomeURL)
		assert.FileExists(t, inCheckout(t, page))
		if id == "node-pool-exists" {
			assert.NotContains(t, metadata.Install, "kubectl apply", "without records it calls every node an orphan")
		}
	}
}
