package cluster_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/yurtgate/yurtgate/internal/cluster/install"
)

// Every other test stands on this.
func TestGatekeeperRunsAsItsChartShipsIt(t *testing.T) {
	t.Parallel()
	for _, webhook := range get(t, ourWebhooks()).Webhooks {
		require.NotNil(t, webhook.ClientConfig.Service, webhook.Name)
		assert.Equal(t, install.DefaultGatekeeperService, webhook.ClientConfig.Service.Name)
	}
	eventually(t, func(c *assert.CollectT) {
		reports, _, _ := unstructured.NestedSlice(get(c, constraintOf("pool-spec")).Object, "status", "byPod")
		var pods []string
		for _, report := range reports {
			pods = append(pods, report.(map[string]any)["id"].(string))
		}
		assert.ElementsMatch(c, []string{"gatekeeper-audit", "gatekeeper-controller-manager"}, pods)
	})
	mayI := func(verb string) string {
		printed, _ := cluster.Kubectl(background, "", "auth", "can-i", verb, "nodepoolmemberships", "--all-namespaces",
			"--as", "system:serviceaccount:gatekeeper-system:gatekeeper-admin")
		return strings.TrimSpace(printed)
	}
	assert.Equal(t, []string{"yes", "no"}, []string{mayI("watch"), mayI("update")})
}
