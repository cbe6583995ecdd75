//go:build host

package host_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/version"
)

// released returns the path of a file of the release. The name has a verb for the version.
func released(t *testing.T, name string) string {
	t.Helper()
	path := filepath.Join("../../dist", fmt.Sprintf(name, version.Pack))
	require.FileExists(t, path, "Run make dist first.")
	return path
}

func (r *rig) testChart(t *testing.T) {
	defer r.Controller.StandAside()()
	r.runComponent(t, "kube-controller-manager", "--controllers=deployment")
	r.join(t, "plain-1", "")
	for _, image := range []string{"yurtgate", "yurtgate-sync"} {
		r.guest.run(t, fmt.Sprintf("ctr -n k8s.io images import --base-name test.invalid/%s /mnt/dist/%[1]s_*", image))
	}
	reports := run(t, "go", "list", "-m", "-f", "{{.Dir}}", "github.com/openreports/reports-api")
	r.kubectl(t, "create", "-f", reports+"/config/crd/openreports.io_clusterreports.yaml")
	release := []string{
		"yurtgate", released(t, "yurtgate-%s.tgz"), "--namespace", "yurtgate-system", "--wait",
		"--set", "image.repository=test.invalid/yurtgate-sync,cliImage.repository=test.invalid/yurtgate,reports.enabled=true",
	}

	r.helm(t, append([]string{"install", "--create-namespace"}, release...)...)
	controllers := r.kubectl(t, "get", "pods", "-n", "yurtgate-system", "-l", "app.kubernetes.io/name=yurtgate-sync",
		"-o", "jsonpath={.items[*].spec.nodeName} {.items[*].status.containerStatuses[0].ready}")
	assert.Equal(t, "plain-1 plain-1 true true", controllers)
	r.createPool(t, "lab", "Cloud")

	r.helm(t, append([]string{"upgrade", "--set", "enforcement=deny"}, release...)...)
	r.kubectl(t, "label", "node", "plain-1", "apps.openyurt.io/nodepool=lab")
	eventually(t, func(c *assert.CollectT) {
		assert.Contains(c, r.kubectl(c, "get", "nodepool", "lab", "-o", "jsonpath={.metadata.finalizers}"), "yurtgate.io/occupied")
		assert.Contains(c, r.yurtgate(t, "doctor").stdout, "Enforcement is proven")
	})

	r.kubectl(t, "create", "job", "now", "--from=cronjob/yurtgate-reports", "-n", "yurtgate-system")
	r.kubectl(t, "wait", "job/now", "--for=condition=Complete", "-n", "yurtgate-system", "--timeout", patience.String())
	assert.Contains(t, r.kubectl(t, "get", "clusterreports.openreports.io", "-o", "jsonpath={.items[*].results[*].message}"), "plain-1",
		"the node is in a pool and has no yurthub")

	r.helm(t, "uninstall", "yurtgate", "--namespace", "yurtgate-system", "--wait")
	assert.Empty(t, r.kubectl(t, "get", "nodepool", "lab", "-o", "jsonpath={.metadata.finalizers}"))
	left := r.kubectl(t, "get", "constrainttemplates,validatingwebhookconfigurations,clusterroles,clusterrolebindings", "-o", "name")
	assert.NotContains(t, strings.ToLower(left), "yurtgate")
	r.kubectl(t, "delete", "namespace", "yurtgate-system", "--timeout", patience.String())
}
