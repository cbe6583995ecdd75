package cluster_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/judge/outcome"
)

func decodeReport(t require.TestingT, ended exited) (r outcome.Report) {
	require.NoError(t, json.Unmarshal([]byte(ended.stdout), &r), ended.stderr)
	return r
}

func findingsUnder(r outcome.Report, rule string) []outcome.Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f outcome.Finding) bool { return f.Rule != rule })
}

func TestLiveAuditReadsEveryPageAndUsesTheInstalledConstraints(t *testing.T) {
	const orphans = 260
	var manifests strings.Builder
	for i := range orphans {
		fmt.Fprintf(&manifests, "---\n{apiVersion: v1, kind: Node, metadata: {name: paged-%d, labels: {apps.openyurt.io/nodepool: paged}}}\n", i)
	}
	t.Cleanup(func() {
		kubectl(t, "", "delete", "--raw", "/api/v1/nodes?labelSelector=apps.openyurt.io/nodepool%3Dpaged")
	})
	kubectl(t, manifests.String(), append([]string{"create", "--validate=false", "-f", "-"}, pastOpenYurt...)...)
	exists := constraintOf("node-pool-exists")
	require.NoError(t, patch(admin, exists, `{spec: {parameters: {exemptions: [{node: paged-0, reason: on its way out}]}}}`))
	t.Cleanup(func() { require.NoError(t, patch(admin, exists, `{spec: {parameters: {exemptions: []}}}`)) })

	ended := yurtgate(background, "audit", "-o", "json")
	installed := decodeReport(t, ended)
	assert.Equal(t, cli.ExitFindings, ended.code)
	assert.Len(t, findingsUnder(installed, "node-pool-exists"), orphans-1)
	assert.Equal(t, []string{"installed"}, installed.Summary.Sources[0].Policy)
	assert.Empty(t, installed.Summary.Sources[0].NotEvaluated)
	assert.Len(t, findingsUnder(decodeReport(t, yurtgate(background, "audit", "-o", "json", "--embedded")), "node-pool-exists"), orphans)
}

// twoContexts writes a kubeconfig whose context east is the cluster, and west the given server, or the cluster for "".
func twoContexts(t *testing.T, westServer string) string {
	t.Helper()
	config, err := clientcmd.LoadFromFile(cluster.Kubeconfig)
	require.NoError(t, err)
	config.Contexts["east"] = config.Contexts[config.CurrentContext]
	config.Contexts["west"] = config.Contexts[config.CurrentContext].DeepCopy()
	if westServer != "" {
		config.Clusters["west"], config.Contexts["west"].Cluster = &clientcmdapi.Cluster{Server: westServer}, "west"
	}
	file := filepath.Join(t.TempDir(), "kubeconfig")
	require.NoError(t, clientcmd.WriteToFile(*config, file))
	return file
}

func TestAnUnreadClusterIsNeitherCleanNorFixed(t *testing.T) {
	orphan := create(t, nodeIn("unread", "unread-1"))
	create(t, poolOf("unread-other", "type: Edge"))
	create(t, nodeIn("unread-other", "unread-2"))
	auditBoth := func(kubeconfig string, args ...string) exited {
		return runOffline(append([]string{
			"audit", "--kubeconfig", kubeconfig, "--context", "east", "--context", "west", "-o", "json",
		}, args...)...)
	}
	first := auditBoth(twoContexts(t, ""))
	require.Len(t, findingsUnder(decodeReport(t, first), "node-pool-exists"), 2)
	baseline := filepath.Join(t.TempDir(), "baseline.json")
	require.NoError(t, os.WriteFile(baseline, []byte(first.stdout), 0o600))

	purge(t, orphan)
	refusing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) }))
	defer refusing.Close()
	second := auditBoth(twoContexts(t, refusing.URL), "--baseline", baseline)

	assert.Equal(t, cli.ExitError, second.code)
	assert.Contains(t, second.stderr, "cluster west was not read")
	r := decodeReport(t, second)
	assert.Empty(t, r.Summary.Sources[0].Unread)
	assert.NotEmpty(t, r.Summary.Sources[1].Unread)
	fixed := findingsUnder(outcome.Report{Findings: r.Fixed}, "node-pool-exists")
	require.Len(t, fixed, 1)
	assert.Equal(t, "east", fixed[0].Cluster)
}

// runOffline runs the command line with no kubeconfig but what args name.
func runOffline(args ...string) exited {
	var stdout, stderr strings.Builder
	code := cli.Run(background, args, nil, &stdout, &stderr)
	return exited{code, stdout.String(), stderr.String()}
}
